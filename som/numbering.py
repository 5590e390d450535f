"""What a number means now. It reaches its own element, or nothing."""

from dataclasses import dataclass, field
from typing import NamedTuple

from som import fingerprints
from som.fingerprints import FIELD_RUNG, HEADING_RUNG, Fingerprint, Member
from som.frames import Frame, Page, Rect
from som.marks import Reply, Survey, locate


class Lost(Exception):
    """The number has no element that is surely its own. `final`: waiting cannot change that."""

    def __init__(self, reason: str, candidates: list[str], *, final: bool) -> None:
        super().__init__(reason)
        self.candidates, self.final = candidates, final


class Found(NamedTuple):
    frame: Frame
    key: int
    drifted: bool  # A fresh numbering would give this number to another element.


@dataclass
class Numbering:
    """The latest numbering. Without `elements`, it comes from an earlier call."""

    total: int
    prints: dict[int, Fingerprint]
    elements: Survey | None = None
    marked: bool = True  # Its markers are still in the document.
    used: set[int] = field(default_factory=set)  # An action may rename its own target.


async def resolve(page: Page, numbering: Numbering | None, number: int, whole: Rect | None) -> Found:
    if numbering and not whole and (found := await _undisturbed(page, numbering, number)):
        numbering.used.add(number)
        return found
    fresh = await locate(page, whole)
    count = numbering.total if numbering else len(fresh.marks)
    if number > count:
        raise Lost(f"the numbers go from 1 to {count}" if count else "no control has a number", [], final=True)
    if numbering is None:
        return Found(fresh.marks[number - 1].frame, fresh.marks[number - 1].key, drifted=False)
    if number not in numbering.prints:
        raise Lost("its frame went away while it was being numbered", [], final=True)
    search = _Search(page, numbering, number, fresh)
    frame, key = await search.still_marked() or await search.refound()
    numbering.used.add(number)
    return Found(frame, key, drifted=fresh.number_of(frame, key) != number)


async def _undisturbed(page: Page, numbering: Numbering, number: int) -> Found | None:
    """The usual case, in one question and without a survey: the element is in its place, and its row is as it was."""
    own = numbering.prints.get(number)
    if not (own and numbering.elements) or (mark := numbering.elements.marks[number - 1]).frame is not page.main:
        return None
    facts = await mark.frame.call("identity.confirm", mark.key, own["scope"], number)
    if not facts or (facts["state"], facts["record"]) != (own["state"], own["record"]):
        return None
    moved = own["rung"] == HEADING_RUNG and facts["levels"][HEADING_RUNG] != own["digest"]
    return None if moved or not fingerprints.anchored(own, facts) else Found(mark.frame, mark.key, drifted=False)


def _unconfirmed_matter(numbering: Numbering, number: int) -> list[str]:
    """What this call has seen in place, its own actions may have changed since: a preview's heading, a due date."""
    if numbering.elements and numbering.used and number not in numbering.used:
        return []
    seen = {piece for other in numbering.used - {number} for piece in numbering.prints[other]["matter"]}
    return [piece for piece in numbering.prints[number]["matter"] if piece not in seen]


