"""Keys, hover and scroll."""

from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure
from cdp_driver.keyboard import parse_chord
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import delivered, press
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS


async def press_key(step: Step) -> None:
    held, key = parse_chord(step.action["touche"])

    async def focus(target: Target) -> None:
        element = await target.find()
        if (found := await pointer.aim(element, enabled=True, force=True)).state in ("gone", "disabled"):
            raise target.obstacle(found)
        if not await element.call("fields.focus"):
            raise NotYet(
                Code.DISABLED, f"{target} does not take the focus. Click it, then press the key with no target."
            )

    if target := Target.of(step):
        await step.retry(lambda: focus(target))
    async with step.acting(TYPING_DEBOUNCE_MS):
        await delivered(press(step.stage.tab.session, key, held))


async def hover(step: Step) -> None:
    target, force = Target(step), step.action.get("force", False)
    while True:
        element, point = await target.reach(force=force, passive=True)
        # A tooltip or a menu comes later than what follows a click.
        async with step.acting(TYPING_DEBOUNCE_MS):
            arrived = await pointer.hover(step.stage.tab, element, point)
        if arrived or force:
            return
        if step.late:
            raise Failure(Code.HIDDEN, f"{target} moved from under the pointer at each try.")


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
