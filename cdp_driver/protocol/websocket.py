"""The websocket transport. It uses wsproto directly: trio-websocket, which wraps it, would add 20 ms to every start."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import urlsplit

import trio
from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import ProtocolError

from cdp_driver.config import limits
from cdp_driver.protocol.transport import READ_BYTES, LinkLost, too_large

HANDSHAKE_SECONDS = 30
BROKEN = (trio.BrokenResourceError, ProtocolError)


class WebsocketTransport:
    def __init__(self, stream: trio.abc.Stream) -> None:
        self._stream, self._protocol = stream, WSConnection(ConnectionType.CLIENT)
        self._sending = trio.Lock()  # The reader writes too, to answer a ping.
        self._partial = bytearray()

    async def shake_hands(self, host: str, target: str) -> None:
        await self._write(events.Request(host=host, target=target))
        if isinstance(answer := await self._next_event(), events.RejectConnection):
            raise LinkLost(f"it answered with the status {answer.status_code}")

    async def send(self, messages: Sequence[bytes]) -> None:
        await self._write(*(events.TextMessage(message.decode()) for message in messages))

    async def receive(self) -> Sequence[bytes]:
        while not isinstance(event := await self._next_event(), events.CloseConnection):
            if isinstance(event, events.Ping):
                await self._write(event.response())
            elif isinstance(event, events.TextMessage):
                self._partial += event.data.encode()
                if len(self._partial) > limits.MESSAGE_BYTES:
                    raise too_large()
                if event.message_finished:
                    whole, self._partial = bytes(self._partial), bytearray()
                    return [whole]
        raise LinkLost

    async def _next_event(self) -> events.Event:
        with suppress(*BROKEN):
            while not (event := next(self._protocol.events(), None)):
                if not (block := await self._stream.receive_some(READ_BYTES)):
                    raise LinkLost
                self._protocol.receive_data(bytes(block))
            return event
        raise LinkLost

    async def _write(self, *sent: events.Event) -> None:
        try:
            async with self._sending:
                await self._stream.send_all(b"".join(map(self._protocol.send, sent)))
        except BROKEN as error:
            raise LinkLost from error.__cause__  # Such as a certificate that is not trusted.


@asynccontextmanager
async def open_websocket(url: str) -> AsyncIterator[WebsocketTransport]:
    async with AsyncExitStack() as stack:
        try:
            with trio.fail_after(HANDSHAKE_SECONDS):
                parts = urlsplit(url)
                opener, port = (
                    (trio.open_ssl_over_tcp_stream, 443) if parts.scheme == "wss" else (trio.open_tcp_stream, 80)
                )
                stream = await opener(parts.hostname or "", parts.port or port)
                stack.push_async_callback(trio.aclose_forcefully, stream)  # A hung browser would not answer a goodbye.
                transport = WebsocketTransport(stream)
                target = (parts.path or "/") + (parts.query and f"?{parts.query}")
                await transport.shake_hands(parts.netloc.rpartition("@")[2], target)
        except (OSError, ValueError, trio.TooSlowError, LinkLost) as error:
            raise LinkLost(f"no websocket at {url}: {error.__cause__ or error!r}") from None
        yield transport
