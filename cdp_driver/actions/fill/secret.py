"""Type a secret. It goes in by a script of its own document: key events could follow the focus into another."""

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.fill.readback import is_only_grouped
from cdp_driver.actions.fill.text import no_focus, read_back, selected_text, start_selecting
from cdp_driver.keyboard import NAMED
from cdp_driver.page.input.events import TYPED_KEYS, delivered, press
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.scenario.actions import Secret


async def type_secret(field: Field, reference: Secret) -> None:
    vault = field.step.context.vault
    assert vault
    await enter_secret(field, await vault.for_field(reference, field.facts["origin"], field.facts["fieldName"]))


async def enter_secret(field: Field, secret: str) -> None:
    step = field.step
    with step.answering():
        await field.target.confirm()
        is_code = 1 < len(secret) <= TYPED_KEYS and await field.element.call(
            "codes.startsRow", len(secret), secrecy="secret"
        )
    if is_code:
        await _spread_secret(field, secret)
        return
    async with step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        if not await field.element.call("fields.typeSecret", secret, secrecy="secret"):
            raise no_focus(field)
        await delivered(press(field.keyboard, NAMED["shift"]))  # For a form that checks itself on keyup.
        got = await read_back(field, secret)
    # A form that sends itself once the code is complete may empty the field afterwards.
    if got != secret and (field.facts["type"] == "password" or not is_only_grouped(secret, got)):
        raise field.refusal("did not take the secret whole. Check its format and its length.")


async def _spread_secret(field: Field, secret: str) -> None:
    async with field.step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        await selected_text(field, start_selecting(field))
        boxes = await field.element.call("codes.spread", secret, secrecy="secret")
    if not boxes:
        raise field.refusal("is the first of a row of boxes, and they did not take the secret whole.")
    if boxes > 1:
        field.step.details["boxes"] = boxes
