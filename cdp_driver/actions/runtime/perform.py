"""From an action to the function that does it. A verb's module is imported only if a scenario uses it."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from cdp_driver.actions.runtime.step import Step
from cdp_driver.page.window import Answer
from cdp_driver.scenario.actions import Action

Function = Callable[[Step, Action], Awaitable[None]]


def function_for(action: Action) -> Function:
    module, _, name = action.performer.rpartition(".")
    function: Function = getattr(import_module(f"cdp_driver.actions.{module}"), name)
    return function


async def perform(step: Step, action: Action) -> None:
    bookmark = step.context.bookmark
    if not action.passive:
        bookmark.before_last_action = step.window.position
    with step.window.answering_dialogs(Answer(action.accepts_dialog, action.prompt_text)):
        interval = step.options.capture_interval if action.capture_interval is None else action.capture_interval
        if interval and action.waits:
            from cdp_driver.actions.runtime.interval import capturing_every

            async with capturing_every(step, interval):
                await function_for(action)(step, action)
        else:
            await function_for(action)(step, action)
        if step.window.ledger.corrections:
            from cdp_driver.actions.fill.blur import report_corrections

            report_corrections(step)
