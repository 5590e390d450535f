"""Which control a number means now. All the evidence must agree, but for the harmless differences."""

from collections.abc import Sequence
from typing import NamedTuple

from som.evidence import Evidence
from som.harmless import Comparison
from som.history import History, outline_of


class Seen(NamedTuple):
    """A control as it was at the look."""

    evidence: Evidence
    twinned: bool  # Another had the same identity.
    crowded: bool  # Another record with a namesake began with the same words.


class Candidate(NamedTuple):
    evidence: Evidence
    survivor: bool  # It is the very node that was numbered.


def choose(seen: Seen, candidates: Sequence[Candidate], history: History) -> int | None:
    """The index of the one candidate that is surely the control seen."""
    old = seen.evidence
    agreeing = [
        n
        for n, (new, _) in enumerate(candidates)
        # What fits another control of the look is that control.
        if (new.identity == old.identity or new.identity not in history.known) and agrees(old, new, history)
    ]
    survivor = next((n for n in agreeing if candidates[n].survivor), None)
    untouched = survivor is not None and candidates[survivor].evidence.is_exactly(old)
    used = old.parts[0].handle in history.used
    if seen.twinned or (seen.crowded and used and not untouched):
        # Only the node can tell, and a list that has grown or shrunk may have handed it on.
        steady = survivor is not None and candidates[survivor].evidence.namesakes == old.namesakes
        return survivor if steady and (untouched or used) else None
    if len(agreeing) == 1:
        return agreeing[0]
    return survivor if untouched else None


def agrees(old: Evidence, new: Evidence, history: History) -> bool:
    if old.identity == new.identity:
        return True
    if (old.document, old.role, old.keys, old.seat) != (new.document, new.role, new.keys, new.seat):
        return False
    if [part.kind for part in old.parts] != [part.kind for part in new.parts]:
        return False
    # One direction holds for the whole: text that goes here and comes there is one text in place of another.
    return any(Comparison(old, history, change).holds(new) for change in ("appears", "disappears"))


def differs_in_numbers(old: Evidence, new: Evidence) -> bool:
    """Whether the two would agree if the numbers that differ were seen to tick."""
    same_control = (old.document, old.role, old.name.text, old.keys) == (
        new.document,
        new.role,
        new.name.text,
        new.keys,
    )
    outlines = [[outline_of(part) for part in evidence.parts] for evidence in (old, new)]
    return same_control and outlines[0] == outlines[1] and old.identity != new.identity
