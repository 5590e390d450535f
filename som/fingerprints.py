"""Fingerprints: find a numbered control again once its element is gone, or in another call.

The page gives each control a ladder of digests. The first rung ignores clocks and counters; each next one adds
something that can tell twins apart. A fingerprint keeps the lowest rung on which its control stood alone.
"""

from collections import Counter
from typing import Any, NamedTuple, TypedDict

from som.frames import Frame, Page
from som.marks import Survey

Family = tuple[str, tuple[str, int]]  # The kin, and where its context lies.
# The last rung holds counters and positional ids. They slide, so it is trusted only while all the twins are unchanged.
LAST_RUNG = 4


class Fingerprint(TypedDict):
    kin: str
    scope: tuple[str, int]
    core: str
    rung: int | None  # None: nothing told it from its twins.
    digest: str
    anchors: list[str]  # Pieces of its row that must still be there.
    title: str


class Member(NamedTuple):
    frame: Frame
    facts: dict[str, Any]


async def families(page: Page, frames: list[Frame], wanted: list[Family]) -> dict[Family, list[Member]]:
    """Every control of these families. The frames must have been surveyed just before."""
    found: dict[Family, list[Member]] = {family: [] for family in wanted}
    replies = await page.spare(lambda frame: frame.call("identity.families", wanted), frames)
    for frame, reply in zip(frames, replies, strict=True):
        for family, members in zip(wanted, reply or (), strict=False):
            found[family] += [Member(frame, facts) for facts in members]
    return found


async def take(page: Page, found: Survey) -> dict[int, Fingerprint]:
    numbers: dict[Family, dict[tuple[Frame, int], int]] = {}

    async def classify(frame: Frame) -> None:
        marks = found.in_frame(frame)
        kinds = await frame.call("identity.classify", [mark.key for mark in marks.values()])
        for (number, mark), kind in zip(marks.items(), kinds, strict=True):
            numbers.setdefault((kind["kin"], tuple(kind["scope"])), {})[frame, mark.key] = number

    await page.spare(classify, found.frames)
    prints = {}
    for family, members in (await families(page, found.frames, list(numbers))).items():
        rungs = Counter(digest for member in members for digest in member.facts["levels"])
        parts = Counter(part for member in members for part in set(member.facts["parts"]))
        for frame, facts in members:
            if number := numbers[family].get((frame, facts["key"])):
                rung = next((n for n, digest in enumerate(facts["levels"]) if rungs[digest] == 1), None)
                prints[number] = Fingerprint(
                    kin=family[0],
                    scope=family[1],
                    core=facts["levels"][0],
                    rung=rung,
                    digest="" if rung is None else _digest(facts, rung, members),
                    anchors=_anchors(facts, family[1][0], parts),
                    title=facts["title"],
                )
    return prints


def family_of(fingerprint: Fingerprint) -> Family:
    mode, depth = fingerprint["scope"]
    return fingerprint["kin"], (mode, depth)


def lookalikes(fingerprint: Fingerprint, members: list[Member]) -> list[Member]:
    return [m for m in members if m.facts["levels"][0] == fingerprint["core"] and anchored(fingerprint, m.facts)]


def fitting(fingerprint: Fingerprint, members: list[Member]) -> list[Member]:
    if (rung := fingerprint["rung"]) is None:
        return []
    return [m for m in lookalikes(fingerprint, members) if _digest(m.facts, rung, members) == fingerprint["digest"]]


def anchored(fingerprint: Fingerprint, facts: dict[str, Any]) -> bool:
    return set(fingerprint["anchors"]) <= set(facts["parts"])


def is_exported(value: Any) -> bool:
    """Whether this has the shape of a numbering that an earlier call left."""
    match value:
        case {"count": int(), "whole": bool(), "prints": dict(prints)}:
            return all(number.isdecimal() and _is_fingerprint(item) for number, item in prints.items())
    return False


def _is_fingerprint(value: Any) -> bool:
    match value:
        case {"kin": str(), "scope": [str(), int()], "core": str(), "digest": str(), "title": str(), "anchors": list()}:
            return value.get("rung", -1) in (None, *range(LAST_RUNG + 1)) and all(map(_is_text, value["anchors"]))
    return False


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _digest(facts: dict[str, Any], rung: int, members: list[Member]) -> str:
    if rung < LAST_RUNG:
        return str(facts["levels"][rung])
    from zlib import crc32

    twins = sorted(m.facts["levels"][rung] for m in members if m.facts["levels"][rung - 1] == facts["levels"][rung - 1])
    return f"{facts['levels'][rung]}/{crc32(' '.join(twins).encode()):x}"


def _anchors(facts: dict[str, Any], mode: str, counts: Counter[str]) -> list[str]:
    """The piece that holds the row's number, and the first piece that no other row has."""
    parts, numbered = facts["parts"], facts["numbered"]
    if mode == "lone" and not facts["shell"]:
        return parts[:1] if numbered == 0 else []
    telling = next(([part] for part in parts if counts[part] == 1), parts)
    return [*telling, parts[numbered]] if numbered >= 0 else list(telling)
