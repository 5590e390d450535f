"""The tabs of one visit: which is current, how each is set up, and what interrupts them."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import trio

from cdp_driver.config import limits
from cdp_driver.config.display import Display
from cdp_driver.config.requests import RequestRules
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page import scripts
from cdp_driver.page.console.errors import Console
from cdp_driver.page.emulation import Emulator
from cdp_driver.page.frame import WORLD
from cdp_driver.page.network.downloads import Download
from cdp_driver.page.network.interceptor import Credentials, Interceptor, Intercepts
from cdp_driver.page.network.request import READS
from cdp_driver.page.network.requests import Network, Open
from cdp_driver.page.settle.work import Ledger
from cdp_driver.page.tab import EXPECT_SECONDS, Tab
from cdp_driver.protocol.connection import Reply, Session
from cdp_driver.tasks import Bell, within
from cdp_driver.text import Redact

if TYPE_CHECKING:
    from cdp_driver.page.network.refusals import Refusals

AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


class TabSetup(NamedTuple):
    """What every tab is given before its first request."""

    display: Display
    download_folder: str  # The folder in which the browser writes downloads.
    stealth: bool = False
    sized: bool = True  # The viewport is ours to set, even if the display says nothing of it.
    credentials: Credentials | None = None
    guards_unsaved_work: bool = False  # A beforeunload question is refused, unless the action accepts it.
    hosts: str | None = None  # Those that the browser may reach.
    attended: bool = False  # A person uses it, so nothing is put in its pages and no dialog is answered.
    requests: RequestRules = RequestRules()
    borrowed: bool = False  # The browser is the caller's, and has other tabs.


class Position(NamedTuple):
    """Where a window stands. Any navigation changes it, also one to the same URL."""

    tab: str
    navigations: int
    url: str


class Answer(NamedTuple):
    """What an action says to its dialogs. None leaves the default."""

    accept: bool | None = None
    text: str | None = None


class Dialog(NamedTuple):
    kind: str
    message: str
    accepted: bool


class Window:
    def __init__(
        self,
        root: Session,
        setup: TabSetup,
        emulator: Emulator,
        interceptor: Interceptor,
        context: Json,
        create_tab: Callable[["Window"], Awaitable[None]],
    ) -> None:
        self.create_tab = create_tab  # Opens a blank tab in a window, as the last of its `tabs`.
        self.root, self.setup, self.emulator, self.bell = root, setup, emulator, Bell()
        self.context = context  # What names its browser context in a command. Empty for the default one.
        self.tabs: list[Tab] = []  # In order of opening, closed ones too.
        self.interceptor, self.intercepts = interceptor, Intercepts()
        self.ledger = Ledger(self.intercepts.stopped)
        self.workers = Network(self.bell, self.ledger, self._is_own_write)  # Service and shared workers have no tab.
        self.console = Console(self._mute_console)
        self.dialogs: list[Dialog] = []
        self.dialog_count = 0
        self.downloads: list[Download] = []
        self.tabs_refused = 0
        self.ready: Reply | None = None  # The last set-up command of the latest tab.
        self._sessions: list[Session] = []  # Of its tabs, frames and workers.
        self._followers: list[Callable[[Session], None]] = []
        self._answer = Answer()
        self.refused_unloads = 0
        self.focus_order: list[Tab] = []  # The tabs that were chosen, the latest last.
        self._blank_announced = False  # The last `window.open` had no URL, so its tab will not navigate.
        self._tab_due = 0.0  # Until then, the tab of that `window.open` is waited for.
        self.refusals: Refusals | None = None
        if setup.hosts is not None:
            from cdp_driver.page.network import refusals

            self.refusals = refusals.Refusals(setup.hosts, self.has_tab, lambda: self.intercepts.offline)
            self.add_follower(self.refusals.follow)

    @property
    def open_tabs(self) -> list[Tab]:
        return [tab for tab in self.tabs if not tab.closed]

    @property
    def tab(self) -> Tab:
        """The tab chosen last, of those that are still open."""
        for tab in (*reversed(self.focus_order), *self.open_tabs):
            if not tab.closed:
                return tab
        raise Failure(Code.BROWSER_LOST, "The page closed its last tab.")

    @property
    def worker_sessions(self) -> list[Session]:
        return [one for one in self._sessions if one.is_worker and not one.ended]

    def open_requests(self, tab: Tab) -> list[Open]:
        return [*tab.network.open.values(), *self.workers.open.values()]

    @property
    def awaits_tab(self) -> bool:
        return trio.current_time() < self._tab_due

    @property
    def position(self) -> Position:
        return Position(self.tab.id, self.tab.navigations, self.tab.main.url)

    @property
    def pages_visited(self) -> int:
        return sum(len(tab.documents) for tab in self.tabs)

    @property
    def is_blank(self) -> bool:
        """No page was opened, as when the URL is a download."""
        return self.tab is self.tabs[0] and self.tab.main.url == "about:blank"

    @contextmanager
    def answering_dialogs(self, answer: Answer) -> Iterator[None]:
        self._answer = answer
        try:
            yield
        finally:
            self._answer = Answer()

    @contextmanager
    def leaving_page(self) -> Iterator[None]:
        """Fail if a refused `beforeunload` dialog stops the block's navigation. The browser would not report that."""
        before = self.refused_unloads
        try:
            yield
        except Failure:
            if self.refused_unloads == before:
                raise
        if self.refused_unloads > before:
            advice = 'Save first, or leave by an action with "dialogue": "accepter", such as naviguer.'
            raise Failure(Code.NAVIGATION_FAILED, f"The page has unsaved work, and so it was not left. {advice}")

    def has_tab(self, target_id: str | None) -> bool:
        return any(tab.id == target_id for tab in self.tabs)

    def has_sender(self, key: str) -> bool:
        """`key` is the id of a frame or of a worker."""
        return any(key in tab.frames for tab in self.tabs) or any(s.target["targetId"] == key for s in self._sessions)

    def explain(self, failure: Failure) -> Failure:
        return self.refusals.explain(failure) if self.refusals else failure

    def add_follower(self, follow: Callable[[Session], None]) -> None:
        """It is given each session that there is, and each new one before its first request."""
        self._followers.append(follow)
        for session in self._sessions:
            follow(session)

    def admit(self, session: Session) -> None:
        """Give the session of a new tab, frame or worker to all that follow this window."""
        self._sessions = [*(other for other in self._sessions if not other.ended), session]
        self.interceptor.follow(self.intercepts, session)
        # A service worker is attached to each of its tabs too, which would tell every request again.
        if session.parent is self.root and session.is_worker:
            self.workers.follow(session)
        for follow in self._followers:
            follow(session)

    def choose(self, tab: Tab) -> None:
        self.focus_order.append(tab)
        tab.session.send("Page.bringToFront")

    def adopt(self, target: Json, session: Session) -> None:
        """Make a new target a tab of this window, or close it if there are too many."""
        self._tab_due = 0
        if len(self.open_tabs) >= limits.TABS:
            self.tabs_refused += 1
            session.send("Runtime.runIfWaitingForDebugger")
            self.root.send("Target.closeTarget", {"targetId": target["targetId"]})
            return
        tab = Tab(target["targetId"], session, self.bell, self.ledger, touch=self.setup.display.mobile)
        if self.tabs and not self._blank_announced:
            tab.expect()
        self.tabs.append(tab)
        if not self.setup.attended:
            session.on("Page.javascriptDialogOpening", lambda params: self._answer_dialog(session, params))
        session.send("Inspector.enable")
        self.emulator.set_up_tab(session)
        self.ready = self._set_up(tab, session)
        self.bell.ring()

    def download_began(self, params: Json) -> bool:
        """Whether the download is this window's."""
        tab = next((tab for tab in self.tabs if params["frameId"] in tab.frames), None)
        if tab is None:
            return False
        if len(self.downloads) >= limits.LIST_ITEMS:
            return True
        self.downloads.append(Download(params))
        tab.expected_until = 0
        if tab is not self.tabs[0] and not tab.documents:  # Opened only to start the download.
            self.root.send("Target.closeTarget", {"targetId": tab.id})
        self.bell.ring()
        return True

    def download_progressed(self, params: Json) -> None:
        for download in self.downloads:
            if download.guid == params["guid"]:
                download.progress(params)
                self.bell.ring()

    async def finish_downloads(self, folder: str, redact: Redact, timeout: float) -> None:
        for download in self.downloads:
            if not download.handled and (download.state == "completed" or not download.inherited):
                download.handled, download.name = True, redact(download.name)
                with within(timeout, f"the download of {download.name} to end"):
                    while download.state == "inProgress" and not self.root.ended:
                        await self.bell.wait(0.1)
                download.keep(self.setup.download_folder, folder)

    def _set_up(self, tab: Tab, session: Session) -> Reply:
        """All is sent in one go, and only then is the target let run."""
        tab.follow(session)
        tab.network.follow(session)
        self.console.follow(session)
        session.on("Page.windowOpen", self._tab_announced)
        session.on("Target.attachedToTarget", lambda params: self._child_attached(tab, params))
        self.admit(session)
        # A session keeps its scripts, so each call on a kept page would add a copy.
        if not (session.resumed or self.setup.attended):
            _add_start_scripts(session)
        self.emulator.set_up_frame(session)
        session.send("Emulation.setAutomationOverride", {"enabled": not self.setup.stealth})
        # The renderer answers this one, so its reply shows that all before it is in place.
        ready = session.send("Emulation.setFocusEmulationEnabled", {"enabled": not self.setup.attended})
        session.send("Target.setAutoAttach", AUTO_ATTACH)
        session.send("Runtime.runIfWaitingForDebugger")
        return ready

    def _child_attached(self, tab: Tab, params: Json) -> None:
        session = self.root.connection.sessions[params["sessionId"]]
        if params["targetInfo"]["type"] == "iframe":
            self._set_up(tab, session)
            return
        if params["targetInfo"]["type"] == "worker":
            tab.network.follow(session)
            session.on("Target.attachedToTarget", lambda inner: self._child_attached(tab, inner))
            session.send("Target.setAutoAttach", AUTO_ATTACH)
        self.admit(session)
        self.emulator.release_worker(session)

    def _is_own_write(self, params: Json) -> bool:
        """Whether a service or shared worker's request is a write of one of our origins.

        Its reads only fill its cache, or repeat the page's. In a caller's browser, the worker may be another site's.
        """
        worker = params.get("documentURL", "").removeprefix("blob:")
        origins = (origin for tab in self.tabs for origin, _ in tab.origins)
        return params["request"]["method"] not in READS and any(worker.startswith(f"{one}/") for one in origins)

    def _tab_announced(self, params: Json) -> None:
        self._tab_due = trio.current_time() + EXPECT_SECONDS if not self.tabs_refused else 0
        self._blank_announced = params["url"] in ("", "about:blank")

    def _answer_dialog(self, session: Session, params: Json) -> None:
        kind, (accept, text) = params["type"], self._answer
        if accept is None or kind == "alert":
            accept = kind == "alert" or (kind == "beforeunload" and not self.setup.guards_unsaved_work)
        self.refused_unloads += kind == "beforeunload" and not accept
        text = params.get("defaultPrompt", "") if text is None else text
        session.send("Page.handleJavaScriptDialog", {"accept": accept, "promptText": text})
        self.dialog_count += 1
        if len(self.dialogs) < limits.LIST_ITEMS:
            self.dialogs.append(Dialog(kind, params["message"], accept))

    def _mute_console(self) -> None:
        for tab in self.open_tabs:
            for frame in tab.frames.values():
                frame.probe("mute")


def _add_start_scripts(session: Session) -> None:
    at_start = "Page.addScriptToEvaluateOnNewDocument"
    in_page_world = "".join(map(scripts.source, ("probe", "tasks", "leaving", "internals")))
    session.send(at_start, {"source": in_page_world, "runImmediately": True})
    session.send(at_start, {"source": scripts.NAMESPACE + scripts.source("guard"), "worldName": WORLD})
