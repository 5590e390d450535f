"""The one loop of a wait: look at the page, ask each source what is pending, and end when nothing holds it."""

import math
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import trio

from cdp_driver.page.settle.bounds import GRACE, MOMENT
from cdp_driver.page.settle.noise import Noise, repeats
from cdp_driver.tasks import Bell

POLL = 0.05


class Pending(NamedTuple):
    what: str = ""  # As in "the wait gave up: ...". Empty if that would be no news.
    until: float = math.inf  # Past this time it is still pending, but holds no wait.
    firm: bool = False  # It has an end, like a request. Other work, like a changing page, gets only the grace.
    key: str | None = None  # By which it is known again, if it outlasts this wait.
    rounds: int = 0  # How often it has come back without being asked.
    concerns: bool = False  # If a step leaves it unfinished, that is a reason.
    rings: bool = False  # An event tells of its end, so there is no need to look at every frame.
    skip: Callable[[], object] | None = None  # Brings its end forward. Used only while nothing else holds the wait.


# It is given the time at which the last look began, and must change nothing.
Source = Callable[[float], Iterable[Pending]]


def without_noise(pending: Iterable[Pending], noise: Noise) -> Iterator[Pending]:
    """What repeats is waited for less: a poll's request only for the grace, and a clock's tick not at all."""
    for one in pending:
        if one.key in noise:
            continue
        if not repeats(one.rounds):
            yield one
        elif one.firm:
            yield one._replace(firm=False)


async def see_through(
    look: Callable[[], Awaitable[bool]], sources: Sequence[Source], noise: Noise, bell: Bell, deadline: float
) -> list[Pending] | None:
    """What was still pending at the end; None as soon as `look` finds that the document is being left."""
    grace_ends, calm_looks_due = trio.current_time() + GRACE, 1
    while True:
        looked = trio.current_time()
        if not await look():
            return None
        now = trio.current_time()
        pending = [one for source in sources for one in without_noise(source(looked), noise)]
        if any(one.firm and now < one.until for one in pending):
            grace_ends = now + GRACE
        else:  # A page that was too busy to be looked at has had no chance to show that it is calm.
            grace_ends += max(0, now - looked - MOMENT / 2)
        holding = [one for one in pending if now < min(one.until, grace_ends, deadline)]
        # After any sign of life, one calm frame may only be the gap between two parts of the page's work.
        calm_looks_due = 2 if holding else calm_looks_due - 1
        if not holding and (pending or not calm_looks_due):
            noise.learn(one.key for one in pending if one.key)
            return pending
        if all(one.skip for one in holding):
            for skip in filter(None, (one.skip for one in holding)):
                skip()
        if any(one.rings for one in holding):
            await bell.wait(POLL)
