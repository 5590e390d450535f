"""What a wait learns by asking the documents: changes, animations, timers, and whether there is anything to see."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict

import trio

from cdp_driver.page.frame import Frame, value_of
from cdp_driver.page.settle.loop import Pending
from cdp_driver.page.tab import Tab

WATCHED_FRAMES = 20
FRAME_ANSWER = 0.5
KNOWN_SILENCE = 0.1  # For a frame that has outlasted a wait.
FIRST_DRAWING = 5.0  # Seconds for a page that shows only that it is loading.
DRAWING_TIMER_MS = 3000
SILENT = "a frame did not answer"

Shows = Literal["content", "blank", "placeholder", "busy"]


class Activity(TypedDict):
    changed: bool
    stirred: bool
    moving: bool
    download: bool
    shows: Shows
    scripted: bool  # It loads scripts, which may be at work where no source sees it.


class Timers(TypedDict):
    shortest: int  # The delay in ms; -1 if none is waited for.
    scheduled: bool


NO_TIMERS = Timers(shortest=-1, scheduled=False)


class Reading(NamedTuple):
    frame: Frame
    activity: Activity | None  # None if the frame did not answer.
    timers: Timers = NO_TIMERS


def watched(tab: Tab) -> list[Frame]:
    return [frame for frame in tab.frames.values() if frame.page_world or frame is tab.main][:WATCHED_FRAMES]


async def take(tab: Tab, position: int | None, *, breathe: bool, arrived: bool) -> list[Reading]:
    """Let one frame pass, then ask every document what it is doing. `position` is that of the step, if any."""

    async def ask(frame: Frame) -> Reading:
        silent = _silence(frame) in tab.noise
        with trio.move_on_after(math.inf if frame is tab.main else KNOWN_SILENCE if silent else FRAME_ANSWER):
            timers, world = frame.tasks("pending"), await frame.world()
            if position is not None:
                tab.ledger.listen(frame.session)
                world.start("feedback.check", position)
            activity: Activity = value_of(await world.start("pulse.take", arrived))
            tab.noise.discard(_silence(frame))
            return Reading(frame, activity, (timers and value_of(await timers)) or NO_TIMERS)
        return Reading(frame, None)

    if breathe:
        with trio.move_on_after(0.6):  # Where scripts are forbidden, no callback ever runs.
            await tab.main.call("pulse.breathe")
    readings = [reading for reading in await tab.spare(ask, watched(tab)) if reading]
    if len(tab.frames) <= WATCHED_FRAMES and all(reading.activity for reading in readings):
        tab.silent_frames = False
    return readings


def pending(readings: list[Reading], debounce_ms: int, last_traffic: float, *, arrived: bool) -> Iterator[Pending]:
    """`arrived`: the document is new. If that keeps changing, it is alive, not unfinished."""
    for frame, activity, timers in readings:
        if not activity:
            yield Pending(SILENT, key=_silence(frame), concerns=False)
            continue
        if activity["stirred"]:
            yield Pending("it kept changing", concerns=not arrived)
        if activity["moving"]:
            yield Pending("an animation was running", concerns=False)
        if 0 <= timers["shortest"] <= debounce_ms:
            yield Pending("it kept setting timers", concerns=False)  # They are run to their end after the capture.
        timed = 0 <= timers["shortest"] <= DRAWING_TIMER_MS
        if activity["shows"] != "content" and (timed or activity["scripted"]):
            firm = timed or activity["shows"] == "placeholder"
            until = last_traffic + FIRST_DRAWING
            yield Pending("it had nothing to show", until, firm=firm, key="drawing", concerns=False, rings=True)


def _silence(frame: Frame) -> str:
    return f"frame {frame.id} {frame.document}"
