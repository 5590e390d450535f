"""Scroll the page or a panel, or bring a target into view."""

from functools import partial

from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer
from cdp_driver.scenario.actions import Scroll


async def scroll(step: Step, action: Scroll) -> None:
    element = await step.retry(partial(_drawn, Target(step, action.target))) if action.target else None
    async with step.acting():
        if action.pixels is not None:
            frame = element.frame if element else step.tab.main
            step.details["pixels"] = await frame.call("aim.scrollBy", element and element.key, action.pixels)
        elif element:
            await element.call("aim.bring")


async def _drawn(target: Target) -> Element:
    element = await target.find()
    if not await element.call("aim.isDrawn"):
        raise target.obstacle(pointer.Aim("hidden"))
    return element
