"""Captures, plain and numbered, with secrets masked."""

from typing import NamedTuple

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.result import NumberedControl, Snapshot
from cdp_driver.config import limits
from cdp_driver.page.screenshot import Extent, extent, scale_of, screenshot, secret_rects
from cdp_driver.page.tab import Tab
from cdp_driver.tasks import task_group
from som import marks
from som.frames import Rect

CUT = (
    f"The page is past the limit of a capture ({limits.PAGE_SIDE} px a side, {limits.PAGE_PIXELS // 10**6} million"
    " pixels): only its start is shown."
)


class Paths(NamedTuple):
    plain: str
    numbered: str


class Camera:
    """Pointed at the current tab, for one snapshot."""

    def __init__(self, context: Context, tab: Tab, view: Extent, whole: bool) -> None:
        self._context, self._redactor, self._tab, self._view, self._whole = context, context.redactor, tab, view, whole
        self.png = b""  # The plain capture, once taken.

    @classmethod
    async def point(cls, context: Context, *, whole: bool) -> "Camera":
        tab = context.window.tab
        return cls(context, tab, await extent(tab, whole=whole), whole)

    @property
    def scale(self) -> float:
        return scale_of(self.png, self._view.area) if self.png else 1

    def box(self, rect: Rect) -> list[int]:
        return rect.box(self._view.area, self.scale)

    async def snapshot(self, paths: Paths | None, *, numbered: bool) -> Snapshot:
        """Without `paths`, no image is taken."""
        context = self._context
        taken = Snapshot(compact=context.options.compact, reasons=(CUT,) if self._view.cut else ())

        async def plain(path: str) -> None:
            nonlocal taken
            self.png = await self.picture()
            taken = taken._replace(path=context.files.save_capture(path, self.png))

        async with task_group() as nursery:
            # The browser encodes the image while the page is being numbered, unless either would disturb the other.
            if paths and numbered and not self._whole and not self._redactor:
                nursery.start_soon(plain, paths.plain)
            elif paths:
                await plain(paths.plain)
            found = (
                await context.numbers.renew(self._tab, self._view.area if self._whole else None) if numbered else None
            )
            if found and paths:
                await marks.prepare_overlay(self._tab, found, self._view.area)
        if not found:
            return taken
        path = paths and context.files.save_capture(paths.numbered, await self._numbered_picture())
        controls = (NumberedControl(n, mark.facts, self.box(mark.rect)) for n, mark in enumerate(found.marks, 1))
        return taken._replace(numbered_path=path, controls=tuple(controls))

    async def picture(self) -> bytes:
        # Asked before and after, since the page may move while the image is taken.
        rects = await self._secrets()
        png = await screenshot(self._tab, self._view.clip)
        if not (rects := _swept(rects, await self._secrets())):
            return png
        from vision.paint import mask

        area = self._view.area
        boxes = [rect.box(area, scale_of(png, area)) for rect in rects]
        return mask(png, [(x - 2, y - 2, width + 4, height + 4) for x, y, width, height in boxes])

    async def _secrets(self) -> list[Rect]:
        redactor = self._redactor
        return await secret_rects(self._tab, self._tab.main, redactor.spans, redactor.holds) if redactor else []

    async def _numbered_picture(self) -> bytes:
        try:
            await self._tab.main.call("overlay.show")
            return await self.picture()
        finally:
            if world := self._tab.main.own_world:
                world.start("overlay.erase")


def _swept(before: list[Rect], after: list[Rect]) -> list[Rect]:
    """Both sets, and the ground that each box may have crossed in between."""
    swept = before + after
    for one, other in zip(before, after, strict=True) if len(before) == len(after) else ():
        across, down = abs(one.left - other.left), abs(one.top - other.top)
        swept.append(Rect(one.left - across, one.top - down, one.right + across, one.bottom + down))
    return swept
