"""Images of the viewport or of the whole page."""

import binascii
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cdp_driver.config import limits
from cdp_driver.page.frame import Frame
from cdp_driver.page.tab import Tab
from som.frames import Rect, View


class Extent(NamedTuple):
    area: Rect  # What the image shows, in the viewport's coordinates.
    clip: dict[str, float] | None = None  # The same for the protocol, when it is not the viewport.
    beyond: bool = False  # It reaches past the viewport.
    cut: bool = False  # The page is past the limit, and only its start is shown.


async def extent(tab: Tab, *, whole: bool, part: Rect | None = None) -> Extent:
    """The viewport, the whole page, or that `part` of the whole page."""
    sizes = await tab.main.call("view.extent")
    viewport, page, ratio = Rect(**sizes["viewport"]), Rect(**sizes["page"]), max(1, sizes["ratio"])
    if not whole:
        return Extent(viewport)
    asked = page.overlap(part) if part else page
    # Whole pixels of the page, since a clip between two would blur the image.
    x, y = round(asked.left - page.left), round(asked.top - page.top)
    full_width, full_height = max(1, round(asked.right - asked.left)), max(1, round(asked.bottom - asked.top))
    side, pixels = int(limits.PAGE_SIDE / ratio), int(limits.PAGE_PIXELS / ratio**2)
    width = min(full_width, side)
    height = min(full_height, side, pixels // width)
    area = Rect(page.left + x, page.top + y, page.left + x + width, page.top + y + height)
    clip: dict[str, float] = {"x": x, "y": y, "width": width, "height": height, "scale": 1}
    cut = width < full_width or height < full_height
    return Extent(area, None if area == viewport else clip, area.overlap(viewport) != area, cut)


async def screenshot(tab: Tab, view: Extent) -> bytes:
    clipped = {"clip": view.clip, "captureBeyondViewport": view.beyond} if view.clip else {}
    reply = await tab.session.send("Page.captureScreenshot", {"optimizeForSpeed": True, **clipped})
    return binascii.a2b_base64(reply["data"])


def scale_of(png: bytes, area: Rect) -> float:
    """Image pixels for one CSS pixel."""
    return int.from_bytes(png[16:20]) / (area.right - area.left)


async def secret_rects(
    tab: Tab, frame: Frame, spans: Callable[[str], Iterable[tuple[int, int]]], holds: Callable[[str], bool]
) -> list[Rect]:
    """Where a frame and those inside it show a secret: fields that were given one, and text that spells one."""
    await frame.prepare()
    seen = await frame.call("cover.gather", secrecy="secret")
    text = seen["text"]
    parts = [[len(text[:end].encode("utf-16-le")) // 2 for end in span] for span in spans(text)]
    rects = [Rect(**rect) for rect in await frame.call("cover.locate", parts)]
    for field in seen["fields"]:
        if "value" not in field or holds(field["value"]):
            rects += [Rect(**rect) for rect in field["rects"]]
    children = [child for child in seen["frames"] if child["frame"] in tab.frames]
    found = await tab.ask_each(lambda child: secret_rects(tab, tab.frames[child["frame"]], spans, holds), children)
    for child, inner in zip(children, found, strict=True):
        # A frame that does not say what it shows is covered whole.
        rects += [Rect(**rect) for rect in child["rects"]] if inner is None else map(View(**child["view"]).rect, inner)
    return rects
