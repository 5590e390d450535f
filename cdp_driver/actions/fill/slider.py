"""Fill a slider or a spin button that the page draws itself: by the pointer for a long way, then by its keys."""

from functools import partial
from math import isclose, isfinite, nan
from typing import TypedDict

import trio

from cdp_driver.actions.fill.field import Field
from cdp_driver.keyboard import NAMED
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point, delivered, mouse, press

LAGGING_FRAMES = 20  # A slider may tell its new value only once its server has it.
FEW_STRIDES = 20  # A stride is what one arrow key adds. So many are gone by those keys alone.
FIRST_MOVE = 16  # Pixels. The first move of a drag shows how much one pixel is worth.
MOST_MOVES = 12


class Scale(TypedDict):
    """The reply of `fields.scale`."""

    lowest: float | None
    highest: float | None
    vertical: bool


async def slide(field: Field) -> None:
    try:
        wanted = float(field.text)
    except ValueError:
        wanted = nan
    if not isfinite(wanted):
        raise field.refusal("takes a number.")
    with field.step.answering():
        scale: Scale = await field.element.call("fields.scale")
    check_bounds(field, wanted, scale)
    async with field.step.acting(scripted=True):
        await field.element.call("fields.focus")
        slider = Slider(field, wanted, await field.element.call("fields.level"))
        await slider.move(scale)
    level = await field.afterwards(partial(field.element.call, "fields.level"), slider.level)
    if level is None or not isclose(level, wanted):
        cause = "the time ran out on the way to" if slider.timed_out else "its steps or its bounds do not allow"
        raise field.refusal(f"stopped at {level}: {cause} {field.text}.")


def check_bounds(field: Field, wanted: float, scale: Scale) -> None:
    if scale["lowest"] is not None and wanted < scale["lowest"]:
        raise field.refusal(f"goes no lower than {scale['lowest']}.")
    if scale["highest"] is not None and wanted > scale["highest"]:
        raise field.refusal(f"goes no higher than {scale['highest']}.")


class Slider:
    def __init__(self, field: Field, wanted: float, level: float | None) -> None:
        self._field, self._wanted, self.level = field, wanted, level
        self.timed_out = False
        self._deadline = trio.current_time() + field.step.timeout * 0.9  # Before the input as a whole is cut short.

    @property
    def _distance(self) -> float:
        """How far there is to go; 0 once it is there, or if it tells no value."""
        return 0 if self.level is None or isclose(self.level, self._wanted) else self._wanted - self.level

    async def move(self, scale: Scale) -> None:
        is_slider = self._field.facts["role"] == "slider"
        arrows = ("arrowright", "arrowleft") if is_slider and not scale["vertical"] else ("arrowup", "arrowdown")
        if not self._distance:
            return
        stride = await self._press(*arrows)
        mirrored = stride < 0  # It runs from right to left.
        if mirrored:
            arrows, stride = arrows[::-1], -stride
        if is_slider and abs(self._distance) > FEW_STRIDES * stride:
            await self._drag(stride, scale, mirrored=mirrored)
        if stride and abs(self._distance) > FEW_STRIDES * stride:
            # By pages, for as long as another whole page fits.
            while 0 < await self._press("pageup", "pagedown") <= abs(self._distance):
                pass
        rising = self._distance > 0
        # By arrows, until it is there, has gone past, or no longer moves.
        while stride and self._distance and (self._distance > 0) == rising and await self._press(*arrows) > 0:
            pass

    async def _press(self, up: str, down: str) -> float:
        """One key towards the value. Gives how far that went in the right direction."""
        before, rising = self.level, self._distance > 0
        if self.timed_out:
            return 0
        self.timed_out = trio.current_time() > self._deadline
        await delivered(press(self._field.keyboard, NAMED[up if rising else down]))
        await self._read(LAGGING_FRAMES)
        return 0 if before is None or self.level is None else (self.level - before) * (1 if rising else -1)

    async def _read(self, frames: int) -> None:
        """Read the value into `level`. Wait up to that many frames for it to change."""
        element, before = self._field.element, self.level
        self.level = await element.call("fields.level")
        for _ in range(frames):
            if self.level != before:
                break
            await element.frame.call("activity.nextFrame")
            self.level = await element.call("fields.level")

    async def _drag(self, stride: float, scale: Scale, *, mirrored: bool) -> None:
        """Drag the thumb to within a stride of the value. The last two positions show how far the next move must go."""
        tab, thumb = self._field.step.tab, self._field.drawn
        found = await pointer.aim(thumb, force=True)
        if found.state != "ready":
            return

        def at(pixels: float) -> Point:
            (x, y), along = found.point, -pixels if mirrored else pixels
            return (x, y - along) if scale["vertical"] else (x + along, y)

        with pointer.guarding(tab, thumb) as armed:
            await armed
            held = (await pointer.press_on(tab, thumb, found.point, "left"))["verdict"] == "hit"
            await self._read(1)
            shift, known_shift, known_level = 0.0, 0.0, self.level
            aimed: float = FIRST_MOVE if self._distance > 0 else -FIRST_MOVE
            for _ in range(MOST_MOVES if held else 0):
                shift = aimed
                await delivered(mouse(tab.session, "mouseMoved", at(shift), "left"))
                await self._read(3)
                if self.level is None or known_level is None or self.level == known_level:
                    break
                if abs(self._distance) <= stride:
                    break
                if self.level in (scale["lowest"], scale["highest"]):  # The pointer may be anywhere past the end.
                    aimed = (shift + known_shift) / 2
                else:
                    aimed = shift + self._distance * (shift - known_shift) / (self.level - known_level)
                    known_shift, known_level = shift, self.level
            await delivered(mouse(tab.session, "mouseReleased", at(shift), "left", 1))
        await thumb.frame.call("activity.nextFrame")
        await self._read(0)
        await self._field.element.call("fields.focus")
