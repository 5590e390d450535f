"""Fill the browser's own controls that are not typed into: dates, ranges, lists and checkboxes."""

from contextlib import suppress
from functools import partial
from typing import TypedDict

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.runtime.step import NotSent
from cdp_driver.errors import Gone
from cdp_driver.keyboard import NAMED
from cdp_driver.page.input.events import delivered, press
from cdp_driver.scenario.check import FLAGS
from cdp_driver.text import cut, quoted

FORMATS = {
    "date": "2031-03-09",
    "time": "14:30",
    "datetime-local": "2031-03-09T14:30",
    "month": "2031-03",
    "week": "2031-W10",
    "color": "#0b52c7",
    "range": "50",
}


class Assignment(TypedDict, total=False):
    value: str  # As the field writes it.
    refused: str  # Present if the field does not take the value: its bounds, or "" if it has none.


class Choice(TypedDict, total=False):
    missing: int  # Which of the wanted texts no option has.
    options: list[str]
    twins: list[str]  # The values of options that share a wanted label.


async def assign(field: Field) -> None:
    text = field.text
    async with field.step.acting(scripted=True) as wait:
        outcome: Assignment = await field.enter(wait, "fields.assign", text)
        if "refused" in outcome:
            bounds = outcome["refused"] and f" ({outcome['refused']})"
            example = FORMATS[field.facts["type"] or ""]
            raise field.refusal(f"does not take {quoted(cut(text))}: write it like {example}{bounds}.", NotSent)
        slides = field.facts["type"] == "range" and wait.heard
        if slides:
            await _tap(field, "shift")  # Many sliders act only when a key or the pointer is released.
    if slides and field.facts["tucked"] and not wait.requested:
        # A slider that the page draws over this input may act only on a real move: one step away, and one back.
        # That is left out if the page has already sent a request for the new value.
        lowest = await field.afterwards(partial(field.element.call, "fields.isLowest"), False)
        async with field.step.acting(scripted=True):
            for key in ("arrowup", "arrowdown") if lowest else ("arrowdown", "arrowup"):
                await _tap(field, key)
    got = await field.afterwards(partial(field.element.call, "fields.read"), outcome["value"])
    if got != outcome["value"]:
        raise field.refusal(f"was set back to {quoted(got)} by the page.")


async def _tap(field: Field, key: str) -> None:
    with suppress(Gone):
        await field.element.frame.call("activity.nextFrame")
        if await field.element.call("fields.hasFocus"):
            await delivered(press(field.keyboard, NAMED[key]))


async def select(field: Field) -> None:
    texts = field.values if field.facts["multiple"] else [field.text]

    async def attempt() -> None:
        # Options often come later than their list.
        outcome: Choice = await field.element.call("fields.choose", texts, False)
        if "missing" in outcome:
            raise field.lacks_option(texts[outcome["missing"]], outcome["options"])
        if "twins" in outcome:
            raise field.refusal(
                "has several options with that label. Give one of their values.", options=outcome["twins"]
            )

    await field.step.retry(attempt)
    async with field.step.acting(scripted=True) as wait:
        chosen = (await field.enter(wait, "fields.choose", texts, True)).get("values")
    if chosen is None or await field.afterwards(partial(field.element.call, "fields.selection"), chosen) != chosen:
        raise field.refusal("did not keep the choice: the page changed it.")


async def toggle(field: Field) -> None:
    wanted = FLAGS.get(field.text.lower())
    if wanted is None:
        raise field.refusal("takes true or false.")
    if wanted == field.facts["checked"]:
        return
    if not wanted and field.facts["role"].endswith("radio"):
        raise field.refusal("is a radio button, which only choosing another one clears.")
    # A box that is neither ticked nor clear may need a second click.
    for _ in range(2 if field.facts["checked"] == "mixed" else 1):
        await field.click(field.element)
        if await field.afterwards(partial(field.element.call, "fields.checked"), wanted) == wanted:
            return
    raise field.refusal(f"was clicked, but the page did not let it become {field.text.lower()}.")
