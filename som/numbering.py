"""What a number means now. It reaches its own element, or nothing."""

from typing import NamedTuple

from som import fingerprints
from som.fingerprints import Fingerprint
from som.frames import Frame, Page, Rect
from som.marks import Survey, survey


class Lost(Exception):
    """The number has no element that is surely its own. `final`: waiting cannot change that."""

    def __init__(self, reason: str, candidates: list[str], *, final: bool) -> None:
        super().__init__(reason)
        self.candidates, self.final = candidates, final


class Found(NamedTuple):
    frame: Frame
    key: int
    drifted: bool  # A fresh numbering would give this number to another element.


class Numbering(NamedTuple):
    """The latest numbering. Without `elements`, it comes from an earlier call."""

    total: int
    prints: dict[int, Fingerprint]
    elements: Survey | None = None
    marked: bool = True  # Its markers are still in the document.


async def resolve(page: Page, numbering: Numbering | None, number: int, whole: Rect | None) -> Found:
    fresh = await survey(page, whole)
    count = numbering.total if numbering else len(fresh.marks)
    if number > count:
        raise Lost(f"the numbers go from 1 to {count}" if count else "no control has a number", [], final=True)
    if numbering is None:
        return Found(fresh.marks[number - 1].frame, fresh.marks[number - 1].key, drifted=False)
    if number not in numbering.prints:
        raise Lost("its frame went away while it was being numbered", [], final=True)
    frame, key = await _still_marked(page, numbering, number, fresh) or await _refound(page, numbering, number, fresh)
    return Found(frame, key, drifted=fresh.number_of(frame, key) != number)


async def _still_marked(page: Page, numbering: Numbering, number: int, fresh: Survey) -> tuple[Frame, int] | None:
    if numbering.elements:
        mark = numbering.elements.marks[number - 1]
        bearers = [(mark.frame, mark.key)] if mark.frame in fresh.frames else []
    elif numbering.marked:
        keys = await page.spare(lambda frame: frame.call("marks.bearing", number), fresh.frames)
        bearers = [(frame, key) for frame, found in zip(fresh.frames, keys, strict=True) for key in found or ()]
    else:
        return None
    if len(bearers) != 1:
        return None
    (frame, key), fingerprint = bearers[0], numbering.prints[number]
    facts = await frame.call("identity.recheck", key, fingerprint["scope"])
    if facts is None:
        return None
    # Lists reuse their elements: the same button may now stand in another row, or bear another control's name.
    if fingerprint["anchors"] and (fingerprint["scope"][0] != "lone" or facts["shell"] == "row"):
        return (frame, key) if fingerprints.anchored(fingerprint, facts) else None
    others = [other for n, other in numbering.prints.items() if n != number]
    if facts["title"] != fingerprint["title"] and any(other["kin"] == facts["kin"] for other in others):
        return None
    return frame, key


async def _refound(page: Page, numbering: Numbering, number: int, fresh: Survey) -> tuple[Frame, int]:
    fingerprint = numbering.prints[number]
    family = fingerprints.family_of(fingerprint)
    members = (await fingerprints.families(page, fresh.frames, [family]))[family]
    if len(fitting := fingerprints.fitting(fingerprint, members)) == 1:
        return fitting[0].frame, fitting[0].facts["key"]
    twins = fingerprints.lookalikes(fingerprint, members)
    candidates = [member.facts["text"] for member in twins or members]
    if twins:
        raise Lost("nothing tells its element from its twins", candidates, final=fingerprint["rung"] is None)
    raise Lost("its element is no longer on the page", candidates, final=False)
