"""Fill the lists and sliders that a page draws itself, as a person would."""

from functools import partial
from math import isclose
from typing import TypedDict

from cdp_driver.actions.fill.field import Field
from cdp_driver.keyboard import NAMED
from cdp_driver.page.input.events import delivered, press
from cdp_driver.text import cut, quoted

LAGGING_FRAMES = 20  # A slider may tell its new value only once its server has it.


class Option(TypedDict):
    """The reply of `lists.option`: the wanted option, and the state of its list."""

    key: int | None  # None unless exactly one option fits.
    label: str
    selected: bool
    twins: bool
    popup: bool
    open: bool
    options: list[str]


async def pick(field: Field) -> None:
    """In an ARIA list, as a person would: open it, then click the option."""
    element, texts = field.element, field.texts
    element.world.start("lists.begin", element.key)
    for text in texts:
        option = await _option(field, text)
        if option["popup"] and not (option["options"] or option["open"]):
            await field.click(field.drawn)
        option = await field.step.retry(partial(_listed_option, field, text))
        if option["selected"] and (field.facts["multiple"] or not option["popup"]):
            continue
        assert option["key"] is not None
        await field.click(element._replace(key=option["key"]))
        if not await field.afterwards(partial(element.call, "lists.picked", option["key"], option["label"]), True):
            raise field.refusal(f"does not show {quoted(cut(text))}, although that option was clicked.")
    if field.facts["multiple"]:
        await _keep_only(field, texts)


async def _keep_only(field: Field, texts: list[str]) -> None:
    async def surplus() -> list[int]:
        return await field.afterwards(partial(field.element.call, "lists.surplus", texts), [])

    for _ in await surplus():
        for key in (await surplus())[:1]:  # Each click may render the list anew.
            await field.click(field.element._replace(key=key))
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
            await delivered(press(field.keyboard, NAMED["arrowright" if rising else "arrowleft"]))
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


async def _option(field: Field, text: str) -> Option:
    with field.step.answering():
        option: Option = await field.element.call("lists.option", text)
    return option


async def _listed_option(field: Field, text: str) -> Option:
    option = await _option(field, text)
    if option["twins"]:
        raise field.refusal("has several options with that label. Click the one that you mean.")
    if option["key"] is None:
        raise field.lacks_option(text, option["options"])
    return option
