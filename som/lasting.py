"""Numbers that last from one look to the next, for as long as the document does."""

from collections import defaultdict
from collections.abc import Mapping

from som.evidence import Query
from som.history import History
from som.match import Candidate, Seen, choose
from som.numbering import Numbering

REMEMBERED = 1000  # How many controls that are no longer shown can get their numbers back.


def carry_over(old: Numbering, new: Numbering, borne: Mapping[int, int], count: int) -> list[int]:
    """The lasting number of each of the `count` marks of a fresh numbering, which is changed to use them.

    `borne` has the number that a mark's element had before. A control that no earlier one agrees with gets a new one.
    """
    history = old.history
    history.texts.update(new.history.texts)
    history.entries |= new.earlier_entries
    lasting: dict[int, int] = {}
    for place, number in borne.items():
        if place in new.seen and number in old.seen and _is_same(old.seen[number], new.seen[place], history):
            lasting[place] = number
    _find_redrawn(old, new, lasting)
    highest, numbers, given = old.highest, [], set()
    for place in range(1, count + 1):
        if (kept := lasting.get(place)) is None or kept in given:
            kept = highest = highest + 1
        given.add(kept)
        numbers.append(kept)
    absent = dict([(number, seen) for number, seen in old.seen.items() if number not in given][-REMEMBERED:])
    new.history.known |= {seen.evidence.identity for seen in absent.values()}
    new.seen = absent | {numbers[place - 1]: seen for place, seen in new.seen.items()}
    new.nodes = {numbers[place - 1]: node for place, node in new.nodes.items()}
    new.highest, new.lasting = highest, True
    return numbers


def _is_same(old: Seen, new: Seen, history: History) -> bool:
    return choose(old, [Candidate(new.evidence, survivor=True)], history) is not None


def _find_redrawn(old: Numbering, new: Numbering, lasting: dict[int, int]) -> None:
    """Add the controls that the page has drawn anew, as other elements."""
    unplaced: dict[Query, list[int]] = defaultdict(list)
    for place, seen in new.seen.items():
        if place not in lasting:
            unplaced[seen.evidence.query].append(place)
    given = set(lasting.values())
    for number, seen in reversed(old.seen.items()):
        if number not in given and (places := unplaced.get(seen.evidence.query)):
            candidates = [Candidate(new.seen[place].evidence, survivor=False) for place in places]
            if (chosen := choose(seen, candidates, old.history)) is not None:
                lasting[places.pop(chosen)] = number
