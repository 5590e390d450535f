"""From an action's name to the function that does it. A family is imported when one of its actions runs."""

from collections.abc import Awaitable, Callable
from importlib import import_module

import trio

from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Failure, Json

FUNCTIONS = {
    "cliquer_som": "click.click",
    "cliquer": "click.click",
    "cliquer_iframe": "click.click",
    "cliquer_visuel": "visual_click.click_described",
    "remplir_som": "fill.verb.fill",
    "remplir": "fill.verb.fill",
    "remplir_iframe": "fill.verb.fill",
    "touche": "gestures.press_key",
    "survoler": "gestures.hover",
    "glisser": "drag.drag",
    "defiler": "gestures.scroll",
    "televerser": "upload.upload",
    "naviguer": "navigate.navigate",
    "retour": "navigate.back",
    "onglet": "navigate.switch_tab",
    "capturer": "capture.capture",
    "numeroter": "capture.number",
    "nettoyer_overlay": "capture.hide_overlay",
    "evaluer": "evaluate.run_script",
    "cdp": "evaluate.send_command",
    "attendre": "wait.for_selector",
    "attendre_selecteur_present": "wait.for_selector",
    "attendre_absence": "wait.for_selector",
    "attendre_url": "wait.for_url",
    "attendre_texte": "wait.for_text",
    "attendre_navigation": "wait.for_navigation",
    "attendre_reseau_calme": "wait.for_quiet_network",
    "pause": "wait.pause",
}
ONLOOKERS = ("wait", "capture")


def prepare(actions: list[Json]) -> None:
    """Import what the steps will need. Meant for the time in which the browser loads the page."""
    for family in {FUNCTIONS[action["type"]].rpartition(".")[0] for action in actions}:
        import_module(f"cdp_driver.actions.{family}")


async def perform(step: Step) -> Json:
    """Run a step, and return its account."""
    began, stage, action = trio.current_time(), step.stage, step.action
    family, name = FUNCTIONS[action["type"]].rsplit(".", 1)
    function: Callable[[Step], Awaitable[None]] = getattr(import_module(f"cdp_driver.actions.{family}"), name)
    if family not in ONLOOKERS:
        stage.before = stage.whereabouts()
    stage.window.answer = {"accept": action["dialogue"] == "accepter"} if "dialogue" in action else {}
    if "reponse" in action:
        stage.window.answer["promptText"] = action["reponse"]
    try:
        await function(step)
        if stage.typed:
            from cdp_driver.actions.fill.blur import report_corrections

            await report_corrections(step)
    except Failure:
        if step.sent:
            step.account["effets"] = step.effects or ["aucun"]
        raise
    finally:
        stage.window.answer = {}
    head = {"index": step.index, "type": action["type"], "duree_ms": round((trio.current_time() - began) * 1000)}
    return head | step.account | {"effets": step.effects or ["aucun"]}
