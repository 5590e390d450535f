"""One action under way: its deadline, the account that it gives, and the wait that belongs to it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

import trio

from cdp_driver.actions.runtime.context import Stage
from cdp_driver.errors import Failure, Gone, Json
from cdp_driver.page.settle.wait import CLICK_DEBOUNCE_MS, Wait
from cdp_driver.tasks import within

T = TypeVar("T")

ANSWER_SECONDS = 2  # However short the timeout, the page has this long to answer one question.


class NotYet(Failure):
    """A failure that waiting may mend."""


class Step:
    def __init__(self, stage: Stage, index: int, action: Json) -> None:
        self.stage, self.index, self.action = stage, index, action
        self.timeout: float = action.get("timeout_ms", stage.options.timeout_ms) / 1000
        self.deadline: float = trio.current_time() + self.timeout
        self.account: Json = {}
        self.effects: list[str] = []
        self.sent = False  # Its input has left, so the server may have changed.

    @property
    def late(self) -> bool:
        return trio.current_time() >= self.deadline

    def extend(self, seconds: float) -> None:
        self.deadline = max(self.deadline, trio.current_time() + seconds)

    @contextmanager
    def answering(self) -> Iterator[None]:
        seconds = max(self.deadline - trio.current_time(), ANSWER_SECONDS)
        with within(seconds, "the page to answer: a script or a pending navigation keeps it busy"):
            yield

    async def retry(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try until the timeout, then fail for the last reason. An attempt must send no input."""
        pause = 0.02
        while True:
            try:
                with self.answering():
                    return await attempt()
            except (NotYet, Gone):
                if self.late:
                    raise
            await trio.sleep(pause)
            pause = min(pause * 1.5, 0.15)

    def wait(self, debounce_ms: int = CLICK_DEBOUNCE_MS) -> Wait:
        """Call it just before the input."""
        asks = self.action["type"].startswith(("cliquer", "touche"))
        wait = Wait(self.stage.window, self.timeout, debounce_ms, asks=asks)
        wait.begin()
        self.sent = True
        return wait

    async def settle(self, wait: Wait) -> None:
        try:
            await wait.settle()
        finally:
            self.record(wait)
        await self.stage.finish_downloads(self.timeout)

    def record(self, wait: Wait) -> None:
        self.effects += [effect for effect in wait.effects if effect not in self.effects]
        self.stage.note(wait)
        if wait.unsettled:
            self.account["attente_abandonnee"] = wait.unsettled

    @asynccontextmanager
    async def acting(self, debounce_ms: int = CLICK_DEBOUNCE_MS, *, scripted: bool = False) -> AsyncIterator[Wait]:
        """The block sends the input; what that sets off is then seen through. `scripted`: it starts with a script."""
        wait = self.wait(debounce_ms)
        with self.handling():
            if not scripted:
                await wait.ready()
            yield wait
        await self.settle(wait)

    @contextmanager
    def handling(self) -> Iterator[None]:
        with within(max(self.timeout, ANSWER_SECONDS), "the page to take the input: a script keeps it busy"):
            yield
