"""A fill leaves the focus in its field, so a page that corrects the value on blur does so during a later step."""

from contextlib import suppress

import trio

from cdp_driver.actions.fill.readback import is_reformatted
from cdp_driver.actions.runtime.step import ANSWER_SECONDS, Step
from cdp_driver.errors import Gone
from cdp_driver.text import cut, quoted


async def report_corrections(step: Step) -> None:
    fills = step.context.history.focused_fills
    for element, index in list(fills.items()):
        if index == step.position:
            continue
        del fills[element]
        with suppress(Gone), trio.move_on_after(ANSWER_SECONDS):
            if not (outcome := await element.call("blur.outcome")):
                fills[element] = index
            elif any(field.filled_by == index for field in step.window.ledger.current.emptied):
                continue  # It was not the loss of the focus, and has a reason of its own.
            elif (typed := outcome[0]) != (held := outcome[1]) and not is_reformatted(typed, held, ""):
                now = quoted(cut(step.redact(held)))
                fate = f"changed it to {now}" if held else "emptied it: check whether it was taken or dropped"
                step.reasons.append(f"When the focus left what action {index} typed, the page {fate}.")
