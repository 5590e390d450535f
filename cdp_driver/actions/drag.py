"""Drag from one target or point to another, whether the page listens for HTML drags or for the pointer."""

import math
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.actions.viewport import what_lies_at
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point, delivered, mouse
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.tab import Tab
from cdp_driver.scenario.actions import Drag

LIFT = 12  # Pixels: past the threshold at which a press becomes a drag.
MOVES = 5


class Destination:
    """Where a drag ends: a target, a point from its corner, or a point of the viewport."""

    def __init__(self, step: Step, action: Drag) -> None:
        self._step, self._offset = step, action.destination_offset
        self._target = action.destination and Target(step, action.destination, "destination")
        self._aiming = pointer.AimOptions(passive=True, offset=self._offset, beyond=True)
        self.element: Element | None = None

    def __str__(self) -> str:
        return str(self._target or "That point")

    async def find(self) -> None:
        """A drop zone may be drawn only while something is being dragged."""
        if not self._target:
            assert self._offset
            self._step.details["under_drop"] = await what_lies_at(self._step, self._offset)
            return
        self.element = await self._target.find()
        found = await pointer.aim(self.element, **self._aiming)
        if found.state not in ("ready", "hidden"):
            raise self._target.obstacle(found)
        await self._target.confirm_scroll(found)

    async def given_point(self) -> Point | None:
        """The caller's own point, if there is one and it is in view."""
        if not (self._offset and self.element):
            return self._offset
        found = await pointer.aim(self.element, force=True, stay=True, offset=self._offset)
        return found.point if found.state == "ready" else None

    async def locate(self) -> Point:
        """What is being dragged may cover it, and the page may have rendered it anew."""
        if not (self._target and self.element):
            assert self._offset
            return self._offset
        aiming: pointer.AimOptions = {**self._aiming, "force": True}
        with suppress(NotYet):
            return await self._target.aim(self.element, **aiming)
        self.element = await self._target.find()
        return await self._target.aim(self.element, **aiming)


async def drag(step: Step, action: Drag) -> None:
    destination = Destination(step, action)
    if action.target:
        wait = await _drag_target(step, Target(step, action.target), action, destination)
    else:
        assert action.offset
        wait = await _drag_point(step, action.offset, destination, action.hold_ms)
    if not step.effects and not wait.requested:
        step.reasons.append(f"The drag of action {step.position} changed nothing in the page.")


async def _drag_target(step: Step, source: Target, action: Drag, destination: Destination) -> Wait:
    # Both are resolved before either is scrolled to, which could change a fresh numbering.
    await step.retry(source.find)
    await step.retry(destination.find)
    tab, goal = step.tab, destination.element
    while True:
        element, start = await source.reach(enabled=True, offset=action.offset)
        element.world.start("touch.deselect")
        wait = step.begin_wait()
        with pointer.guarding(tab, element) as armed:
            with step.sending():
                if goal and goal.world is not element.world:
                    goal.world.start("touch.expectDrop")
                await armed
                held = (await pointer.press_on(tab, element, start, "left"))["verdict"] == "hit"
            if held:
                step.mark_sent()
            end = await _carry(step, start, destination, action.hold_ms) if held else start
            with step.handling():
                await delivered(mouse(tab.session, "mouseReleased", end, "left", 1))
            if held:
                await step.settle(wait)
                break
        if step.late:
            raise Failure(Code.HIDDEN, "Something else came under the pointer at each try. Nothing was dragged.")
    with suppress(Gone), step.handling():
        if await element.call("touch.bounced") and not await (goal or element).frame.call("touch.dropped"):
            raise Failure(Code.VALUE_REFUSED, f"{destination} did not take the drop, and {source} is where it was.")
    return wait


async def _drag_point(step: Step, start: Point, destination: Destination, hold_ms: int) -> Wait:
    tab = step.tab
    before = await tab.main.call("view.scrolls")
    await step.retry(destination.find)
    if await tab.main.call("view.scrolls") != before:
        message = f"{destination} is out of view, and scrolling to it moved what was at the point. Nothing was dragged."
        raise Failure(Code.HIDDEN, message)
    step.details["under_point"] = await what_lies_at(step, start)
    await tab.main.call("touch.deselect")
    wait = step.begin_wait()
    with step.sending():
        mouse(tab.session, "mouseMoved", start)
        await delivered(mouse(tab.session, "mousePressed", start, "left", 1))
    step.mark_sent()
    end = await _carry(step, start, destination, hold_ms)
    with step.handling():
        await delivered(mouse(tab.session, "mouseReleased", end, "left", 1))
    await step.settle(wait)
    return wait


async def _carry(step: Step, start: Point, destination: Destination, hold_ms: int) -> Point:
    """With the button down, move a little to begin the drag, then on to the destination. Gives where that is."""
    await trio.sleep(hold_ms / 1000)  # Some lists lift a row only after a long press.
    tab, lifted = step.tab, (start[0] + LIFT, start[1] + LIFT)
    with step.handling():
        given = await destination.given_point()
    if given:
        # On a canvas the path is drawn, so it is kept straight.
        x, y = given
        share = min(1, LIFT / (math.dist(start, given) or 1))
        lifted = start[0] + (x - start[0]) * share, start[1] + (y - start[1]) * share
    with step.handling():
        await _move(tab, start, lifted, 2)
    end = await step.retry(destination.locate)
    with step.handling():
        await _move(tab, lifted, end, MOVES)
        await _move(tab, end, end, 1)  # A drop zone may accept the drop only once the pointer has moved inside it.
    return end


async def _move(tab: Tab, origin: Point, end: Point, moves: int) -> None:
    for n in range(1, moves + 1):
        point = origin[0] + (end[0] - origin[0]) * n / moves, origin[1] + (end[1] - origin[1]) * n / moves
        await mouse(tab.session, "mouseMoved", point, "left")
        await tab.main.call("activity.nextFrame")
