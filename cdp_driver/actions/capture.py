"""Captures and numberings in mid-scenario, and clearing the view for them."""

import re

from cdp_driver.actions.runtime.camera import Camera, Paths
from cdp_driver.actions.runtime.selectors import matches
from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Json
from cdp_driver.page.screenshot import extent

LEAST_SECONDS = 10  # A short timeout is meant for the page, not for the making of an image.


async def capture(step: Step) -> None:
    stage = step.stage
    # The name comes from a scenario, and must not steer the path.
    name = "_".join((f"step{step.index}", *re.findall(r"[\w-]+", step.action.get("nom", "")[:50])))
    paths = Paths(stage.path_for(f"{name}.png"), stage.path_for(f"{name}_som.png"))

    async def look() -> Json:
        camera = await Camera.point(stage, whole=stage.options.full_page)
        return await camera.look(paths, som=step.action.get("som", False))

    step.extend(LEAST_SECONDS)
    step.account |= await step.retry(look)


async def number(step: Step) -> None:
    async def look() -> None:
        stage = step.stage
        whole = (await extent(stage.tab, whole=True)).area if stage.options.full_page else None
        await stage.numbers.renew(stage.tab, whole, mute=True)

    step.extend(LEAST_SECONDS)
    await step.retry(look)


async def hide_overlay(step: Step) -> None:
    """With nothing to hide it succeeds, and says so: a banner is often there on some visits only."""
    frame, selector = step.stage.tab.main, step.action["selecteur"]
    await step.retry(lambda: matches(frame, selector))
    async with step.acting():
        step.account["elements_masques"] = await frame.call("query.hide", selector)
