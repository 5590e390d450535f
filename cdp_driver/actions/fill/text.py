"""Fill a text field or an editor."""

from contextlib import suppress
from typing import Literal

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.fill.readback import is_only_grouped, is_reformatted, is_same
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.keyboard import NAMED, parse_chord
from cdp_driver.page.frame import value_of
from cdp_driver.page.input.events import TYPED_KEYS, delivered, press, type_text
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.protocol.connection import Reply
from cdp_driver.text import cut, quoted


async def type_value(field: Field) -> None:
    step, editor = field.step, field.facts["kind"] == "editor"
    wanted = field.text.replace("\r\n", "\n").replace("\r", "\n")
    suggests = field.facts["suggests"]
    if suggests:
        field.element.world.start("lists.begin", field.element.key)
    async with step.acting(TYPING_DEBOUNCE_MS, scripted=True) as wait:
        selected, heard = _start_selecting(field), field.ask_if_heard()
        previous = await _selected(field, selected)
        wait.heard = listened = editor or await heard()
        if editor:
            await _type_in_editor(field, wanted, previous)
        else:
            # Where nothing listens, one insertion cannot be told from its key presses.
            await _type(field, wanted, previous, TYPED_KEYS if listened else 0)
        typed = field.element.world.start("fields.read", field.element.key, secrecy=_secrecy(field))
    # If the page has left since, what counts is what the field held when the typing ended.
    got = wanted
    with suppress(Gone), step.handling():
        got = value_of(await typed)
    if listened or step.effects or wait.requested:
        got = await _read(field, got)
    if not editor and _is_scrambled(wanted, got, previous):
        async with step.acting(TYPING_DEBOUNCE_MS, scripted=True):
            await _retype_slowly(field, wanted)
            got = await _read(field, wanted)
        got = await _read(field, got)
    if editor and (field.facts["conduit"] or not is_same(wanted, got, editor=True)):
        got = await _read_whole(field, got)
    if suggests:
        await _note_suggestions(field)
    if listened and not (editor or field.facts["hidden"]):
        field.element.world.start("blur.follow", field.element.key)
        step.stage.typed[field.element] = step.index
    if is_same(wanted, got, editor=editor):
        return
    if got and not editor and wanted.startswith(got) and await _is_spread(field, wanted):
        return
    shown = None if field.facts["hidden"] else cut(step.stage.redactor.text(got), 200)
    if not is_reformatted(wanted, got, previous):
        holds = f"{len(got)} characters of {len(wanted)}" if shown is None else quoted(shown)
        raise field.refusal(f"did not take the value: it holds {holds}. Check its format and its length.")
    if shown is not None:
        step.account["valeur"] = shown


async def type_secret(field: Field) -> None:
    step = field.step
    assert step.stage.secrets
    secret = step.stage.secrets.for_field(step.action, field.facts["origin"], field.facts["fieldName"])
    if field.facts["box"] and len(secret) > 1:
        await _spread_secret(field, secret)
        return
    async with step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        if not await field.element.call("fields.typeSecret", secret, secrecy="secret"):
            raise _no_focus(field)
        await delivered(press(step.stage.tab.session, NAMED["shift"]))  # For a form that checks itself on keyup.
        got = await _read(field, secret)
    # A form that sends itself once the code is complete may empty the field afterwards.
    if got != secret and (field.facts["type"] == "password" or not is_only_grouped(secret, got)):
        raise field.refusal("did not take the secret whole. Check its format and its length.")


async def _spread_secret(field: Field, secret: str) -> None:
    world = field.element.world
    async with field.step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        await _selected(field, _start_selecting(field))
        for index, character in enumerate(secret):
            if index:
                await field.element.frame.call("activity.nextFrame")
            if not value_of(await world.start("fields.typeInBox", character, not index, secrecy="secret")):
                raise field.refusal("takes one character, and the page did not lead on to a box for each of the rest.")
            await delivered(press(field.step.stage.tab.session, NAMED["shift"]))
    field.step.account["champs"] = len(secret)


