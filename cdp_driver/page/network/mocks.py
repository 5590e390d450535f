"""`--simuler`: answer a request from the first rule that fits it."""

from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus

from cdp_driver.config.globs import Glob
from cdp_driver.config.requests import Mock
from cdp_driver.errors import Json
from cdp_driver.protocol.connection import Session

PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Mocks:
    def __init__(self, rules: Sequence[Mock]) -> None:
        self._rules = [(Glob(rule.url), rule) for rule in rules]
        self._delayed: dict[str, Callable[[], None]] = {}

    def take(self, session: Session, paused: Json, taken_by: list[int], go_on: Callable[[], None]) -> bool:
        """Whether a rule fits. Its index is then added to `taken_by`. `go_on` sends the request on its way."""
        request, key = paused["request"], paused["requestId"]
        sent = {name.lower(): value for name, value in request["headers"].items()}
        # A CORS preflight is judged by the method that it asks about.
        preflight = sent.get("access-control-request-method") if request["method"] == "OPTIONS" else None
        for index, (glob, rule) in enumerate(self._rules):
            if rule.method not in (None, preflight or request["method"]) or not glob.fits(request["url"]):
                continue
            answers = rule.status or rule.fails  # Else the rule leaves the answer to the real server.
            if preflight and answers:
                _allow(session, key, sent, preflight)
            elif preflight:
                go_on()
            else:
                taken_by.append(index)
                self._delayed[key] = partial(_answer, session, key, rule, sent) if answers else go_on
                if rule.delay_ms:
                    session.connection.later(rule.delay_ms / 1000, partial(self._release, key))
                else:
                    self._release(key)
            return True
        return False

    def release_all(self) -> None:
        """Before a page is held: no later call would know of the answers that are still due."""
        for key in list(self._delayed):
            self._release(key)

    def _release(self, key: str) -> None:
        if answer := self._delayed.pop(key, None):
            answer()


def _answer(session: Session, key: str, rule: Mock, sent: Json) -> None:
    if rule.status is None:
        session.send("Fetch.failRequest", {"requestId": key, "errorReason": "ConnectionFailed"})
        return
    exposed = {"access-control-expose-headers": ", ".join(rule.headers)} if "origin" in sent else {}
    _fulfil(session, key, rule.status, _cors(sent) | exposed | dict(rule.headers), rule.body)


def _allow(session: Session, key: str, sent: Json, method: str) -> None:
    allowed = {
        "access-control-allow-methods": method,
        "access-control-allow-headers": sent.get("access-control-request-headers", "*"),
    }
    _fulfil(session, key, 204, _cors(sent) | allowed, "")


def _cors(sent: Json) -> dict[str, str]:
    if "origin" not in sent:
        return {}
    return {"access-control-allow-origin": sent["origin"], "access-control-allow-credentials": "true"}


def _fulfil(session: Session, key: str, status: int, headers: dict[str, str], body: str) -> None:
    listed = [{"name": name, "value": value} for name, value in ({"cache-control": "no-store"} | headers).items()]
    answer = {"responseCode": status, "responsePhrase": PHRASES.get(status, "Simulated"), "responseHeaders": listed}
    session.send("Fetch.fulfillRequest", {"requestId": key, **answer, "body": body}, secrecy="private")
