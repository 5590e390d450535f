"""Which control a number means now. All the evidence must agree, and only the differences named here are harmless.

Relative times, live regions and tokens never reach this module: the page leaves them out of the evidence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from som.evidence import Evidence, Part, Piece, Texts, digest

Change = Literal["appears", "disappears"]
TICKS = 2  # How often a piece must be seen to change by itself.


class Entry(NamedTuple):
    """Something that the caller has entered."""

    kind: Literal["typed", "picked", "ticked"]
    slot: str
    text: str


class Seen(NamedTuple):
    """A control as it was at the look."""

    evidence: Evidence
    twinned: bool  # Another had the same identity.
    crowded: bool  # Another record with a namesake began with the same words.


class Candidate(NamedTuple):
    evidence: Evidence
    survivor: bool  # It is the very node that was numbered.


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
        outline = self.changes and _outline(part)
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
    return any(_Comparison(old, history, change).holds(new) for change in ("appears", "disappears"))


def differs_in_numbers(old: Evidence, new: Evidence) -> bool:
    """Whether the two would agree if the numbers that differ were seen to tick."""
    same_control = (old.document, old.role, old.name.text, old.keys) == (
        new.document,
        new.role,
        new.name.text,
        new.keys,
    )
    outlines = [[_outline(part) for part in evidence.parts] for evidence in (old, new)]
    return same_control and outlines[0] == outlines[1] and old.identity != new.identity


class _Comparison:
    def __init__(self, old: Evidence, history: History, change: Change) -> None:
        self._old, self._history, self._change, self._texts = old, history, change, history.texts
        self._in_row = old.parts[0].kind == "row"

    def holds(self, new: Evidence) -> bool:
        return self._same_name(new.name) and all(map(self._same_part, self._old.parts, new.parts))

    def _same_name(self, new: Piece) -> bool:
        old, record = self._old.name, self._old.parts[0]
        if old.text == new.text:
            return True
        if new.text in self._history.known:
            return False
        # After a search for "Bo", "Remove Bo" may stand where "Remove Ada" stood, among fewer others.
        echoed = self._change == "appears" and self._may_echo(record) and self._is_echo(old, new)
        return echoed or (self._is_used(record) and self._is_reworded(old, new))

    def _same_part(self, old: Part, new: Part) -> bool:
        """Walks both in step. A piece that has no counterpart must have a reason to come or to go."""
        if old.digest == new.digest:
            return True
        near = self._is_used(old) or old.handle in self._history.approached or (self._old.hovered and old.kind == "row")
        change = self._change if near and old.kind != "place" else None
        slots, ticks, first = {piece.slot for piece in old.pieces}, self._history.ticks(old), _first(old)
        at = 0
        for piece in new.pieces:
            is_added_field = old.kind == "section" and piece.kind != "key" and piece.slot and piece.slot not in slots
            if is_added_field:
                continue
            for n in range(at, len(old.pieces) if change == "disappears" else min(at + 1, len(old.pieces))):
                if self._same_piece(old, old.pieces[n], piece, change, ticking=n in ticks, first=n == first):
                    at = n + 1
                    break
            else:
                if change != "appears" and not (self._may_echo(old) and self._is_echo(None, piece)):
                    return False
        return at == len(old.pieces) or change == "disappears"

    def _same_piece(
        self, part: Part, old: Piece, new: Piece, change: Change | None, *, ticking: bool, first: bool
    ) -> bool:
        if old.text == new.text:
            return old.slot == new.slot or old.kind != new.kind  # A text may turn into the field that edits it.
        if old.kind != new.kind:
            return False
        entries = self._history.entries
        if old.kind == "tick":
            return old.slot == new.slot and any(entry.kind == "ticked" for entry in entries)
        if old.shape and old.shape == new.shape and part.kind != "place":
            if ticking or (self._old.identified and part is self._old.parts[0]):
                return True
            if self._is_used(part) and not first and old.bare and old.bare == new.bare:
                return True
        if self._may_echo(part):
            is_entry = any((digest(slot), digest(text)) == (new.slot, new.text) for _, slot, text in entries)
            if is_entry or self._is_echo(old, new):
                return True
        if old.kind == "key":
            return change is not None and old.slot == new.slot and not (old if change == "appears" else new).text
        return change is not None and self._is_reworded(old, new)

    def _is_used(self, part: Part) -> bool:
        return part.handle in self._history.used

    def _may_echo(self, part: Part) -> bool:
        """A filter, or a list of customers, brings up other rows that hold what was entered."""
        if part.kind == "place" and self._in_row:
            return not any(entry.kind == "picked" for entry in self._history.entries)
        return part.kind != "row" or self._is_used(part) or self._old.identified

    def _is_echo(self, old: Piece | None, new: Piece) -> bool:
        """Whether `new` holds an entry, and the words around that stood there before."""
        words = _words(self._texts[new.text].casefold())
        before = _words(self._texts.get(old.text, "").casefold()) if old else []
        for entry in self._history.entries:
            entered = _words(entry.text.casefold())
            for start in range(len(words) - len(entered) + 1) if entered else ():
                if words[start : start + len(entered)] == entered:
                    head, tail = words[:start], words[start + len(entered) :]
                    if not old or (before[:start] == head and before[len(before) - len(tail) :] == tail):
                        return True
        return False

    def _is_reworded(self, old: Piece, new: Piece) -> bool:
        """Whether words have only appeared, or only disappeared."""
        if old.text not in self._texts:
            return False
        fewer, more = (self._texts[piece.text].split() for piece in (old, new))
        if self._change == "disappears":
            fewer, more = more, fewer
        rest = iter(more)
        return all(word in rest for word in fewer)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _first(part: Part) -> int | None:
    return next((n for n, piece in enumerate(part.pieces) if piece.kind not in ("key", "tick")), None)


def _outline(part: Part) -> str:
    """The same while only numbers change. The first piece of a row names it, and so never ticks."""
    first = _first(part) if part.kind == "row" else None
    return digest(part.kind, *(p.text if n == first else p.shape or p.text for n, p in enumerate(part.pieces)))


def _by_outline(parts: Sequence[Part]) -> dict[str, Part]:
    """Rows that differ only in their numbers are left out: one could slide into the place of another."""
    groups: dict[str, list[Part]] = {}
    for part in {part.digest: part for part in parts}.values():
        groups.setdefault(_outline(part), []).append(part)
    return {outline: group[0] for outline, group in groups.items() if len(group) == 1}
