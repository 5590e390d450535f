"""The reasons that come from what the steps set off, and from what the page still lacks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cdp_driver.addresses import for_journal
from cdp_driver.output.outcome import Outcome
from cdp_driver.text import Redact, cut, quoted

if TYPE_CHECKING:
    from cdp_driver.page.settle.report import RequestReport, SetOff


def of_ended_page(outcome: Outcome, redact: Redact) -> Iterator[str]:
    """Only the reasons of the steps' work. Nobody looks at the page again, so what it lacked does not matter."""
    yield from _failures(outcome, redact)
    for action, work in _works(outcome):
        yield from _work_cautions(action, work, redact)


def _failures(outcome: Outcome, redact: Redact) -> Iterator[str]:
    for action, work in _works(outcome):
        if failed := work.failed:
            yield f"A write of {action} {failed[0].how_it_failed}: {_named(failed, redact)}."


def obstacles(outcome: Outcome, redact: Redact) -> Iterator[str]:
    yield from _failures(outcome, redact)
    if (lack := outcome.look.lack) and lack.shows != "content":
        state = "blank" if lack.shows == "blank" else "still loading"
        yield f"The page was {state} when it was captured. Wait for what you need with --attendre-selecteur."


def cautions(outcome: Outcome, redact: Redact) -> Iterator[str]:
    for action, work in _works(outcome):
        yield from _work_cautions(action, work, redact)
    if (lack := outcome.look.lack) and lack.stalled:
        yield f"A part of the page had not come when it was captured: {_address(lack.stalled, redact)}."
    if lack and (due := lack.refresh):
        yield f"The page goes to {_address(due.url, redact)} by itself, {due.delay:g} s after its load."


def _works(outcome: Outcome) -> "Iterator[tuple[str, SetOff]]":
    if outcome.deferred:
        yield "an earlier call", outcome.deferred
    yield from ((f"action {step.position}", step.set_off) for step in outcome.steps)


def _work_cautions(action: str, work: "SetOff", redact: Redact) -> Iterator[str]:
    if cut_off := work.unconfirmed:
        closed = cut_off[0].method == "WS"
        what = f"The websocket closed on a message of {action}" if closed else f"A write of {action} got no answer"
        yield f"{what}: {_named(cut_off, redact)}. Check whether it was saved."
    if work.stopped:
        yield f"A write of {action} was stopped by --lecture-seule, and not sent: {_named(work.stopped, redact)}."
    if work.unanswered_reads:
        yield f"A request of {action} had no answer yet: {_named(work.unanswered_reads, redact)}."
    if work.broken_reads and not work.failed:  # A page may read before it saves, and then never writes.
        yield f"A request of {action} failed with {work.broken_reads[0].error}: {_named(work.broken_reads, redact)}."
    if work.held_back:
        names = ", ".join(quoted(cut(redact(name), 80)) for name, _ in work.invalid)
        yield f"The browser held back the form of {action}, because of {names}."
    for field in work.emptied:
        name = quoted(cut(redact(field.name), 80))
        yield f"The field {name}, which action {field.filled_by} filled, was emptied by {action} before it was sent."
    if work.timer_left:
        yield f"A timer that {action} set had not run when the page ended. If it saves something, wait for that."
    if work.unsaved:
        advice = "Leave the field, or wait for the page's next save."
        yield f"What {action} entered had not been sent when the page ended, though it may save by itself. {advice}"
    if work.unfinished:
        yield f"The page did not settle after {action}: {work.unfinished}."


def _address(url: str, redact: Redact) -> str:
    return cut(redact(for_journal(url)), 200)


def _named(requests: "tuple[RequestReport, ...]", redact: Redact) -> str:
    first, more = requests[0], len(requests) - 1
    return f"{first.method} {_address(first.url, redact)}" + (f", and {more} more" if more else "")
