"""Fill what is not typed into: dates, ranges, lists, checkboxes and their ARIA kin."""

from contextlib import suppress
from functools import partial
from math import isclose

from cdp_driver.actions.click import force_click, guarded_click
from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.runtime.step import NotYet
from cdp_driver.errors import Code, Gone, Json
from cdp_driver.keyboard import NAMED
from cdp_driver.page.frame import Element, value_of
from cdp_driver.page.input.events import Point, delivered, press
from cdp_driver.page.settle.wait import Wait
from cdp_driver.scenario.check import FLAGS
from cdp_driver.text import cut, quoted

LAGGING_FRAMES = 20  # A slider may tell its new value only once its server has it.
FORMATS = {
    "date": "2031-03-09",
    "time": "14:30",
    "datetime-local": "2031-03-09T14:30",
    "month": "2031-03",
    "week": "2031-W10",
    "color": "#0b52c7",
    "range": "50",
}


async def assign(field: Field) -> None:
    text = field.text
    async with field.step.acting(scripted=True) as wait:
        outcome = await _enter(field, wait, "fields.assign", text)
        if "refused" in outcome:
            field.step.sent = False
            bounds = outcome["refused"] and f" ({outcome['refused']})"
            raise field.refusal(
                f"does not take {quoted(cut(text))}: write it like {FORMATS[field.facts['type']]}{bounds}."
            )
        slides = field.facts["type"] == "range" and wait.heard
        if slides:
            await _tap(field, "shift")  # Many sliders act only when a key or the pointer is released.
    if slides and field.facts["tucked"] and not wait.requested:
        # One that the page draws may need a real move, unless it has already told its server.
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
            await delivered(press(field.step.stage.tab.session, NAMED[key]))


async def select(field: Field) -> None:
    texts = field.texts

    async def attempt() -> None:
        # Options often come later than their list.
        outcome = await field.element.call("fields.choose", texts, False)
        if "missing" in outcome:
            raise _no_option(field, texts[outcome["missing"]], outcome["options"])
        if "twins" in outcome:
            raise field.refusal(
                "has several options with that label. Give one of their values.", options=outcome["twins"]
            )

    await field.step.retry(attempt)
    async with field.step.acting(scripted=True) as wait:
        chosen = (await _enter(field, wait, "fields.choose", texts, True)).get("values")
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
        await _click(field, field.element)
        if await field.afterwards(partial(field.element.call, "fields.checked"), wanted) == wanted:
            return
    raise field.refusal(f"was clicked, but the page did not let it become {field.text.lower()}.")


async def pick(field: Field) -> None:
    """In an ARIA list, as a person would: open it, then click the option."""
    element, texts = field.element, field.texts
    element.world.start("lists.begin", element.key)
    for text in texts:
        option = await _option(field, text)
        if option["popup"] and not (option["options"] or option["open"]):
            await _click(field, field.drawn)
        option = await field.step.retry(partial(_listed_option, field, text))
        if option["selected"] and (field.facts["multiple"] or not option["popup"]):
            continue
        await _click(field, element._replace(key=option["key"]))
        if not await field.afterwards(partial(element.call, "lists.picked", option["key"], option["label"]), True):
            raise field.refusal(f"does not show {quoted(cut(text))}, although that option was clicked.")
    if field.facts["multiple"]:
        await _keep_only(field, texts)


async def _keep_only(field: Field, texts: list[str]) -> None:
    async def surplus() -> list[int]:
        return await field.afterwards(partial(field.element.call, "lists.surplus", texts), [])

    for _ in await surplus():
        for key in (await surplus())[:1]:  # Each click may render the list anew.
            await _click(field, field.element._replace(key=key))
    options = [await _option(field, text) for text in texts]
    if await surplus() or any(option["key"] is not None and not option["selected"] for option in options):
        raise field.refusal("does not keep just these options chosen.")


async def slide(field: Field) -> None:
    """An ARIA slider, by its arrow keys."""
    try:
        wanted = float(field.text)
    except ValueError:
        raise field.refusal("takes a number.") from None
    async with field.step.acting(scripted=True):
        await field.element.call("fields.focus")
        level = await field.element.call("fields.level")
        rising = level is not None and level < wanted
        while level is not None and not isclose(level, wanted) and (level < wanted) == rising:
            await delivered(press(field.step.stage.tab.session, NAMED["arrowright" if rising else "arrowleft"]))
            before, level = level, await field.element.call("fields.level")
            for _ in range(LAGGING_FRAMES):
                if level != before:
                    break
                await field.element.frame.call("activity.nextFrame")
                level = await field.element.call("fields.level")
            if level is None or level == before or (level > before) != rising:
                break
    level = await field.afterwards(partial(field.element.call, "fields.level"), level)
    if level is None or not isclose(level, wanted):
        raise field.refusal(f"stopped at {level}: its steps or its bounds do not allow {field.text}.")


async def _enter(field: Field, wait: Wait, function: str, *arguments: object) -> Json:
    reply, heard = field.element.world.start(function, field.element.key, *arguments), field.ask_if_heard()
    outcome: Json = value_of(await reply)
    wait.heard = field.step.action.get("force", False) or await heard()  # A hidden field takes no focus.
    return outcome


async def _click(field: Field, element: Element) -> None:
    async def reach() -> tuple[Element, Point]:
        return element, await field.step.retry(partial(field.target.aim, element, enabled=True))

    if field.step.action.get("force"):
        await force_click(field.step, field.target, element)
    else:
        await guarded_click(field.step, reach)


async def _option(field: Field, text: str) -> Json:
    with field.step.answering():
        option: Json = await field.element.call("lists.option", text)
    return option


async def _listed_option(field: Field, text: str) -> Json:
    option = await _option(field, text)
    if option["twins"]:
        raise field.refusal("has several options with that label. Click the one that you mean.")
    if option["key"] is None:
        raise _no_option(field, text, option["options"])
    return option


def _no_option(field: Field, text: str, options: list[str]) -> NotYet:
    shown = [cut(field.step.stage.redactor.text(option), 200) for option in options]
    return NotYet(
        Code.VALUE_REFUSED, f"{field.target} has no option {quoted(cut(text))}. See `options`.", options=shown
    )
