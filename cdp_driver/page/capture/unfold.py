"""Make ready, for one capture, what lies beyond the viewport: the whole page, or one element."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import trio

from cdp_driver.config import limits
from cdp_driver.errors import ProtocolError
from cdp_driver.page.frame import Element, Frame
from cdp_driver.page.tab import Tab
from som.frames import Rect, View

IMAGES_MS = 3000
FOLD_SECONDS = 2


class Box(NamedTuple):
    """In the coordinates of the top viewport."""

    whole: Rect
    seen: Rect  # What the panels and frames around the element leave of it.


@asynccontextmanager
async def unfolded(tab: Tab) -> AsyncIterator[None]:
    """Within the block, skipped sections are laid out and the page hears no scroll. All is put back after it."""
    frames = list(tab.frames.values())
    try:
        await tab.main.prepare()
        await tab.ask_each(lambda frame: frame.call("unfold.begin"), frames)
        yield
    finally:
        folds = [frame.own_world.start("unfold.end") for frame in frames if frame.own_world]
    with trio.move_on_after(FOLD_SECONDS):
        for fold in folds:
            with suppress(ProtocolError):
                await fold


async def stretch(tab: Tab, frame: Frame) -> float:
    """Give a panel or a frame that scrolls in the page's stead its whole height. Returns what is left to scroll."""
    await frame.prepare()
    children = list(frame.children)
    overflows = await tab.ask_each(lambda child: stretch(tab, child), children)
    framed = {child.id: overflow or 0 for child, overflow in zip(children, overflows, strict=True)}
    return float(await frame.call("unfold.stretch", framed, limits.PAGE_SIDE))


async def tour(tab: Tab, seconds: float) -> bool:
    """Scroll through the page, so that it loads what it has put off. False if the time ran out."""
    return bool(await tab.main.call("unfold.tour", limits.PAGE_SIDE, seconds * 1000))


async def load_images(tab: Tab, seconds: float, *, everywhere: bool) -> int:
    """Those in view, or `everywhere`. Returns how many have not come."""
    patience = min(IMAGES_MS, seconds * 1000)
    late = await tab.ask_each(
        lambda frame: frame.call("unfold.loadImages", patience, everywhere), list(tab.frames.values())
    )
    return sum(filter(None, late))


async def reveal(element: Element) -> bool:
    """Scroll an element into sight. False if it is taller than the viewport."""
    for frame in element.frame.lineage():
        if frame.parent:
            await (await frame.owner()).call("unfold.keepScrolls")
    return bool(await element.call("unfold.reveal", limits.PAGE_SIDE))


async def box_of(element: Element) -> Box | None:
    """None if the element is not shown."""
    if not (own := await element.call("unfold.boxOf")):
        return None
    box = Box(Rect(**own["whole"]), Rect(**own["seen"]))
    for frame in element.frame.lineage():
        if frame.parent:
            if not (owner := await (await frame.owner()).call("unfold.boxOf")):
                return None
            view = View(**owner["view"])
            box = Box(view.rect(box.whole), view.rect(box.seen).overlap(Rect(**owner["seen"])))
    return box
