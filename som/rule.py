"""The two questions that a number must pass: which control it is, and whether the caller has seen how things stand."""

from enum import IntEnum
from typing import Literal, NamedTuple

from som.changes import Change, What, in_rows, is_renamed_link_or_tab
from som.evidence import Evidence


class Verdict(IntEnum):
    ACTS = 0
    REASON = 1  # It acts, and the caller is told what was replaced.
    REFUSES = 2


class Cause(NamedTuple):
    """What brought a change about, as one control sees it."""

    kind: Literal["entry", "click", "itself"]
    wrote: bool = False  # The step sent a write.
    row: int | None = None  # The innermost of the control's rows that the step was aimed at.
    removed_row: bool = False  # The step took one row out of the control's list, and did nothing else to that.
    field: str = ""  # The slot of the field that the step was aimed at.
    label: str = ""  # The text of the control that it was aimed at.
    items: frozenset[str] = frozenset()  # The first texts of the items that it was aimed at.


ITSELF = Cause("itself")


def judge(change: Change, cause: Cause, *, has_id: bool = False, ticks: bool = False) -> Verdict:
    """The table of "What a number means" in the manual, with the exceptions that are listed under it.

    `has_id`: the control's row has an id of its own. `ticks`: these digits change by themselves, as a clock's do.
    """
    where, what, kind = change.where, change.what, cause.kind
    if where == "row" and (cause.row is None or change.row < cause.row):
        kind = "itself"  # A step accounts only for changes in the row that it was aimed at, and in those around it.
    elif kind == "click" and change.came.text in _picked(cause, what):
        kind = "entry"  # A click on the very item that the page then selects, or shows as chosen, is a pick.
    is_own_label = change.went.text == cause.label and not cause.wrote  # "Show more" has become "Show less".

    if where == "elsewhere":
        if kind == "entry" or what == "digits":
            return Verdict.ACTS
        is_explained = kind == "itself" or what == "message" or cause.removed_row or is_own_label
        return Verdict.REASON if is_explained else Verdict.REFUSES

    if kind == "entry":
        is_typed = cause.field != "" and change.went.slot == cause.field
        is_replaced = what in ("words", "digits") and change.went.text and change.came.text and not is_typed
        return Verdict.REASON if where == "heading" or (cause.wrote and is_replaced) else Verdict.ACTS

    if kind == "click":
        if where == "row":
            return Verdict.ACTS
        if what == "digits" and (ticks or has_id or cause.removed_row):
            return Verdict.REASON
        is_slight = (what == "digits" and not cause.wrote) or is_own_label or (what == "words" and cause.removed_row)
        return Verdict.REASON if is_slight and where != "heading" else Verdict.REFUSES

    is_known_by_id = has_id and (where == "row" or what != "key")
    return Verdict.REASON if is_known_by_id or (what == "digits" and ticks) else Verdict.REFUSES


def _picked(cause: Cause, what: What) -> frozenset[str]:
    """The texts that only echo a click, as when a list shows "Lyon" after a click on its option "Lyon"."""
    return cause.items if what == "selection" else frozenset([cause.label] if what == "words" and cause.label else [])


def is_same_control(old: Evidence, new: Evidence) -> bool:
    """The same document, role, name and keys, in the same row."""
    is_same_document = old.load == new.load or old.address == new.address
    is_same_name = (
        old.name.text == new.name.text
        or (old.role in ("link", "tab") and is_recount(old, new))
        or is_renamed_by_pointer(old, new)
    )
    return is_same_document and is_same_name and (old.role, old.keys) == (new.role, new.keys) and _is_same_row(old, new)


def is_recount(old: Evidence, new: Evidence) -> bool:
    """Whether their names differ in digits at most: "Inbox 3" and "Inbox 4"."""
    return old.name.words == new.name.words != ""


def is_renamed_by_pointer(old: Evidence, new: Evidence) -> bool:
    """A row that is itself a control is named by its text, so its name changes when a hover shows more text in it."""
    is_own_row = bool(old.rows and new.rows) and old.query.scope[0][1] == 0  # The depth of its innermost row.
    return (
        is_own_row and old.rows[0].digest != new.rows[0].digest and old.pointed != new.pointed and not in_rows(old, new)
    )


def _is_same_row(old: Evidence, new: Evidence) -> bool:
    """One with the same first text and keys. An id of its own stands for all its keys."""
    if not (old.rows and new.rows):
        return True
    if old.first_text.words != new.first_text.words:
        return False
    if old.first_text.text != new.first_text.text and not is_renamed_link_or_tab(old, new):
        return False  # "Order 104" is not "Order 105".
    if old.id and new.id:
        return old.id == new.id
    return not any(change.went.kind == change.came.kind == "key" for change in in_rows(old, new))
