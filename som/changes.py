"""What was replaced between two sightings of a control, and where. Nothing here asks what a text means."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, NamedTuple

from som.evidence import Evidence, Listing, Part, Piece, digest

Where = Literal["row", "heading", "record", "elsewhere"]
What = Literal["words", "digits", "key", "selection", "message"]
SELECTION = ("selected", "styled")
ROWS_READ = 100  # As in pieces.js.
NOTHING = Piece("text", "", "", "")
# The slots of special pieces.
ADDRESS = digest("<address>")  # The key that stands for the document's address.
CONTROL = digest("<control>")  # The text of a control in a row.
TIME = digest("<time>")  # The text of a <time>.
DATETIME = digest("datetime")  # Its attribute, which is a key.


class Change(NamedTuple):
    where: Where
    went: Piece  # Only in a row may one of the two be NOTHING.
    came: Piece
    after: str = ""  # The words before it, by which digits that tick are known again.
    row: int = 0  # Which of the control's rows it is in.

    @property
    def what(self) -> What:
        went, came = self.went, self.came
        if went.kind in SELECTION:
            return "selection"
        if "key" in (went.kind, came.kind) and self.where != "elsewhere":
            return "key"
        if went.text and came.text and went.words == came.words:
            return "digits"
        return "message" if "message" in (went.kind, came.kind) else "words"

    @property
    def spot(self) -> str:
        """The same for each change of the same digits, as from "3 left" to "2 left" and then to "1 left"."""
        return digest(self.where, self.after, self.went.words)


def changes(old: Evidence, new: Evidence) -> list[Change]:
    """The nearest first."""
    near = in_rows(old, new)
    if not old.linked:
        near += _in_record(old, new)
        # The page holds the record too, whose changes must not be counted twice.
        counted = {text for change in near for text in (change.went.text, change.came.text)}
        near += [one for one in _elsewhere(old, new) if not {one.went.text, one.came.text} <= counted]
    # An item that holds the control may be selected by the pointer alone, so that is no change.
    own = {*old.in_selected, *new.in_selected}
    near = [one for one in near if not (one.what == "selection" and {one.went.text, one.came.text} & own)]
    if is_renamed_link_or_tab(old, new):
        return [change for change in near if change.what != "digits"]
    return near


def is_renamed_link_or_tab(old: Evidence, new: Evidence) -> bool:
    """Its name may hold a count, as in "Inbox 3". That count is also a text of its record, and changes there too."""
    return old.name.text != new.name.text and (old.linked or old.role == "tab")


def in_rows(old: Evidence, new: Evidence) -> list[Change]:
    """Here text that only comes or only goes counts too, unless it does so with the pointer or the focus."""
    found = []
    for row, (before, after) in enumerate(zip(old.rows, new.rows, strict=False)):
        if before.digest != after.digest:
            olds, news = _texts(before.pieces), _texts(after.pieces)
            for left, right in _differing_ranges(olds, news):
                pairs = zip_longest((olds[n] for n in left), (news[n] for n in right), fillvalue=NOTHING)
                found += [
                    Change("row", *pair, _words_before(olds, left.start + n), row) for n, pair in enumerate(pairs)
                ]
    if old.pointed != new.pointed and _is_hover_effect(found, pointer_came=new.pointed > old.pointed):
        return []
    return found


def _is_hover_effect(found: list[Change], *, pointer_came: bool) -> bool:
    """A hover may add text, or remove some. It may also show the row's buttons in place of a text such as its date."""
    gone, fresh = [one.went for one in found if one.went.text], [one.came for one in found if one.came.text]
    shown, hidden = (fresh, gone) if pointer_came else (gone, fresh)
    are_controls = all(piece.kind == "key" or piece.slot == CONTROL for piece in shown)
    is_plain = all(piece.slot == DATETIME if piece.kind == "key" else piece.slot != CONTROL for piece in hidden)
    return not (gone and fresh) or (are_controls and is_plain)


def has_only_lost_a_row(old: Evidence, new: Evidence) -> bool:
    before, after = (Counter(one.page.pieces[one.listing.start : one.listing.end]) for one in (old, new))
    # Of a long list only the start is read, and another row has come into that.
    return new.listing.rows == old.listing.rows - 1 and (after <= before or new.listing.rows >= ROWS_READ)


def _in_record(old: Evidence, new: Evidence) -> Iterator[Change]:
    if old.address != new.address:
        yield Change("heading", Piece("key", ADDRESS, old.address, ""), Piece("key", ADDRESS, new.address, ""))
    for before, after in _paired(old.around, new.around):
        found = replaced(before, after)
        if before.kind == "section" and old.position[1] > 1 and not found and before.digest != after.digest:
            found = _shifted(before, after)
        for change in found:
            if before.kind == "headings" or change.went.kind == "heading":
                yield change._replace(where="heading")
            elif before.kind == "section" or change.what != "digits":  # Figures before a list most often count it.
                yield change


