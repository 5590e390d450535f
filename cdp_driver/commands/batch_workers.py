"""The workers of a batch: each takes the next URL, visits it in a context of its own, and prints its line."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial

import trio
from tqdm import tqdm

from cdp_driver.addresses import to_url
from cdp_driver.errors import Code, Failure, Json, as_failure
from cdp_driver.page.browser import Chromium
from cdp_driver.run.call import Call
from cdp_driver.run.launch import path_for
from cdp_driver.run.plan import Plan
from cdp_driver.run.visit import Visit
from cdp_driver.tasks import gather


class Crew:
    def __init__(self, call: Call, plan: Plan, urls: list[str], jobs: int, emit: Callable[[Json], None]) -> None:
        self._call, self._plan, self._jobs, self._emit = call, plan, jobs, emit
        self._waiting = deque(enumerate(urls))
        self._suspects: deque[tuple[int, str]] = deque()  # They were open together when the browser was lost.
        self._printing = trio.Lock()
        self._next_start = 0.0
        self.bar = tqdm(total=len(urls), unit="page", disable=None, leave=False)

    async def run(self, chromium: Chromium) -> bool:
        """True if the browser was lost before the end. The suspects are then tried alone, to find whose fault it is."""
        await self._work(chromium, self._suspects, alone=True)
        await gather(lambda _: self._work(chromium, self._waiting, alone=self._jobs == 1), range(self._jobs))
        return bool(self._suspects or self._waiting)

    async def _work(self, chromium: Chromium, queue: deque[tuple[int, str]], *, alone: bool) -> None:
        while queue and not chromium.root.ended:
            index, url = queue.popleft()
            await self._keep_pace()
            began = time.monotonic()
            result, failure = await self._visit(chromium, index, url)
            if failure and chromium.root.ended and not alone:
                self._suspects.append((index, url))
                return
            if failure:
                self._call.facts["echecs"] += 1
                self._call.facts.setdefault("erreur", failure.code)
            elapsed_ms = round((time.monotonic() - began) * 1000)
            await self._print(self._call.present({"index": index, "url": url, **result}, failure, elapsed_ms))

    async def _keep_pace(self) -> None:
        start = max(self._next_start, time.monotonic())
        self._next_start = start + self._plan.settings.action_delay_ms / 1000
        await trio.sleep(max(0, start - time.monotonic()))

    async def _print(self, line: Json) -> None:
        async with self._printing:
            self.bar.clear()
            # In a thread: a slow reader must not use up the time of the pages that are open.
            await trio.to_thread.run_sync(self._emit, line, abandon_on_cancel=True)
            if not self.bar.update():
                self.bar.refresh()

    async def _visit(self, chromium: Chromium, index: int, url: str) -> tuple[Json, Failure | None]:
        visit, failure = None, None
        try:
            address = to_url(url)
            async with chromium.isolated_window() as window:
                visit = Visit(self._call, self._plan, window, partial(self._path_for, index))
                await visit.run(address)
        except Exception as error:
            failure = as_failure(error)
            if not visit and failure.code == Code.TIMED_OUT:
                chromium.root.connection.close("it no longer opens tabs")
        return visit.result(failed=bool(failure)) if visit else {}, failure

    def _path_for(self, index: int, name: str) -> str:
        return path_for(self._call, self._plan, f"{index}_{name}")
