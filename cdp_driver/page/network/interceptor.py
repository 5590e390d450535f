"""Requests that pass through the driver: to be stopped, answered, given a header, or to have a challenge answered.

In a browser of our own it listens on the browser's session. That sees every frame and worker from its first request to
its last, and a request waits there for as long as no call has the page. If nothing is asked of it, nothing is enabled.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cdp_driver.addresses import origin_of
from cdp_driver.config.requests import RequestRules
from cdp_driver.errors import Json
from cdp_driver.protocol.connection import Session

if TYPE_CHECKING:
    from cdp_driver.page.network.mocks import Mocks
    from cdp_driver.page.network.read_only import ReadOnly

# Given a challenge's origin, and whether it comes from the proxy: the user name and password for it.
Credentials = Callable[[str, bool], tuple[str, str] | None]
BLANK_PAGE = "PGxpbmsgcmVsPWljb24gaHJlZj1kYXRhOiw+PGJvZHk+"  # <link rel=icon href=data:,><body>


class Intercepts:
    """One window's part: what the interceptor must know of it, and what it did there."""

    def __init__(self) -> None:
        self.sessions: list[Session] = []
        self.home: str | None = None  # In a batch, the origin of its own page.
        self.offline = False
        self.stopped: dict[tuple[str, str], None] = {}  # The method and the URL of each write.
        self.mocked: list[int] = []  # For each request, the rule that took it.


class Interceptor:
    def __init__(
        self,
        root: Session,
        rules: RequestRules,
        credentials: Credentials | None,
        owner_of: Callable[[str], Intercepts | None],
        *,
        borrowed: bool,
    ) -> None:
        """`owner_of` takes a frame's or a worker's id. A `borrowed` browser has tabs that are not ours to touch."""
        self._rules, self._credentials, self._owner_of = rules, credentials, owner_of
        self._answered: set[tuple[str, str]] = set()
        self.read_only: ReadOnly | None = None
        self.mocks: Mocks | None = None
        if rules.read_only:
            from cdp_driver.page.network import read_only

            self.read_only = read_only.ReadOnly(root, rules.permitted)
        if rules.mocks:
            from cdp_driver.page.network import mocks

            self.mocks = mocks.Mocks(rules.mocks)
        needed = bool(rules.read_only or rules.mocks or rules.headers or credentials)
        self._in_each_tab = needed and borrowed
        self._listen(root, None)  # An earlier call may have left it enabled.
        self._enabled = root.send("Fetch.enable", {"handleAuthRequests": True}) if needed and not borrowed else None

    async def confirm(self) -> None:
        """No page is opened before the guard is known to stand."""
        if self._enabled:
            await self._enabled
        if self.read_only:
            await self.read_only.confirm()

    def follow(self, window: Intercepts, session: Session) -> None:
        self._listen(session, window)
        window.sessions = [*(other for other in window.sessions if not other.ended), session]
        if self.read_only:
            self.read_only.report_sockets(session, window.stopped)
        if self._in_each_tab or window.offline:
            self._configure(window, session)

    def set_offline(self, window: Intercepts, offline: bool) -> None:
        """While offline, every request gets a blank page, so an origin can be entered without its server knowing."""
        window.offline = offline
        for session in window.sessions:
            self._configure(window, session)

    def _listen(self, session: Session, window: Intercepts | None) -> None:
        session.on("Fetch.requestPaused", partial(self._paused, session, window))
        session.on("Fetch.authRequired", partial(self._challenged, session))

    def _configure(self, window: Intercepts, session: Session) -> None:
        is_offline = window.offline and not session.is_worker
        session.send("Network.setBypassServiceWorker", {"bypass": is_offline})
        if self._in_each_tab or is_offline:
            session.send("Fetch.enable", {"handleAuthRequests": True})
        else:
            session.send("Fetch.disable")

    def _paused(self, session: Session, window: Intercepts | None, paused: Json) -> None:
        if window and window.offline:
            _answer_offline(session, paused)
            return
        # A worker that several windows share, or a tab that has closed, belongs to none.
        owner = window or self._owner_of(paused.get("frameId", "")) or Intercepts()
        go_on = partial(self._let_out, session, owner, paused)
        if not (self.mocks and self.mocks.take(session, paused, owner.mocked, go_on)):
            go_on()

    def _let_out(self, session: Session, owner: Intercepts, paused: Json) -> None:
        if self.read_only and self.read_only.stops(session, paused, owner.stopped):
            return
        request, origin = {"requestId": paused["requestId"]}, origin_of(paused["request"]["url"])
        if origin and owner.home in (None, origin) and (added := self._rules.headers.get(origin)):
            # They hold for this hop only, so a redirect does not take them to another origin.
            replaced = set(map(str.lower, added))
            own = {name: value for name, value in paused["request"]["headers"].items() if name.lower() not in replaced}
            request["headers"] = [{"name": name, "value": value} for name, value in (own | dict(added)).items()]
        session.send("Fetch.continueRequest", request, secrecy="secret" if "headers" in request else None)

    def _challenged(self, session: Session, params: Json) -> None:
        origin = params["authChallenge"]["origin"]
        attempt = params["requestId"], origin
        answer = {"response": "CancelAuth"}
        from_proxy = params["authChallenge"].get("source") == "Proxy"
        # A second challenge means that the first answer was wrong.
        if attempt not in self._answered and self._credentials and (pair := self._credentials(origin, from_proxy)):
            answer = {"response": "ProvideCredentials", "username": pair[0], "password": pair[1]}
        self._answered.add(attempt)
        reply = {"requestId": params["requestId"], "authChallengeResponse": answer}
        session.send("Fetch.continueWithAuth", reply, secrecy="secret")


def _answer_offline(session: Session, paused: Json) -> None:
    request = {"requestId": paused["requestId"]}
    if paused["resourceType"] == "Document":
        headers = [{"name": "Content-Type", "value": "text/html"}, {"name": "Cache-Control", "value": "no-store"}]
        page = {"responseCode": 200, "responseHeaders": headers, "body": BLANK_PAGE}
        session.send("Fetch.fulfillRequest", request | page)
    else:
        session.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
