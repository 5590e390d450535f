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
HEADING_RUNG, FIELD_RUNG = 2, 3
DEEPEST = 10_000


class Fingerprint(TypedDict):
    kin: str
    scope: tuple[str, int]
    core: str
    rung: int | None  # None: nothing told it from its twins.
    digest: str
    anchors: list[str]  # Pieces of its row that must still be there.
    matter: list[str]  # The same of what it acts on: a heading, a form's address, a date.
    title: str
    loose: str  # The core without the numbers that may be counters, if that too was its own. Else empty.
    raw: str  # All the text of its row.
    state: str  # That text, with the values of the row's fields, if no other had the same. Else empty.
    record: str  # The key under which the application files its row, if it shows one.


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
    """`found` must come from the script `identity.survey`."""
    numbers = {(mark.frame, mark.key): number for number, mark in enumerate(found.marks, 1)}
    told = {
        frame: {(group["kin"], tuple(group["scope"])): group for group in reply["families"]}
        for frame, reply in zip(found.frames, found.replies, strict=True)
    }
    wanted = list({family: None for groups in told.values() for family in groups})
    # With several frames, a twin may lie in any of them.
    everywhere = await families(page, found.frames, wanted) if len(told) > 1 else {}
    prints = {}
    for frame, groups in told.items():
        for family, group in groups.items():
            members = [Member(frame, facts) for facts in group["members"]]
            members += [member for member in everywhere.get(family, ()) if member.frame is not frame]
            tally = Counter(digest for member in members for digest in _digests(member.facts))
            keys = set(group["keys"])
            for facts in group["members"]:
                if facts["key"] in keys and (number := numbers.get((frame, facts["key"]))):
                    prints[number] = _fingerprint(family, facts, members, tally)
    return prints


def _digests(facts: dict[str, Any]) -> set[str]:
    return {*facts["levels"], *facts["parts"], facts["loose"], facts["state"]}


def _fingerprint(family: Family, facts: dict[str, Any], members: list[Member], tally: Counter[str]) -> Fingerprint:
    rung = next((n for n, digest in enumerate(facts["levels"]) if tally[digest] == 1), None)
    return Fingerprint(
        kin=family[0],
        scope=family[1],
        core=facts["levels"][0],
        rung=rung,
        digest="" if rung is None else _digest(facts, rung, members),
        anchors=_anchors(facts, family[1][0], tally, alone=len(members) == 1),
        matter=facts["matter"],
        title=facts["title"],
        loose=facts["loose"] if tally[facts["loose"]] == 1 else "",
        raw=facts["raw"],
        state=facts["state"] if tally[facts["state"]] == 1 else "",
        record=facts["record"],
    )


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
    return {*fingerprint["anchors"], *fingerprint["matter"]} <= {*facts["parts"], *facts["matter"]}


def is_exported(value: Any) -> bool:
    """Whether this has the shape of a numbering that an earlier call left."""
    match value:
        case {"count": int(), "whole": bool(), "prints": dict(prints)}:
            return all(number.isdecimal() and _is_fingerprint(item) for number, item in prints.items())
    return False


def _is_fingerprint(value: Any) -> bool:
    match value:
        case {
            "scope": ["row" | "line" | "lone", int(depth)],
            "anchors": list(anchors),
            "matter": list(matter),
            "rung": None | int() as rung,
        }:
            texts = [value.get(key) for key in ("kin", "core", "digest", "title", "loose", "raw", "state", "record")]
            in_bounds = 0 <= depth < DEEPEST and 0 <= (rung or 0) <= LAST_RUNG
            return in_bounds and all(map(_is_text, texts + anchors + matter))
    return False


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _digest(facts: dict[str, Any], rung: int, members: list[Member]) -> str:
    if rung < LAST_RUNG:
        return str(facts["levels"][rung])
    from zlib import crc32

    twins = sorted(m.facts["levels"][rung] for m in members if m.facts["levels"][rung - 1] == facts["levels"][rung - 1])
    return f"{facts['levels'][rung]}/{crc32(' '.join(twins).encode()):x}"


def _anchors(facts: dict[str, Any], mode: str, tally: Counter[str], *, alone: bool) -> list[str]:
    """The piece that holds the row's number, and those that no other row has: of a large card, only the first."""
    parts, numbered = facts["parts"], facts["numbered"]
    if mode == "lone" and not facts["shell"] and numbered != 0 and not (facts["low"] and len(parts) <= 4):
        return []
    telling = [part for part in parts if tally[part] == 1]
    if alone or not facts["low"]:
        telling = telling[:1]
    return [*(telling or parts), *(parts[numbered : numbered + 1] if numbered >= 0 else ())]
