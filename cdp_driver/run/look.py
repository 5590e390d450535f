"""The last look at the page: captures, tree, text, signals."""

import orjson

from cdp_driver.actions.runtime.camera import Camera, Paths
from cdp_driver.actions.runtime.context import Stage
from cdp_driver.errors import Json
from cdp_driver.files import write_file
from cdp_driver.output.signals import Signals
from cdp_driver.page.reading import read_text, read_tree


async def observe(stage: Stage, result: Json, *, scoped: bool) -> Camera:
    """Fills `result` as it goes, so that a failure keeps what was seen."""
    options, tab = stage.options, stage.tab
    camera = await Camera.point(stage, whole=options.full_page)
    result |= await camera.look(_paths(stage) if options.capture else None, som=options.som)
    scope = None
    if options.scope and scoped and (options.a11y or options.text):
        from cdp_driver.actions.runtime.selectors import select

        scope = (await select(tab.main, options.scope, stage.redactor.text)).key
    if options.a11y:
        tree = await read_tree(tab, scope, stage.redactor.text, stage.redactor.data, numbered=options.som)
        result |= budgeted(stage, "a11y_tree", tree)
    if options.text:
        result |= budgeted(stage, "texte_page", await read_text(tab, tab.main, scope))
    return camera


def budgeted(stage: Stage, key: str, value: object, name: str | None = None) -> Json:
    """Past the budget, the start of the value's text, and a file that holds the whole."""
    text = stage.redactor.text(value) if isinstance(value, str) else orjson.dumps(value).decode()
    if len(text) <= stage.options.max_characters:
        return {key: value}
    path = write_file(stage.path_for(f"{name or key}.{'txt' if isinstance(value, str) else 'json'}"), text.encode())
    return {key: text[: stage.options.max_characters - 1] + "…", f"{key}_fichier": path}


async def check_sign_in(stage: Stage, signals: Signals) -> None:
    positive, negative = stage.options.auth_indicator, stage.options.auth_indicator_negative
    if not (positive or negative):
        return
    found = {
        selector: await stage.tab.main.call("query.find", selector) for selector in (positive, negative) if selector
    }
    faults = [f"{selector} is not a valid selector" for selector, seen in found.items() if seen.get("invalid")]
    if positive and not found[positive].get("shown"):
        faults.append(f"{positive} is not visible")
    if negative and found[negative].get("shown"):
        faults.append(f"{negative} is visible")
    signals.clear_flag("auth_status", "active")
    if faults:
        signals.raise_flag("auth_status", "inactive", f"The page does not look signed in: {faults[0]}.")


def _paths(stage: Stage) -> Paths:
    if not (output := stage.options.output):
        return Paths(stage.path_for("capture.png"), stage.path_for("capture_som.png"))
    return Paths(output, f"{output[:-4] if output.lower().endswith('.png') else output}_som.png")
