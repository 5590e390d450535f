"""The websockets of one tab, and whether an answer may still come on one."""

import math
from collections.abc import Iterator
from functools import partial

import trio

from cdp_driver.errors import Json
from cdp_driver.page.settle.loop import Pending
from cdp_driver.protocol.connection import Session
from cdp_driver.tasks import Bell

QUICK_REPLY = 0.4  # Where none may be due: to a fill, or on a socket that left the last wait unanswered.
SEQUEL = 0.25  # An answer often comes in several messages.
FEED = 1.0  # Messages that go on for longer than this are no answer.
WAITING = "it was waiting on a websocket"


class Socket:
    """The times of its latest events."""

    def __init__(self) -> None:
        self.opened = self.sent = self.heard = -math.inf
        self.answer: tuple[float, float] | None = None  # The start and the end of the messages that followed `sent`.


class Sockets:
    def __init__(self, bell: Bell, noise: set[str]) -> None:
        self._bell, self._noise = bell, noise
        self._open: dict[str, Socket] = {}
        self.last_sent = -math.inf

    def follow(self, session: Session) -> None:
        for event in "Created", "FrameSent", "FrameReceived", "Closed":
            session.on(f"Network.webSocket{event}", partial(self._note, event))

    def pending(self, since: float, *, asks: bool) -> Iterator[Pending]:
        """`asks`: what the page has sent `since` is likely to get an answer."""
        now = trio.current_time()
        soon = partial(Pending, WAITING, concerns=False, rings=True)
        for key, socket in self._open.items():
            if socket.sent < since:
                if socket.heard < since <= socket.opened and now < socket.opened + QUICK_REPLY:
                    yield soon()
            elif socket.answer:
                first, last = socket.answer
                if now < last + SEQUEL:
                    yield soon(until=first + FEED, key=f"feed {key}")
            else:
                if now < socket.sent + QUICK_REPLY:
                    yield soon()
                if asks:
                    yield Pending(WAITING, key=f"one way {key}", rings=True)

    def _note(self, event: str, params: Json) -> None:
        key, now = params["requestId"], trio.current_time()
        socket = self._open.setdefault(key, Socket())
        if event == "Created":
            socket.opened = now
        elif event == "FrameSent":
            self.last_sent = socket.sent = now
            socket.answer = None
        elif event == "FrameReceived":
            socket.heard = now
            self._noise.discard(f"one way {key}")
            first, last = socket.answer or (now, now)
            socket.answer = first, now if now < last + SEQUEL else last
        else:
            del self._open[key]
        self._bell.ring()
