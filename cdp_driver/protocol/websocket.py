"""The websocket transport."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio
import trio_websocket

from cdp_driver import limits
from cdp_driver.protocol.transport import READ_BYTES, LinkLost, too_large
from cdp_driver.tasks import task_group

MESSAGE_TOO_BIG = 1009
HANDSHAKE_SECONDS = 30


class WebsocketTransport:
    def __init__(self, socket: trio_websocket.WebSocketConnection) -> None:
        self._socket = socket

    async def send(self, messages: Sequence[bytes]) -> None:
        try:
            for message in messages:
                await self._socket.send_message(message.decode())
        except trio_websocket.ConnectionClosed:
            raise LinkLost from None

    async def receive(self) -> Sequence[bytes | str]:
        try:
            return [await self._socket.get_message()]
        except trio_websocket.ConnectionClosed as closed:
            raise too_large() if closed.reason and closed.reason.code == MESSAGE_TOO_BIG else LinkLost from None


@asynccontextmanager
async def open_websocket(url: str) -> AsyncIterator[WebsocketTransport]:
    async with task_group(daemon=True) as nursery:
        try:
            with trio.fail_after(HANDSHAKE_SECONDS):
                socket = await trio_websocket.connect_websocket_url(
                    nursery,
                    url,
                    message_queue_size=64,
                    max_message_size=limits.MESSAGE_BYTES,
                    receive_buffer_size=READ_BYTES,
                )
        except (OSError, ValueError, trio.TooSlowError, trio_websocket.HandshakeError) as error:
            raise LinkLost(f"no websocket at {url}: {error!r}") from None
        try:
            yield WebsocketTransport(socket)
        finally:
            # No closing handshake: a hung browser would never answer it.
            await trio.aclose_forcefully(socket)
