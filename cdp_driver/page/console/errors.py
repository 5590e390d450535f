"""What pages say on their own: console errors and uncaught exceptions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cdp_driver.config import limits
from cdp_driver.errors import Json
from cdp_driver.page.console.format import entry_text, message_of, printed
from cdp_driver.page.frame import describe_exception
from cdp_driver.protocol.connection import Session

if TYPE_CHECKING:
    from cdp_driver.page.console.places import Place, Places

FLOOD = 2000  # After so many messages, the page's console is muted.
FLOOD_CHARACTERS = 5000  # A long message counts once more for each of these.
LONGEST = 10_000  # Cut again, much shorter, once secrets are masked.


class Console:
    def __init__(self, on_flood: Callable[[], None]) -> None:
        self.errors: list[str] = []
        self.places: Places | None = None  # Made at the first exception.
        self._exceptions: dict[tuple[str, object], Place | None] = {}
        self.messages = 0
        self._on_flood = on_flood

    @property
    def flooded(self) -> bool:
        return self.messages >= FLOOD

    @property
    def thrown(self) -> tuple[tuple[str, str], ...]:
        """Each uncaught exception, and where it was thrown if that is known."""
        return tuple(dict.fromkeys((text, str(place or "")) for (text, _), place in self._exceptions.items()))

    def follow(self, session: Session) -> None:
        session.on("Runtime.consoleAPICalled", self._logged)
        session.on("Runtime.exceptionThrown", partial(self._thrown, session))
        session.on("Log.entryAdded", self._noted)
        session.send("Log.enable")

    def _logged(self, params: Json) -> None:
        before = self.messages
        self.messages += 1 + sum(len(printed(argument)) for argument in params["args"]) // FLOOD_CHARACTERS
        if self.messages // FLOOD > before // FLOOD:
            self._on_flood()
        if params["type"] in ("error", "assert"):
            _keep(self.errors, message_of(params["args"]))

    def _thrown(self, session: Session, params: Json) -> None:
        details = params["exceptionDetails"]
        text = describe_exception(details)[:LONGEST]
        key = text, (details.get("url"), details["lineNumber"], details["columnNumber"])
        # In a browser that outlives its calls, our own scripts throw when a later call declares them again.
        is_ours = "diwallProbe" in text or "diwallTasks" in text
        if not (is_ours or key in self._exceptions) and len(self._exceptions) < limits.LIST_ITEMS:
            from cdp_driver.page.console import places

            self.places = self.places or places.Places()
            self._exceptions[key] = self.places.of(session, details)

    def _noted(self, params: Json) -> None:
        entry = params["entry"]
        if entry["level"] == "error" and (text := entry_text(entry)) is not None:
            _keep(self.errors, text)


def _keep(texts: list[str], text: str) -> None:
    if len(texts) < limits.LIST_ITEMS and text[:LONGEST] not in texts:
        texts.append(text[:LONGEST])
