"""One fill for every control: it replaces, then reads back."""

from collections.abc import Awaitable, Callable

from cdp_driver.actions.fill import choice as choices
from cdp_driver.actions.fill import text as texts
from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.runtime.step import Step
from cdp_driver.scenario.language import SECRET, TOTP

FILLERS: dict[str, Callable[[Field], Awaitable[None]]] = {
    "text": texts.type_value,
    "editor": texts.type_value,
    "assigned": choices.assign,
    "select": choices.select,
    "toggle": choices.toggle,
    "list": choices.pick,
    "slider": choices.slide,
}


async def fill(step: Step) -> None:
    field = await Field.find(step)
    if step.action["valeur"] not in (SECRET, TOTP):
        await FILLERS[field.facts["kind"]](field)
    elif field.facts["kind"] in ("text", "editor"):
        await texts.type_secret(field)
    else:
        raise field.refusal("is no text field, and only those take a secret.")
