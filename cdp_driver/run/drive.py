"""Connect to a call's browser and do a job there, until it ends or a signal stops it."""

import gc
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

import trio

from cdp_driver.browser.source import BrowserSource
from cdp_driver.errors import Failure
from cdp_driver.output.outcome import Outcome
from cdp_driver.page.browser import Chromium
from cdp_driver.page.window import TabSetup
from cdp_driver.run.call import Call
from cdp_driver.run.launch import path_for
from cdp_driver.run.plan import Plan
from cdp_driver.run.visit import Visit

if TYPE_CHECKING:
    from cdp_driver.protocol.trace import Trace

Job = Callable[[Chromium], Awaitable[bool | None]]  # True asks to go on in a new browser.


def drive(call: Call, plan: Plan, source: BrowserSource, job: Job) -> Failure | None:
    """Gives what ended the job early, if anything did. The job keeps what it had done by then."""

    async def main() -> None:
        token = trio.lowlevel.current_trio_token()
        with trio.CancelScope() as scope, call.interrupts.stopping_by(lambda: token.run_sync_soon(scope.cancel)):
            await _connected(call, plan, source, job)
        if scope.cancelled_caught:
            call.interrupts.check()

    if not gc.isenabled():
        gc.freeze()  # What was imported lives to the end, and need never be scanned.
        gc.enable()
    try:
        trio.run(main)
    except Exception as error:
        return call.interrupts.explain(error)
    return None


def visit_page(
    call: Call, plan: Plan, source: BrowserSource, run: Callable[[Visit], Awaitable[None]] = Visit.run
) -> Outcome:
    """The job of every command but `batch`: one visit, whose outcome is the call's however it ends."""
    outcome = Outcome()

    async def job(chromium: Chromium) -> None:
        nonlocal outcome
        seconds, keeping = plan.options.timeout_ms / 1000, None
        if plan.kept:
            from cdp_driver.run.kept.visit import KeptVisit

            keeping = KeptVisit(plan.kept, chromium)
        window = await (keeping.window(seconds) if keeping else chromium.window_from(source, seconds))
        call.note_purpose(plan.url or window.tab.main.url, plan.options.intention)
        visit = Visit(plan, window, call.redactor, partial(path_for, call, plan), outlives_call=source.outlives_call)
        try:
            async with keeping.around(visit) if keeping else nullcontext():
                await run(visit)
        finally:
            outcome = visit.outcome()

    failure = drive(call, plan, source, job)
    return outcome._replace(failure=failure)


async def _connected(call: Call, plan: Plan, source: BrowserSource, job: Job) -> None:
    options = plan.options
    setup = TabSetup(
        display=options.display,
        download_folder=os.path.join(plan.kept.folder if plan.kept else call.workspace.folder, "downloads"),
        stealth=plan.launch.stealth,
        credentials=plan.answer_challenge if options.http_credentials or plan.proxy_login else None,
        sized=not (options.cdp_url or plan.launch.window),
        guards_unsaved_work=bool(plan.kept),
        hosts=plan.launch.hosts,
        attended=plan.launch.window,
        requests=plan.requests,
        borrowed=bool(options.cdp_url),
    )
    product = plan.kept.found.product if plan.kept else ""
    with _tracing(call, plan) as trace:
        while True:
            async with source.connect(trace) as connection:
                if not await job(await Chromium.open(connection, setup, product)):
                    return
            source.restart()


@contextmanager
def _tracing(call: Call, plan: Plan) -> "Iterator[Trace | None]":
    if not plan.options.trace:
        yield None
        return
    from cdp_driver.protocol.trace import Trace

    trace = Trace(plan.options.trace, call.started, call.redactor, complete=plan.options.complete_trace)
    try:
        yield trace
    finally:
        trace.close()
        if trace.fault:
            call.note_trace_fault(f"The trace is cut short: {trace.fault}.")
