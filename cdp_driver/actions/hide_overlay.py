"""Hide what covers the page."""

from cdp_driver.actions.runtime.selectors import matches
from cdp_driver.actions.runtime.step import Step
from cdp_driver.scenario.actions import HideOverlay


async def hide_overlay(step: Step, action: HideOverlay) -> None:
    """With nothing to hide it succeeds, and says so: a banner is often there on some visits only."""
    frame = step.tab.main
    await step.retry(lambda: matches(frame, action.selector))
    async with step.acting():
        step.details["hidden_count"] = await frame.call("query.hide", action.selector)
