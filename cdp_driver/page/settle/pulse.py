"""What a wait learns by asking the documents: changes, animations, timers, and whether there is anything to see."""

import math
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple, TypedDict, TypeVar

import trio

from cdp_driver.page.frame import Frame, value_of
from cdp_driver.page.settle.bounds import GRACE, MOMENT, PATIENCE, SOON
from cdp_driver.page.settle.loop import POLL, Pending
from cdp_driver.page.settle.noise import repeats
from cdp_driver.page.tab import Tab

T = TypeVar("T")

WATCHED_FRAMES = 20
SILENT = "a frame did not answer"

Shows = Literal["content", "blank", "placeholder", "busy"]


class Activity(TypedDict):
    toggled: bool  # A state has changed that no node shows.
    entered: bool  # A field or an editor took input.
    changes: list[tuple[int, int]]  # Since the last look: each node's id (0 if the input changed it) and its rounds.
    moving: bool
    download: bool
    shows: Shows
    scripted: bool  # It loads scripts, which may be at work where no source sees it.


class Sample(NamedTuple):
    frame: Frame
    activity: Activity | None  # None if the frame did not answer.
    timers: list[tuple[int, int]]  # Those of the step: each one's delay in ms, and its rounds.
    awaits: bool = False  # The page was asked whether it shows that it waits for an answer.


def watched(tab: Tab) -> list[Frame]:
    return [frame for frame in tab.frames.values() if frame.page_world or frame is tab.main][:WATCHED_FRAMES]


def is_silent(tab: Tab, frame: Frame) -> bool:
    return _key(SILENT, frame) in tab.ledger.noise


async def in_frames(tab: Tab, function: Callable[[Frame], Awaitable[T | None]], if_left: list[T]) -> list[T]:
    """Whatever the frames that answer give; or `if_left`, if the tab navigates first."""
    frames = [frame for frame in watched(tab) if not is_silent(tab, frame)]
    results = await tab.unless_navigating(tab.ask_each(function, frames, GRACE), None)
    return if_left if results is None else [result for result in results if result]


async def pass_frame(tab: Tab) -> None:
    """Let one frame pass."""
    with trio.move_on_after(MOMENT + POLL):  # Where scripts are forbidden, no callback ever runs.
        await tab.main.call("pulse.passFrame")


async def take(tab: Tab, position: int | None, *, after_frame: bool, arrived: bool) -> list[Sample]:
    """Ask every document what it is doing. `position` is that of the step, if any."""
    noise = tab.ledger.noise

    async def ask(frame: Frame) -> Sample:
        # What was taken for a long poll is waited for after all, if the page draws a sign of waiting.
        awaits = arrived and any(request.key in noise for request in tab.network.unanswered)
        apart = frame.session is not tab.session  # In the tab's own process, it is only as slow as the page.
        with trio.move_on_after((2 * POLL if is_silent(tab, frame) else MOMENT) if apart else math.inf):
            timers, world = frame.tasks("pending"), await frame.world()
            if position is not None:
                tab.ledger.listen(frame.session)
                world.start("feedback.check", position)
            activity: Activity = value_of(await world.start("pulse.take", arrived, awaits))
            noise.forget(_key(SILENT, frame))
            return Sample(frame, activity, (timers and value_of(await timers)) or [], awaits)
        return Sample(frame, None, [])

    if after_frame:
        await pass_frame(tab)
    samples = [sample for sample in await tab.ask_each(ask, watched(tab)) if sample]
    if len(tab.frames) <= WATCHED_FRAMES and all(sample.activity for sample in samples):
        tab.silent_frames = False
    return samples


def changes(samples: list[Sample], *, arrived: bool) -> Iterator[Pending]:
    """`arrived`: the document is new. If that keeps changing, it is alive, not unfinished."""
    for frame, activity, _, _ in samples:
        for node, rounds in activity["changes"] if activity else ():
            key = _key(f"node {node}", frame) if node else None
            yield Pending("it kept changing", key=key, rounds=rounds, concerns=not arrived)


def pending(samples: list[Sample], debounce: float, last_traffic: float) -> Iterator[Pending]:
    for frame, activity, timers, awaits in samples:
        if not activity:
            yield Pending(SILENT, key=_key(SILENT, frame))
            continue
        if activity["moving"]:
            # Its end must not come before a timer that would have run first.
            may_overtake = any(delay < SOON * 1000 and not repeats(rounds) for delay, rounds in timers)
            yield Pending("an animation was running", skip=None if may_overtake else partial(_skip_paints, frame))
        for delay, rounds in timers:
            if delay <= (MOMENT if rounds else debounce) * 1000:  # A debounce does not come round again.
                yield Pending("it kept setting timers", rounds=rounds)
        expected = awaits or any(delay <= SOON * 1000 and not repeats(rounds) for delay, rounds in timers)
        if activity["shows"] != "content" and (expected or activity["scripted"]):
            firm, until = expected or activity["shows"] == "placeholder", last_traffic + PATIENCE
            yield Pending("it had nothing to show", until, firm=firm, key=_key("drawing", frame), rings=True)


def _skip_paints(frame: Frame) -> None:
    if frame.own_world:
        frame.own_world.start("pulse.skipPaints", MOMENT * 1000)


def _key(what: str, frame: Frame) -> str:
    return f"{what} {frame.id} {frame.document}"
