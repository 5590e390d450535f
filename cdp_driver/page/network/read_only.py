"""`--lecture-seule`: no write leaves the browser, and no websocket opens, but for the addresses permitted."""

from collections.abc import Sequence
from urllib.parse import unquote

import orjson

from cdp_driver.browser.sockets import permitted_sockets, socket_rules
from cdp_driver.config.globs import Glob
from cdp_driver.errors import Code, Failure, Gone, Json, ProtocolError
from cdp_driver.page import scripts
from cdp_driver.page.network.request import MESSAGE, READS
from cdp_driver.protocol.connection import Reply, Session

Stopped = dict[tuple[str, str], None]  # Each method and address once, in their order.
STOPPED_SOCKET = "/diwall-stopped/"  # nosockets.js diverts a socket to this path on port 1, with its real address.


class ReadOnly:
    def __init__(self, root: Session, permitted: Sequence[str]) -> None:
        """It must be the first to hear of each target, so it is made before any other handler is added to `root`."""
        self._permitted = [Glob(glob) for glob in permitted]
        self._sockets, self._socket_rules = permitted_sockets(permitted), socket_rules(permitted)
        self._first_tab: Reply | None = None
        self._guard_children(root)

    async def confirm(self) -> None:
        try:
            if self._first_tab:
                await self._first_tab
        except ProtocolError as error:
            if not isinstance(error, Gone):
                cause = f"This Chromium cannot keep a page from its websockets ({error.reason})"
                raise Failure(Code.NO_BROWSER, f"{cause}, so --lecture-seule would not hold. Update it.") from None

    def stops(self, session: Session, paused: Json, stopped: Stopped) -> bool:
        method, url = paused["request"]["method"], paused["request"]["url"]
        if method in READS or self._permits(url):
            return False
        # A form that is called off leaves its page in place. One that is blocked would show an error page.
        reason = "Aborted" if paused["resourceType"] == "Document" else "BlockedByClient"
        session.send("Fetch.failRequest", {"requestId": paused["requestId"], "errorReason": reason})
        stopped[method, url] = None
        return True

    def report_sockets(self, session: Session, stopped: Stopped) -> None:
        def created(params: Json) -> None:
            diverted = params["url"].partition(f":1{STOPPED_SOCKET}")[2]
            if diverted or not self._permits(params["url"]):
                stopped[MESSAGE, unquote(diverted) or params["url"]] = None

        session.on("Network.webSocketCreated", created)

    def _permits(self, url: str) -> bool:
        return any(glob.fits(url) for glob in self._permitted)

    def _guard_children(self, parent: Session) -> None:
        def attached(params: Json) -> None:
            session = parent.connection.sessions[params["sessionId"]]
            reply = session.send(*self._socket_rules)
            if not self._first_tab and session.target["type"] == "page":
                self._first_tab = reply
            if session.target["type"] == "shared_worker" and not session.resumed:
                arguments = orjson.dumps([self._sockets, STOPPED_SOCKET]).decode()  # It has no context to call in yet.
                script = f"({scripts.source('nosockets')})(...{arguments})"
                session.send("Runtime.evaluate", {"expression": script})
            self._guard_children(session)

        parent.on("Target.attachedToTarget", attached)
