"""Find a control by the words of its mark, through all the frames of a page."""

from typing import NamedTuple, TypedDict

from som.frames import Frame, Page
from som.marks import Facts

LISTED = 10


class Wording(TypedDict):
    """A control in the words of its mark. What is None may be anything."""

    name: str | None
    role: str | None
    context: str | None
    exact: bool  # Each phrase of the context is a whole text of the record.


class Match(NamedTuple):
    frame: Frame
    key: int
    mentioned: bool  # Its record only mentions the context.
    flaws: str  # A digit for each way in which another may fit better, the gravest first: see `fitting` in search.js.

    @property
    def behind(self) -> bool:
        """Whether a modal lies over it."""
        return self.flaws[0] == "1"

    @property
    def by_alias(self) -> bool:
        """Whether the words are not its whole name."""
        return self.flaws[2:3] == "1"


class _Choice(TypedDict):
    wording: Wording
    texts: list[str]  # Those that it is made of, uncut.


class Offer(TypedDict):
    """The reply of `search.offer`: the control that an element belongs to, and its wordings, the best first."""

    key: int
    wordings: list[_Choice]


class _Fit(TypedDict):
    key: int
    mentioned: bool
    flaws: str


class _Child(TypedDict):
    id: str
    behind: bool


class _Found(TypedDict):
    fits: list[list[_Fit]]  # For each wording.
    frames: list[_Child]


class _Near(TypedDict):
    closeness: float
    facts: Facts


async def search(page: Page, wordings: list[Wording]) -> list[list[Match]]:
    """For each wording, the controls that it may mean. Those behind a modal count only if there is no other."""
    return [_foremost(matches) for matches in await _search(page, page.main, wordings, behind=False)]


async def _search(page: Page, frame: Frame, wordings: list[Wording], *, behind: bool) -> list[list[Match]]:
    found: _Found = await frame.inspect("search.find", wordings)

    async def descend(child: _Child) -> list[list[Match]] | None:
        inner = page.frames.get(child["id"])
        return await _search(page, inner, wordings, behind=behind or child["behind"]) if inner else None

    def match(fit: _Fit) -> Match:
        return Match(frame, fit["key"], fit["mentioned"], "1" + fit["flaws"][1:] if behind else fit["flaws"])

    own = [list(map(match, fits)) for fits in found["fits"]]
    parts = [own, *filter(None, await page.ask_each(descend, found["frames"]))]
    return [[one for part in parts for one in part[index]] for index in range(len(wordings))]


def _foremost(matches: list[Match]) -> list[Match]:
    """Flaws compare as text, so one grave flaw ("100") outweighs any number of slighter ones ("011")."""
    least = min((match.flaws for match in matches), default="")
    return [match for match in matches if match.flaws == least]


async def describe(matches: list[Match]) -> list[Facts]:
    """The first few, each with what tells it from the others."""
    described = []
    for frame in dict.fromkeys(match.frame for match in matches[:LISTED]):
        described += await frame.call("search.describe", [m.key for m in matches[:LISTED] if m.frame is frame])
    return described


async def nearest(page: Page, wording: Wording) -> list[Facts]:
    """The controls that come closest to a wording that fits none."""

    async def in_frame(frame: Frame) -> list[_Near]:
        near: list[_Near] = await frame.call("search.nearest", wording)
        return near

    found = [one for near in await page.ask_each(in_frame, list(page.frames.values())) for one in near or ()]
    return [one["facts"] for one in sorted(found, key=lambda one: -one["closeness"])[:LISTED]]
