"""Run a plan's actions in order, at the pace and within the caps that the settings give."""

from collections.abc import Callable
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.perform import function_for, perform
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.actions.runtime.step import Step, Witness
from cdp_driver.config.settings import Settings
from cdp_driver.errors import Gone
from cdp_driver.output.firewall import Firewall
from cdp_driver.output.outcome import Cap, Cutoff
from cdp_driver.run.plan import Plan
from cdp_driver.scenario.actions import Action, Navigation
from cdp_driver.scenario.locators import Number


def import_verbs(plan: Plan) -> None:
    """Meant for the time in which the browser loads the page."""
    for action in plan.actions:
        function_for(action)


def uses_numbers(plan: Plan) -> bool:
    return any(isinstance(locator, Number) for action in plan.actions for locator in action.locators)


async def run_steps(
    context: Context,
    plan: Plan,
    firewall: Firewall,
    witnesses: list[Witness],
    report: Callable[[StepResult], None],
    only: int | None = None,
) -> Cutoff | None:
    """Each step is reported as it ends, also the one that fails or is interrupted. `only` is the one to run."""
    window, inspected_document = context.window, None
    if context.numbers.wanted:
        from cdp_driver.actions.runtime.follower import Follower

        # Where steps come one at a time, any number may be the next to be used.
        follower = Follower(context, plan.actions, open_ended=only is not None)
        witnesses[:] = [*(witness for witness in witnesses if not isinstance(witness, Follower)), follower]
    positions = (*plan.repeated, *range(plan.first_action, len(plan.actions))) if only is None else (only,)
    for position in positions:
        action = plan.actions[position]
        if cap := _cap_reached(plan.settings, position - plan.first_action, action, window.pages_visited):
            return Cutoff(cap, range(position, len(plan.actions)))
        if position:
            await trio.sleep(plan.settings.action_delay_ms / 1000)
        window.root.connection.phase(f"step {position} {action.type}")
        if inspected_document != window.tab.main.document:
            inspected_document = window.tab.main.document
            with suppress(Gone), trio.move_on_after(1):  # A firewall's page may be gone again by the last look.
                await firewall.inspect(window.tab)
        step, done = Step(context, position, action, witnesses), False
        try:
            for witness in witnesses:
                await witness.step_begins(step)
            await perform(step, action)
            done = True
        finally:
            report(result := step.result(done=done))
            if not done:
                for witness in witnesses:
                    witness.step_failed(result)
        for witness in witnesses:
            await witness.step_done(result)
    return None


def _cap_reached(settings: Settings, position: int, action: Action, pages: int) -> Cap | None:
    if 0 < settings.max_actions <= position:
        return "max_actions"
    # Whether a click navigates is known only afterwards.
    if 0 < settings.max_pages < pages + isinstance(action, Navigation):
        return "max_pages"
    return None
