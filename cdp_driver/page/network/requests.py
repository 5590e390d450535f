"""The requests of one tab, or of a window's service and shared workers: which are open, whose, and how each ended."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import trio

from cdp_driver.errors import Json
from cdp_driver.page.network.answer import is_worth_reading, keep_answer
from cdp_driver.page.network.bodies import body_text
from cdp_driver.page.network.request import CALLS, CANCELLED, STOPPED, Request
from cdp_driver.page.settle.bounds import GRACE, PATIENCE
from cdp_driver.page.settle.noise import repeats
from cdp_driver.page.settle.sockets import Sockets
from cdp_driver.page.settle.work import Ledger, Work
from cdp_driver.protocol.connection import Reply, Session
from cdp_driver.tasks import Bell

# What a page is drawn from. Streams, beacons and media hold no wait.
PARTS = ("Document", "Script", "Stylesheet")
ORNAMENTS = ("Font", "Image")
AWAITED = (*CALLS, *PARTS, *ORNAMENTS)


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    method: str = "GET"  # Of the last request, after redirects.


class Open(NamedTuple):
    request: Request
    work: Work | None  # None for the page's background.
    session: Session


def ends(request: Request) -> float:
    """When a call counts as ended. The end of a body of unknown length may never come, or never be told."""
    return request.answered + GRACE if request.missing is None and request.kind in CALLS else math.inf


class Network:
    def __init__(self, bell: Bell, ledger: Ledger, concerns: Callable[[Json], bool] = lambda _: True) -> None:
        """`concerns` is given the event that begins a request, and says whether to follow it."""
        self.open: dict[str, Open] = {}
        self.responses: dict[str, Response] = {}  # Of documents, by loader.
        self.last_change = trio.current_time()
        self.answers_due: list[Reply] = []  # The bodies that have been asked for.
        self.sockets = Sockets(bell, ledger)
        self._bell, self._ledger, self._concerns = bell, ledger, concerns

    def follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", partial(self._started, session))
        session.on("Network.responseReceived", self._answered)
        session.on("Network.responseReceivedExtraInfo", self._answered_raw)
        session.on("Network.dataReceived", self._flowed)
        session.on("Network.loadingFinished", lambda params: self._end(params["requestId"]))
        session.on("Network.loadingFailed", self._failed)
        self.sockets.follow(session)
        session.send("Network.enable")

    @property
    def in_flight(self) -> list[Request]:
        now = trio.current_time()
        return [request for request, _, _ in self.open.values() if request.kind in AWAITED and now < ends(request)]

    @property
    def unanswered(self) -> list[Request]:
        """The calls of the load or of a step that the page may still be drawn from. A poll does not count."""
        asked = (one for one, work, _ in self.open.values() if work and one.kind in CALLS and one.is_open)
        return [one for one in asked if not (one.is_beacon or one.background or repeats(one.rounds))]

    @property
    def awaits_answer(self) -> bool:
        return any(trio.current_time() < one.started + PATIENCE for one in self.unanswered)

    def forget_frame(self, frame_id: str, keep: str | None = None) -> None:
        """A document takes its requests with it."""
        for request, _, _ in list(self.open.values()):
            if request.frame == frame_id and request.loader != keep:
                self._end(request.id, CANCELLED)

    def ask_for_open_answers(self) -> None:
        for one in self.open.values():
            self._ask_for_answer(one)

    def _started(self, session: Session, params: Json) -> None:
        request = Request(params)
        if earlier := self.open.get(request.id):  # The next hop of a redirect has the same id.
            earlier.request.status = params.get("redirectResponse", {}).get("status")
            earlier.request.answered = request.started
            request.first_hop, request.background = earlier.request.first_hop, earlier.request.background
            request.first_hop.redirected_to = request.url
            self._end(request.id, CANCELLED)
        elif not (request.kind in AWAITED or request.writes) or request.url.endswith("/favicon.ico"):
            return
        elif request.is_worker_script or not self._concerns(params):
            return  # A worker's script draws nothing, and its end is told only to that worker's session.
        work = earlier.work if earlier else self._ledger.assign(request)
        self.open[request.id] = Open(request, work, session)
        if work:
            work.begin(request)
        self._changed(request, work)

    def _answered(self, params: Json) -> None:
        response = params["response"]
        headers = {name.lower(): value for name, value in response["headers"].items()}
        one = self.open.get(params["requestId"])
        if params["type"] == "Document":
            method = one.request.method if one else "GET"
            self.responses[params["loaderId"]] = Response(response["status"], headers, method)
        if not one:
            return
        request, length = one.request, headers.get("content-length", "")
        request.status, request.answered = response["status"], trio.current_time()
        request.mime_type, request.charset = response["mimeType"], response.get("charset", "")
        request.via_service_worker = response.get("fromServiceWorker", False)
        if request.answered < request.started + PATIENCE and not repeats(request.rounds):
            self._ledger.noise.forget(request.key)  # It was answered in time, so it is no long poll.
        request.missing = int(length) if length.isdecimal() and "content-encoding" not in headers else None
        self._ledger.note_failure(request)
        endless = response["mimeType"] in ("text/event-stream", "multipart/x-mixed-replace")
        if endless or request.missing == 0 or request.status in (204, 205):
            self._end(request.id)

    def _answered_raw(self, params: Json) -> None:
        """When an HTTP login is called off, only this event gives the status."""
        if params["statusCode"] in (401, 407):
            headers = {name.lower(): value for name, value in params["headers"].items()}
            self.responses.setdefault(params["requestId"], Response(params["statusCode"], headers))

    def _flowed(self, params: Json) -> None:
        if not (one := self.open.get(params["requestId"])):
            return
        one.request.received += params["dataLength"]
        # A fetch whose body the page never reads is never reported as finished.
        if one.request.kind == "Fetch" and one.request.missing:
            one.request.missing -= params["dataLength"]
            if one.request.missing <= 0:
                self._end(one.request.id)

    def _failed(self, params: Json) -> None:
        self._end(
            params["requestId"], CANCELLED if params.get("canceled") else params["errorText"] or "net::ERR_FAILED"
        )

    def _end(self, request_id: str, error: str | None = None) -> None:
        if not (one := self.open.pop(request_id, None)):
            return
        request = one.request
        if request.status is None:
            error = STOPPED if (request.method, request.url) in self._ledger.stopped else error
            request.error, request.answered = error or CANCELLED, trio.current_time()
            self._ledger.note_failure(request)
        if one.work:
            one.work.end(request)
        if not error:
            self._ask_for_answer(one)
        self._changed(request, one.work)

    def _changed(self, request: Request, work: Work | None) -> None:
        if request.kind in AWAITED:
            self.last_change = trio.current_time()
            if work and not (repeats(request.rounds) or request.is_beacon or request.background):
                work.last_traffic = self.last_change
        self._bell.ring()

    def _ask_for_answer(self, one: Open) -> None:
        request, work, session = one
        if not (work and is_worth_reading(request)):
            return
        if request not in work.requests and request.first_hop not in work.requests:
            return
        # The first has the body once it has all come; the second until then, also if the page never reads it.
        for method in "Network.getResponseBody", "Network.streamResourceContent":
            reply = session.send(method, {"requestId": request.id}, secrecy="private")
            reply.then(partial(self._read_answer, request))
            self.answers_due.append(reply)

    def _read_answer(self, request: Request, result: Json) -> None:
        if body := result.get("body") or result.get("bufferedData"):
            keep_answer(request, body_text(body, request.charset) if result.get("base64Encoded", True) else body)
            self._ledger.note_failure(request.first_hop)
