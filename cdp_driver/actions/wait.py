"""The waits that a scenario asks for by name."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.selectors import Matches, matches
from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Gone
from cdp_driver.page.navigate import network_idle
from cdp_driver.page.reading.text import read_text
from cdp_driver.page.settle.wait import Wait
from cdp_driver.scenario.actions import (
    ElementState,
    Pause,
    WaitForElement,
    WaitForNavigation,
    WaitForQuietNetwork,
    WaitForText,
    WaitForUrl,
)
from cdp_driver.scenario.locators import Selector
from cdp_driver.tasks import within
from cdp_driver.text import quoted, squeezed

SEARCH_SECONDS = 1  # Between two searches for the closed shadow roots that a text may lie in.

STATES: dict[ElementState, tuple[str, Callable[[Matches], bool]]] = {
    "present": ("to be in the page", lambda found: found["present"] > 0),
    "visible": ("to be visible", lambda found: found["seen"]),
    "absent": ("to be gone or hidden", lambda found: not found["shown"]),
}


async def for_element(step: Step, action: WaitForElement) -> None:
    target, (goal, reached) = action.target, STATES[action.state]

    async def holds() -> bool:
        if isinstance(target, Selector):
            return reached(await matches(step.tab.main, target.text))
        from cdp_driver.actions.runtime import names

        # Only what is drawn has a name, so to be there and to be visible are one.
        return bool(await names.matches(step.tab, target)) != (action.state == "absent")

    await _idle(step, action.delay_ms)
    await _poll(step, holds, f"{target.text if isinstance(target, Selector) else target} {goal}")


async def for_text(step: Step, action: WaitForText) -> None:
    wanted = squeezed(action.text)
    search_due = trio.current_time()

    async def holds() -> bool:
        nonlocal search_due
        if any(wanted in notice for notice in step.window.ledger.current.notices):
            return True
        quick = trio.current_time() < search_due
        text = await read_text(step.tab, quick=quick)
        if not quick:
            search_due = trio.current_time() + min(SEARCH_SECONDS, step.timeout / 4)
        return wanted in squeezed(text)

    await _poll(step, holds, f"the visible text {quoted(wanted)}")


async def for_url(step: Step, action: WaitForUrl) -> None:
    part, must_change, before = action.part, action.must_change, step.context.bookmark.before_last_action

    async def holds() -> bool:
        from urllib.parse import unquote

        url = step.tab.main.url
        return (part in url or part in unquote(url)) and not (must_change and url == before.url)

    await _poll(step, holds, f"{'a new' if must_change else 'a'} URL that contains {quoted(part)}")


async def for_navigation(step: Step, action: WaitForNavigation) -> None:
    bookmark = step.context.bookmark

    async def holds() -> bool:
        now, before = step.window.position, bookmark.before_last_action
        return (now.tab, now.navigations) != (before.tab, before.navigations)

    await _poll(step, holds, "a navigation: none has happened since the last action")
    bookmark.before_last_action = step.window.position


async def for_quiet_network(step: Step, action: WaitForQuietNetwork) -> None:
    await network_idle(step.tab, step.timeout)
    step.window.ledger.excuse()


async def pause(step: Step, action: Pause) -> None:
    await _idle(step, action.milliseconds)


async def _idle(step: Step, milliseconds: int) -> None:
    wait = Wait(step.window, step.timeout)
    with trio.move_on_after(milliseconds / 1000):
        while True:
            await _between_polls(step)
    wait.follow_new_tabs()
    step.record(wait)


async def _poll(step: Step, holds: Callable[[], Awaitable[bool]], what: str) -> None:
    wait, before = Wait(step.window, step.timeout), step.window.position
    with within(step.timeout, what):
        while True:
            wait.follow_new_tabs()
            with suppress(Gone):
                if await holds():
                    break
            await _between_polls(step)
    step.window.ledger.excuse()
    if step.window.position != before:
        await step.settle(wait)  # The next step needs the page that came, not only its first bytes.


async def _between_polls(step: Step) -> None:
    if ended := step.tab.session.ended:
        raise ended("a wait")
    await trio.sleep(0.04)
