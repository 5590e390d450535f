"""Choose among the journal's entries."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from journal.read import Entry

_UNIT_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "j": 86400, "w": 604800}
_DURATION = re.compile(rf"(\d+(?:\.\d+)?) ?({'|'.join(_UNIT_SECONDS)})")


@dataclass(frozen=True)
class Query:
    """Conditions that must all hold."""

    operation: str | None = None
    target: str | None = None
    since: datetime | None = None
    failed: bool = False
    mutating: bool = False
    last: int | None = None

    def select(self, entries: Iterable[Entry]) -> Iterable[Entry]:
        chosen = filter(self._fits, entries)
        return chosen if self.last is None else deque(chosen, self.last)

    def _fits(self, entry: Entry) -> bool:
        if self.operation is not None and not entry["operation_id"].startswith(self.operation):
            return False
        if self.failed and entry.get("resultat") != "echec":
            return False
        if self.mutating and entry.get("mutatif") is not True:
            return False
        if self.target and self.target.casefold() not in str(entry.get("cible_url") or "").casefold():
            return False
        return self.since is None or ((moment := moment_of(entry)) is not None and moment >= self.since)


def parse_since(text: str) -> datetime:
    """An ISO date or time (local unless it names its zone), or a duration back from now."""
    try:
        if match := _DURATION.fullmatch(text.strip().lower()):
            return datetime.now(UTC) - timedelta(seconds=float(match[1]) * _UNIT_SECONDS[match[2]])
        return datetime.fromisoformat(text.strip()).astimezone()
    except OverflowError:
        raise ValueError(f"{text!r} is too far from today") from None
    except ValueError:
        raise ValueError(
            f"{text!r} is neither an ISO date or time (2026-12-25, 2026-12-25T14:30) nor a duration (30m, 2h, 7d)"
        ) from None


def moment_of(entry: Entry) -> datetime | None:
    """The entry's time in the local zone, if it has a valid one."""
    try:
        return datetime.fromisoformat(str(entry.get("ts"))).astimezone()
    except (ValueError, OverflowError):
        return None
