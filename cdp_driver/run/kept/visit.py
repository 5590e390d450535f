"""`--garder-page`, around a visit: take up what the last call left, and leave the page held for the next."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, TypedDict

import orjson
import trio

from cdp_driver.actions.runtime.step import Witness
from cdp_driver.addresses import for_journal
from cdp_driver.browser.kept import keeper
from cdp_driver.browser.kept.link import hold, wake_when_attached
from cdp_driver.browser.kept.page import IDS, KeptPage
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import writing
from cdp_driver.page.browser import Chromium
from cdp_driver.page.window import Window
from cdp_driver.run.kept import takeover
from cdp_driver.run.kept.downloads import DownloadNotes
from cdp_driver.run.visit import Visit
from cdp_driver.tasks import task_group

if TYPE_CHECKING:
    from cdp_driver.run.kept.news import LastLook

STATE = "state.json"
LEAVE_SECONDS = 10
CATCH_UP_SECONDS = 2
TARGET_KEYS = ("targetId", "type", "browserContextId", "openerId")  # Not its URL or title, which may hold a secret.


class LeftNumbering(TypedDict):
    document: str
    numbering: Json


class State(TypedDict):
    window: takeover.LeftWindow
    numberings: dict[str, LeftNumbering]  # By tab.
    last_look: "LastLook | None"


class _Opening(Witness):
    def __init__(self, page: KeptPage) -> None:
        self._page = page

    async def page_opened(self) -> None:
        self._page.note_opened()


class KeptVisit:
    def __init__(self, page: KeptPage, chromium: Chromium) -> None:
        self._page, self._chromium, self._connection = page, chromium, chromium.root.connection
        self._state: State | None = None
        with suppress(FileNotFoundError), open(os.path.join(page.folder, STATE), "rb") as file:
            self._state = orjson.loads(file.read())

    async def window(self, seconds: float) -> Window:
        page, left = self._page, self._state and self._state["window"]
        if not page.resumed:
            window = await self._chromium.first_window()
            page.worth_keeping = True
            return window
        self._connection.phase("take over")
        if page.found.handed_over and left:
            window = self._chromium.resumed_window(page.found.attachments)
            takeover.place_frames(window, left)
        else:
            async with task_group() as nursery:
                if self._chromium.setup.requests.read_only:
                    nursery.start_soon(wake_when_attached, page, self._connection)
                window = await self._chromium.first_window()
        try:
            await takeover.take_up(window, left, seconds)
            if window.tab.session.ended:
                raise window.tab.session.ended("its wait")
        except Failure as failure:
            if failure.code != Code.BROWSER_LOST:
                raise
            page.worth_keeping = False
            cause = f"The page {page.record.name} has ended, and nothing was done. {failure.message}"
            raise Failure(Code.PAGE_LOST, f"{cause} Call again with --url.") from None
        if not page.found.handed_over:
            _tidy_after_kill(window)
        return window

    @asynccontextmanager
    async def around(self, visit: Visit) -> AsyncIterator[None]:
        """A call that a signal stops hands nothing over: the keeper holds the page, as after a kill."""
        numbers, numberings = visit.context.numbers, self._state["numberings"] if self._state else {}
        numbers.seen_only, numbers.lasting = self._page.resumed, visit.plan.options.brief
        visit.observer.last_look = visit.observer.previous_look = self._state["last_look"] if self._state else None
        for tab in visit.window.open_tabs:
            if (left := numberings.get(tab.id)) and left["document"] == tab.main.document:
                numbers.inherit(tab, left["numbering"], marked=True)
        if not self._page.resumed:
            visit.witnesses.append(_Opening(self._page))
        downloads = DownloadNotes(visit.window, visit.context.redactor.file_name)
        if not self._page.record.seconds:
            await downloads.wait_for_inherited(visit.plan.options.timeout_ms / 1000)
        try:
            await visit.context.finish_downloads(visit.plan.options.timeout_ms / 1000)
            yield
        except Exception:
            downloads.forget_reported()
            await self._leave(visit, numberings)
            raise
        downloads.forget_reported()
        await self._leave(visit, numberings)

    async def _leave(self, visit: Visit, earlier: dict[str, LeftNumbering]) -> None:
        page, window, redact = self._page, visit.window, visit.context.redactor.text
        if not window.open_tabs or window.tab.session.ended or not (page.resumed or _shows_a_page(window)):
            page.worth_keeping = False
        if not (page.worth_keeping and page.record.seconds):
            return
        self._connection.phase("hold")
        # If this fails, the steps were still done. The keeper then holds the page.
        with suppress(Failure), trio.move_on_after(LEAVE_SECONDS):
            with suppress(Failure), trio.move_on_after(CATCH_UP_SECONDS):
                # After a failure, scripts may be off.
                await window.tab.session.send("Emulation.setScriptExecutionDisabled", {"value": False})
                await _caught_up(window)
            if mocks := self._chromium.interceptor.mocks:
                mocks.release_all()
            await hold(page, self._connection)
            state = State(
                window=takeover.leave(window, redact),
                numberings=_numberings(visit, earlier),
                last_look=visit.observer.last_look,
            )
            with writing(path := os.path.join(page.folder, STATE)):
                keeper.replace(path, orjson.dumps(state))
            page.hand_over(
                next_id=self._connection.next_id % IDS + 1,
                product=self._chromium.product,
                attachments=self._attachments(),
                url=redact(for_journal(window.tab.main.url)),
            )

    def _attachments(self) -> list[Json]:
        return [
            {
                "parent": session.parent.id,
                "sessionId": session.id,
                "targetInfo": {key: session.target[key] for key in TARGET_KEYS if key in session.target},
            }
            for session in self._connection.sessions.values()
            if session.parent
        ]


async def _caught_up(window: Window) -> None:
    """No renderer may be stopped before it has erased the marks and held the timers.

    `Page.getFrameTree` is answered only after those commands. `setScriptExecutionDisabled` would overtake them.
    """
    sessions = {frame.session for tab in window.open_tabs for frame in tab.frames.values()}
    for reply in [session.send("Page.getFrameTree") for session in sessions]:
        with suppress(Failure):
            await reply


def _numberings(visit: Visit, earlier: dict[str, LeftNumbering]) -> dict[str, LeftNumbering]:
    latest = {}
    for tab in visit.window.open_tabs:
        if numbering := visit.context.numbers.export(tab):
            latest[tab.id] = LeftNumbering(document=tab.main.document, numbering=numbering)
        elif tab.id in earlier:
            latest[tab.id] = earlier[tab.id]
    return latest


def _shows_a_page(window: Window) -> bool:
    """False if the URL could not be opened, or was a download."""
    return not window.is_blank and not window.tab.main.origin.startswith(("://", "chrome-error"))


def _tidy_after_kill(window: Window) -> None:
    """A call may be killed while its marks are drawn, or while it guards a click."""
    for frame in (frame for tab in window.open_tabs for frame in tab.frames.values()):
        if frame.own_world:
            frame.own_world.run("function () { dw.overlay?.erase(); dw.guard?.disarm(); dw.unfold?.end() }", [])
