"""What is known beside the evidence: what the caller has done since the look, and what was seen to tick."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from som.evidence import Part, Texts, digest

TICKS = 2  # How often a piece must be seen to change by itself.


class Entry(NamedTuple):
    """Something that the caller has entered."""

    kind: Literal["typed", "picked", "ticked", "selected"]
    slot: str
    text: str


@dataclass
class History:
    """What is known beside the evidence: what else stood there at the look, and what has happened since."""

    texts: Texts = field(default_factory=Texts)
    known: set[str] = field(default_factory=set)  # The identities and the names of the look.
    entries: set[Entry] = field(default_factory=set)
    used: set[str] = field(default_factory=set)  # The handles of the parts on which the caller has acted.
    approached: set[str] = field(default_factory=set)  # The same, for those that only got the pointer or the focus.
    changes: dict[str, int] = field(default_factory=dict)  # How often a piece has changed by itself.

    def ticks(self, part: Part) -> set[int]:
        outline = self.changes and outline_of(part)
        return {n for n in range(len(part.pieces)) if outline and self.changes.get(f"{outline} {n}", 0) >= TICKS}

    def watch(self, before: Sequence[Part], after: Sequence[Part]) -> bool:
        """Note the numbers that changed while nothing was done. Gives whether that was news."""
        news = False
        earlier, later = _by_outline(before), _by_outline(after)
        for outline in earlier.keys() & later.keys():
            for n, (old, new) in enumerate(zip(earlier[outline].pieces, later[outline].pieces, strict=True)):
                if old != new and self.changes.get(key := f"{outline} {n}", 0) < TICKS:
                    self.changes[key], news = self.changes.get(key, 0) + 1, True
        return news


def first_of(part: Part) -> int | None:
    return next((n for n, piece in enumerate(part.pieces) if piece.kind not in ("key", "tick")), None)


def outline_of(part: Part) -> str:
    """The same while only numbers change. The first piece of a row names it, and so never ticks."""
    first = first_of(part) if part.kind == "row" else None
    return digest(part.kind, *(p.text if n == first else p.shape or p.text for n, p in enumerate(part.pieces)))


def _by_outline(parts: Sequence[Part]) -> dict[str, Part]:
    """Rows that differ only in their numbers are left out: one could slide into the place of another."""
    groups: dict[str, list[Part]] = {}
    for part in {part.digest: part for part in parts}.values():
        groups.setdefault(outline_of(part), []).append(part)
    return {outline: group[0] for outline, group in groups.items() if len(group) == 1}
