"""One fill for every control: it replaces, then reads back."""

from collections.abc import Awaitable, Callable

from cdp_driver.actions.fill import drawn_list, editor, native, sections, slider, text
from cdp_driver.actions.fill.field import TEXT_KINDS, Field
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Changed, Target
from cdp_driver.scenario.actions import Fill, Secret

FILLERS: dict[str | None, Callable[[Field], Awaitable[None]]] = {
    "text": text.type_value,
    "editor": editor.replace_text,
    "prompt": editor.type_at_prompt,
    "sections": sections.type_sections,
    "assigned": native.assign,
    "select": native.select,
    "toggle": native.toggle,
    "list": drawn_list.pick,
    "slider": slider.slide,
}


async def fill(step: Step, action: Fill) -> None:
    target = Target(step, action.target)
    while True:
        try:
            return await _fill(await Field.find(step, action, target), action)
        except Changed:  # The target became another element before any input was sent, so it is sought again.
            if step.late:
                raise


async def _fill(field: Field, action: Fill) -> None:
    if not isinstance(action.value, Secret):
        await FILLERS[field.facts["kind"]](field)
    elif field.facts["kind"] in TEXT_KINDS:
        from cdp_driver.actions.fill.secret import type_secret

        await type_secret(field, action.value)
    else:
        raise field.refusal("is no text field, and only those take a secret.")
