"""Turn what the frames of a page report into evidence."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

from som.evidence import Evidence, Identified, Part, PartKind, PieceKind, Query, Texts, digest
from som.frames import Frame, Page
from som.history import Entry, History


class _Part(TypedDict):
    kind: PartKind
    pieces: list[tuple[PieceKind, str, str]]
    passing: str
    handle: str


class _Control(TypedDict):
    key: int
    record: int
    address: str
    role: str
    name: str
    keys: list[tuple[str, str]]
    seat: tuple[int, int]
    parts: list[int]
    identified: Identified
    hovered: bool
    namesakes: int
    query: tuple[int, list[tuple[str, int, str]], int]


class Report(TypedDict):
    """What `evidence.js` says of one document."""

    address: str
    parts: list[_Part]
    controls: list[_Control]
    frames: list[tuple[str, list[int]]]  # The parts around each frame in it.
    entries: list[Entry]


class Sighting(NamedTuple):
    frame: Frame
    key: int
    record: int  # The key of the element that holds its record.
    evidence: Evidence


def read(page: Page, reports: Iterable[tuple[Frame, Report | None]], history: History) -> list[Sighting]:
    """A frame must come after the one that holds it. The texts and the caller's entries are added to `history`."""
    found, texts = [], history.texts
    around: dict[Frame, tuple[str, tuple[Part, ...]]] = {}
    for frame, report in reports:
        if report is None:
            continue
        history.entries.update(Entry(*entry) for entry in report["entries"])
        parts = [_part(part, texts) for part in report["parts"]]
        outer_address, outer_parts = around.get(frame, ("", ()))
        for frame_id, indexes in report["frames"]:
            if child := page.frames.get(frame_id):
                around[child] = f"{outer_address} {report['address']}", (*(parts[n] for n in indexes), *outer_parts)
        for control in report["controls"]:
            kin, scope, lead = control["query"]
            evidence = Evidence(
                document=digest(outer_address, control["address"]),
                role=control["role"],
                name=texts.piece("heading", "", control["name"]),
                keys=digest(*(word for key in control["keys"] for word in key)),
                seat=(control["seat"][0], control["seat"][1]),
                parts=(*(parts[n] for n in control["parts"]), *outer_parts),
                identified=control["identified"],
                hovered=control["hovered"],
                namesakes=control["namesakes"],
                query=Query(kin, tuple((kind, depth, tag) for kind, depth, tag in scope), lead),
            )
            found.append(Sighting(frame, control["key"], control["record"], evidence))
    return found


async def handles_around(frame: Frame, key: int, history: History) -> set[str]:
    """The handles of the parts that an action on this element reaches."""
    reply = await frame.call("evidence.approach", key)
    return {*reply["handles"], *(_part(row, history.texts).handle for row in reply["rows"])}


def _part(part: _Part, texts: Texts) -> Part:
    return texts.part(part["kind"], part["pieces"], part["passing"], part["handle"])
