"""The closed list of differences that do not make a record another one.

Relative times, live regions and tokens never reach this module: the page leaves them out of the evidence.
"""

import re
from typing import Literal, NamedTuple

from som.evidence import Evidence, Part, Piece, digest
from som.history import History, first_of

Change = Literal["appears", "disappears"]


class _Standing(NamedTuple):
    """Of a piece in its part."""

    ticking: bool
    first: bool
    title: bool


class Comparison:
    def __init__(self, old: Evidence, history: History, change: Change) -> None:
        self._old, self._history, self._change, self._texts = old, history, change, history.texts
        self._in_row = old.parts[0].kind == "row"
        self._other_ticks: set[str] = set()  # What became of the boxes that the caller did not touch.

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
        if old.kind == "setting":
            return self._same_setting(old, new)
        if not self._same_selection(old, new):
            return False
        ticks = self._history.ticks(old)
        old, new = (part._replace(pieces=_unselected(part)) for part in (old, new))
        near = self._is_used(old) or old.handle in self._history.approached or (self._old.hovered and old.kind == "row")
        change = self._change if near and old.kind != "place" else None
        slots, first, titles = {piece.slot for piece in old.pieces}, first_of(old), self._titles(old)
        at = 0
        for piece in new.pieces:
            is_added_field = old.kind == "section" and piece.kind != "key" and piece.slot and piece.slot not in slots
            if is_added_field:
                continue
            for n in range(at, len(old.pieces) if change == "disappears" else min(at + 1, len(old.pieces))):
                standing = _Standing(ticking=n in ticks, first=n == first, title=n in titles)
                if self._same_piece(old, old.pieces[n], piece, change, standing):
                    at = n + 1
                    break
            else:
                # While text may go, "Shelf 2" could come in place of "Shelf 1".
                echoed = self._may_echo(old) and self._is_echo(None, piece, numbers=change is None)
                if change != "appears" and not echoed:
                    return False
        return at == len(old.pieces) or change == "disappears"

    def _same_setting(self, old: Part, new: Part) -> bool:
        """Counts change and messages come and go around a list. Only one thing in place of another tells."""
        for kinds in [("key",)] if self._old.identified else [("key",), ("text", "heading")]:
            before, after = ({_gist(p): p for p in part.pieces if p.kind in kinds and p.text} for part in (old, new))
            came = [piece for gist, piece in after.items() if gist not in before and not self._is_echo(None, piece)]
            if came and before.keys() - after.keys():
                return False
        return True

    def _same_selection(self, old: Part, new: Part) -> bool:
        """After "Archive" the next mail is selected, and "Delete" would act on that."""
        entries, before = self._history.entries, [piece for piece in old.pieces if piece.kind == "selected"]
        own = {digest(entry.text) for entry in entries if entry.kind == "selected"}
        came = [p for p in new.pieces if p.kind == "selected" and p not in before and p.text not in own]
        is_select_all = any(entry.kind == "ticked" for entry in entries) and set(before) <= set(new.pieces)
        return is_select_all or not {piece.slot for piece in came} & {piece.slot for piece in before}

    def _titles(self, part: Part) -> set[int | None]:
        """The pieces that name the record: "Copy of Report" is not "Report", and "Shelf 2" is not "Shelf 1"."""
        if self._old.identified == "surely":
            return set()
        if part.kind == "place":
            return set(range(len(part.pieces)))
        first, fields = first_of(part), (n for n, piece in enumerate(part.pieces) if piece.kind == "field")
        is_title = first is not None and (part.kind == "row" or part.pieces[first].kind == "heading")
        return {first if is_title else None, next(fields, None)}

    def _same_piece(self, part: Part, old: Piece, new: Piece, change: Change | None, standing: _Standing) -> bool:
        if old.text == new.text:
            return old.slot == new.slot or old.kind != new.kind  # A text may turn into the field that edits it.
        if old.kind != new.kind:
            return False
        entries = self._history.entries
        if old.kind == "tick":
            return old.slot == new.slot and self._is_own_tick(new)
        if old.shape and old.shape == new.shape and part.kind != "place" and self._may_count(part, old, new, standing):
            return True
        if self._may_echo(part):
            is_entry = any(e.slot and (digest(e.slot), digest(e.text)) == (new.slot, new.text) for e in entries)
            is_name = old.kind == "heading" or (standing.title and old.kind != "field")
            if is_entry or self._is_echo(old, new, numbers=not is_name):
                return True
        if old.kind == "key":
            return change is not None and old.slot == new.slot and not (old if change == "appears" else new).text
        if standing.title and old.text not in ("", self._old.name.text) and new.text:
            before, after = (_words(self._texts.get(piece.text, "")) for piece in (old, new))
            return change is not None and before == after  # "Draft" may become "Draft *".
        return change is not None and self._is_reworded(old, new)

    def _may_count(self, part: Part, old: Piece, new: Piece, standing: _Standing) -> bool:
        """For pieces that differ only in their numbers."""
        identified = self._old.identified if part.digest == self._old.parts[0].digest else ""
        if standing.ticking or identified == "surely":
            return True
        if old.serials != new.serials:
            return False
        if identified and old.amounts == new.amounts:
            return True
        return self._is_used(part) and not standing.first and bool(old.bare) and old.bare == new.bare

    def _is_own_tick(self, new: Piece) -> bool:
        """One tick may set other boxes, as "All" does, or clear them, as a radio button does. It cannot do both."""
        slots = {digest(entry.slot) for entry in self._history.entries if entry.kind == "ticked"}
        if new.slot not in slots and self._texts[new.text] != "mixed":
            self._other_ticks.add(new.text)
        return bool(slots) and len(self._other_ticks) < 2

    def _is_used(self, part: Part) -> bool:
        return part.handle in self._history.used

    def _may_echo(self, part: Part) -> bool:
        """A filter, or a list of customers, brings up other rows that hold what was entered."""
        if part.kind == "place" and self._in_row:
            return not any(entry.kind == "picked" for entry in self._history.entries)
        return part.kind != "row" or self._is_used(part) or bool(self._old.identified)

    def _is_echo(self, old: Piece | None, new: Piece, *, numbers: bool = True) -> bool:
        """Whether `new` holds an entry, and the words around that stood there before. A number may do so by chance."""
        words = _words(self._texts[new.text].casefold())
        before = _words(self._texts.get(old.text, "").casefold()) if old else []
        for entry in self._history.entries:
            counts = entry.kind != "selected" and (numbers or not entry.text.isdigit())
            entered = _words(entry.text.casefold()) if counts else []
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


def _gist(piece: Piece) -> tuple[str, ...]:
    return piece.slot, piece.shape or piece.text, piece.serials


def _unselected(part: Part) -> tuple[Piece, ...]:
    return tuple(piece for piece in part.pieces if piece.kind != "selected")
