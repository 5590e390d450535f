"""Captures, plain and numbered, with secrets masked."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import NamedTuple

import trio

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.result import NumberedControl, Snapshot
from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure
from cdp_driver.page.capture.screenshot import Extent, extent, scale_of, screenshot, secret_rects
from cdp_driver.page.frame import Element
from cdp_driver.page.settle.bounds import MOMENT
from cdp_driver.tasks import task_group, within
from som import marks
from som.frames import Rect

CUT = (
    f"The page is past the limit of a capture ({limits.PAGE_SIDE} px a side, {limits.PAGE_PIXELS // 10**6} million"
    " pixels): only its start is shown."
)

Preparation = Callable[[], Awaitable[None]]  # What must be done to the page once it is laid out for a capture.


class Paths(NamedTuple):
    plain: str | None
    numbered: str

    @classmethod
    def named(cls, context: Context, name: str) -> "Paths":
        path_for, suffix = context.files.path_for, context.options.image_suffix
        return cls(path_for(f"{name}{suffix}"), path_for(f"{name}_som{suffix}"))


class Camera:
    """Pointed at the current tab, for one snapshot."""

    def __init__(self, context: Context, view: Extent, *, whole: bool, reasons: tuple[str, ...] = ()) -> None:
        self._context, self._redactor, self._tab = context, context.redactor, context.window.tab
        self._view, self._whole, self._reasons = view, whole, (*reasons, CUT) if view.cut else reasons
        self.png = b""  # The plain capture, once taken.
        self.scale = 1.0  # Image pixels for one CSS pixel, once an image is taken.

    @classmethod
    async def at_viewport(cls, context: Context) -> "Camera":
        return cls(context, await extent(context.window.tab, whole=False), whole=False)

    @classmethod
    @asynccontextmanager
    async def pointed(
        cls, context: Context, element: Element | None = None, prepare: Preparation | None = None
    ) -> AsyncIterator["Camera"]:
        """At the element, else at what the options ask for."""
        if element or context.options.full_page:
            from cdp_driver.actions.runtime.subject import subject_of

            async with subject_of(context, element, prepare) as subject:
                yield cls(context, subject.view, whole=True, reasons=subject.reasons)
            return
        if prepare:
            await prepare()
        yield await cls.at_viewport(context)

    def box(self, rect: Rect) -> list[int]:
        return rect.box(self._view.area, self.scale)

    async def number(self, *, mute: bool = False) -> marks.Survey:
        return await self._context.numbers.renew(self._tab, self._view.area if self._whole else None, mute=mute)

    async def snapshot(
        self,
        paths: Paths | None,
        *,
        numbered: bool,
        scope: int | None = None,
        meanwhile: Preparation | None = None,
        mute: bool = False,
    ) -> Snapshot:
        """Without `paths`, no image is taken. With `scope`, only the marks in that element are shown.

        `meanwhile` is done once the page is numbered, while the browser makes the numbered image.
        """
        options = self._context.options
        taken = Snapshot(compact=options.compact, mute=mute, reasons=self._reasons)
        plain_path = paths and not (numbered and options.brief) and paths.plain

        async def plain(path: str, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
            nonlocal taken
            task_status.started()  # The capture is asked for first, or its frame would wait behind the numbering.
            self.png = await self.picture()
            taken = taken._replace(path=self._save(path, self.png))

        async with task_group() as nursery:
            # The browser encodes the image while the page is being numbered, unless either would disturb the other.
            if plain_path and numbered and not self._whole and not self._redactor:
                await nursery.start(plain, plain_path)
            elif plain_path:
                await plain(plain_path)
            found = await self.number(mute=mute) if numbered else None
            shown = found if found is None or scope is None else await marks.inside(self._tab, found, scope)
            if shown and paths:
                await marks.prepare_overlay(self._tab, shown, self._view.area, zoomed=not self._view.clip)
        if not (found and shown):
            return taken
        if not paths and meanwhile:
            await meanwhile()
        path = paths and self._save(paths.numbered, await self._numbered_picture(meanwhile))
        controls = (NumberedControl(n, mark.facts, self.box(mark.rect)) for n, mark in shown.numbered().items())
        aside = frozenset(found.numbered()) - frozenset(shown.numbered())
        return taken._replace(numbered_path=path, controls=tuple(controls), out_of_scope=aside)

    async def picture(self, meanwhile: Preparation | None = None) -> bytes:
        bound = self._context.options.capture_timeout_ms
        async with task_group() as nursery:
            with within(bound / 1000, "the capture (--screenshot-timeout)") if bound else nullcontext():
                # Asked before and after, since the page may move while the image is taken.
                rects = await self._secrets()
                if meanwhile:
                    nursery.start_soon(self._once_drawn, meanwhile)
                png = await screenshot(self._tab, self._view)
                rects = _swept(rects, await self._secrets())
        self.scale = scale_of(png, self._view.area)
        if not rects:
            return png
        from vision.paint import mask

        margin = 2 * max(1, self.scale)
        boxes = map(self.box, rects)
        return mask(png, [(x - margin, y - margin, w + 2 * margin, h + 2 * margin) for x, y, w, h in boxes])

    async def _once_drawn(self, work: Preparation) -> None:
        """Other processes make the image from the page's next frame. Work begun sooner would hold that frame up."""
        with trio.move_on_after(MOMENT):  # Where scripts are forbidden, no callback ever runs.
            await self._tab.main.call("activity.nextFrame")
        await work()

    def _save(self, path: str, png: bytes) -> str:
        options = self._context.options
        if options.encoding == "png":
            return self._context.files.save_capture(path, png)
        from vision.errors import ImageError
        from vision.images import convert

        try:
            return self._context.files.save_capture(path, convert(png, options.encoding, options.quality))
        except ImageError as error:
            raise Failure(Code.CANNOT_WRITE, f"Cannot write {path}: {error}") from None

    async def _secrets(self) -> list[Rect]:
        redactor = self._redactor
        return await secret_rects(self._tab, self._tab.main, redactor.spans, redactor.holds) if redactor else []

    async def _numbered_picture(self, meanwhile: Preparation | None) -> bytes:
        try:
            await self._tab.main.call("overlay.show")
            return await self.picture(meanwhile)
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
