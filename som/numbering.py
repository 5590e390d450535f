"""What a number means now. It reaches its own control, acting on its own record, or nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from som import sightings
from som.changes import Change
from som.evidence import Evidence
from som.frames import Frame, Page, Rect
from som.history import History
from som.marks import Survey, locate
from som.match import Candidate, Ruling, Seen, choose, identities, is_same, rule_on
from som.rule import ITSELF, Cause, Verdict
from som.sightings import Node, Sighting


@dataclass
class Numbering:
    seen: dict[int, Seen] = field(default_factory=dict)
    history: History = field(default_factory=History)
    marked: bool = True  # Its markers are still in the document.
    nodes: dict[int, Node] = field(default_factory=dict)  # Empty if the look was taken by an earlier call.
    highest: int = 0  # The highest number that its document has had.
    lasting: bool = False  # Its numbers were carried over from earlier looks, so they do not go from 1 to N.


class Found(NamedTuple):
    sighting: Sighting
    candidate: Candidate
    cause: Cause
    untold: Change | None  # What the caller must hear of, if the number is used.

    @property
    def node(self) -> Node:
        return self.sighting.node


class Lost(NamedTuple):
    seen: Seen
    nearest: list[Evidence]  # The likeliest first.
    ruling: Ruling | None  # If the first of these is the control seen: why the number does not act on it.


def take(page: Page, found: Survey) -> Numbering:
    """`found` must come from the script `evidence.survey`."""
    reports = zip(found.frames, (reply["evidence"] for reply in found.replies), strict=True)
    nodes = {number: Node.of(mark.frame, mark.key) for number, mark in enumerate(found.marks, 1)}
    return _numbering(page, reports, nodes)


async def take_of(page: Page, nodes: Mapping[int, Node]) -> Numbering:
    """The evidence on these controls, as a look would take it now, wherever they lie."""
    frames = dict.fromkeys(frame for node in nodes.values() for frame in reversed(list(node.frame.lineage())))
    keys = {frame: [node.key for node in nodes.values() if node.frame is frame] for frame in frames}
    return _numbering(page, [(frame, await frame.call("evidence.of", keys[frame], True)) for frame in frames], nodes)


async def adopt(page: Page, numbering: Numbering, nodes: Mapping[int, Node]) -> None:
    """Let these numbers mean these controls, as they stand now."""
    taken = await take_of(page, nodes)
    numbering.seen |= taken.seen
    numbering.nodes |= taken.nodes
    numbering.history.known |= taken.history.known
    numbering.history.texts.update(taken.history.texts)


def _numbering(page: Page, reports: Iterable[tuple[Frame, str | None]], nodes: Mapping[int, Node]) -> Numbering:
    history = History()
    sights = sightings.read(page, reports, history.texts)
    known = {one.node: identities(one.evidence) for one in sights}
    history.known = {identity for own in known.values() for identity in own}
    twins = Counter((known[one.node][0], one.evidence.query.label) for one in sights)
    # A crowd is counted in records, so two like controls in one row count once.
    crowds = Counter(crowd for crowd, _, _ in {(crowd_of(one.evidence), one.node.frame, one.holder) for one in sights})
    evidence = {one.node: one.evidence for one in sights}
    seen = {
        number: Seen(one, twinned=twins[known[node][0], one.query.label] > 1, crowded=crowds[crowd_of(one)] > 1)
        for number, node in nodes.items()
        if (one := evidence.get(node))
    }
    return Numbering(seen, history, nodes=dict(nodes), highest=max(nodes, default=0))


def crowd_of(evidence: Evidence) -> tuple[str, ...]:
    """The same for controls that only later texts of their records tell apart: "Edit" in two rows that begin "Ann"."""
    return evidence.role, evidence.name.text, evidence.keys, evidence.first_text.text, evidence.id


async def resolve(page: Page, numbering: Numbering, number: int) -> Found | Lost:
    """For a step that is about to use the number."""
    return (await resolve_all(page, numbering, [number], for_use=True))[number]


async def resolve_all(
    page: Page,
    numbering: Numbering,
    numbers: Sequence[int],
    *,
    aim: Node | None = None,
    cause_of: Callable[[int, Evidence], Cause] = lambda number, now: ITSELF,
    for_use: bool = False,
) -> dict[int, Found | Lost]:
    """The search widens only for the numbers that are not found yet. Most often its first round is enough.

    It tries the very node that was numbered ("survivor"), then the controls with the same label, first text and keys
    ("lookalikes"), then all that are called much the same ("strangers").
    """
    results: dict[int, Found | Lost] = {}
    frames: Sequence[Frame] = [page.main]
    for reach in ("survivor", "lookalikes", "strangers"):
        if not (pending := [number for number in numbers if not isinstance(results.get(number), Found)]):
            break
        if reach == "lookalikes":
            frames = (await locate(page, None)).frames
        elif reach == "survivor" and not numbering.marked and not numbering.nodes:
            continue
        sights = await _gather(page, frames, numbering, pending, aim, {"reach": reach, "forUse": for_use})
        for number, sighted in zip(pending, sights, strict=True):
            result = _decide(numbering, number, sighted, aim, cause_of)
            seen = numbering.seen[number]
            is_sure = isinstance(result, Found) and result.candidate.evidence.identity == seen.evidence.identity
            # In a crowd, a node whose record has changed may now serve another row: its lookalikes must be seen too.
            if reach != "survivor" or is_sure or not seen.crowded:
                results[number] = result
    return results


def _decide(
    numbering: Numbering,
    number: int,
    sighted: list[Sighting],
    aim: Node | None,
    cause_of: Callable[[int, Evidence], Cause],
) -> Found | Lost:
    seen, history = numbering.seen[number], numbering.history
    candidates = [Candidate(one.evidence, one.survivor, one.node == aim) for one in sighted]
    cause = cause_of(number, sighted[0].evidence) if sighted else ITSELF
    chosen = choose(seen, candidates, history, cause)
    if chosen is not None:
        ruling = rule_on(seen, candidates[chosen], history, cause)
        return Found(sighted[chosen], candidates[chosen], cause, seen.untold or ruling.reason)
    same = [one for one in candidates if is_same(seen, one, history, cause)]
    if len(same) > 1:
        same = [one for one in same if one.survivor]
    nearest = [one.evidence for one in (*same, *(one for one in candidates if one not in same))]
    refusal = rule_on(seen, same[0], history, cause) if same else None
    return Lost(seen, nearest, refusal if refusal and refusal.verdict == Verdict.REFUSES else None)


async def _gather(
    page: Page,
    frames: Sequence[Frame],
    numbering: Numbering,
    numbers: Sequence[int],
    aim: Node | None,
    options: dict[str, object],
) -> list[list[Sighting]]:
    def key_in(frame: Frame, node: Node | None) -> int | None:
        return node.key if node and node.frame is frame and node.document == frame.document else None

    async def ask(frame: Frame) -> str | None:
        asks = [
            {
                "query": tuple(numbering.seen[number].evidence.query),
                "key": key_in(frame, numbering.nodes.get(number)),
                "number": number if numbering.marked and number not in numbering.nodes else None,
            }
            for number in numbers
        ]
        report: str | None = await frame.call("evidence.gather", asks, options | {"aim": key_in(frame, aim)})
        return report

    found: list[list[Sighting]] = [[] for _ in numbers]
    reports = zip(frames, await page.ask_each(ask, frames), strict=True)
    for one in sightings.read(page, reports, numbering.history.texts):
        found[one.asked].append(one)
    return found


async def has_drifted(page: Page, node: Node, number: int, whole: Rect | None) -> bool:
    """Whether a fresh numbering would give this number to another element."""
    if not whole and node.frame is page.main and await page.main.call("marks.isAt", node.key, number):
        return False
    return [node] != [Node.of(mark.frame, mark.key) for mark in (await locate(page, whole)).marks[number - 1 : number]]


async def recall_texts(page: Page, history: History) -> None:
    """A page that was kept still knows the texts of which an earlier call saved only digests."""
    for texts in await page.ask_each(lambda frame: frame.call("sights.recall"), list(page.frames.values())):
        history.texts.learn(texts or ())
