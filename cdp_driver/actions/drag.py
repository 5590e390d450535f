"""Drag one target onto another, whether the page listens for HTML drags or for the pointer."""

from contextlib import suppress
from functools import partial

from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point, delivered, mouse
from cdp_driver.page.tab import Tab
from cdp_driver.scenario.actions import Drag

LIFT = 12  # Pixels: past the threshold at which a press becomes a drag.
MOVES = 5


async def drag(step: Step, action: Drag) -> None:
    source, destination = Target(step, action.target), Target(step, action.destination, "destination")
    # Both are resolved before either is scrolled to, which could change a fresh numbering.
    await step.retry(source.find)
    goal = await step.retry(partial(_goal, destination))
    tab = step.tab
    while True:
        element, start = await source.reach(enabled=True)
        element.world.start("touch.deselect")
        wait = step.begin_wait()
        with pointer.guarding(tab, element) as armed:
            with step.sending():
                if goal.world is not element.world:
                    goal.world.start("touch.expectDrop")
                await armed
                held = (await pointer.press_on(tab, element, start, "left"))["verdict"] == "hit"
            if held:
                step.mark_sent()
            end = await _carry(step, start, destination, goal) if held else start
            with step.handling():
                await delivered(mouse(tab.session, "mouseReleased", end, "left", 1))
            if held:
                await step.settle(wait)
                break
        if step.late:
            raise Failure(Code.HIDDEN, "Something else came under the pointer at each try. Nothing was dragged.")
    with suppress(Gone), step.handling():
        if await element.call("touch.bounced") and not await goal.frame.call("touch.dropped"):
            raise Failure(Code.VALUE_REFUSED, f"{destination} did not take the drop, and {source} is where it was.")
    if not step.effects and not wait.requested:
        step.reasons.append(f"The drag of action {step.position} changed nothing in the page.")


async def _goal(destination: Target) -> Element:
    """A drop zone may be drawn only while something is being dragged."""
    goal = await destination.find()
    if (found := await pointer.aim(goal, passive=True)).state not in ("ready", "hidden"):
        raise destination.obstacle(found)
    return goal


async def _carry(step: Step, start: Point, destination: Target, goal: Element) -> Point:
    async def locate() -> Point:
        # What is being dragged may cover the goal, and the page may have rendered it anew.
        found = await pointer.aim(goal, force=True, passive=True)
        if found.state == "ready":
            return found.point
        return await destination.aim(await destination.find(), force=True, passive=True)

    tab, lifted = step.tab, (start[0] + LIFT, start[1] + LIFT)
    with step.handling():
        await _move(tab, start, lifted, 2)
    end = await step.retry(locate)
    with step.handling():
        await _move(tab, lifted, end, MOVES)
        await _move(tab, end, end, 1)
    return end


async def _move(tab: Tab, origin: Point, end: Point, moves: int) -> None:
    for n in range(1, moves + 1):
        point = origin[0] + (end[0] - origin[0]) * n / moves, origin[1] + (end[1] - origin[1]) * n / moves
        await mouse(tab.session, "mouseMoved", point, "left")
        await tab.main.call("activity.nextFrame")