def _paired(old: Sequence[Part], new: Sequence[Part]) -> Iterator[tuple[Part, Part]]:
    """A control may have come to lie in one more section, or one fewer. The outermost is the one that says most."""
    for kind in ("headings", "section", "intro"):
        yield from zip(*([part for part in reversed(side) if part.kind == kind] for side in (old, new)), strict=False)


def _shifted(before: Part, after: Part) -> list[Change]:
    """Text that went at one place while other text came at another, as when the items of a section move up by one.

    That counts as replaced for a control that only its position tells from its namesakes.
    """
    old, new = _texts(before.pieces), _texts(after.pieces)
    ranges = list(_differing_ranges(old, new))
    went, came = [old[n] for left, _ in ranges for n in left], [new[n] for _, right in ranges for n in right]
    return [Change("record", went[0], came[0])] if went and came else []


def _elsewhere(old: Evidence, new: Evidence) -> Iterator[Change]:
    for change in replaced(_without_list(old.page, old.listing), _without_list(new.page, new.listing)):
        if not (old.is_listed and change.what == "selection"):
            yield change._replace(where="elsewhere")


@lru_cache(maxsize=256)
def _without_list(page: Part, listing: Listing) -> Part:
    """The other rows of a control's list do not count."""
    return Part("page", page.pieces[: listing.start] + page.pieces[listing.end :], page.digest)


@lru_cache(maxsize=256)
def replaced(before: Part, after: Part) -> list[Change]:
    """Each piece that has gone while another stands at its place."""
    if before.digest == after.digest:
        return []
    return [*_texts_replaced(before.pieces, after.pieces), *_selection_replaced(before.pieces, after.pieces)]


def _texts_replaced(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[Change]:
    olds, news = _texts(old), _texts(new)
    balance = Counter(piece.text for piece in news)
    balance.subtract(piece.text for piece in olds)
    if not any(balance.values()):
        return  # A list that is sorted anew has lost nothing.
    for left, right in _differing_ranges(olds, news):
        gone, fresh = list(left), list(right)
        # Texts with the same words are paired first: "2 left" replaces "3 left", even if a notice came before it.
        # The rest are paired in order, keys with keys and texts with texts.
        for group_of in (lambda piece: (piece.kind == "key", piece.words), lambda piece: piece.kind == "key"):
            waiting: dict[object, list[int]] = {}
            for m in reversed(fresh):
                waiting.setdefault(group_of(news[m]), []).append(m)
            pairs = {n: waiting[group_of(olds[n])].pop() for n in gone if waiting.get(group_of(olds[n]))}
            taken = set(pairs.values())
            gone, fresh = [n for n in gone if n not in pairs], [m for m in fresh if m not in taken]
            for n, m in pairs.items():
                went, came = olds[n], news[m]
                # Only the controls of the hovered row have the slot CONTROL, so a change of slot shows a hover.
                # If only digits differ, it is a count that changed, and no hover does that.
                by_hover = (went.slot == CONTROL) != (came.slot == CONTROL) and went.words != came.words
                only_moved = balance[went.text] >= 0 and balance[came.text] <= 0
                if went.text != came.text and not only_moved and not by_hover:
                    yield Change("record", went, came, _words_before(olds, n))


def _selection_replaced(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[Change]:
    before, after = ({piece for piece in side if piece.kind in SELECTION} for side in (old, new))
    had, has = ({piece.text for piece in side if piece.kind not in SELECTION} for side in (old, new))
    went = {piece.slot: piece for piece in old if piece in before and piece not in after}
    for piece in new:
        # A class that stays where it was, on a text that is new, selects nothing: it is a style.
        is_style = piece.kind == "styled" and piece.text in has and piece.text not in had
        if piece in after and piece not in before and piece.slot in went and not is_style:
            yield Change("record", went.pop(piece.slot), piece)


def _texts(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.text and piece.kind not in SELECTION]


def _differing_ranges(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[tuple[range, range]]:
    """Only keys are told from other kinds: a text that turns into the field that edits it is still the same."""
    before, after = ([(piece.kind == "key", piece.text) for piece in side] for side in (old, new))
    # The matcher is slow on a whole page, so it is given only what lies between the common start and the common end.
    start, shorter = 0, min(len(before), len(after))
    while start < shorter and before[start] == after[start]:
        start += 1
    end = 0
    while end < shorter - start and before[-1 - end] == after[-1 - end]:
        end += 1
    matcher = SequenceMatcher(None, before[start : len(before) - end], after[start : len(after) - end])
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "equal":
            yield range(start + a, start + b), range(start + c, start + d)


def _words_before(pieces: Sequence[Piece], at: int) -> str:
    return pieces[at - 1].words if 0 < at <= len(pieces) else ""
