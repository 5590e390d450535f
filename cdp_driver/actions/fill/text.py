"""Fill a text field: whole where the field allows it, else key by key."""

import string
from contextlib import suppress
from typing import Literal

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.fill.readback import is_reformatted
from cdp_driver.actions.runtime.step import NotSent
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.keyboard import NAMED
from cdp_driver.page.frame import value_of
from cdp_driver.page.input.events import TYPED_KEYS, delivered, insert_text, press, type_text
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.protocol.connection import Reply
from cdp_driver.scenario.actions import Secret
from cdp_driver.text import cut, quoted


async def type_value(field: Field) -> None:
    step, element, wanted = field.step, field.element, wanted_text(field)
    can_type = 0 < len(wanted) <= TYPED_KEYS
    # A text past `maxlength` may still fit key by key: a code goes on in the next box, and a mask drops separators.
    too_short = len(wanted) > (field.facts["maxLength"] or len(wanted))
    if field.facts["suggests"]:
        element.world.start("lists.begin", element.key)
    async with step.acting(TYPING_DEBOUNCE_MS, scripted=True) as wait:
        selected, heard = start_selecting(field), field.ask_if_heard()
        previous = await selected_text(field, selected)
        await field.target.confirm_focus()
        listened = await heard()
        wait.heard = bool(listened)
        by_keys = can_type and (too_short or listened == "keys")
        step.window.ledger.note_typed(wanted)
        await (_type_keys(field, wanted) if by_keys else _insert(field, wanted, previous))
        typed = element.world.start("fields.read", element.key, secrecy=_secrecy(field))
    # If the page has left since, what counts is what the field held when the typing ended.
    got = wanted
    with suppress(Gone), step.handling():
        got = value_of(await typed)
    replaced = [previous]  # Each text that the field has held, and must no longer hold.
    if listened or step.effects or wait.requested:
        at_once, got = got, await read_back(field, got)
        # A text that the page took and then cleared must not be sent twice.
        was_taken = not got and (at_once or wait.requested or await _is_echoed(field, wanted))
        if can_type and not (by_keys or was_taken) and await _needs_keys(field, wanted, got, previous):
            replaced.append(got)
            got = await _retype(field, wanted)
    if field.facts["suggests"]:
        await note_suggestions(field)
    if listened and not field.facts["hidden"]:
        element.world.start("fields.follow", element.key)
    if got != wanted and not await _is_spread(field, wanted, got):
        accept_reformatted(field, wanted, got, replaced)


def wanted_text(field: Field) -> str:
    """What goes into a password field is a secret from then on."""
    text = field.text.replace("\r\n", "\n").replace("\r", "\n")
    if text and field.facts["hidden"]:
        field.step.context.redactor.learn(text, field.facts["fieldName"])
    return text


def accept_reformatted(field: Field, wanted: str, got: str, replaced: list[str]) -> None:
    """The field holds another text than was typed. The step reports a new format, and fails on anything else."""
    shown = None if field.facts["hidden"] else cut(field.step.redact(got), 200)
    if not all(is_reformatted(wanted, got, old) for old in replaced):
        holds = f"{len(got)} characters of {len(wanted)}" if shown is None else quoted(shown)
        raise field.refusal(f"did not take the value: it holds {holds}. Check its format and its length.")
    if shown is not None:
        field.step.details["value"] = shown


def start_selecting(field: Field) -> Reply:
    """Focus the field and select its text. Give the reply to `selected_text`; other commands may be sent meanwhile."""
    return field.element.world.start("fields.select", field.element.key, secrecy="private")


async def selected_text(field: Field, reply: Reply) -> str:
    previous: str | None = value_of(await reply)
    if previous is None:
        raise no_focus(field)
    return previous


async def _insert(field: Field, text: str, previous: str) -> None:
    if text:
        await delivered(insert_text(field.keyboard, text, private=field.facts["hidden"]))
    elif previous:
        await delivered(press(field.keyboard, NAMED["delete"]))


async def _needs_keys(field: Field, wanted: str, got: str, previous: str) -> bool:
    """A mask may take one key at a time. So does the first box of a code, which then passes the focus on."""
    if got == wanted:
        return len(wanted) > 1 and await field.afterwards(lambda: field.element.call("fields.passedOn"), False)
    return not is_reformatted(wanted, got, previous) and not await _is_spread(field, wanted, got)


async def _is_echoed(field: Field, text: str) -> bool:
    """Whether the page now shows the text outside the field, as when it turns "oak," into a tag."""
    words = text.strip(string.punctuation + string.whitespace)
    return await field.afterwards(lambda: field.element.frame.call("feedback.echoes", words, secrecy="private"), True)


async def _retype(field: Field, text: str) -> str:
    async with field.step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        held = value_of(await start_selecting(field))
        if held is not None:  # Else the field has gone, or is locked.
            await _insert(field, "", held)
            await _type_keys(field, text)
        got = await read_back(field, text)
    return await read_back(field, got)


async def _type_keys(field: Field, text: str) -> None:
    """One key a frame: a page may move the caret, or render a value that it learnt a moment ago."""
    with suppress(Gone):
        for character in text:
            await field.element.frame.call("activity.nextFrame")
            if not await field.element.call("fields.resume"):
                return
            await delivered(type_text(field.keyboard, character, private=field.facts["hidden"]))


def _secrecy(field: Field) -> Literal["secret"] | None:
    return "secret" if field.facts["hidden"] or isinstance(field.action.value, Secret) else None


async def read_back(field: Field, otherwise: str) -> str:
    return await field.afterwards(lambda: field.element.call("fields.read", secrecy=_secrecy(field)), otherwise)


async def _is_spread(field: Field, wanted: str, got: str) -> bool:
    """Whether the text went on into the next boxes, as a code does. If so, the step says how many hold it."""
    if not (got and wanted.startswith(got)):
        return False
    parts: list[str] = await field.afterwards(lambda: field.element.call("fields.spread", secrecy=_secrecy(field)), [])
    spread = "".join(parts) == wanted
    if spread:
        field.step.details["boxes"] = sum(map(bool, parts))
    return spread


async def note_suggestions(field: Field) -> None:
    """Typing in an autocomplete chooses nothing: the result shows what is left to click."""
    options: list[str] = await field.afterwards(lambda: field.element.call("lists.suggestions"), [])
    if options:
        field.step.details["suggestions"] = [cut(field.step.redact(option)) for option in options]


def no_focus(field: Field) -> Failure:
    return NotSent(Code.DISABLED, f"{field.target} does not take the focus, so nothing was typed.")
