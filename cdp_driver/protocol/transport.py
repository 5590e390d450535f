"""What carries messages, and the pipe that does so without a port."""

from collections.abc import Sequence
from typing import Protocol

import trio

from cdp_driver.config import limits

READ_BYTES = 2**16  # A larger buffer, shrunk to fit each short read, fragments the heap of a long batch.


class LinkLost(Exception):
    """The link is closed. The text, if any, says why."""


def too_large() -> LinkLost:
    return LinkLost(f"it sent a message past the limit of {limits.MESSAGE_BYTES // 2**20} MB")


class Transport(Protocol):
    async def send(self, messages: Sequence[bytes]) -> None: ...

    async def receive(self) -> Sequence[bytes]:
        """The next whole messages, or LinkLost."""


class PipeTransport:
    """NUL-terminated messages over two descriptors, which it takes over."""

    def __init__(self, commands: int, replies: int) -> None:
        self._commands = trio.lowlevel.FdStream(commands)
        self._replies = trio.lowlevel.FdStream(replies)
        self._partial = bytearray()

    async def send(self, messages: Sequence[bytes]) -> None:
        try:
            await self._commands.send_all(b"\0".join((*messages, b"")))
        except trio.BrokenResourceError:
            raise LinkLost from None

    async def receive(self) -> Sequence[bytes]:
        block = await self._replies.receive_some(READ_BYTES)
        if not block:
            raise LinkLost
        *whole, rest = block.split(b"\0")
        if whole:
            whole[0] = b"".join((self._partial, whole[0]))
            self._partial.clear()
        self._partial += rest
        if len(self._partial) > limits.MESSAGE_BYTES:
            raise too_large()
        return whole

    def close(self) -> None:
        self._commands.close()
        self._replies.close()
