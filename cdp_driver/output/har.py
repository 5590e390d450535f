"""The recorded requests as a HAR 1.2 file, masked as a trace is."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urljoin

import orjson

from cdp_driver.errors import Json
from cdp_driver.page.network.exchange import Exchange, Headers, header_value
from cdp_driver.secrets.redaction import MASK, Redactor
from cdp_driver.secrets.tokens import Tokens, names_credential
from cdp_driver.version import VERSION

UNKNOWN = -1  # The format's own value for a size that is not known.
PROTOCOLS = {"h2": "HTTP/2", "h3": "HTTP/3"}
NO_BODY = "No body: it is no text, is past the limit, or had not come."


def har_file(exchanges: Iterable[Exchange], redactor: Redactor, tokens: Tokens | None) -> Iterator[bytes]:
    """In pieces, one entry a line. Secrets are always masked; tokens and cookies only if `tokens` is given."""
    head = {"version": "1.2", "creator": {"name": "Diwall", "version": VERSION}}
    yield b'{"log":' + orjson.dumps(head)[:-1] + b',"entries":['
    masking = _Masking(redactor, tokens)
    for index, exchange in enumerate(one for one in exchanges if not one.is_message):
        yield (b",\n" if index else b"\n") + orjson.dumps(_entry(exchange, masking))
    yield b"\n]}}\n"


class _Masking:
    def __init__(self, redactor: Redactor, tokens: Tokens | None) -> None:
        self._redactor, self._tokens = redactor, tokens

    def text(self, text: str, *, source: bool = False) -> str:
        text = self._redactor.text(text)
        if not self._tokens:
            return text
        return self._tokens.hide_known(text) if source else self._tokens.hide(text)

    def headers(self, headers: Headers) -> list[Json]:
        return [{"name": name, "value": self._header(name, value)} for name, value in headers]

    def sent(self, body: str) -> str:
        """Once the call knows a secret, the whole body is masked: a page may send it in any form, such as its hash."""
        return MASK if self._redactor else self.text(body)

    def _header(self, name: str, value: str) -> str:
        return MASK if self._tokens and names_credential(name) else self.text(self._redactor.data(value))


def _entry(exchange: Exchange, masking: _Masking) -> Json:
    wait, total = round(exchange.wait_ms, 3), round(exchange.duration_ms, 3)
    return {
        "startedDateTime": datetime.fromtimestamp(exchange.started, UTC).isoformat(timespec="milliseconds"),
        "time": total,
        "request": _request(exchange, masking),
        "response": _response(exchange, masking),
        "cache": {},
        "timings": {"send": 0, "wait": wait, "receive": round(total - wait, 3)},
        "_resourceType": exchange.kind.lower(),
    }


def _request(exchange: Exchange, masking: _Masking) -> Json:
    url, body = masking.text(exchange.url), exchange.request_body
    query = parse_qsl(url.partition("?")[2], keep_blank_values=True)
    request = {
        "method": exchange.method,
        "url": url,
        **_message(exchange, masking.headers(exchange.request_headers)),
        "queryString": [{"name": name, "value": value} for name, value in query],
    }
    if body is None:
        return request
    kind = header_value(exchange.request_headers, "content-type")
    return request | {"postData": {"mimeType": masking.text(kind), "text": masking.sent(body)}}


def _response(exchange: Exchange, masking: _Masking) -> Json:
    body, location = exchange.response_body, header_value(exchange.response_headers, "location")
    content: Json = {"size": 0, "mimeType": exchange.mime_type or "x-unknown"}
    if body is None:
        content["comment"] = NO_BODY
    else:
        text = masking.text(body, source=exchange.is_source)
        content |= {"size": len(text.encode()), "text": text}
    response = {
        "status": exchange.status or 0,
        "statusText": masking.text(exchange.status_text),
        **_message(exchange, masking.headers(exchange.response_headers)),
        "content": content,
        "redirectURL": masking.text(_absolute(location, exchange.url)) if location else "",
    }
    return response | ({"_error": exchange.error} if exchange.error else {})


def _message(exchange: Exchange, headers: list[Json]) -> Json:
    """What a request and a response have in common. Cookies stand in the headers only."""
    version = PROTOCOLS.get(exchange.protocol, exchange.protocol.upper())
    return {"httpVersion": version, "cookies": [], "headers": headers, "headersSize": UNKNOWN, "bodySize": UNKNOWN}


def _absolute(location: str, base: str) -> str:
    try:
        return urljoin(base, location)
    except ValueError:
        return location
