"""Every console message of a call, for --console."""

from typing import NamedTuple

from cdp_driver.errors import Json
from cdp_driver.page.console.errors import FLOOD, LONGEST
from cdp_driver.page.console.format import entry_text, message_of
from cdp_driver.page.frame import describe_exception
from cdp_driver.protocol.connection import Session

LEVELS = {level: level for level in ("debug", "info", "warning", "error")} | {"assert": "error", "verbose": "debug"}


class Message(NamedTuple):
    level: str  # debug, log, info, warning or error
    text: str


class Transcript:
    def __init__(self) -> None:
        self.messages: list[Message] = []

    @property
    def full(self) -> bool:
        return len(self.messages) >= FLOOD

    def follow(self, session: Session) -> None:
        session.on("Runtime.consoleAPICalled", self._logged)
        session.on("Runtime.exceptionThrown", self._thrown)
        session.on("Log.entryAdded", self._noted)

    def _logged(self, params: Json) -> None:
        if params["type"] not in ("endGroup", "clear"):
            self._keep(params["type"], message_of(params["args"]))

    def _thrown(self, params: Json) -> None:
        self._keep("error", f"Uncaught {describe_exception(params['exceptionDetails'])}")

    def _noted(self, params: Json) -> None:
        """The browser's own remarks, and what workers log."""
        entry = params["entry"]
        if (text := entry_text(entry)) is not None:
            self._keep(entry["level"], text)

    def _keep(self, kind: str, text: str) -> None:
        if not self.full:
            self.messages.append(Message(LEVELS.get(kind, "log"), text[:LONGEST]))
