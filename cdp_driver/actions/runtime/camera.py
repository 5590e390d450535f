"""Captures, plain and numbered, with secrets masked."""

from typing import NamedTuple

from cdp_driver.actions.runtime.context import Stage
from cdp_driver.config import limits
from cdp_driver.errors import Json
from cdp_driver.files import write_file
from cdp_driver.page.screenshot import Extent, extent, scale_of, screenshot, secret_rects
from cdp_driver.page.tab import Tab
from cdp_driver.tasks import task_group
from som import marks, wording
from som.frames import Rect


class Paths(NamedTuple):
    plain: str
    numbered: str


class Camera:
    """One look at the current tab."""

    def __init__(self, stage: Stage, tab: Tab, view: Extent, whole: bool) -> None:
        self._stage, self._tab, self._view, self._whole = stage, tab, view, whole
        self.png = b""  # The plain capture, once taken.

    @classmethod
    async def point(cls, stage: Stage, *, whole: bool) -> "Camera":
        tab = stage.tab
        view = await extent(tab, whole=whole)
        if view.cut:
            size = f"{limits.PAGE_SIDE} px a side, {limits.PAGE_PIXELS // 10**6} million pixels"
            stage.reasons.append(f"The page is past the limit of a capture ({size}): only its start is shown.")
        return cls(stage, tab, view, whole)

    @property
    def scale(self) -> float:
        return scale_of(self.png, self._view.area) if self.png else 1

    def box(self, rect: Rect) -> list[int]:
        return rect.box(self._view.area, self.scale)

    async def look(self, paths: Paths | None, *, som: bool) -> Json:
        """The keys of the result that a capture gives. Without `paths`, no image is taken."""
        seen: Json = {}

        async def plain(path: str) -> None:
            self.png = await self.picture()
            seen["capture"] = self._save(path, self.png)

        async with task_group() as nursery:
            # The browser encodes the image while the page is being numbered, unless either would disturb the other.
            if paths and som and not self._whole and not self._stage.redactor:
                nursery.start_soon(plain, paths.plain)
            elif paths:
                await plain(paths.plain)
            found = await self.number() if som else None
            if found and paths:
                await marks.prepare_overlay(self._tab, found, self._view.area)
        if found and paths:
            seen["capture_som"] = self._save(paths.numbered, await self._numbered_picture())
        return seen | (self._listed(found) if found else {})

    async def number(self) -> marks.Survey:
        return await self._stage.numbers.renew(self._tab, self._view.area if self._whole else None)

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
        redactor = self._stage.redactor
        return await secret_rects(self._tab, self._tab.main, redactor.spans, redactor.holds) if redactor else []

    async def _numbered_picture(self) -> bytes:
        try:
            await self._tab.main.call("overlay.show")
            return await self.picture()
        finally:
            if world := self._tab.main.own_world:
                world.start("overlay.erase")

    def _save(self, path: str, png: bytes) -> str:
        self._stage.captures.append(write_file(path, png))
        return self._stage.captures[-1]

    def _listed(self, found: marks.Survey) -> Json:
        redact = self._stage.redactor.text
        listed = [
            {"id": number, **wording.to_wire(mark.facts, redact), "boite": self.box(mark.rect)}
            for number, mark in enumerate(found.marks, 1)
        ]
        if not self._stage.options.compact:
            return {"elements_som": listed}
        # Once it is part of a line, a short secret can no longer be told from other text.
        values = [{"valeur": self._stage.redactor.data(mark["valeur"])} if "valeur" in mark else {} for mark in listed]
        return {"som_texte": wording.compact([mark | value for mark, value in zip(listed, values, strict=True)])}


def _swept(before: list[Rect], after: list[Rect]) -> list[Rect]:
    """Both sets, and the ground that each box may have crossed in between."""
    swept = before + after
    for one, other in zip(before, after, strict=True) if len(before) == len(after) else ():
        across, down = abs(one.left - other.left), abs(one.top - other.top)
        swept.append(Rect(one.left - across, one.top - down, one.right + across, one.bottom + down))
    return swept
