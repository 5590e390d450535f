"""What is known beside the evidence: what else stood there at the look, and which digits were seen to tick."""

from dataclasses import dataclass, field

from som.changes import Change, changes
from som.evidence import Evidence, Texts, digest

TICKS = 2  # How often digits must be seen to change by themselves.


@dataclass
class History:
    texts: Texts = field(default_factory=Texts)
    known: set[str] = field(default_factory=set)  # The identities and the names of the look.
    beats: dict[str, int] = field(default_factory=dict)  # How often the digits at each spot have changed.

    def ticks(self, evidence: Evidence, change: Change) -> bool:
        """Whether these digits are known to change by themselves, as a clock's or a countdown's do."""
        return bool(self.beats) and self.beats.get(_spot(evidence, change), 0) >= TICKS

    def watch(self, before: Evidence, after: Evidence) -> None:
        """Note the digits that changed in one control's record while nothing was done. A heading never ticks."""
        found = changes(before, after)
        for spot in {_spot(before, one) for one in found if one.what == "digits" and one.where in ("row", "record")}:
            self.beats[spot] = self.beats.get(spot, 0) + 1


def _spot(evidence: Evidence, change: Change) -> str:
    """A countdown in one row says nothing of the same digits in another."""
    return digest(evidence.first_text.text if change.where == "row" else "", change.spot)
