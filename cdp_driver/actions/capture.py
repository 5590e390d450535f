"""Captures and numberings in mid-scenario."""

import re

from cdp_driver.actions.runtime.camera import Camera, Paths
from cdp_driver.actions.runtime.result import Snapshot
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.scenario.actions import Capture, Renumber

LEAST_SECONDS = 10  # A short timeout is meant for the page, not for the making of an image.


async def capture(step: Step, action: Capture) -> None:
    # The name comes from a scenario, and must not steer the path.
    paths = Paths.named(step.context, "_".join((f"step{step.position}", *re.findall(r"[\w-]+", action.name[:50]))))
    element = await Target(step, action.target).shown() if action.target else None

    async def attempt() -> Snapshot:
        async with Camera.pointed(step.context, element) as camera:
            return await camera.snapshot(paths, numbered=action.numbered)

    step.extend(max(LEAST_SECONDS, (step.options.capture_timeout_ms or 0) / 1000))
    step.details["snapshot"] = snapshot = await step.retry(attempt)
    step.reasons += snapshot.reasons


async def renumber(step: Step, action: Renumber) -> None:
    async def attempt() -> None:
        async with Camera.pointed(step.context) as camera:
            await camera.number(mute=True)

    step.extend(LEAST_SECONDS)
    await step.retry(attempt)
