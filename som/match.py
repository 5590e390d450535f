"""Which of the controls that stand there now a number means, if any. All of this is pure."""

from collections.abc import Sequence
from typing import NamedTuple

from som.changes import TIME, Change, changes, has_only_lost_a_row
from som.evidence import Evidence
from som.history import History
from som.rule import ITSELF, Cause, Verdict, is_recount, is_renamed_by_pointer, is_same_control, judge

UNFOLLOWED_CLICK = Cause("click", wrote=True)  # Nothing is known of what it did, so the worst is assumed.


class Seen(NamedTuple):
    """A control as the caller knows it: from the look, and from its own steps since."""

    evidence: Evidence
    twinned: bool = False  # Nothing in its record told it from another.
    crowded: bool = False  # Another record had a control like it, and the same first text.
    origin: tuple[str, ...] = ()  # Its identities at the look and since, once the evidence was taken afresh.
    clicked: bool = False  # A click of the caller's may be what has changed things since.
    untold: Change | None = None  # A change that is now in the evidence, and that the caller has yet to hear of.


class Candidate(NamedTuple):
    evidence: Evidence
    survivor: bool  # It is the very node that was numbered.
    aimed_at: bool = False  # The step that is being followed was aimed at it.


class Ruling(NamedTuple):
    verdict: Verdict
    changes: Sequence[Change] = ()
    gravest: Change | None = None

    @property
    def reason(self) -> Change | None:
        """The change that the caller must be told of, for a number that still acts."""
        return self.gravest if self.verdict == Verdict.REASON else None


def identities(evidence: Evidence) -> tuple[str, ...]:
    """Three ways to recognise a control, the strictest first: by its whole record, by its rows, and by its name."""
    return evidence.identity, evidence.row_identity, evidence.name.text


def is_same(seen: Seen, candidate: Candidate, history: History, cause: Cause = ITSELF) -> bool:
    """Whether it is the control seen, however things stand around it."""
    old, new = _renamed(seen.evidence, candidate, cause), candidate.evidence
    if not is_same_control(old, new) or len(old.rows) != len(new.rows):
        return False
    # What fits another control of the look is that control, unless the caller has just typed the same into this one.
    is_typed_in = cause.kind == "entry" and candidate.survivor and cause.row is not None and old.rank == new.rank
    own = {*seen.origin, *identities(seen.evidence), ""}
    if not is_typed_in and any(one in history.known and one not in own for one in identities(new)):
        return False
    if old.linked:
        return True
    # If the count of its namesakes has changed, the page may have reused its node for another row,
    # or a similar row may have moved into its place.
    is_same_count = old.rank[1] == new.rank[1]
    if seen.twinned:
        return candidate.survivor and is_same_count and old.times == new.times and old.position == new.position
    is_exact = old.row_identity == new.row_identity if old.rows else candidate.survivor or old.identity == new.identity
    is_doubtful = seen.crowded or (cause.row is not None and not old.id)
    return old.position == new.position and (is_exact or is_same_count or not is_doubtful)


def rule_on(seen: Seen, candidate: Candidate, history: History, cause: Cause = ITSELF) -> Ruling:
    """Whether the number still acts, given what has changed. The candidate must have passed `is_same`."""
    old, new = _renamed(seen.evidence, candidate, cause), candidate.evidence
    cause = UNFOLLOWED_CLICK if seen.clicked and cause.kind == "itself" else cause
    has_id = bool(old.id and new.id and old.is_listed)

    def verdict(change: Change) -> Verdict:
        is_time = change.where == "row" and change.went.slot == TIME and not seen.crowded
        return judge(change, cause, has_id=has_id, ticks=is_time or history.ticks(old, change))

    if not (found := changes(old, new)):
        return Ruling(Verdict.ACTS)
    # Of equally grave changes, the one to quote is a text that the caller can see, and near the control.
    gravest = max(found, key=lambda change: (verdict(change), change.went.kind != "key", change.where != "elsewhere"))
    return Ruling(verdict(gravest), found, gravest)


def choose(seen: Seen, candidates: Sequence[Candidate], history: History, cause: Cause = ITSELF) -> int | None:
    """The index of the one candidate on which the number may act."""
    old = seen.evidence
    agreeing = [
        n
        for n, one in enumerate(candidates)
        if is_same(seen, one, history, cause) and rule_on(seen, one, history, cause).verdict != Verdict.REFUSES
    ]
    group = [n for n in agreeing if candidates[n].evidence.identity == old.identity] or agreeing
    if len(group) == 1:
        return group[0]
    survivor = next((n for n in group if candidates[n].survivor and candidates[n].evidence.times == old.times), None)
    if survivor is None and old.linked and group:  # Links to one address do one thing.
        return next((n for n in group if candidates[n].evidence.rank[0] == old.rank[0]), group[0])
    return survivor


def follow(seen: Seen, candidate: Candidate, history: History, cause: Cause = ITSELF) -> Seen:
    """What the caller knows of a control that `choose` has taken, once `cause` has had its effect.

    Text that has only gone stays in the evidence, so that what comes in its place later still replaces it.
    """
    old, new = seen.evidence, candidate.evidence
    ruling = rule_on(seen, candidate, history, cause)
    changed = {change.where for change in ruling.changes}
    if "row" not in changed:
        name = old.name if is_renamed_by_pointer(old, new) else new.name
        new = new._replace(rows=old.rows, pointed=old.pointed, name=name)
    if cause.kind != "entry" and not changed & {"heading", "record"}:
        new = new._replace(around=old.around)
    if cause.kind != "entry" and not changed:
        new = new._replace(page=old.page, listing=old.listing)
    own = seen.origin or identities(old)
    is_new = new.row_identity not in own
    return Seen(
        new,
        twinned=seen.twinned or (is_new and new.row_identity in history.known),
        crowded=seen.crowded,
        origin=(*own, new.row_identity) if is_new else own,
        untold=seen.untold or ruling.reason,
    )


def with_list_effect(cause: Cause, before: Evidence, after: Evidence) -> Cause:
    """The cause, with what the step did to this control's list."""
    return cause._replace(removed_row=bool(before.rows) and has_only_lost_a_row(before, after))


def _renamed(old: Evidence, candidate: Candidate, cause: Cause) -> Evidence:
    """The old evidence, with the new name if the caller's own step explains it.

    A list is named by the option picked, "Archive (3)" counts the ticked rows, and a nameless surface gains a text.
    """
    new = candidate.evidence
    if not candidate.survivor:
        return old
    if cause.kind == "entry" and (cause.row is not None or not old.rows):
        name = new.name if candidate.aimed_at or is_recount(old, new) else old.name
        return old._replace(name=name, keys=old.keys if old.rows else new.keys)
    if candidate.aimed_at and new.name.text and not old.name.text:
        return old._replace(name=new.name, keys=new.keys)  # Its keys held the words that stood in for a name.
    return old
