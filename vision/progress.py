"""Show a person at a terminal that a long wait is still going."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

_QUIET_SECONDS = 2


@asynccontextmanager
async def waiting_for(name: str) -> AsyncIterator[None]:
    """Count the seconds on stderr, if that is a terminal, and wipe the line afterwards."""
    failure = None
    async with anyio.create_task_group() as group:
        if sys.stderr.isatty():
            group.start_soon(_count_seconds, name)
        try:
            yield
        except Exception as error:
            failure = error  # Raised in here, it would reach the caller wrapped in an exception group.
        group.cancel_scope.cancel()
    if failure is not None:
        raise failure


async def _count_seconds(name: str) -> None:
    await anyio.sleep(_QUIET_SECONDS)
    from tqdm import tqdm

    with tqdm(desc=name, initial=_QUIET_SECONDS, bar_format="Waiting for {desc}: {n} s", leave=False) as line:
        while True:
            await anyio.sleep(1)
            line.update()
