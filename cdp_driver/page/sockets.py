"""The websockets of one tab, and whether an answer may still come on one."""

import trio

from cdp_driver.errors import Json
from cdp_driver.protocol.connection import Session
from cdp_driver.tasks import Bell

REPLY = 5.0  # Past a wait's grace, so that the wait says why it gave up.
QUICK_REPLY = 0.4  # Where none may be due: to a fill, or on a socket that left the last wait unanswered.
SEQUEL = 0.25  # An answer often comes in several messages.


class Sockets:
    def __init__(self, bell: Bell) -> None:
        self._bell, self._asks = bell, True
        self._due: dict[str, float] = {}
        self._unanswered: set[str] = set()
        self._one_way: set[str] = set()

    def follow(self, session: Session) -> None:
        session.on("Network.webSocketCreated", lambda params: self._expect(params, QUICK_REPLY))
        session.on("Network.webSocketFrameSent", self._sent)
        session.on("Network.webSocketFrameReceived", self._received)
        session.on("Network.webSocketClosed", lambda params: self._expect(params, 0))

    def new_wait(self, *, asks: bool) -> None:
        self._one_way |= self._unanswered
        self._asks = asks
        self._due.clear()

    @property
    def awaited(self) -> bool:
        return any(trio.current_time() < due for due in self._due.values())

    def _sent(self, params: Json) -> None:
        if not self._asks or params["requestId"] in self._one_way:
            self._expect(params, QUICK_REPLY)
        else:
            self._unanswered.add(params["requestId"])
            self._expect(params, REPLY)

    def _received(self, params: Json) -> None:
        socket = params["requestId"]
        self._unanswered.discard(socket)
        self._one_way.discard(socket)
        if trio.current_time() < self._due.get(socket, 0):
            self._expect(params, SEQUEL)

    def _expect(self, params: Json, seconds: float) -> None:
        self._due[params["requestId"]] = trio.current_time() + seconds
        self._bell.ring()
