"""Where a visit finishes what its steps set off: before the look if the page stays, after it if the page ends."""

from cdp_driver.page.settle.finish import Fate, finish, hear_out
from cdp_driver.page.settle.timers import hold_timers, resume_timers
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import Window
from cdp_driver.run.plan import Plan


def fate_of(plan: Plan) -> Fate:
    if plan.kept:
        return "held" if plan.kept.record.seconds else "ends"
    return "runs" if plan.options.cdp_url else "ends"


async def after_waking(window: Window, plan: Plan) -> None:
    """Resume the timers of a kept page.

    For a call that acts, they go on as if no time had passed. One that only looks or waits finds them due.
    """
    resume_timers(window, stood_still=any(not action.passive for action in plan.actions) and not plan.url)
    if plan.url:
        await finish(window, [window.tab], plan.options.timeout_ms / 1000)
        window.ledger.open_load()


async def before_look(window: Window, plan: Plan) -> None:
    """Timers change the page, and the next call will use the numbers of the look."""
    fate = fate_of(plan)
    if fate == "ends":
        return
    window.root.connection.phase("finish")
    timeout = plan.options.timeout_ms / 1000
    wait = Wait(window, timeout, asks=False)
    if await finish(window, window.open_tabs, timeout, fate):
        await wait.settle()


async def after_look(window: Window, plan: Plan) -> None:
    window.root.connection.phase("finish")
    fate, timeout = fate_of(plan), plan.options.timeout_ms / 1000
    if fate == "ends":
        await finish(window, window.open_tabs, timeout)
        return
    if fate == "held":
        hold_timers(window)
    await hear_out(window, timeout)
