"""Go to a URL, go back, change tab."""

from urllib.parse import urljoin, urlsplit

from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Code, Failure
from cdp_driver.page.effects import Effect
from cdp_driver.page.navigate import go_back, go_to, wait_until
from cdp_driver.page.settle.finish import finish
from cdp_driver.page.settle.wait import Wait
from cdp_driver.scenario.actions import GoBack, Navigate, SwitchTab


async def navigate(step: Step, action: Navigate) -> None:
    tab, given = step.tab, action.url
    url = urljoin(tab.main.url, given)
    if urlsplit(url).scheme not in ("http", "https", "file"):
        raise Failure(Code.NAVIGATION_FAILED, f"{given} is relative, and this page ({tab.main.url}) gives it no base.")
    await finish(step.window, [step.tab], step.timeout)
    wait = step.begin_wait()
    step.mark_sent()
    with step.window.leaving_page():
        response = await go_to(tab, url, step.timeout)
    await _arrive(step, wait)
    if response and Effect.NAVIGATION not in step.effects:  # A download or a 204: the page is still the old one.
        step.details["http_status"] = response.status


async def back(step: Step, action: GoBack) -> None:
    await finish(step.window, [step.tab], step.timeout)
    wait = step.begin_wait()
    step.mark_sent()
    with step.window.leaving_page():
        with step.handling():
            await go_back(step.tab)
        await _arrive(step, wait)


async def switch_tab(step: Step, action: SwitchTab) -> None:
    window, index = step.window, action.index
    if index >= len(window.open_tabs):
        message = f"There is no tab {index}: the open ones are 0 to {len(window.open_tabs) - 1}."
        raise Failure(Code.NAVIGATION_FAILED, message)
    if window.open_tabs[index] is not window.tab:
        window.choose(window.open_tabs[index])
        step.effects.append(Effect.TAB)
    await step.settle(Wait(window, step.timeout))


async def _arrive(step: Step, wait: Wait) -> None:
    await wait_until(step.tab, wait, step.options.wait_until or "auto", step.timeout)
    step.record(wait)
    await step.context.finish_downloads(step.timeout)
    if response := step.tab.response:
        step.details["http_status"] = response.status
