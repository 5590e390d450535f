"""A point of the viewport, for an action that has no target."""

from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Code, Failure
from cdp_driver.page.input.events import Point
from cdp_driver.page.input.pointer import Brief


async def what_lies_at(step: Step, point: Point) -> Brief:
    """Nothing says what the caller meant to hit, so the result names what is there."""
    under: Brief | None = await step.retry(lambda: step.tab.main.call("aim.at", *point))
    if under is None:
        message = f"The point [{point[0]:g}, {point[1]:g}] lies outside the viewport. Scroll first, or give a target."
        raise Failure(Code.HIDDEN, message)
    return under
