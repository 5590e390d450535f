"""Captures and numberings in mid-scenario."""

import re

from cdp_driver.actions.runtime.camera import Camera, Paths
from cdp_driver.actions.runtime.result import Snapshot
from cdp_driver.actions.runtime.step import Step
from cdp_driver.page.screenshot import extent
from cdp_driver.scenario.actions import Capture, Renumber

LEAST_SECONDS = 10  # A short timeout is meant for the page, not for the making of an image.


async def capture(step: Step, action: Capture) -> None:
    path_for = step.context.files.path_for
    # The name comes from a scenario, and must not steer the path.
    name = "_".join((f"step{step.position}", *re.findall(r"[\w-]+", action.name[:50])))
    paths = Paths(path_for(f"{name}.png"), path_for(f"{name}_som.png"))

    async def attempt() -> Snapshot:
        camera = await Camera.point(step.context, whole=step.options.full_page)
        return await camera.snapshot(paths, numbered=action.numbered)

    step.extend(LEAST_SECONDS)
    step.details["snapshot"] = snapshot = await step.retry(attempt)
    step.reasons += snapshot.reasons


async def renumber(step: Step, action: Renumber) -> None:
    async def attempt() -> None:
        whole = (await extent(step.tab, whole=True)).area if step.options.full_page else None
        await step.context.numbers.renew(step.tab, whole, mute=True)

    step.extend(LEAST_SECONDS)
    await step.retry(attempt)
