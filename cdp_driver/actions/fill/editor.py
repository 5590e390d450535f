"""Fill an editor, which keeps a text and a selection of its own, or the prompt of a terminal."""

from functools import partial

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.fill.readback import is_same
from cdp_driver.actions.fill.text import (
    accept_reformatted,
    note_suggestions,
    read_back,
    selected_text,
    start_selecting,
    wanted_text,
)
from cdp_driver.keyboard import NAMED, parse_chord
from cdp_driver.page.input.events import delivered, press, type_text
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.text import cut


async def replace_text(field: Field) -> None:
    step, element, wanted, conduit = field.step, field.element, wanted_text(field), field.facts["conduit"]
    if field.facts["suggests"]:
        element.world.start("lists.begin", element.key)
    async with step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        previous = await selected_text(field, start_selecting(field))
        drawn = await element.call("fields.drawnText") if conduit else ""
        await field.target.confirm_focus()
        step.window.ledger.note_typed(wanted)
        await _press_select_all(field)
        await _enter(field, wanted, previous)
        got = await read_back(field, wanted)
    got = await read_back(field, got)
    if conduit or not is_same(wanted, got, editor=True):
        got = await _read_whole(field, got)
    if field.facts["suggests"]:
        await note_suggestions(field)
    if is_same(wanted, got, editor=True):
        return
    # A code editor takes its keys through a hidden field, the conduit. If no copy gave its text, its drawn lines must.
    if conduit and wanted.endswith(got) and await _note_new_line(field, wanted, drawn):
        return
    accept_reformatted(field, wanted, got, [previous])


async def type_at_prompt(field: Field) -> None:
    """A terminal has no text to replace. Select-all would reach the program that runs in it, as Control+a."""
    step, wanted = field.step, wanted_text(field)
    if not wanted or not wanted.isprintable():
        raise field.refusal("is a prompt, which takes one line of text. Press Enter, Tab or Control+u with touche.")
    async with step.acting(TYPING_DEBOUNCE_MS, scripted=True, asks=True):
        await selected_text(field, start_selecting(field))
        drawn = await field.element.call("fields.drawnText")
        await field.target.confirm_focus()
        await _enter(field, wanted, "")
    if not await _note_new_line(field, wanted, drawn):
        step.reasons.append(f"The text of action {step.position} went to a prompt that does not show it as text.")


async def _enter(field: Field, text: str, previous: str) -> None:
    """Enter the text in one piece, since key by key an editor would pair brackets, indent and expand shortcuts.

    Only a last letter or digit is a real key. Code, and text of several lines, is taken whole only as a paste.
    """
    keys = int(text[-1:].isalnum())
    head = text[: len(text) - keys]
    if "\n" not in head and not (head and field.facts["conduit"]):
        await _type(field, text, previous, keys)
    elif not await field.element.call("fields.paste", head):
        await _type(field, text, previous, 0)  # The browser leaves the caret astray after several lines.
    elif keys:
        await field.element.frame.call("activity.nextFrame")
        await _type(field, text[-1], "", 1)


async def _type(field: Field, text: str, previous: str, keys: int) -> None:
    if text:
        await delivered(type_text(field.keyboard, text, keys=keys, private=field.facts["hidden"]))
    elif previous or field.facts["conduit"]:
        await delivered(press(field.keyboard, NAMED["delete"]))


async def _press_select_all(field: Field) -> None:
    held, key = parse_chord("ControlOrMeta+a")
    await delivered(press(field.keyboard, key, held))


async def _read_whole(field: Field, drawn: str) -> str:
    """An editor may draw only a part of its text, so all of it is selected and copied."""

    async def read() -> str:
        if not await field.element.call("fields.hasFocus"):
            return drawn
        await _press_select_all(field)
        await field.element.frame.call("activity.nextFrame")
        whole: str | None = await field.element.call("fields.copied")
        await delivered(press(field.keyboard, NAMED["arrowright"]))
        return drawn if whole is None else whole

    return await field.afterwards(read, drawn)


async def _note_new_line(field: Field, wanted: str, before: str) -> bool:
    """Whether the text is drawn once more than `before`. If its line holds more, as in "$ ls", the step gives it."""
    after: str = await field.afterwards(partial(field.element.call, "fields.drawnText"), before)
    bare, was, now = ("".join(text.split()) for text in (wanted, before, after))  # A long line wraps.
    if not bare or now.count(bare) <= was.count(bare):
        return False
    line = next((line for line in reversed(after.splitlines()) if wanted.strip() in line), wanted).strip()
    if line != wanted:
        field.step.details["value"] = cut(field.step.redact(line), 200)
    return True
