"""Move the pointer over a target."""

from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.actions.viewport import what_lies_at
from cdp_driver.errors import Code, Failure
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import delivered, mouse
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.scenario.actions import Hover


async def hover(step: Step, action: Hover) -> None:
    if step.tab.touch:
        raise Failure(Code.BAD_USAGE, "A phone or a tablet has no hover. Click, or leave out --appareil.")
    if action.target is None:
        assert action.offset
        step.details["under_point"] = await what_lies_at(step, action.offset)
        async with step.acting(TYPING_DEBOUNCE_MS):
            await delivered(mouse(step.tab.session, "mouseMoved", action.offset))
        return
    target = Target(step, action.target)
    while True:
        element, point = await target.reach(force=action.force, passive=True, offset=action.offset)
        # A tooltip or a menu comes later than what follows a click.
        async with step.acting(TYPING_DEBOUNCE_MS):
            arrived = await pointer.hover(step.tab, element, point)
        if arrived or action.force:
            return
        if step.late:
            raise Failure(Code.HIDDEN, f"{target} moved from under the pointer at each try.")
