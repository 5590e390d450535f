"""Connect to a call's browser and do a job there, until it ends or a signal stops it."""

import gc
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import TYPE_CHECKING

import trio

from cdp_driver.browser.link import START_SECONDS, link_to_process, link_to_url
from cdp_driver.browser.process import BrowserProcess
from cdp_driver.output.wire import models_used
from cdp_driver.page.browser import Chromium
from cdp_driver.page.window import TabSetup
from cdp_driver.run.call import Call
from cdp_driver.run.launch import path_for
from cdp_driver.run.plan import Plan
from cdp_driver.run.visit import Visit
from cdp_driver.tasks import within

if TYPE_CHECKING:
    from cdp_driver.protocol.trace import Trace

Job = Callable[[Chromium], Awaitable[bool | None]]  # True asks to go on in a new browser.


def drive(call: Call, plan: Plan, process: BrowserProcess | None, job: Job) -> None:
    async def main() -> None:
        token = trio.lowlevel.current_trio_token()
        with trio.CancelScope() as scope, call.interrupts.stopping_by(lambda: token.run_sync_soon(scope.cancel)):
            await _connected(call, plan, process, job)
        if scope.cancelled_caught:
            call.interrupts.check()

    if not gc.isenabled():
        gc.freeze()  # What was imported lives to the end, and need never be scanned.
        gc.enable()
    trio.run(main)


async def _connected(call: Call, plan: Plan, process: BrowserProcess | None, job: Job) -> None:
    options, trace = plan.options, None
    async with AsyncExitStack() as stack:
        if options.trace:
            from cdp_driver.protocol.trace import Trace

            trace = Trace(options.trace, call.started, call.redactor, complete=options.complete_trace)
            stack.callback(_close_trace, call, trace)
        assert call.workspace
        setup = TabSetup(
            viewport=options.viewport if process or options.width or options.height else None,
            download_folder=os.path.join(call.workspace.folder, "downloads"),
            stealth=options.stealth,
            credentials=plan.answer_challenge if options.http_credentials or plan.proxy_login else None,
        )
        while True:
            link = link_to_process(process, trace) if process else link_to_url(options.cdp_url or "", trace)
            async with link as connection:
                if not await job(await Chromium.open(connection, setup)):
                    return
            if process:
                process.restart()


def _close_trace(call: Call, trace: "Trace") -> None:
    trace.close()
    if trace.fault:
        call.warn("trace_erreur", f"The trace is cut short: {trace.fault}.")


async def visit_page(
    call: Call, plan: Plan, chromium: Chromium, run: Callable[[Visit], Awaitable[None]] | None = None
) -> None:
    """The job of every command but `batch`: one visit, whose result is the call's however it ends."""
    if plan.options.cdp_url:
        from cdp_driver.run.attach import current_tab

        with within(START_SECONDS, "the browser to list its tabs"):
            target = await current_tab(plan.options.cdp_url, chromium.root)
        window = await chromium.first_window(target, plan.options.timeout_ms / 1000)
    else:
        window = await chromium.first_window()
    visit, failed = Visit(call, plan, window, partial(path_for, call, plan)), True
    call.url = call.url or window.tab.main.url
    try:
        await (run(visit) if run else visit.run(plan.url))
        failed = False
    finally:
        call.result = visit.result(failed=failed)
        call.facts |= {"mutatif": visit.progress.mutated, "captures": visit.stage.captures}
        call.facts |= {"modeles": models_used(visit.stage)}
