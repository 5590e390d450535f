"""Write every CDP message to a file as it passes, so that a crash keeps them."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, Protocol

import orjson

from cdp_driver.errors import Failure, Json
from cdp_driver.files import create_file, replace_file

# A command and its reply hold a site's stored state ("private") or a secret.
Secrecy = Literal["private", "secret"] | None

MASK = "***"
CREDENTIALS = frozenset(
    (
        *("cookie", "cookies", "set-cookie", "cookieline", "headerstext", "requestheaderstext"),
        *("authorization", "proxy-authorization", "x-api-key", "x-auth-token"),
    )
)
# These may hold a secret in a form that no pattern finds: encoded, cut short, or too short to be sought.
OPAQUE = frozenset(("postdata", "postdataentries", "payloaddata", "preview", "outerhtml"))
BODIES = ("params", "result", "error")
IMAGES = frozenset(("Page.captureScreenshot", "Page.printToPDF", "Page.screencastFrame"))


class Scrubber(Protocol):
    """Hides the secrets known so far. Its length is their number."""

    def __len__(self) -> int: ...

    def data(self, value: Any) -> Any: ...


class Trace:
    def __init__(self, path: str, started: float, scrubber: Scrubber, *, complete: bool) -> None:
        self.phase = "launch"
        self.fault: str | None = None
        self._file = create_file(path)
        self._started, self._scrubber, self._complete = started, scrubber, complete
        self._path, self._known = path, len(scrubber)

    def record(self, direction: str, message: Json, method: str, secrecy: Secrecy) -> None:
        if self.fault:
            return
        shown = {key: self._shown(value, method, secrecy) if key in BODIES else value for key, value in message.items()}
        line = {"t_ms": round((time.monotonic() - self._started) * 1000, 2), "dir": direction, "msg": shown}
        if direction == "send":
            line["phase"] = self.phase
        try:
            rest = memoryview(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
            while rest:
                rest = rest[os.write(self._file, rest) :]
        except (OSError, orjson.JSONEncodeError) as error:
            self.fault = str(error)

    def close(self) -> None:
        with suppress(OSError):
            os.close(self._file)
        if len(self._scrubber) > self._known and os.path.isfile(self._path):
            try:
                replace_file(self._path, b"".join(self._masked_again()))
            except (Failure, OSError, orjson.JSONDecodeError) as error:
                self.fault = self.fault or str(error)

    def _masked_again(self) -> Iterator[bytes]:
        """A page may show a secret before the call knows which host will receive it."""
        methods: dict[int | None, str] = {}
        with open(self._path, "rb") as file:
            for line in (orjson.loads(raw) for raw in file if raw.endswith(b"\n")):
                message = line["msg"]
                method = methods[message.get("id")] = message.get("method") or methods.get(message.get("id"), "")
                message |= {key: self._shown(message[key], method, None) for key in BODIES if key in message}
                yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)

    def _shown(self, body: Any, method: str, secrecy: Secrecy) -> Any:
        if not isinstance(body, dict):
            return body
        if secrecy == "secret" or (secrecy and not self._complete):
            return dict.fromkeys(body, MASK)
        if method == "Network.setCookie" and "value" in body and not self._complete:
            body = {**body, "value": MASK}
        # The browser's image is the one from before the masks were painted.
        if method in IMAGES and len(body.get("data", "")) > 50 and (self._scrubber or not self._complete):
            return {**body, "data": f"{body['data'][:16]}… ({len(body['data'])} characters)"}
        hidden = (frozenset() if self._complete else CREDENTIALS) | (OPAQUE if self._scrubber else frozenset())
        return self._scrubber.data(_without(body, hidden) if hidden else body)


def _without(value: Any, hidden: frozenset[str]) -> Any:
    if isinstance(value, list):
        return [_without(item, hidden) for item in value]
    if not isinstance(value, dict):
        return value
    if "value" in value and str(value.get("name")).lower() in hidden:
        return {**value, "value": MASK}
    return {key: MASK if key.lower() in hidden else _without(item, hidden) for key, item in value.items()}
