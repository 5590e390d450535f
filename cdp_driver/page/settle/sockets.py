"""The websockets of one tab, and whether an answer may still come on one."""

import trio

from cdp_driver.errors import Json
from cdp_driver.protocol.connection import Session
from cdp_driver.tasks import Bell

REPLY = 5.0  # Past a wait's grace, so that the wait says why it gave up.
QUICK_REPLY = 0.4  # Where none may be due: to a fill, or on a socket that left the last wait unanswered.
SEQUEL = 0.25  # An answer often comes in several messages.
FEED = 1.0  # Messages that go on for longer than this are no answer.


class Sockets:
    def __init__(self, bell: Bell) -> None:
        self._bell, self._asks = bell, True
        self._due: dict[str, float] = {}
        self._unanswered: set[str] = set()
        self._one_way: set[str] = set()
        self._feeds: set[str] = set()
        self._answer_began: dict[str, float | None] = {}  # For each socket on which this wait has sent something.

    def follow(self, session: Session) -> None:
        session.on("Network.webSocketCreated", lambda params: self._expect(params, QUICK_REPLY))
        session.on("Network.webSocketFrameSent", self._sent)
        session.on("Network.webSocketFrameReceived", self._received)
        session.on("Network.webSocketClosed", lambda params: self._expect(params, 0))

    def new_wait(self, *, asks: bool) -> None:
        self._one_way |= self._unanswered
        self._asks = asks
        self._due.clear()
        self._answer_began.clear()

    @property
    def used(self) -> bool:
        return bool(self._answer_began)

    @property
    def awaited(self) -> bool:
        return any(trio.current_time() < due for due in self._due.values())

    def _sent(self, params: Json) -> None:
        self._answer_began[params["requestId"]] = None
        if not self._asks or params["requestId"] in self._one_way:
            self._expect(params, QUICK_REPLY)
        else:
            self._unanswered.add(params["requestId"])
            self._expect(params, REPLY)

    def _received(self, params: Json) -> None:
        socket = params["requestId"]
        self._unanswered.discard(socket)
        self._one_way.discard(socket)
        now = trio.current_time()
        if now >= self._due.get(socket, 0):
            return
        if socket in self._answer_began:
            began = self._answer_began[socket] = self._answer_began[socket] or now
            if now - began > FEED:
                self._feeds.add(socket)
        goes_on = socket in self._answer_began and socket not in self._feeds
        self._expect(params, SEQUEL if goes_on else 0)

    def _expect(self, params: Json, seconds: float) -> None:
        self._due[params["requestId"]] = trio.current_time() + seconds
        self._bell.ring()
