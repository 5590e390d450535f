"""The reasons that come from what the steps set off, and from what the page still lacks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cdp_driver.addresses import for_journal
from cdp_driver.output.outcome import Outcome
from cdp_driver.text import Redact, cut, quoted

if TYPE_CHECKING:
    from cdp_driver.actions.runtime.result import StepResult
    from cdp_driver.page.settle.report import RequestReport


def obstacles(outcome: Outcome, redact: Redact) -> Iterator[str]:
    for step in outcome.steps:
        if failed := step.set_off.failed:
            fate = failed[0].error or f"status {failed[0].status}"
            yield f"A write of action {step.position} failed with {fate}: {_named(failed, redact)}."
    if (lack := outcome.look.lack) and lack.shows != "content":
        state = "blank" if lack.shows == "blank" else "still loading"
        yield f"The page was {state} when it was captured. Wait for what you need with --attendre-selecteur."


def cautions(outcome: Outcome, redact: Redact) -> Iterator[str]:
    for step in outcome.steps:
        yield from _step_cautions(step, redact)
    if (lack := outcome.look.lack) and lack.stalled:
        yield f"A part of the page had not come when it was captured: {_address(lack.stalled, redact)}."
    if lack and (due := lack.refresh):
        yield f"The page goes to {_address(due.url, redact)} by itself, {due.delay:g} s after its load."


def _step_cautions(step: "StepResult", redact: Redact) -> Iterator[str]:
    work, action = step.set_off, f"action {step.position}"
    if work.with_errors:
        yield f"The answer to a write of {action} lists errors: {_named(work.with_errors, redact)}. See `requetes`."
    if work.unconfirmed:
        yield f"A write of {action} got no answer: {_named(work.unconfirmed, redact)}. Check whether it was saved."
    if work.unanswered_reads:
        yield f"A request of {action} had no answer yet: {_named(work.unanswered_reads, redact)}."
    if work.broken_reads and not work.failed:  # A page may read before it saves, and then never writes.
        yield f"A request of {action} failed with {work.broken_reads[0].error}: {_named(work.broken_reads, redact)}."
    if work.invalid:
        names = ", ".join(quoted(cut(redact(name), 80)) for name, _ in work.invalid)
        yield f"The browser held back the form of {action}, because of {names}. See `champs_invalides`."
    for field in work.emptied:
        name = quoted(cut(redact(field.name), 80))
        yield f"The field {name}, which action {field.filled_by} filled, was emptied by {action} before it was sent."
    if work.timer_left:
        yield f"A timer that {action} set had not run yet. If it saves something, add a pause."
    if work.unfinished:
        yield f"The page did not settle after {action}: {work.unfinished}."


def _address(url: str, redact: Redact) -> str:
    return cut(redact(for_journal(url)), 200)


def _named(requests: "tuple[RequestReport, ...]", redact: Redact) -> str:
    first, more = requests[0], len(requests) - 1
    return f"{first.method} {_address(first.url, redact)}" + (f", and {more} more" if more else "")
