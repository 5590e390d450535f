"""One request and its answer, put together from the browser's events."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cdp_driver.errors import Json
from cdp_driver.page.network.bodies import body_text

Headers = list[tuple[str, str]]

TEXT_TYPE = re.compile(r"text/.*|.*[/+-](json|ndjson|xml|javascript|ecmascript|yaml|graphql|urlencoded)|")


@dataclass
class Exchange:
    """Each hop of a redirect is one, and so is each message of a websocket."""

    method: str
    url: str
    kind: str  # The protocol's resource type: Document, Fetch, Image…
    started: float  # Seconds since 1970.
    clock: float  # The same instant, on the browser's own clock.
    request_headers: Headers
    request_body: str | None
    status: int | None = None
    status_text: str = ""
    protocol: str = ""
    mime_type: str = ""
    response_headers: Headers = field(default_factory=list)
    response_body: str | None = None  # None if it is no text, is past the limit, or was lost.
    wait_ms: float = 0  # Until the answer's headers.
    duration_ms: float = 0
    error: str | None = None
    cancelled: bool = False  # By the page.
    on_the_wire: bool = False  # Not answered by a cache or a service worker.

    @property
    def failed(self) -> bool:
        return bool(self.error and not self.cancelled) or (self.status or 0) >= 400

    @property
    def is_message(self) -> bool:
        return self.kind == "WebSocket"

    @property
    def is_source(self) -> bool:
        """Its answer is code, in which `key: "Escape"` names no credential."""
        return self.kind in ("Script", "Stylesheet")


def is_text(mime_type: str) -> bool:
    return bool(TEXT_TYPE.fullmatch(mime_type))


def header_value(headers: Headers, wanted: str) -> str:
    """`wanted` is in small letters. Empty if there is no such header."""
    return next((value for name, value in headers if name.lower() == wanted), "")


def exchanges_of(events: Iterable[tuple[str, Json]]) -> list[Exchange]:
    """`events` are those of one request id, and the replies that hold its bodies, each under its name."""
    hops: list[Exchange] = []
    sent: list[Json] = []
    received: list[Json] = []
    for name, params in events:
        if name.endswith("ExtraInfo"):
            (sent if name.startswith("request") else received).append(params)
        elif name.startswith("webSocketFrame"):
            hops.append(_message(params, sent=name.endswith("Sent")))
        elif name == "requestWillBeSent":
            if hops and "redirectResponse" in params:
                _answer(hops[-1], params["redirectResponse"], params["timestamp"], params["redirectHasExtraInfo"])
            hops.append(_begin(params))
        elif hops:
            _continue(hops[-1], name, params)
    # Only the ExtraInfo events have the headers as they travelled, and the status of an answer that CORS has hidden.
    travelled = [hop for hop in hops if hop.on_the_wire or hop.status is None]
    for hop, params in zip(travelled, sent, strict=False):
        hop.request_headers = _headers(params["headers"])
    for hop, params in zip(travelled, received, strict=False):
        if hop.status in (None, params["statusCode"]):  # A 304 is recorded as the answer that it renewed.
            hop.status, hop.response_headers = params["statusCode"], _headers(params["headers"])
    return hops


def _begin(params: Json) -> Exchange:
    request = params["request"]
    return Exchange(
        method=request["method"],
        url=request["url"],
        kind=params.get("type", "Other"),
        started=params["wallTime"],
        clock=params["timestamp"],
        request_headers=_headers(request["headers"]),
        request_body=request.get("postData"),
    )


def _message(params: Json, *, sent: bool) -> Exchange:
    message = Exchange("WS", params["url"], "WebSocket", 0, params["timestamp"], [], params["text"] if sent else None)
    message.response_body = None if sent else params["text"]
    return message


def _continue(hop: Exchange, name: str, params: Json) -> None:
    if name == "responseReceived":
        _answer(hop, params["response"], params["timestamp"], params["hasExtraInfo"])
    elif name == "getRequestPostData":
        hop.request_body = _text(params["postData"], params.get("base64Encoded", False), hop.request_headers)
    elif name == "getResponseBody":
        hop.response_body = _text(params["body"], params["base64Encoded"], hop.response_headers)
    else:
        hop.duration_ms = max(hop.wait_ms, (params["timestamp"] - hop.clock) * 1000)
    if name == "loadingFailed":
        cause = params.get("corsErrorStatus", {}).get("corsError") or params.get("blockedReason")
        hop.error = f"{params['errorText'] or 'blocked'} ({cause})" if cause else params["errorText"]
        hop.cancelled = params.get("canceled", False)


def _answer(hop: Exchange, response: Json, clock: float, on_the_wire: bool) -> None:
    hop.status, hop.status_text, hop.protocol = response["status"], response["statusText"], response.get("protocol", "")
    hop.mime_type, hop.response_headers = response["mimeType"], _headers(response["headers"])
    hop.wait_ms = hop.duration_ms = max(0, (clock - hop.clock) * 1000)
    hop.on_the_wire = on_the_wire


def _headers(headers: Mapping[str, str]) -> Headers:
    """The protocol joins the values of a repeated header with line breaks."""
    return [(name, value) for name, values in headers.items() for value in values.split("\n")]


def _text(body: str, encoded: bool, headers: Headers) -> str:
    declared = re.search(r'(?i)charset="?([^\s";]+)', header_value(headers, "content-type"))
    return body_text(body, declared[1] if declared else None) if encoded else body