def _start_selecting(field: Field) -> Reply:
    return field.element.world.start("fields.select", field.element.key, secrecy="private")


async def _selected(field: Field, reply: Reply) -> str:
    previous: str | None = value_of(await reply)
    if previous is None:
        raise _no_focus(field)
    return previous


async def _type_in_editor(field: Field, text: str, previous: str) -> None:
    """Editors pair brackets, indent and expand shortcuts as keys come, so all but a last letter goes in one piece.
    Code, and several lines, they take whole only as a paste.
    """
    await _press_select_all(field)
    keys = int(text[-1:].isalnum())
    head = text[: len(text) - keys]
    if "\n" not in head and not (head and field.facts["conduit"]):
        await _type(field, text, previous, keys)
    elif not await field.element.call("fields.paste", head):
        await _type(field, text, previous, 0)  # The browser leaves the caret astray after several lines.
    elif keys:
        await field.element.frame.call("activity.nextFrame")
        await _type(field, text[-1], "", 1)


async def _press_select_all(field: Field) -> None:
    """An editor keeps a selection of its own, and may draw only a part of its text."""
    held, key = parse_chord("ControlOrMeta+a")
    await delivered(press(field.step.stage.tab.session, key, held))


async def _type(field: Field, text: str, previous: str, keys: int) -> None:
    session = field.step.stage.tab.session
    if text:
        await delivered(type_text(session, text, keys=keys, private=field.facts["hidden"]))
    elif previous or field.facts["conduit"]:
        await delivered(press(session, NAMED["delete"]))


def _is_scrambled(wanted: str, got: str, previous: str) -> bool:
    """As when a page moves the caret, or renders a value that it learnt a moment ago."""
    return 0 < len(wanted) <= TYPED_KEYS and not wanted.startswith(got) and not is_reformatted(wanted, got, previous)


async def _retype_slowly(field: Field, text: str) -> None:
    await field.element.frame.call("activity.nextFrame")
    await _type(field, "", await _selected(field, _start_selecting(field)), 0)
    for character in text:
        await field.element.frame.call("activity.nextFrame")
        if not await field.element.call("fields.hasFocus"):
            return
        await _type(field, character, "", 1)


def _secrecy(field: Field) -> Literal["secret"] | None:
    return "secret" if field.facts["hidden"] or field.text.startswith("depuis_secrets") else None


async def _read(field: Field, otherwise: str) -> str:
    return await field.afterwards(lambda: field.element.call("fields.read", secrecy=_secrecy(field)), otherwise)


async def _is_spread(field: Field, wanted: str) -> bool:
    parts: list[str] = await field.afterwards(lambda: field.element.call("fields.spread", secrecy=_secrecy(field)), [])
    if spread := "".join(parts) == wanted:
        field.step.account["champs"] = sum(map(bool, parts))
    return spread


async def _note_suggestions(field: Field) -> None:
    """Typing in an autocomplete chooses nothing: the account shows what is left to click."""
    options: list[str] = await field.afterwards(lambda: field.element.call("lists.suggestions"), [])
    if options:
        field.step.account["suggestions"] = [cut(field.step.stage.redactor.text(option)) for option in options]


async def _read_whole(field: Field, drawn: str) -> str:
    async def read() -> str:
        if not await field.element.call("fields.hasFocus"):
            return drawn
        await _press_select_all(field)
        await field.element.frame.call("activity.nextFrame")
        whole: str | None = await field.element.call("fields.copied")
        await delivered(press(field.step.stage.tab.session, NAMED["arrowright"]))
        return drawn if whole is None else whole

    return await field.afterwards(read, drawn)


def _no_focus(field: Field) -> Failure:
    field.step.sent = False
    return Failure(Code.DISABLED, f"{field.target} does not take the focus, so nothing was typed.")
