"""A script in the page, with its assertions; a raw protocol command."""

import re
from typing import Any

import orjson

from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Code, Failure, Json, ProtocolError
from cdp_driver.page.evaluate import evaluate
from cdp_driver.tasks import within
from cdp_driver.text import cut


async def run_script(step: Step) -> None:
    action, wait = step.action, step.wait()
    with within(step.timeout, "the script to give its value"):
        value = await evaluate(step.stage.tab.session, action["script"])
    step.stage.evaluations.append({"index": step.index, "script": action["script"], "valeur": value})
    await step.settle(wait)
    if unmet := _unmet(action, value):
        got = cut(_json(step.stage.redactor.data(value)), 300)
        raise Failure(Code.ASSERTION_FAILED, f"The script gave {got}, which does not {unmet}.")


async def send_command(step: Step) -> None:
    method, wait = step.action["methode"], step.wait()
    with within(step.timeout, f"the reply to {method}"):
        try:
            step.account["resultat"] = await step.stage.tab.session.send(method, step.action.get("params"))
        except ProtocolError as error:
            raise Failure(Code.SCRIPT_FAILED, f"The browser refused {method}: {error.reason}") from None
    await step.settle(wait)


def _unmet(action: Json, value: Any) -> str | None:
    text = value if isinstance(value, str) else _json(value)
    if "attendu" in action and not _equal(value, action["attendu"]):
        return f"equal {_json(action['attendu'])}"
    if "contient" in action:
        listed = isinstance(value, list) and action["contient"] in value
        if value is None or not (listed or action["contient"] in text):
            return f"contain {_json(action['contient'])}"
    if "motif" in action and (value is None or not re.search(action["motif"], text)):
        return f"match {action['motif']}"
    return None


def _equal(one: Any, other: Any) -> bool:
    """As in JSON: to Python, true equals 1."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_equal, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_equal(item, other[key]) for key, item in one.items())
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()
