"""Follow numbers through one of the caller's steps: what it changes is its doing, and an earlier change is not."""

from collections.abc import Iterable

from som.evidence import Evidence
from som.frames import Page
from som.match import follow, with_list_effect
from som.numbering import Found, Numbering, resolve_all
from som.rule import Cause
from som.sightings import Aim


async def before(page: Page, numbering: Numbering, numbers: Iterable[int], aim: Aim | None) -> dict[int, Found]:
    """The numbers that still act just before the step. Only they are followed: it must not excuse an earlier change."""
    results = await resolve_all(page, numbering, [n for n in numbers if n in numbering.seen], aim=aim and aim.node)
    held = {number: found for number, found in results.items() if isinstance(found, Found)}
    _advance(numbering, held)
    return held


async def after(
    page: Page, numbering: Numbering, held: dict[int, Found], aim: Aim | None, cause: Cause, *, submits: bool = False
) -> set[int]:
    """Gives the numbers that still act. `submits`: the step was Enter in a field, which for that field is an entry."""
    if aim:
        cause = cause._replace(field=aim.field, label=aim.label, items=aim.items)

    def cause_of(number: int, now: Evidence) -> Cause:
        earlier = held[number]
        own = cause._replace(row=earlier.sighting.touched)
        if submits and earlier.candidate.aimed_at:
            return own._replace(kind="entry")
        return with_list_effect(own, earlier.candidate.evidence, now)

    results = await resolve_all(page, numbering, list(held), aim=aim and aim.node, cause_of=cause_of)
    holding = {number: found for number, found in results.items() if isinstance(found, Found)}
    _advance(numbering, holding)
    return set(holding)


def blame_click(numbering: Numbering, spared: set[int]) -> None:
    """For the numbers that were not followed through a click, any later change may be that click's doing."""
    for number in numbering.seen.keys() - spared:
        numbering.seen[number] = numbering.seen[number]._replace(clicked=True)


def _advance(numbering: Numbering, holding: dict[int, Found]) -> None:
    """Take their evidence afresh, so that the next step is judged from here."""
    for number, found in holding.items():
        numbering.seen[number] = follow(numbering.seen[number], found.candidate, numbering.history, found.cause)
        numbering.nodes[number] = found.node
    numbering.history.known.update(numbering.seen[number].evidence.row_identity for number in holding)