class _Search:
    def __init__(self, page: Page, numbering: Numbering, number: int, fresh: Survey) -> None:
        self._page, self._numbering, self._number, self._fresh = page, numbering, number, fresh
        self._print = numbering.prints[number] | {"matter": _unconfirmed_matter(numbering, number)}
        self._others = [other for n, other in numbering.prints.items() if n != number]
        self._used = number in numbering.used
        self._members: list[Member] | None = None

    async def still_marked(self) -> tuple[Frame, int] | None:
        """Lists reuse their elements: the same button may now stand in another row, or bear another control's name."""
        if len(bearers := await self._bearers()) != 1:
            return None
        (frame, key), own = bearers[0], self._print
        facts = await frame.call("identity.recheck", key, own["scope"])
        if facts is None or self._renamed(facts):
            return None
        if own["scope"][0] == "lone" and facts["shell"] != "row":
            sound = fingerprints.anchored(own, facts) or len(await self._family()) <= 1
        elif own["rung"] == 0:
            sound = fingerprints.anchored(own, facts) or await self._counted_on(facts)
        else:
            sound = fingerprints.anchored(own, facts) and await self._same_twin(facts)
        return (frame, key) if sound and not await self._replaced(facts) else None

    async def refound(self) -> tuple[Frame, int]:
        own, members = self._print, await self._family()
        fitting = fingerprints.fitting(own, members)
        if not fitting and len(near := [m for m in members if m.facts["loose"] == own["loose"]]) == 1:
            fitting = near if self._is_counter(near[0].facts, members) else []
        if len(fitting) == 1 and not await self._replaced(fitting[0].facts):
            return fitting[0].frame, fitting[0].facts["key"]
        twins = fingerprints.lookalikes(own, members)
        candidates = [member.facts["text"] for member in twins or members]
        if twins:
            raise Lost("nothing tells its element from its twins", candidates, final=own["rung"] is None)
        if fingerprints.lookalikes(own | {"matter": []}, members):
            raise Lost("the control that looks like it has another heading, date or form", candidates, final=False)
        raise Lost("its element is no longer on the page", candidates, final=False)

    async def _family(self) -> list[Member]:
        if self._members is None:
            family = fingerprints.family_of(self._print)
            self._members = (await fingerprints.families(self._page, self._fresh.frames, [family]))[family]
        return self._members

    async def _bearers(self) -> list[tuple[Frame, int]]:
        frames = self._fresh.frames
        if elements := self._numbering.elements:
            mark = elements.marks[self._number - 1]
            return [(mark.frame, mark.key)] if mark.frame in frames else []
        if not self._numbering.marked:
            return []
        keys = await self._page.spare(lambda frame: frame.call("marks.bearing", self._number), frames)
        return [(frame, key) for frame, found in zip(frames, keys, strict=True) for key in found or ()]

    def _renamed(self, facts: Reply) -> bool:
        """Play may turn into Pause when it is pressed, but Alice does not turn into Bob."""
        if facts["title"] == self._print["title"]:
            return False
        return (facts["listed"] and not self._used) or any(facts["levels"][0] == o["core"] for o in self._others)

    async def _counted_on(self, facts: Reply) -> bool:
        """Only a bare number has changed, in a row that its words single out."""
        loose = self._print["loose"]
        return facts["loose"] == loose and sum(m.facts["loose"] == loose for m in await self._family()) == 1

    def _is_counter(self, facts: Reply, members: list[Member]) -> bool:
        """A bare number may as well be an id, unless the row has kept its key or another's number has moved too."""
        own = self._print
        if own["rung"] != 0 or own["scope"][0] == "lone":
            return False
        cores = {other["loose"]: other["core"] for other in self._others}
        moved = any(cores.get(m.facts["loose"], m.facts["levels"][0]) != m.facts["levels"][0] for m in members)
        return moved or facts["record"] == own["record"] != ""

    async def _same_twin(self, facts: Reply) -> bool:
        """Its row has the words of other rows, so whatever else has changed in it may have come from one of them."""
        own = self._print
        if own["rung"] == HEADING_RUNG and facts["levels"][0] == own["core"]:
            return bool(facts["levels"][HEADING_RUNG] == own["digest"])
        if facts["record"] != own["record"]:
            return False
        if facts["state"] == own["state"]:
            return True
        states = [member.facts["state"] for member in await self._family()]
        taken = states.count(facts["state"]) == 1 and any(facts["state"] == other["state"] for other in self._others)
        if not taken and own["state"] not in states:
            # What singled it out may be gone. Only an action on the row explains that, and only a key makes up for it.
            kept = own["rung"] == FIELD_RUNG and facts["levels"][FIELD_RUNG] == own["digest"]
            return bool(kept or not own["state"] or facts["keyed"] or facts["touched"])
        if facts["raw"] == own["raw"] and self._numbering.used:
            # The values may have been typed rather than moved, so they cannot show the way either.
            candidates = [member.facts["text"] for member in await self._family()]
            raise Lost("nothing tells its element from its twins", candidates, final=False)
        return False

    async def _replaced(self, facts: Reply) -> bool:
        """The row reads the same but is filed under a new key, and not because keys are positions or made afresh."""
        own, known = self._print, {other["record"] for other in self._others} - {self._print["record"]}
        if not own["record"] or facts["record"] == own["record"] or facts["record"] in known:
            return False
        records = {member.facts["record"] for member in await self._family()}
        return own["record"] not in records and (facts["raw"] != own["raw"] or bool(records & known))
