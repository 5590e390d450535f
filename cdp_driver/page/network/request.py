"""One request: what it is, what set it off, and how it ended."""

import math
import re
from enum import Enum
from zlib import crc32

import orjson
import trio

from cdp_driver.errors import Json
from cdp_driver.page.settle.noise import ROUNDS

CALLS = ("XHR", "Fetch")
READS = ("GET", "HEAD", "OPTIONS")
MESSAGE = "WS"  # The method of a message on a websocket.
CANCELLED = "net::ERR_ABORTED"
STOPPED = "stopped by --lecture-seule"
LONGEST_BODY = 100_000
SHORT_TEXT = 2  # So few characters stand in any request, so they count only as a whole value: `qty=2`, `"qty": 2`.
# tasks.js puts a function of this name on a request's stack: the step, the rounds of its loop, and how it is sent.
MARKER = re.compile(r"task (?:load|(\d{1,16})) (\d{1,9})( keepalive)?( no-cors)?")


class Refusal(Enum):
    """How an answer with a good status says that the write failed."""

    JSON = "failed, as its answer says"
    LOGIN_PAGE = "ended on a page that asks for a password"
    INVALID_FIELDS = "came back with invalid fields"


class Request:
    def __init__(self, params: Json) -> None:
        sent = params["request"]
        self.id: str = params["requestId"]
        self.kind: str = params.get("type", "Other")
        self.frame: str | None = params.get("frameId")
        self.loader: str = params["loaderId"]  # Empty for a worker's.
        self.url: str = sent["url"]
        self.method: str = sent["method"]
        self.body: str = sent.get("postData", "")[:LONGEST_BODY]
        self.address = self.url[:300].partition("?")[0]
        self.referrer: str = sent.get("headers", {}).get("Referer", "")
        self.writes = self.method not in READS
        self.own_site: bool = sent.get("isSameSite", True)
        cause, rounds, keepalive, opaque = _marker(params)
        self.cause = int(cause) if cause else None  # The id of a step; 0 for the page itself; None if it is not known.
        self.rounds = int(rounds or 0)  # How often its loop has come round, or its work has asked its endpoint.
        self.keepalive = bool(keepalive)
        # A beacon outlives its page and has no answer that the page could read, whichever function sends it.
        self.is_beacon = self.kind in ("Ping", "CSPViolationReport") or bool(keepalive and opaque and not self.own_site)
        self.background = False  # A write that the page made by itself. It is listed under the step that it may save.
        self.started = trio.current_time()
        self.answered = math.inf
        self.status: int | None = None
        self.error: str | None = None
        self.refusal: Refusal | None = None
        self.first_hop = self  # Of a chain of redirects.
        self.redirected_to: str | None = None  # Where the chain that it began has ended.
        self.via_service_worker = False
        self.mime_type = self.charset = ""
        self.missing: int | None = None  # Bytes of the body still to come, if that is known.
        self.received = 0  # Bytes of the body.
        self.answer: str | None = None  # The start of the body.

    @classmethod
    def message(cls, url: str, text: str) -> "Request":
        sent = {"url": url, "method": MESSAGE, "postData": text, "isSameSite": False}
        return cls({"requestId": "", "type": "WebSocket", "loaderId": "", "request": sent})

    @property
    def endpoint(self) -> str:
        """The same for each round of a poll. Writes with different bodies are no poll: ten rows are being deleted."""
        if self.writes:
            return f"{self.method} {self.address} {crc32(self.body.encode())}"
        return re.sub(r"\d+", "", self.address)

    @property
    def key(self) -> str:
        """Its name in `Noise`. It has the round, since a long poll may answer at first and hang only later."""
        return f"write {self.address}" if self.writes else f"read {self.endpoint} {min(self.rounds, ROUNDS)}"

    @property
    def is_worker_script(self) -> bool:
        return self.kind == "Script" and not self.loader

    @property
    def is_step_write(self) -> bool:
        return self.writes and not (self.is_beacon or self.background)

    @property
    def succeeded(self) -> bool:
        return self.status is not None and self.status < 400 and not self.refusal

    @property
    def failed(self) -> bool:
        """One that the page, or a navigation, called off has not failed. Nor has one that we stopped, or a message."""
        broke = self.error not in (None, CANCELLED, STOPPED) and self.method != MESSAGE
        return bool(self.refusal) or (self.status or 0) >= 400 or broke

    @property
    def how_it_failed(self) -> str:
        """As in "failed with status 500". Empty if it has not."""
        if self.refusal:
            return self.refusal.value
        return f"failed with {self.error or f'status {self.status}'}" if self.failed else ""

    @property
    def is_open(self) -> bool:
        """A message needs no answer."""
        return self.status is None and self.error is None and self.method != MESSAGE

    def carries(self, text: str) -> bool:
        from urllib.parse import unquote_plus

        sent = f"{self.url} {self.body}"
        if len(text) <= SHORT_TEXT:
            whole_value = rf'(=|": ?"?|\n){re.escape(text)}(["&,}}\r ]|$)'
            return text == self.body or bool(re.search(whole_value, unquote_plus(sent)))
        return text in sent or text in unquote_plus(sent) or orjson.dumps(text).decode()[1:-1] in sent


def _marker(params: Json) -> tuple[str | None, ...]:
    for frame in params.get("initiator", {}).get("stack", {}).get("callFrames", ())[:4]:
        if found := MARKER.fullmatch(frame["functionName"]):
            return found.groups()
    return (None,) * MARKER.groups
