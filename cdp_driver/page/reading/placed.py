"""The words that a page draws, each with its place, through its frames."""

from collections.abc import Sequence
from typing import NamedTuple

from cdp_driver.errors import Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.reading.lines import Secrets, masked_together
from cdp_driver.page.tab import Tab
from som.frames import Rect, View


class PlacedWord(NamedTuple):
    text: str
    rect: Rect  # In the top viewport.
    within: tuple[str, ...]  # The selectors whose elements hold it.


async def read_words(tab: Tab, scope: int | None, selectors: Sequence[str], secrets: Secrets) -> list[list[PlacedWord]]:
    """Line by line, with secrets masked. `scope` and `selectors` are of the main frame."""
    lines = await _read(tab, tab.main, scope, selectors)
    shown = masked_together([word.text for line in lines for word in line], secrets)
    return [[word._replace(text=next(shown)) for word in line] for line in lines]


async def _read(tab: Tab, frame: Frame, scope: int | None, selectors: Sequence[str]) -> list[list[PlacedWord]]:
    found: list[list[Json] | Json] = await frame.inspect("placed.lines", scope, list(selectors), listeners=False)
    children = [tab.frames[one["frame"]] for one in found if isinstance(one, dict) and one["frame"] in tab.frames]
    read = await tab.ask_each(lambda child: _read(tab, child, None, ()), children)
    inner = dict(zip((child.id for child in children), read, strict=True))
    lines = []
    for one in found:
        if isinstance(one, list):
            lines.append([PlacedWord(word["text"], Rect(**word["box"]), tuple(word["within"])) for word in one])
            continue
        view, within = View(**one["view"]), tuple(one["within"])
        for line in inner.get(one["frame"]) or ():
            lines.append([PlacedWord(word.text, view.rect(word.rect), within) for word in line])
    return lines
