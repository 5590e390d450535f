"""The websocket transport."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio
import trio_websocket

from cdp_driver.config import limits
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
    try:
        async with task_group(daemon=True) as nursery:
            socket = await _connect(nursery, url)
            try:
                yield WebsocketTransport(socket)
            finally:
                # No closing handshake: a hung browser would never answer it.
                await trio.aclose_forcefully(socket)
    except trio_websocket.ConnectionRejected as refusal:  # It comes from the socket's own task.
        raise LinkLost(f"{url} answered a websocket's request with the status {refusal.status_code}") from None


async def _connect(nursery: trio.Nursery, url: str) -> trio_websocket.WebSocketConnection:
    try:
        with trio.fail_after(HANDSHAKE_SECONDS):
            return await trio_websocket.connect_websocket_url(
                nursery,
                url,
                message_queue_size=64,
                max_message_size=limits.MESSAGE_BYTES,
                receive_buffer_size=READ_BYTES,
            )
    except (OSError, ValueError, trio.TooSlowError) as error:
        raise LinkLost(f"no websocket at {url}: {error!r}") from None
