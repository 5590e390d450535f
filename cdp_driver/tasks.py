"""Small trio helpers that every layer shares."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

import trio

from cdp_driver.errors import Code, Failure

T = TypeVar("T")
R = TypeVar("R")


@asynccontextmanager
async def task_group(*, daemon: bool = False) -> AsyncIterator[trio.Nursery]:
    """A nursery that raises its first error bare. Daemon tasks end with the block."""
    try:
        async with trio.open_nursery() as nursery:
            yield nursery
            if daemon:
                nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        raise error from error.__cause__


async def gather(function: Callable[[T], Awaitable[R]], items: Iterable[T]) -> list[R]:
    """Apply `function` to all items at once, and return the results in order."""
    results: dict[int, R] = {}

    async def apply(index: int, item: T) -> None:
        results[index] = await function(item)

    async with task_group() as nursery:
        for index, item in enumerate(items):
            nursery.start_soon(apply, index, item)
    return [results[index] for index in range(len(results))]


@contextmanager
def within(seconds: float, what: str) -> Iterator[None]:
    """Fail with `delai_depasse` unless the block, which waits for `what`, ends in time."""
    with trio.move_on_after(seconds) as scope:
        yield
    if scope.cancelled_caught:
        raise timed_out(seconds, what)


def timed_out(seconds: float, what: str) -> Failure:
    return Failure(Code.TIMED_OUT, f"Waited {seconds * 1000:.0f} ms for {what}. Look at the page, or raise --timeout.")


class Bell:
    """Wakes whoever waits on state that event handlers change."""

    def __init__(self) -> None:
        self._rung = trio.Event()

    def ring(self) -> None:
        self._rung.set()
        self._rung = trio.Event()

    async def wait(self, seconds: float) -> None:
        with trio.move_on_after(seconds):
            await self._rung.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._rung.wait()
