"""A connection over a kept browser's named pipes, which one call leaves at a message's end and the next takes up."""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

import trio

from cdp_driver.browser.kept import keeper
from cdp_driver.browser.kept.page import KeptPage, launch_of
from cdp_driver.browser.link import START_SECONDS
from cdp_driver.errors import ProtocolError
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

        page.worth_keeping = False
        return explain(page.last_output(), page.folder)

    transport = KeptTransport(os.dup(page.commands), os.dup(page.replies))
    page.stop_reading = transport.stop_reading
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
    read_only = launch_of(page.record).read_only
    with within(START_SECONDS, "the kept browser to answer"):
        if read_only:  # Its sessions keep it from websockets, so it must not run until it has new ones.
            await _hold_still(page, connection)
            await _block_websockets(page, connection)
        else:
            connection.root.send("Fetch.disable")
        detach = {"autoAttach": False, "waitForDebuggerOnStart": False, "flatten": True}
        await connection.root.send("Target.setAutoAttach", detach)
    if not read_only:
        page.wake()


async def wake_when_attached(page: KeptPage, connection: Connection) -> None:
    """Frames and workers attach level by level, which needs no renderer. A round trip that adds none is the end."""
    known = 0
    while known < len(connection.sessions):
        known = len(connection.sessions)
        await connection.root.send("Target.getTargets")
        await connection.root.send("Target.getTargets")  # Goes after what the handlers of the first have sent.
    page.wake()


async def _block_websockets(page: KeptPage, connection: Connection) -> None:
    """Attach to each target only to keep its websockets offline while the killed call's sessions are dropped."""
    from cdp_driver.browser.sockets import socket_rules

    for target in (await connection.root.send("Target.getTargets"))["targetInfos"]:
        with suppress(ProtocolError):
            attached = await connection.root.send(
                "Target.attachToTarget", {"targetId": target["targetId"], "flatten": True}
            )
            # Taken off the connection's list, so that it is not handed over to the next call.
            connection.sessions.pop(attached["sessionId"]).send(*socket_rules(launch_of(page.record).permitted))


async def _hold_still(page: KeptPage, connection: Connection) -> None:
    processes = await connection.root.send("SystemInfo.getProcessInfo")
    keeper.hold_still(processes["processInfo"], page.record.group)


async def hold(page: KeptPage, connection: Connection) -> None:
    """Hold the page still, and leave the pipes between two messages, with nothing unsent."""
    assert page.stop_reading
    await _hold_still(page, connection)
    await page.stop_reading(connection.root)
    await connection.flush()
