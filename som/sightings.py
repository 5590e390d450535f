"""From the reports of `evidence.js` to evidence."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

import orjson

from som.evidence import Evidence, Listing, Part, Query, Texts, digest
from som.frames import Frame, Page


class Node(NamedTuple):
    """An element of one document."""

    frame: Frame
    document: str
    key: int

    @classmethod
    def of(cls, frame: Frame, key: int) -> "Node":
        return cls(frame, frame.document, key)


class Sighting(NamedTuple):
    node: Node
    evidence: Evidence
    holder: int  # The key of its record's element.
    asked: int  # Which of several queries it answers.
    survivor: bool
    touched: int | None  # The innermost of its rows that holds the step's aim.


class Aim(NamedTuple):
    """What a step is about to act on."""

    node: Node
    takes_entries: bool  # A click on it is a tick or a pick, and a key in it is typing.
    # Digests, as in `Cause`.
    field: str
    label: str
    items: frozenset[str]


class _Control(TypedDict, total=False):
    key: int
    holder: int
    asked: int
    survivor: bool
    touched: int
    address: str
    role: str
    name: str
    keys: str
    linked: bool
    firstText: str
    id: str
    position: tuple[int, int]
    rank: tuple[int, int]
    query: tuple[int, int, list[tuple[str, int, str]], int, int]
    parts: list[int]
    list: tuple[int, int, int]
    times: str
    pointed: int
    inSelected: tuple[str, ...]


def read(page: Page, reports: Iterable[tuple[Frame, str | None]], texts: Texts) -> list[Sighting]:
    """A frame's report must follow that of the frame around it."""
    found = []
    # A control in a frame is also judged by the address, the row and the headings around that frame.
    outside: dict[Frame, tuple[str, tuple[Part, ...]]] = {}
    for frame, written in reports:
        if written is None:
            continue
        report = orjson.loads(written)
        parts = [texts.part(part) for part in report["parts"]]
        outer_address, outer_parts = outside.get(frame, ("", ()))
        for frame_id, indexes in report["frames"]:
            if child := page.frames.get(frame_id):
                outside[child] = outer_address + report["address"], (*(parts[n] for n in indexes), *outer_parts)
        load = digest(report["load"])
        controls: list[_Control] = report["controls"]
        for control in controls:
            own = [parts[n] for n in control["parts"]]
            label, stem, scope, lead, keys = control["query"]
            evidence = Evidence(
                load=load,
                address=digest(outer_address, control["address"]),
                role=control["role"],
                name=texts.piece("text\t\t" + control["name"]),
                keys=digest(control["keys"]),
                linked=control["linked"],
                first_text=texts.piece("text\t\t" + control["firstText"]),
                id=digest(control["id"]),
                position=(control["position"][0], control["position"][1]),
                rank=(control["rank"][0], control["rank"][1]),
                query=Query(label, stem, tuple((kind, depth, tag) for kind, depth, tag in scope), lead, keys),
                rows=tuple(part for part in own if part.kind == "row"),
                around=(*(part for part in own if part.kind != "row"), *outer_parts),
                page=texts.part("page") if control["linked"] else parts[report["page"]],
                listing=Listing(*control["list"]),
                times=digest(control["times"]),
                pointed=control["pointed"],
                in_selected=tuple(map(digest, control["inSelected"])),
            )
            node, survivor = Node.of(frame, control["key"]), control.get("survivor", False)
            touched = control["touched"] if control["touched"] >= 0 else None
            found.append(Sighting(node, evidence, control["holder"], control["asked"], survivor, touched))
    return found


async def aim_at(frame: Frame, key: int | None) -> Aim:
    """With no key, at the focus."""
    aim = await frame.call("evidence.aim", key)
    items = frozenset(map(digest, aim["items"]))
    return Aim(Node.of(frame, aim["key"]), aim["takesEntries"], digest(aim["field"]), digest(aim["label"]), items)
