"""From an action's name to the function that does it. A family is imported when one of its actions runs."""

from collections.abc import Awaitable, Callable
from importlib import import_module

import trio

from cdp_driver.actions.step import Step
from cdp_driver.errors import Failure, Json

FUNCTIONS = {
    "cliquer_som": "clicks.click",
    "cliquer": "clicks.click",
    "cliquer_iframe": "clicks.click",
    "cliquer_visuel": "visual.click_described",
    "remplir_som": "fills.fill",
    "remplir": "fills.fill",
    "remplir_iframe": "fills.fill",
    "touche": "gestures.press_key",
    "survoler": "gestures.hover",
    "glisser": "drags.drag",
    "defiler": "gestures.scroll",
    "televerser": "uploads.upload",
    "naviguer": "moves.navigate",
    "retour": "moves.back",
    "onglet": "moves.switch_tab",
    "capturer": "looks.capture",
    "numeroter": "looks.number",
    "nettoyer_overlay": "looks.hide_overlay",
    "evaluer": "scripts.run_script",
    "cdp": "scripts.send_command",
    "attendre": "waits.for_selector",
    "attendre_selecteur_present": "waits.for_selector",
    "attendre_absence": "waits.for_selector",
    "attendre_url": "waits.for_url",
    "attendre_texte": "waits.for_text",
    "attendre_navigation": "waits.for_navigation",
    "attendre_reseau_calme": "waits.for_quiet_network",
    "pause": "waits.pause",
}
ONLOOKERS = ("waits", "looks")


def prepare(actions: list[Json]) -> None:
    """Import what the steps will need. Meant for the time in which the browser loads the page."""
    for family in {FUNCTIONS[action["type"]].partition(".")[0] for action in actions}:
        import_module(f"cdp_driver.actions.{family}")


async def perform(step: Step) -> Json:
    """Run a step, and return its account."""
    began, stage, action = trio.current_time(), step.stage, step.action
    family, name = FUNCTIONS[action["type"]].split(".")
    function: Callable[[Step], Awaitable[None]] = getattr(import_module(f"cdp_driver.actions.{family}"), name)
    if family not in ONLOOKERS:
        stage.before = stage.whereabouts()
    stage.window.answer = {"accept": action["dialogue"] == "accepter"} if "dialogue" in action else {}
    if "reponse" in action:
        stage.window.answer["promptText"] = action["reponse"]
    try:
        await function(step)
        if stage.typed:
            from cdp_driver.actions.blur import report_corrections

            await report_corrections(step)
    except Failure:
        if step.sent:
            step.account["effets"] = step.effects or ["aucun"]
        raise
    finally:
        stage.window.answer = {}
    head = {"index": step.index, "type": action["type"], "duree_ms": round((trio.current_time() - began) * 1000)}
    return head | step.account | {"effets": step.effects or ["aucun"]}
