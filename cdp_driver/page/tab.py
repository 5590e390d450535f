"""One tab: its frames across processes, their contexts, and the state of its navigation."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

import trio

from cdp_driver.errors import Code, Failure, Gone, Json, ProtocolError
from cdp_driver.page.frame import WORLD, Frame, World
from cdp_driver.page.network.requests import Network, Response
from cdp_driver.page.settle.work import Ledger
from cdp_driver.protocol.connection import Session
from cdp_driver.tasks import Bell, gather, task_group

T = TypeVar("T")
R = TypeVar("R")

FRAME_SECONDS = 5  # For a child frame to answer.
EXPECT_SECONDS = 1  # For something that was announced to begin.
HANDED_OVER = ("mailto:", "tel:", "sms:")  # To another program: the page stays.


class Refresh(NamedTuple):
    """A navigation that a `Refresh` header or its meta tag has scheduled."""

    url: str
    delay: float
    time: float

    @property
    def is_late(self) -> bool:
        """It came to nothing, or to a download."""
        return trio.current_time() > self.time + EXPECT_SECONDS


class Tab:
    def __init__(self, target_id: str, session: Session, bell: Bell, ledger: Ledger, *, touch: bool) -> None:
        self.id, self.session, self.bell, self.ledger = target_id, session, bell, ledger
        self.touch = touch  # It is a phone's or a tablet's, so clicks are taps.
        self.main = Frame(target_id, session, None)
        self.frames = {target_id: self.main}
        self.network = Network(bell, ledger)
        self.refresh: Refresh | None = None
        self.origins: dict[tuple[str, str], None] = {}  # Each origin seen, with the top origin that it was under.
        self.documents: list[str] = []  # The loaders that committed in the main frame.
        self.navigations = 0  # Same-document ones too.
        self.reached = {"DOMContentLoaded", "load"}  # The lifecycle events of the current document.
        self.loading: str | None = None  # The main frame's request, until it commits or fails.
        self.error: tuple[str, str] | None = None  # Why the last navigation failed, and its URL.
        self.silent_frames = False  # A child frame did not answer, or crashed.
        self.expected_until = 0.0  # A navigation was announced, and counts as under way until then.
        self._loading_url = ""
        self._frames_due: dict[str, float] = {}  # Child frames that have asked to navigate, and not yet begun.

    @property
    def closed(self) -> bool:
        """Closed by the page or by us. A tab that crashed is not: using it must fail."""
        return self.session.ended is not None and isinstance(self.session.ended(""), Gone)

    @property
    def navigating(self) -> bool:
        return not self.session.ended and (self.loading is not None or trio.current_time() < self.expected_until)

    @property
    def awaits_frame(self) -> bool:
        return any(trio.current_time() < due for key, due in self._frames_due.items() if key in self.frames)

    @property
    def response(self) -> Response | None:
        return self.network.responses.get(self.main.document)

    def expect(self, seconds: float = EXPECT_SECONDS) -> None:
        """A navigation is about to begin. Until its request is seen, only this keeps a wait from ending."""
        self.expected_until = trio.current_time() + seconds

    def follow(self, session: Session) -> None:
        """Track the frames of this tab's own session, or of one of its out-of-process frames."""
        handlers: dict[str, Callable[[Session, Json], None]] = {
            "Page.frameAttached": self._attached,
            "Page.frameDetached": self._detached,
            "Page.frameNavigated": self._navigated,
            "Page.navigatedWithinDocument": self._navigated_within,
            "Page.frameRequestedNavigation": self._requested,
            "Page.frameScheduledNavigation": self._scheduled,
            "Page.frameStartedNavigating": self._started,
            "Page.lifecycleEvent": self._lifecycle,
            "Page.frameStoppedLoading": self._stopped,
            "Network.requestWillBeSent": self._request_sent,
            "Network.loadingFailed": self._request_failed,
            "Runtime.executionContextCreated": self._context_created,
            "Runtime.executionContextDestroyed": self._contexts_ended,
            "Runtime.executionContextsCleared": self._contexts_ended,
        }
        for method, handler in handlers.items():
            session.on(method, partial(self._handle, handler, session))
        session.on_end(partial(self._handle, self._contexts_ended, session, {}))
        session.send("Page.enable")
        session.send("Page.getFrameTree").then(lambda result: self._learn(session, result["frameTree"]))
        session.send("Page.setLifecycleEventsEnabled", {"enabled": True})
        if session.resumed:
            # Enabled anew, the runtime tells its contexts again. It would repeat old console messages too.
            session.send("Runtime.discardConsoleEntries")
            session.send("Runtime.disable")
        session.send("Runtime.enable")

    async def ask_each(
        self, function: Callable[[T], Awaitable[R]], items: Iterable[T], seconds: float = FRAME_SECONDS
    ) -> list[R | None]:
        """Apply `function` to all items at once. A child frame that vanishes or hangs gives None."""

        async def attempt(item: T) -> R | None:
            if item is self.main:
                return await function(item)
            with trio.move_on_after(seconds):
                try:
                    return await function(item)
                except ProtocolError:
                    return None
                except Failure as failure:
                    if self.session.ended or failure.code != Code.BROWSER_LOST:
                        raise
            self.silent_frames = True
            return None

        return await gather(attempt, items)

    async def unless_navigating(self, asking: Awaitable[R], otherwise: R) -> R:
        """The browser holds back commands while a navigation is pending, so their answers cannot be waited for."""

        async def interrupt() -> None:
            await self.bell.until(lambda: self.loading)
            nursery.cancel_scope.cancel()

        async with task_group(daemon=True) as nursery:
            nursery.start_soon(interrupt)
            return await asking
        return otherwise

    def _handle(self, handler: Callable[[Session, Json], None], session: Session, params: Json) -> None:
        handler(session, params)
        self.bell.ring()

    def _frame(self, session: Session, frame_id: str, parent_id: str | None) -> Frame:
        if frame_id not in self.frames:
            parent = self.frames.get(parent_id or "", self.main)
            self.frames[frame_id] = Frame(frame_id, session, parent)
            parent.children.append(self.frames[frame_id])
        self.frames[frame_id].session = session
        return self.frames[frame_id]

    def _place(self, session: Session, described: Json) -> Frame:
        frame = self._frame(session, described["id"], described.get("parentId"))
        frame.url = described.get("unreachableUrl") or described["url"] + described.get("urlFragment", "")
        frame.origin, frame.document = described["securityOrigin"], described["loaderId"]
        if frame.origin.startswith("http"):
            self.origins[frame.origin, self.main.origin] = None
        return frame

    def _learn(self, session: Session, tree: Json) -> None:
        self._place(session, tree["frame"])
        for child in tree.get("childFrames", ()):
            self._learn(session, child)

    def _remove(self, frame: Frame) -> None:
        for child in list(frame.children):
            self._remove(child)
        self.network.forget_frame(frame.id)
        del self.frames[frame.id]
        if frame.parent:
            frame.parent.children.remove(frame)

    def _attached(self, session: Session, params: Json) -> None:
        self._frame(session, params["frameId"], params["parentFrameId"])

    def _detached(self, _: Session, params: Json) -> None:
        # A swap only moves the frame to another process.
        if params.get("reason") != "swap" and (frame := self.frames.get(params["frameId"])) and frame.parent:
            self._remove(frame)

    def _navigated(self, session: Session, params: Json) -> None:
        frame = self._place(session, params["frame"])
        self._frames_due.pop(frame.id, None)
        for child in list(frame.children):
            self._remove(child)
        self.network.forget_frame(frame.id, keep=frame.document)
        if frame is not self.main:
            return
        self.documents.append(frame.document)
        self.navigations += 1
        self.ledger.current.owns_messages = False
        self.refresh, self.silent_frames = None, False
        self.expected_until = 0
        self.reached = {"DOMContentLoaded", "load"} if params.get("type") == "BackForwardCacheRestore" else set()
        if self.loading == frame.document:
            self.loading = None
        if "unreachableUrl" not in params["frame"]:
            self.error = None

    def _navigated_within(self, _: Session, params: Json) -> None:
        if frame := self.frames.get(params["frameId"]):
            moved, frame.url = frame.url != params["url"], params["url"]
            self._frames_due.pop(frame.id, None)
            if frame is self.main:
                self.navigations += moved
                self.expected_until = 0

    def _requested(self, _: Session, params: Json) -> None:
        if params["disposition"] != "currentTab" or params["url"].startswith(HANDED_OVER):
            return
        if params["frameId"] == self.id:
            self.refresh = None
            self.expect()
        else:
            self._frames_due[params["frameId"]] = trio.current_time() + EXPECT_SECONDS

    def _scheduled(self, _: Session, params: Json) -> None:
        if params["frameId"] == self.id and params["reason"].endswith("Refresh"):
            self.refresh = Refresh(params["url"], params["delay"], trio.current_time() + params["delay"])

    def _started(self, _: Session, params: Json) -> None:
        # A move through the history is the browser's doing, so the page requests no navigation.
        if params["frameId"] == self.id and params["navigationType"].startswith("history") and not self.loading:
            self.expect()

    def _lifecycle(self, _: Session, params: Json) -> None:
        if params["frameId"] == self.id and params["loaderId"] == self.main.document:
            self.reached.add(params["name"])

    def _stopped(self, _: Session, params: Json) -> None:
        if params["frameId"] == self.id:
            self.reached |= {"DOMContentLoaded", "load"}

    def _request_sent(self, _: Session, params: Json) -> None:
        if params.get("type") != "Document":  # A prefetch has a loader of its own too.
            return
        self._frames_due.pop(params.get("frameId", ""), None)
        if params.get("frameId") == self.id and params["requestId"] == params["loaderId"] != self.main.document:
            self.loading, self._loading_url, self.error = params["requestId"], params["request"]["url"], None
            self.expected_until = 0

    def _request_failed(self, _: Session, params: Json) -> None:
        if params["requestId"] != self.loading:
            return
        self.loading = None
        response = self.network.responses.get(params["requestId"])
        aborted = params["errorText"] == "net::ERR_ABORTED"
        if not aborted and not (response and response.status >= 400):
            self.error = params["errorText"], self._loading_url
        # An error page is about to commit; an aborted response that has content is about to be a download.
        if not aborted or (response and response.status not in (204, 205)):
            self.expect()

    def _context_created(self, session: Session, params: Json) -> None:
        context = params["context"]
        details = context.get("auxData", {})
        if frame := self.frames.get(details.get("frameId")):
            if details.get("isDefault"):
                frame.page_world = World(session, context)
            elif context["name"] == WORLD:
                frame.own_world = World(session, context)

    def _contexts_ended(self, session: Session, params: Json) -> None:
        def survivor(world: World | None) -> World | None:
            ended = (
                world and world.session is session and params.get("executionContextUniqueId") in (None, world.unique_id)
            )
            return None if ended else world

        for frame in self.frames.values():
            frame.own_world, frame.page_world = survivor(frame.own_world), survivor(frame.page_world)
