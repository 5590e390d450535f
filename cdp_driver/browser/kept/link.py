"""A connection over a kept browser's named pipes, which one call leaves at a message's end and the next takes up."""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import trio

from cdp_driver.browser.kept import keeper
from cdp_driver.browser.kept.page import KeptPage
from cdp_driver.browser.link import START_SECONDS
from cdp_driver.protocol.connection import Connection, Session, connect
from cdp_driver.protocol.transport import PipeTransport
from cdp_driver.tasks import within

if TYPE_CHECKING:
    from cdp_driver.protocol.trace import Trace


class KeptTransport(PipeTransport):
    def __init__(self, commands: int, replies: int) -> None:
        super().__init__(commands, replies)
        self._leaving, self._left = False, trio.Event()

    async def receive(self) -> Sequence[bytes]:
        if self._leaving and not self._partial:
            self._left.set()
            await trio.sleep_forever()
        return await super().receive()

    async def stop_reading(self, root: Session) -> None:
        """What the browser says from here on waits in the pipe, and the next call handles it."""
        self._leaving = True
        root.send("Browser.getVersion")  # Its answer ends a read that is under way.
        await self._left.wait()


@asynccontextmanager
async def link_to_kept(page: KeptPage, trace: "Trace | None") -> AsyncIterator[Connection]:
    async def last_words() -> str:
        from cdp_driver.browser.crash_report import explain

        page.stays = False
        return explain(page.last_output(), page.folder)

    transport = page.transport = KeptTransport(os.dup(page.commands), os.dup(page.replies))
    try:
        cut_short = page.resumed and not page.found.handed_over
        if cut_short:
            await transport.send([keeper.BREAK.rstrip(b"\0")])
        async with connect(transport, trace, last_words, page.found.next_id) as connection:
            if cut_short:
                await _drop_sessions(page, connection)
            yield connection
    finally:
        transport.close()


async def _drop_sessions(page: KeptPage, connection: Connection) -> None:
    """Nobody knows what a killed call left in its sessions: paused requests, waiting tabs. All that ends with them."""
    for attachment in page.found.attachments:
        if attachment["targetInfo"]["type"] == "page":
            # Only a session that saw a dialog open can close it.
            Session(connection, attachment["sessionId"]).send("Page.handleJavaScriptDialog", {"accept": False})
    with within(START_SECONDS, "the kept browser to answer"):
        detach = {"autoAttach": False, "waitForDebuggerOnStart": False, "flatten": True}
        await connection.root.send("Target.setAutoAttach", detach)
    page.wake()


async def hold(page: KeptPage, connection: Connection) -> None:
    """Hold the page still, and leave the pipes between two messages, with nothing unsent."""
    assert page.transport
    processes = await connection.root.send("SystemInfo.getProcessInfo")
    keeper.hold_still(processes["processInfo"], page.record.group)
    await page.transport.stop_reading(connection.root)
    await connection.flush()
