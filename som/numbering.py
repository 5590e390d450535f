"""What a number means now. It reaches its own control, acting on its own record, or nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from som import sightings
from som.evidence import Evidence, Part, Query
from som.frames import Frame, Page, Rect
from som.history import Entry, History
from som.marks import Survey, locate
from som.match import Candidate, Seen, choose


class Node(NamedTuple):
    """An element of one document."""

    frame: Frame
    document: str
    key: int

    @classmethod
    def of(cls, frame: Frame, key: int) -> "Node":
        return cls(frame, frame.document, key)


@dataclass
class Numbering:
    seen: dict[int, Seen]
    history: History
    marked: bool = True  # Its markers are still in the document.
    nodes: dict[int, Node] = field(default_factory=dict)  # Empty if the look was taken by an earlier call.
    highest: int = 0  # The highest number that its document has had.
    lasting: bool = False  # Its numbers were carried over from earlier looks, so they do not go from 1 to N.
    earlier_entries: set[Entry] = field(default_factory=set)  # What the caller had entered before this look.


class Found(NamedTuple):
    node: Node
    drifted: bool  # A fresh numbering would give this number to another element.


class Lost(NamedTuple):
    """No control is surely the one seen."""

    seen: Seen
    nearest: list[Evidence]  # The likeliest first.

    @property
    def parts(self) -> list[Part]:
        return [part for evidence in self.nearest for part in evidence.parts]


def take(page: Page, found: Survey) -> Numbering:
    """`found` must come from the script `evidence.survey`."""
    history = History()
    reports = zip(found.frames, (reply["evidence"] for reply in found.replies), strict=True)
    sights = sightings.read(page, reports, history)
    sighted = {Node.of(one.frame, one.key): one.evidence for one in sights}
    identities = {node: evidence.identity for node, evidence in sighted.items()}
    records = {(one.frame, one.record, one.evidence.query) for one in sights}
    twins, crowds = Counter(identities.values()), Counter(query for _, _, query in records)
    history.known = {*twins, *(evidence.name.text for evidence in sighted.values())}
    nodes = {number: Node.of(mark.frame, mark.key) for number, mark in enumerate(found.marks, 1)}
    seen = {
        number: Seen(one, twinned=twins[identities[node]] > 1, crowded=crowds[one.query] > 1)
        for number, node in nodes.items()
        if (one := sighted.get(node))
    }
    entered = {Entry(*entry) for reply in found.replies for entry in reply["entered"]}
    return Numbering(seen, history, nodes=nodes, highest=len(nodes), earlier_entries=entered)


async def evidence_on(page: Page, node: Node, history: History) -> Evidence:
    """As a look would take it now."""
    outer = [frame for frame in reversed(list(node.frame.lineage())) if frame is not node.frame]
    reports = [(frame, await frame.call("evidence.of", [])) for frame in outer]
    reports.append((node.frame, await node.frame.call("evidence.of", [node.key])))
    return sightings.read(page, reports, history)[0].evidence


async def resolve(page: Page, numbering: Numbering, number: int, whole: Rect | None) -> Found | Lost:
    seen, node = numbering.seen[number], numbering.nodes.get(number)
    is_plain = not (whole or seen.twinned or seen.crowded) and node and node == Node.of(page.main, node.key)
    place = None if numbering.lasting else number
    if node and is_plain and await page.main.call("evidence.undisturbed", node.key, place):
        return Found(node, drifted=False)
    fresh = await locate(page, whole)
    survivors = await _survivors(page, numbering, number, fresh.frames)
    standing = [Node.of(mark.frame, mark.key) for mark in fresh.marks[number - 1 : number] if place]
    # Most records begin as they did. Only if none of those agrees is the whole list read.
    for query in (seen.evidence.query, seen.evidence.query._replace(lead=None)):
        sighted = await _gather(page, fresh.frames, query, [*survivors, *standing], numbering.history)
        candidates = [Candidate(evidence, [one] == survivors) for one, evidence in sighted.items()]
        if (chosen := choose(seen, candidates, numbering.history)) is not None:
            node = list(sighted)[chosen]
            return Found(node, drifted=bool(place) and [node] != standing)
    order = dict.fromkeys(one for one in (*survivors, *standing, *sighted) if one in sighted)
    return Lost(seen, [sighted[one] for one in order])


async def _survivors(page: Page, numbering: Numbering, number: int, frames: Sequence[Frame]) -> list[Node]:
    """The element that was numbered. A page that copies its own markup leaves several with the marker."""
    if node := numbering.nodes.get(number):
        return [node] if node.frame in frames and node.document == node.frame.document else []
    if not numbering.marked:
        return []
    keys = await page.spare(lambda frame: frame.call("marks.bearing", number), frames)
    return [Node.of(frame, key) for frame, found in zip(frames, keys, strict=True) for key in found or ()]


async def _gather(
    page: Page, frames: Sequence[Frame], query: Query, also: Sequence[Node], history: History
) -> dict[Node, Evidence]:
    async def ask(frame: Frame) -> sightings.Report:
        keys = [node.key for node in also if node.frame is frame]
        report: sightings.Report = await frame.call("evidence.gather", tuple(query), keys)
        return report

    reports = zip(frames, await page.spare(ask, frames), strict=True)
    return {Node.of(one.frame, one.key): one.evidence for one in sightings.read(page, reports, history)}
