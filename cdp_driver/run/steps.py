"""Run a scenario's actions in order, at the pace and within the caps that the settings give."""

from contextlib import suppress

import trio

from cdp_driver.actions.runtime.context import Stage
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.table import perform
from cdp_driver.config.settings import Settings
from cdp_driver.errors import Gone, Json
from cdp_driver.output.signals import Signals
from cdp_driver.output.wire import Progress, pages_visited
from cdp_driver.run.plan import Plan
from cdp_driver.scenario.language import VERBS


async def run_steps(stage: Stage, plan: Plan, progress: Progress, signals: Signals) -> None:
    glanced = None
    for index, action in enumerate(plan.actions):
        if cap := _cap_reached(plan.settings, index, action, pages_visited(stage)):
            progress.cap, progress.skipped = cap, list(range(index, len(plan.actions)))
            signals.reasons.append(f"The cap {cap} was reached: the actions from {index} on were not run.")
            return
        if index:
            await trio.sleep(plan.settings.action_delay_ms / 1000)
        stage.window.root.connection.phase(f"step {index} {action['type']}")
        if glanced != (glanced := stage.tab.main.document):
            await _glance(stage, signals)
        step = Step(stage, index, action)
        try:
            progress.steps.append(await perform(step))
        finally:
            progress.mutated |= step.sent and VERBS[action["type"]].mutative
            if len(progress.steps) == index:
                progress.stopped = {"index_action": index, "entree_envoyee": step.sent, **step.account}


def _cap_reached(settings: Settings, index: int, action: Json, pages: int) -> str | None:
    if 0 < settings.max_actions <= index:
        return "max_actions_par_run"
    # Whether a click navigates is known only afterwards.
    if 0 < settings.max_pages < pages + (action["type"] in ("naviguer", "retour")):
        return "max_pages_par_run"
    return None


async def _glance(stage: Stage, signals: Signals) -> None:
    """A challenge may be gone again by the last look."""
    with suppress(Gone), trio.move_on_after(1):
        await signals.glance(stage.tab)
