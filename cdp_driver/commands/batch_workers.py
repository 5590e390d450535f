"""The workers of a batch: each takes the next URL, visits it in a window of its own, and prints its line."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AsyncExitStack, nullcontext
from functools import partial

import trio
from tqdm import tqdm

from cdp_driver.addresses import to_url
from cdp_driver.errors import Code, Json, as_failure
from cdp_driver.output import wire
from cdp_driver.output.outcome import BatchItem, Outcome
from cdp_driver.page.browser import Chromium
from cdp_driver.page.recycle import recycle
from cdp_driver.run.call import Call
from cdp_driver.run.launch import path_for
from cdp_driver.run.plan import Plan
from cdp_driver.run.visit import Visit
from cdp_driver.tasks import gather


class Workers:
    def __init__(
        self, call: Call, plan: Plan, urls: list[str], jobs: int, emit: Callable[[Json], None], *, outlives_call: bool
    ) -> None:
        self._call, self._plan, self._jobs, self._emit = call, plan, jobs, emit
        self._outlives_call = outlives_call
        self.failures: list[str] = []
        self._waiting = deque(enumerate(urls))
        self._suspects: deque[tuple[int, str]] = deque()  # They were open together when the browser was lost.
        self._printing = trio.Lock()
        self._next_start = 0.0
        self._context: Json | None = None  # The browser context of --contexte-partage.
        self._recycled: list[str] = []  # Its tabs that are blank again, ready for another URL.
        self._tab_session = plan.session
        self._unrestored: tuple[str, ...] = ()
        self.bar = tqdm(total=len(urls), unit="page", disable=None, leave=False)

    async def run(self, chromium: Chromium) -> bool:
        """True if the browser was lost before the end. The suspects are then tried alone, to find whose fault it is."""
        async with AsyncExitStack() as stack:
            if self._plan.shares_context:
                self._recycled = []
                self._context = await stack.enter_async_context(chromium.new_context())
                await self._resume_session(chromium, self._context)
            await self._work(chromium, self._suspects, alone=True)
            await gather(lambda _: self._work(chromium, self._waiting, alone=self._jobs == 1), range(self._jobs))
        return bool(self._suspects or self._waiting)

    async def _resume_session(self, chromium: Chromium, context: Json) -> None:
        if session := self._plan.session:
            from cdp_driver.session.transfer import restore_state, with_session_storage_only

            async with chromium.window_in(context) as window:
                path = self._plan.options.resume_session or ""
                self._unrestored = await restore_state(window, session, path, replace=True)
            self._tab_session = with_session_storage_only(session)

    async def _work(self, chromium: Chromium, queue: deque[tuple[int, str]], *, alone: bool) -> None:
        while queue and not chromium.root.ended:
            index, url = queue.popleft()
            await self._keep_pace()
            began = time.monotonic()
            outcome = await self._visit(chromium, index, url)
            if outcome.failure and chromium.root.ended and not alone:
                self._suspects.append((index, url))
                return
            if outcome.failure:
                self.failures.append(outcome.failure.code)
            receipt = self._call.receipt._replace(duration_ms=round((time.monotonic() - began) * 1000))
            await self._print(wire.result(outcome, receipt, self._call.redactor))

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

    async def _visit(self, chromium: Chromium, index: int, url: str) -> Outcome:
        visit, outcome, failure = None, None, None
        try:
            plan = self._plan._replace(url=to_url(url), session=self._tab_session)
            own_path, shared = partial(self._path_for, index), self._context
            async with (
                nullcontext(shared) if shared else chromium.new_context() as context,
                chromium.window_in(context, self._recycled.pop() if self._recycled else None) as window,
            ):
                visit = Visit(plan, window, self._call.redactor, own_path, outlives_call=self._outlives_call)
                await visit.run()
                outcome = visit.outcome()
                if shared and self._waiting and (target := await recycle(window)):
                    self._recycled.append(target)
        except Exception as error:
            failure = as_failure(error)
            if not visit and failure.code == Code.TIMED_OUT:
                chromium.root.connection.close("it no longer opens tabs")
        outcome = outcome or (visit.outcome() if visit else Outcome())
        session = outcome.session._replace(unrestored=self._unrestored)
        return outcome._replace(failure=failure, session=session, batch_item=BatchItem(index, url))

    def _path_for(self, index: int, name: str) -> str:
        return path_for(self._call, self._plan, f"{index}_{name}")
