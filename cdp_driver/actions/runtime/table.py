"""From an action to the function that does it. A verb's module is imported only if a scenario uses it."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from cdp_driver.actions.runtime.step import Step
from cdp_driver.page.window import Answer
from cdp_driver.scenario import actions as act

Function = Callable[[Step, act.Action], Awaitable[None]]

# Each function takes the step and an action of that class; a test holds the two together.
FUNCTIONS: dict[type[act.Action], str] = {
    act.Click: "click.click",
    act.ClickOrScript: "script_click.click_or_script",
    act.VisualClick: "visual_click.click_described",
    act.Fill: "fill.verb.fill",
    act.FillRelayedCode: "fill.relayed_code.fill_relayed_code",
    act.Press: "press.press_key",
    act.Type: "type_text.type_at_caret",
    act.Hover: "hover.hover",
    act.Drag: "drag.drag",
    act.Scroll: "scroll.scroll",
    act.Upload: "upload.upload",
    act.Navigate: "navigate.navigate",
    act.GoBack: "navigate.back",
    act.SwitchTab: "navigate.switch_tab",
    act.Capture: "capture.capture",
    act.Renumber: "capture.renumber",
    act.HideOverlay: "hide_overlay.hide_overlay",
    act.Evaluate: "evaluate.run_script",
    act.CheckErrors: "check_errors.check_errors",
    act.SendCommand: "send_command.send_command",
    act.WaitForElement: "wait.for_element",
    act.WaitForUrl: "wait.for_url",
    act.WaitForText: "wait.for_text",
    act.WaitForNavigation: "wait.for_navigation",
    act.WaitForQuietNetwork: "wait.for_quiet_network",
    act.Pause: "wait.pause",
}


def function_for(kind: type[act.Action]) -> Function:
    module, _, name = FUNCTIONS[kind].rpartition(".")
    function: Function = getattr(import_module(f"cdp_driver.actions.{module}"), name)
    return function


async def perform(step: Step, action: act.Action) -> None:
    history = step.context.history
    if not action.passive:
        history.before_last_action = step.window.position
    with step.window.answering(Answer(action.accepts_dialog, action.prompt_text)):
        interval = step.options.capture_interval if action.capture_interval is None else action.capture_interval
        if interval and action.waits:
            from cdp_driver.actions.runtime.interval import capturing_every

            async with capturing_every(step, interval):
                await function_for(type(action))(step, action)
        else:
            await function_for(type(action))(step, action)
        if history.focused_fills:
            from cdp_driver.actions.fill.blur import report_corrections

            await report_corrections(step)
