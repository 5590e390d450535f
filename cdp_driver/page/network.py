"""The requests of one tab, and which of them are worth waiting for."""

import re
from collections import Counter
from typing import NamedTuple

import trio

from cdp_driver.errors import Json
from cdp_driver.page.settle.sockets import Sockets
from cdp_driver.protocol.connection import Session
from cdp_driver.tasks import Bell

# How long one request can hold a wait, in seconds. Streams, beacons and media never do.
PATIENCE = {"Document": 5, "XHR": 5, "Fetch": 5, "Script": 5, "Stylesheet": 5, "Font": 2, "Image": 2}
LONGEST_PATIENCE = 30  # For the calls that an action makes, however long its timeout.
STUCK_PATIENCE = 2  # At an endpoint that has yet to answer an earlier wait.
CALLS = ("XHR", "Fetch")
STREAM_SILENCE = 2.0  # For a body of unknown length.
RENEWAL = 1.0  # A long poll is asked again within this time of its answer.
REPEATS = 3  # An endpoint asked more often than this within one wait is being polled.


class Request:
    def __init__(self, params: Json) -> None:
        self.kind: str = params.get("type", "Other")
        self.frame: str | None = params.get("frameId")
        self.loader: str = params["loaderId"]
        self.url: str = params["request"]["url"]
        self.method: str = params["request"]["method"]
        self.address = self.url[:300].partition("?")[0]
        self.endpoint = self.method + re.sub(r"\d+", "", self.address)
        self.started = trio.current_time()
        self.expires = self.started + PATIENCE.get(self.kind, 0)
        self.missing: float | None = None  # Bytes of the body still to come, once the headers are in.
        self.turn = 0  # Which request to its endpoint this is, within the current wait.
        self.streaming = False  # Answered, with a body whose end may never come or never be told.
        self.left_behind = False  # A wait ended without it.


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    method: str = "GET"  # Of the last request, after redirects.


class Network:
    def __init__(self, bell: Bell) -> None:
        self.requests: dict[str, Request] = {}
        self.responses: dict[str, Response] = {}  # Of documents, by loader.
        self.last_change = trio.current_time()
        self.changes = 0
        self._bell = bell
        self._turns: Counter[str] = Counter()
        self._polled: set[str] = set()
        self.sockets = Sockets(bell)
        self._renewals: dict[str, float] = {}  # By endpoint: until when a request is the next round of a long poll.
        self.patience = 0.0  # The timeout of the action under way.

    def follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", self._started)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.responseReceivedExtraInfo", self._answered_raw)
        session.on("Network.dataReceived", self._flowed)
        session.on("Network.loadingFinished", lambda params: self.forget(params["requestId"]))
        session.on("Network.loadingFailed", lambda params: self.forget(params["requestId"]))
        self.sockets.follow(session)
        session.send("Network.enable")

    def new_wait(self, patience: float) -> None:
        self.patience = min(patience, LONGEST_PATIENCE)
        self._turns.clear()

    def awaited(self, since: float, *, patient: bool) -> list[Request]:
        """Requests begun after `since` that may still end soon. Unless `patient`, polling is left out."""
        now = trio.current_time()
        fresh = [r for r in self.requests.values() if r.started >= since and r.expires > now]
        return [
            r for r in fresh if r.turn <= (1 if r.endpoint in self._polled else REPEATS) or self._wanted(r, patient)
        ]

    def overdue(self, since: float) -> list[Request]:
        """Those that a wait left behind. Their endpoints will not hold up later waits for long."""
        late = [r for r in self.requests.values() if r.started >= since and not r.left_behind]
        self._polled |= {request.endpoint for request in late if request.turn > REPEATS}
        return late

    def leave_behind(self, since: float) -> list[Request]:
        late = self.overdue(since)
        for request in late:
            request.left_behind = request.expires < trio.current_time()
        return late

    @property
    def in_flight(self) -> list[Request]:
        now = trio.current_time()
        return [r for r in self.requests.values() if not (r.streaming and r.expires < now)]

    def forget(self, request_id: str) -> None:
        if request := self.requests.pop(request_id, None):
            if request.left_behind and request.kind in CALLS:
                self._renewals[request.endpoint] = trio.current_time() + RENEWAL
            self._changed(request)

    def forget_frame(self, frame_id: str, keep: str | None = None) -> None:
        for request_id, request in list(self.requests.items()):
            if request.frame == frame_id and request.loader != keep:
                self.forget(request_id)

    def _wanted(self, request: Request, patient: bool) -> bool:
        return request.endpoint not in self._polled and (patient or request.kind not in ("XHR", "Fetch", "Image"))

    def _changed(self, request: Request) -> None:
        self.last_change = trio.current_time()
        self.changes += request.endpoint not in self._polled or request.turn <= 1
        self._bell.ring()

    def _started(self, params: Json) -> None:
        request = Request(params)
        if request.kind in PATIENCE and not request.url.endswith("/favicon.ico"):
            self._turns[request.endpoint] += 1
            request.turn = self._turns[request.endpoint]
            if request.started < self._renewals.pop(request.endpoint, 0):
                request.expires, request.left_behind = request.started, True
            elif any(other.left_behind and other.endpoint == request.endpoint for other in self.requests.values()):
                request.expires = min(request.expires, request.started + STUCK_PATIENCE)
            elif request.kind in CALLS:
                # The end of the call would cut a write short. A read may be a long poll.
                seconds = self.patience / 2 if request.method == "GET" else self.patience
                request.expires = max(request.expires, request.started + seconds)
            self.requests[params["requestId"]] = request
            self._changed(request)

    def _answered(self, params: Json) -> None:
        response = params["response"]
        headers = {name.lower(): value for name, value in response["headers"].items()}
        request = self.requests.get(params["requestId"])
        if params["type"] == "Document":
            method = request.method if request else "GET"
            self.responses[params["loaderId"]] = Response(response["status"], headers, method)
        if not request:
            return
        length = headers.get("content-length", "")
        request.missing = int(length) if length.isdecimal() and "content-encoding" not in headers else None
        if response["mimeType"] in ("text/event-stream", "multipart/x-mixed-replace") or request.missing == 0:
            self.forget(params["requestId"])
        elif request.missing is None and request.kind in CALLS:
            request.streaming = True
            request.expires = min(request.expires, trio.current_time() + STREAM_SILENCE)

    def _answered_raw(self, params: Json) -> None:
        """A refused challenge has no other response event."""
        if params["statusCode"] in (401, 407):
            headers = {name.lower(): value for name, value in params["headers"].items()}
            self.responses.setdefault(params["requestId"], Response(params["statusCode"], headers))

    def _flowed(self, params: Json) -> None:
        # A fetch whose body the page never reads is never reported as finished.
        if (request := self.requests.get(params["requestId"])) and request.kind == "Fetch" and request.missing:
            request.missing -= params["dataLength"]
            if request.missing <= 0:
                self.forget(params["requestId"])
