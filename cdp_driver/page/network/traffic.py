"""Record the requests of a call, with their bodies, for --reseau and --har.

Events go to an unnamed file as they come, and are put together at the end: memory stays flat, and what is written out
is masked with every secret that the call came to know.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import orjson
import trio

from cdp_driver.config import limits
from cdp_driver.errors import Failure, Json
from cdp_driver.page.network.bodies import frame_text
from cdp_driver.page.network.exchange import Exchange, exchanges_of, is_text
from cdp_driver.protocol.connection import Reply, Session

LISTED_KINDS = ("Document", "XHR", "Fetch", "EventSource")
BROWSER_BUFFER = 64 * 2**20
BODY_SECONDS = 5
LONGEST_MESSAGE = 20_000  # Cut again, much shorter, once secrets are masked.


@dataclass
class _Request:
    session: Session  # The one that spoke of it last: a frame's document ends in another than it began in.
    places: list[tuple[int, int]] = field(default_factory=list)  # The offset and length of each of its events.
    wants_body: bool = False
    size: int = 0


class TrafficLog:
    def __init__(self, sockets: dict[str, str], *, all_bodies: bool) -> None:
        """`sockets` has the URL of each that is open. Without `all_bodies`, only documents and calls keep theirs."""
        self.fault: str | None = None  # Why the record is not complete.
        self._all_bodies = all_bodies
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._length = 0
        self._requests: dict[str, _Request] = {}
        self._asked: set[Reply] = set()
        self._sockets = sockets
        self._messages = 0

    def follow(self, session: Session) -> None:
        for name in ("requestWillBeSent", "requestWillBeSentExtraInfo", "responseReceivedExtraInfo"):
            session.on(f"Network.{name}", partial(self._begun, session, name))
        for name in ("responseReceived", "loadingFinished", "loadingFailed"):
            session.on(f"Network.{name}", partial(self._progressed, session, name))
        session.on(
            "Network.webSocketCreated", lambda params: self._sockets.update({params["requestId"]: params["url"]})
        )
        for name in ("webSocketFrameSent", "webSocketFrameReceived"):
            session.on(f"Network.{name}", partial(self._message_passed, session, name))
        session.on("Network.dataReceived", self._flowed)
        # Otherwise a body is lost when its page leaves, and never had if the page does not read it.
        sizes = {"maxTotalBufferSize": BROWSER_BUFFER, "maxResourceBufferSize": limits.RECORDED_BODY_BYTES}
        session.send("Network.configureDurableMessages", sizes)

    async def finish(self) -> None:
        """Fetch the last bodies, while the browser is still there."""
        for request_id, request in self._requests.items():
            self._ask_body(request_id, request)
        with trio.move_on_after(BODY_SECONDS):
            while self._asked:
                with suppress(Failure):
                    await self._asked.pop()

    def exchanges(self) -> Iterator[Exchange]:
        """In the order in which they began, read one at a time."""
        for request in self._requests.values():
            events = (orjson.loads(os.pread(self._file.fileno(), length, at)) for at, length in request.places)
            yield from exchanges_of(events)

    def close(self) -> None:
        self._file.close()

    def _begun(self, session: Session, name: str, params: Json) -> None:
        request_id, sent = params["requestId"], params.get("request", {})
        if sent and not sent["url"].startswith("http"):
            return
        if request_id not in self._requests and len(self._requests) - self._messages >= limits.RECORDED_REQUESTS:
            self.fault = f"only the first {limits.RECORDED_REQUESTS} were recorded"
            return
        request = self._requests.setdefault(request_id, _Request(session))
        sent = {key: value for key, value in sent.items() if key != "postDataEntries"}
        self._note(request, name, params | {"request": sent, "initiator": None})
        if sent.get("hasPostData") and "postData" not in sent:
            self._ask(session, "getRequestPostData", request_id)

    def _progressed(self, session: Session, name: str, params: Json) -> None:
        if not (request := self._requests.get(params["requestId"])):
            return
        request.session = session
        self._note(request, name, params)
        if response := params.get("response"):
            wanted = self._all_bodies or params["type"] in LISTED_KINDS or response["status"] >= 400
            request.wants_body = wanted and is_text(response["mimeType"])
        else:
            self._ask_body(params["requestId"], request)

    def _message_passed(self, session: Session, name: str, params: Json) -> None:
        """Each message of a websocket takes its own place among the requests."""
        if self._messages >= limits.RECORDED_REQUESTS:
            self.fault = f"only the first {limits.RECORDED_REQUESTS} websocket messages were recorded"
            return
        self._messages += 1
        message = self._requests[f"message {self._messages}"] = _Request(session)
        url, text = self._sockets.get(params["requestId"], ""), frame_text(params["response"])
        self._note(message, name, {"url": url, "text": text[:LONGEST_MESSAGE], "timestamp": params["timestamp"]})

    def _flowed(self, params: Json) -> None:
        if request := self._requests.get(params["requestId"]):
            request.size += params["dataLength"]

    def _ask_body(self, request_id: str, request: _Request) -> None:
        if request.wants_body and request.size <= limits.RECORDED_BODY_BYTES:
            self._ask(request.session, "getResponseBody", request_id)
        request.wants_body = False

    def _ask(self, session: Session, name: str, request_id: str) -> None:
        def answered(result: Json) -> None:
            self._asked.discard(reply)
            self._note(self._requests[request_id], name, result)

        reply = session.send(f"Network.{name}", {"requestId": request_id}, secrecy="private")
        reply.then(answered)
        self._asked.add(reply)

    def _note(self, request: _Request, name: str, params: Json) -> None:
        event = orjson.dumps((name, params))
        if self._length + len(event) > limits.RECORDED_BYTES:
            self.fault = f"only their first {limits.RECORDED_BYTES // 2**20} MB were recorded"
            return
        try:
            if os.pwrite(self._file.fileno(), event, self._length) < len(event):
                raise OSError(0, "the disk is full")
        except OSError as error:
            self.fault = f"not all could be recorded: {error.strerror}"
            return
        request.places.append((self._length, len(event)))
        self._length += len(event)
