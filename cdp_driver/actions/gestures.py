"""Keys, hover, drag and scroll."""

from cdp_driver.actions.step import NotYet, Step
from cdp_driver.actions.targets import Target
from cdp_driver.keyboard import parse_chord
from cdp_driver.page import pointer
from cdp_driver.page.frame import Element
from cdp_driver.page.input import Point, delivered, mouse, press
from cdp_driver.page.settle import TYPING_DEBOUNCE_MS

DRAG_START = 8  # Pixels: past the threshold at which a press becomes a drag.
DRAG_MOVES = 5


async def press_key(step: Step) -> None:
    held, key = parse_chord(step.action["touche"])

    async def focus(target: Target) -> None:
        element = await target.find()
        if (found := await pointer.aim(element, enabled=True, force=True)).state in ("gone", "disabled"):
            raise target.obstacle(found)
        if not await element.call("fields.focus"):
            raise NotYet(
                "element_inactif", f"{target} does not take the focus. Click it, then press the key with no target."
            )

    if target := Target.of(step):
        await step.retry(lambda: focus(target))
    async with step.acting(TYPING_DEBOUNCE_MS):
        await delivered(press(step.stage.tab.session, key, held))


async def hover(step: Step) -> None:
    _, point = await Target(step).reach(force=step.action.get("force", False), passive=True)
    async with step.acting():
        await delivered(mouse(step.stage.tab.session, "mouseMoved", point))


async def drag(step: Step) -> None:
    source, destination = Target(step), Target(step, step.action["vers"], "vers")
    # Both are resolved before either is scrolled to, which could change a fresh numbering.
    await step.retry(source.find)
    goal, _ = await destination.reach(passive=True)
    _, start = await source.reach(enabled=True)
    tab = step.stage.tab

    async def move(origin: Point, end: Point, moves: int) -> None:
        for n in range(1, moves + 1):
            point = origin[0] + (end[0] - origin[0]) * n / moves, origin[1] + (end[1] - origin[1]) * n / moves
            await mouse(tab.session, "mouseMoved", point, "left")
            await tab.main.call("activity.nextFrame")

    async with step.acting():
        mouse(tab.session, "mouseMoved", start)
        await mouse(tab.session, "mousePressed", start, "left", 1)
        lifted = start[0] + DRAG_START, start[1] + DRAG_START
        await move(start, lifted, 2)
        # What is being dragged may cover the goal, and a list may have shifted to make room.
        end = await destination.aim(goal, force=True, passive=True)
        await move(lifted, end, DRAG_MOVES)
        await move(end, end, 1)
        await delivered(mouse(tab.session, "mouseReleased", end, "left", 1))


async def scroll(step: Step) -> None:
    async def shown(target: Target) -> Element:
        element = await target.find()
        if not await element.call("aim.isDrawn"):
            raise target.obstacle(pointer.Aim("hidden"))
        return element

    target = Target.of(step)
    element = await step.retry(lambda: shown(target)) if target else None
    async with step.acting():
        if "px" in step.action:
            frame = element.frame if element else step.stage.tab.main
            step.account["px"] = await frame.call("aim.scrollBy", element and element.key, step.action["px"])
        elif element:
            await element.call("aim.bring")
