"""Type at the caret. With no target, the text replaces the selection, as on a keyboard. With one, it is only added."""

from contextlib import suppress
from functools import partial
from os.path import commonprefix
from typing import Literal, NamedTuple, TypedDict

from cdp_driver.actions.fill.field import FieldFacts
from cdp_driver.actions.fill.readback import is_reformatted
from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.keyboard import NAMED
from cdp_driver.page.frame import Element, Frame
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import TYPED_KEYS, delivered, press, type_text
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.scenario.actions import Type
from cdp_driver.text import cut, quoted, squeezed


class CaretFacts(TypedDict):
    """The reply of `caret.find`."""

    key: int
    kind: Literal["field", "editor", "keys"] | None  # "keys": a canvas, a grid or a terminal, with no text to read.
    code: bool  # It passes its keys to a code editor.
    secret: bool
    selected: bool
    brief: pointer.Brief


class Caret(NamedTuple):
    element: Element
    facts: CaretFacts

    async def read(self, function: str = "fields.read") -> str:
        text: str = await self.element.call(function, secrecy="secret" if self.facts["secret"] else None)
        return text.replace("\xa0", " ")


async def type_at_caret(step: Step, action: Type) -> None:
    text = action.text.replace("\r\n", "\n").replace("\r", "\n")
    caret = await step.retry(partial(_find_caret, step, action.target and Target(step, action.target)))
    if caret.facts["secret"]:
        step.context.redactor.learn(text)
    readable = caret.facts["kind"] != "keys"
    if not action.target:
        step.details["focus"] = caret.facts["brief"]
    async with step.acting(TYPING_DEBOUNCE_MS, asks=True) as wait:
        if caret.facts["selected"] and action.target:
            await delivered(press(step.tab.session, NAMED["arrowright"]))
        await caret.element.frame.call("activity.nextFrame")  # An editor learns of a new caret by an event.
        before = await caret.read("caret.unselected") if readable else ""
        step.window.ledger.note_typed(text)
        await _send(step, caret, text)
    if readable:
        with suppress(Gone), step.handling():  # Once the page has left, there is nothing to read.
            after = await step.tab.unless_navigating(caret.read(), None)
            if after is not None:
                await _check(step, caret, text, before, after)
    elif not step.effects and not wait.requested:
        step.reasons.append(f"The keys of action {step.position} went to no field, and changed nothing in the page.")


async def _find_caret(step: Step, target: Target | None) -> Caret:
    if target:
        await _enter(target)
    frame: Frame | None = step.tab.main
    while frame:
        found = await frame.inspect("caret.find", listeners=False)
        if found.get("kind"):
            return Caret(await frame.element(found["key"]), found)
        frame = step.tab.frames.get(found.get("frame"))
    message = f"{target} takes no text." if target else "No field has the caret. Click one first, or give a target."
    raise NotYet(Code.DISABLED, f"{message} Nothing was typed.")


async def _enter(target: Target) -> None:
    element = await target.find()
    field: FieldFacts = await element.call("fields.inspect", None)
    if field["readOnly"]:
        raise NotYet(Code.DISABLED, f"{target} is read-only.")
    await target.aim(element._replace(key=field["drawn"]), enabled=True, typing=True)
    if not await element._replace(key=field["key"]).call("caret.enter"):
        raise NotYet(Code.DISABLED, f"{target} does not take the focus. Click it, then type with no target.")
    await target.confirm_focus()


async def _send(step: Step, caret: Caret, text: str) -> None:
    """A line break is never Enter, which could send a form. An editor takes several lines best as a paste."""
    facts = caret.facts
    if "\n" in text and (facts["kind"] == "editor" or facts["code"]) and await caret.element.call("fields.paste", text):
        return
    if "\n" in text:
        keys = 0
    elif facts["kind"] == "keys":
        keys = len(text)
    else:
        keys = TYPED_KEYS
    await delivered(type_text(step.tab.session, text, keys=keys, private=facts["secret"]))


async def _check(step: Step, caret: Caret, text: str, before: str, after: str) -> None:
    wanted, was, now = (squeezed(words) for words in (text, before, after))
    arrived = now.count(wanted) > was.count(wanted) if wanted else after != before  # The text may be only blanks.
    if arrived:
        return
    added = _added(before, after)
    shown = None if caret.facts["secret"] else cut(step.redact(after), 200)
    if shown is not None:
        step.details["value"] = shown
    if added and is_reformatted(text, added, ""):
        return
    # An editor turns "# " into a heading, and a code's boxes pass the focus on.
    if after != before and (caret.facts["kind"] == "editor" or not await caret.element.call("fields.hasFocus")):
        step.reasons.append(f"The field does not hold the text of action {step.position} as it was typed.")
        return
    holds = f"{len(added)} more characters, of {len(text)}" if shown is None else quoted(shown)
    raise Failure(Code.VALUE_REFUSED, f"The field did not take the text: it holds {holds}.")


def _added(before: str, after: str) -> str:
    """`after`, without the start and the end that it shares with `before`."""
    start = len(commonprefix([before, after]))  # noqa: RUF071 (these are no paths)
    end = len(commonprefix([before[start:][::-1], after[start:][::-1]]))  # noqa: RUF071
    return after[start : len(after) - end]
