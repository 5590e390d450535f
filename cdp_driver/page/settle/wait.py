"""Wait for what an action or a navigation set off, within bounds, and tell what that was."""

import math
from contextlib import suppress

import trio

from cdp_driver.errors import Code, Failure, Gone, Json, ProtocolError
from cdp_driver.page.effects import Effect
from cdp_driver.page.frame import Frame, value_of
from cdp_driver.page.network import LONGEST_PATIENCE, Request
from cdp_driver.page.tab import Tab
from cdp_driver.page.window import Window
from cdp_driver.protocol.connection import Reply
from cdp_driver.tasks import timed_out, within

GRACE = 2.0  # Seconds given to a page that keeps changing, counted from its last useful request.
CLICK_DEBOUNCE_MS, TYPING_DEBOUNCE_MS = 500, 1000
WATCHED_FRAMES = 20
FRAME_ANSWER = 0.5
SILENT = "a frame did not answer"
QUICK_LOAD = 0.5  # So long, a new document is left to load before it is asked anything.
LOADING = "it had not finished loading"


class Wait:
    """Begun before the action, so that nothing it sets off is missed."""

    def __init__(
        self, window: Window, timeout: float, debounce_ms: int = CLICK_DEBOUNCE_MS, *, asks: bool = True
    ) -> None:
        """`asks`: what the page now sends on a websocket is likely to get an answer."""
        self._window, self._timeout, self._debounce_ms, self._asks = window, timeout, debounce_ms, asks
        self.unsettled: str | None = None  # Why the wait gave up.
        self.follows_tabs = True
        self.heard = True  # Input that no listener hears can have left no work for the next frame.
        self._changed = self._begun = False
        self._starts: list[Reply] = []
        self._note_start()

    def begin(self) -> None:
        """Sends without waiting: a script that follows runs after it."""
        self._begun = True
        self._note_start()
        for frame in _watched(self._tab):
            if frame.own_world:
                self._starts += filter(None, (frame.own_world.start("activity.begin"), frame.probe("begin")))

    async def ready(self) -> None:
        """Real input takes another road than scripts, and could overtake `begin`."""
        with trio.move_on_after(FRAME_ANSWER):
            for reply in self._starts:
                with suppress(ProtocolError):
                    await reply

    def _note_start(self) -> None:
        window = self._window
        self._tab, self._began = window.tab, trio.current_time()
        self._tab.network.new_wait(self._timeout if self._begun else 0)
        self._tab.network.sockets.new_wait(asks=self._asks)
        self._tab.error = None
        self._navigations, self._documents = self._tab.navigations, self._documents_of(self._tab)
        self._dialogs, self._downloads = window.dialog_count, len(window.downloads)
        self._tabs = self._adopted = len(window.tabs)
        self._download_due, self._traffic = 0.0, self._tab.network.changes

    @property
    def requested(self) -> bool:
        return self._tab.network.changes != self._traffic or self._tab.network.sockets.used

    @property
    def effects(self) -> list[Effect]:
        window, tab = self._window, self._tab
        frames_moved = any(self._documents.get(key, now) != now for key, now in self._documents_of(tab).items())
        downloaded = len(window.downloads) > self._downloads
        seen = {
            Effect.NAVIGATION: tab.navigations != self._navigations or frames_moved,
            Effect.DOM: self._begun and self._changed and tab.main.document == self._documents[tab.id],
            Effect.DIALOG: window.dialog_count > self._dialogs,
            Effect.TAB: tab.closed or any(t.documents or not downloaded for t in window.tabs[self._tabs :]),
            Effect.DOWNLOAD: downloaded,
        }
        return [effect for effect, happened in seen.items() if happened]

    async def settle(self) -> None:
        deadline = trio.current_time() + self._timeout
        while True:
            await self._see_navigation_through(deadline)
            try:
                if await self._calm_down(self._window.tab, deadline):
                    break
            except Gone:
                if trio.current_time() > deadline + GRACE:
                    raise
        for frame in _watched(self._window.tab):
            if frame.own_world:
                frame.own_world.start("activity.end", self.unsettled is not None)

    def follow_new_tabs(self) -> None:
        opened = self._window.tabs[self._adopted :]
        for tab in opened if self.follows_tabs or not opened else [self._tab]:
            self._window.choose(tab)
        self._adopted = len(self._window.tabs)

    async def _see_navigation_through(self, deadline: float) -> None:
        window = self._window
        while True:
            self.follow_new_tabs()
            if not window.tab.navigating and not window.awaits_tab:
                break
            if trio.current_time() > deadline:
                if window.tab.loading:
                    raise timed_out(self._timeout, "the server to answer a navigation")
                break
            await window.bell.wait(0.05)
        if error := window.tab.error:
            window.tab.error = None
            raise navigation_failed(*error)

    async def _calm_down(self, tab: Tab, deadline: float) -> bool:
        """False if another navigation or tab comes first."""
        document, grace_from, calm_pulses = tab.main.document, trio.current_time(), 0
        # After any sign of life, one calm frame may only be the gap between two steps of the page's work.
        needed = 1
        await self._let_load(tab)
        while True:
            changes = tab.network.changes
            busy = await self._pulse(tab, deadline)
            now = trio.current_time()
            if tab.navigating or tab.main.document != document or self._tabs_changed(tab):
                return now > deadline and not tab.loading
            in_grace = now < grace_from + GRACE
            requests = tab.network.awaited(self._began, patient=in_grace)
            if tab.network.awaited(self._began, patient=False):
                grace_from = now
            if self._is_loading(tab) or tab.awaits_frame:
                busy = busy or LOADING
            if tab.network.sockets.awaited:
                busy = busy or "it was waiting on a websocket"
            if not (busy or requests or tab.network.changes != changes or self._awaits_download):
                calm_pulses += 1
                if calm_pulses >= needed:
                    self._give_up(None, tab.network.leave_behind(self._began))
                    return True
                continue
            calm_pulses, needed = 0, 2
            if now > deadline or not (in_grace or requests or self._awaits_download) or self._only_stalled(tab, busy):
                tab.silent_frames |= busy == SILENT
                self._give_up(busy or "it kept making requests", tab.network.leave_behind(self._began))
                return True
            if requests or self._awaits_download:
                await tab.bell.wait(0.05)

    def _is_loading(self, tab: Tab) -> bool:
        return "load" not in tab.reached and tab.main.document != self._documents.get(tab.id)

    async def _let_load(self, tab: Tab) -> None:
        """Frames spent on a loading page tell nothing, and slow it down."""
        with trio.move_on_after(min(QUICK_LOAD, self._timeout)):
            await tab.bell.until(lambda: not self._is_loading(tab) or tab.navigating or tab.session.ended)

    def _only_stalled(self, tab: Tab, busy: str | None) -> bool:
        """The load event is held up by requests that have already had their time."""
        late = tab.network.overdue(self._began) if busy == LOADING else []
        return bool(late) and all(request.expires < trio.current_time() for request in late)

    def _tabs_changed(self, tab: Tab) -> bool:
        return self._window.awaits_tab or len(self._window.tabs) > self._adopted or self._window.tab is not tab

    @property
    def _awaits_download(self) -> bool:
        return len(self._window.downloads) == self._downloads and trio.current_time() < self._download_due

    def _give_up(self, busy: str | None, late: list[Request]) -> None:
        if late:
            self.unsettled = f"{len(late)} request(s) had not ended, such as {late[0].address}"
        elif self._download_due and len(self._window.downloads) == self._downloads:
            self.unsettled = "a download that was asked for had not begun"
        else:
            self.unsettled = busy

    async def _pulse(self, tab: Tab, deadline: float) -> str | None:
        """Let one frame pass, then ask every document what it is doing."""

        async def ask(frame: Frame) -> Json:
            timers = frame.probe("waiting", self._debounce_ms)
            with trio.move_on_after(math.inf if frame is tab.main else 0.1 if tab.silent_frames else FRAME_ANSWER):
                state: Json = await frame.call("activity.pulse")
                return state | {"timers": timers and value_of(await timers)}
            # It may be at work on the input. One that has already outlasted a wait is not waited for again.
            return {"silent": not tab.silent_frames}

        async def ask_all() -> list[Json | None]:
            if self.heard:
                with trio.move_on_after(0.6):  # Where scripts are forbidden, no callback ever runs.
                    await tab.main.call("activity.breathe")
            self.heard = True
            return await tab.spare(ask, _watched(tab))

        with within(
            max(deadline - trio.current_time(), min(self._timeout, 2)), "the page to answer: a script keeps it busy"
        ):
            states = [state for state in await tab.unless_navigating(ask_all(), []) if state]
        self._changed |= any(state.get("changed") for state in states)
        if not self._download_due and any(state.get("downloads") for state in states):
            self._download_due = trio.current_time() + min(self._timeout, LONGEST_PATIENCE)
        causes = {
            "stirred": "it kept changing",
            "moving": "an animation was running",
            "timers": "it kept setting timers",
            "silent": SILENT,
        }
        return next((cause for key, cause in causes.items() if any(state.get(key) for state in states)), None)

    @staticmethod
    def _documents_of(tab: Tab) -> dict[str, str]:
        return {frame.id: frame.document for frame in tab.frames.values()}


def navigation_failed(error: str, url: str) -> Failure:
    advice = " Trust it with --certificat FILE, or accept any with --ignore-tls-errors." if "CERT" in error else ""
    return Failure(Code.NAVIGATION_FAILED, f"Could not open {url}: {error}.{advice}")


def _watched(tab: Tab) -> list[Frame]:
    return [frame for frame in tab.frames.values() if frame.page_world or frame is tab.main][:WATCHED_FRAMES]
