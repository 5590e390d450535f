"""Captures at an interval, while a step waits."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count

import trio

from cdp_driver.actions.runtime.camera import Camera, Paths
from cdp_driver.actions.runtime.result import TimedCapture
from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import ProtocolError
from cdp_driver.tasks import task_group


@asynccontextmanager
async def capturing_every(step: Step, seconds: float) -> AsyncIterator[None]:
    began, files = trio.current_time(), step.context.files

    async def keep_capturing() -> None:
        for number in count(1):
            # On the beat, and a capture that takes longer than the interval skips one.
            await trio.sleep(seconds - (trio.current_time() - began) % seconds)
            elapsed_ms = round((trio.current_time() - began) * 1000)
            paths = Paths.named(step.context, f"step{step.position}_wait{number}")
            with suppress(ProtocolError):  # The page is between two documents.
                camera = await Camera.at_viewport(step.context)
                if taken := (await camera.snapshot(paths, numbered=False)).path:
                    files.timed_captures.append(TimedCapture(step.position, elapsed_ms, taken))

    async with task_group(daemon=True) as nursery:
        nursery.start_soon(keep_capturing)
        yield
