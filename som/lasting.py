"""Numbers that last from one look to the next, for as long as the document does."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from som.evidence import Evidence, Listing, Part
from som.frames import Page
from som.marks import locate
from som.match import Seen, identities
from som.numbering import Numbering, crowd_of, take_of
from som.rule import is_same_control
from som.sightings import Node

REMEMBERED = 5000  # How many controls that are no longer shown can get their numbers back.


def carry_over(old: Numbering, new: Numbering, had: Mapping[int, int], count: int, *, whole: bool = True) -> list[int]:
    """The lasting number of each of the `count` marks of a fresh numbering, which is changed to use them.

    A mark's "place" is its number in the fresh numbering, from 1 to `count`. By place, `had` gives the number that its
    element had before. A control that is none of the earlier ones gets a number that was never used.
    `whole`: the marks are those of a look, and not a few that are added to it.
    """
    lasting = _pair(old, new, had)
    highest, numbers = old.highest, []
    for place in range(1, count + 1):
        if place not in lasting:
            highest += 1
        numbers.append(lasting.get(place, highest))
    given = set(numbers)
    absent = {number: seen for number, seen in old.seen.items() if number not in given}
    if whole:
        absent = _renewed(absent, [(old.seen[number], new.seen[place]) for place, number in lasting.items()], new)
    new.history.known |= {identity for seen in absent.values() for identity in seen.origin or identities(seen.evidence)}
    new.history.beats = old.history.beats
    new.history.texts.update(old.history.texts)
    new.seen = absent | {numbers[place - 1]: seen for place, seen in new.seen.items()}
    new.nodes = {number: node for number, node in old.nodes.items() if number in absent} | {
        numbers[place - 1]: node for place, node in new.nodes.items()
    }
    new.highest, new.lasting = highest, True
    return numbers


async def add(page: Page, old: Numbering, nodes: Sequence[Node]) -> tuple[Numbering, list[int]]:
    """The numbering with these controls too, and the number of each."""
    await locate(page, None)  # The evidence needs the page's controls.
    places = {node: place for place, node in enumerate(dict.fromkeys(nodes), 1)}
    new = await take_of(page, {place: node for node, place in places.items()})
    by_frame = {frame: [node for node in places if node.frame is frame] for frame in {node.frame for node in places}}
    had: dict[int, int] = {}
    for frame, own in by_frame.items():
        earlier = await frame.call("marks.borneBy", [node.key for node in own])
        had |= {places[node]: number for node, number in zip(own, earlier, strict=True) if number}
    numbers = carry_over(old, new, had, len(places), whole=False)
    for frame, own in by_frame.items():
        await frame.call("marks.add", [(node.key, numbers[places[node] - 1]) for node in own])
    return new, [numbers[places[node] - 1] for node in nodes]


def _pair(old: Numbering, new: Numbering, had: Mapping[int, int]) -> dict[int, int]:
    """The earlier number of each place that has one. The surest pairs are made first."""
    lasting: dict[int, int] = {}
    taken: set[int] = set()

    def give(place: int, number: int, *, survivor: bool) -> None:
        if (
            place not in lasting
            and number not in taken
            and _is_same(old.seen[number], new.seen[place], survivor=survivor)
        ):
            lasting[place] = number
            taken.add(number)

    def pair_by(key_of: Callable[[Evidence], Hashable]) -> None:
        """Try each place that is left with the earlier controls that have its key. `id(evidence)` pairs with none."""
        earlier: dict[Hashable, list[int]] = defaultdict(list)
        if places := [place for place in new.seen if place not in lasting]:
            for number in reversed(old.seen):
                earlier[key_of(old.seen[number].evidence)].append(number)
        for place in places:
            for number in earlier.get(key_of(new.seen[place].evidence), ()):
                give(place, number, survivor=False)

    survivors = [(place, number) for place, number in had.items() if place in new.seen and number in old.seen]
    for place, number in survivors:
        if old.seen[number].evidence.row_identity == new.seen[place].evidence.row_identity:
            give(place, number, survivor=True)
    pair_by(lambda evidence: (evidence.identity, evidence.query.label))
    pair_by(lambda evidence: evidence.row_identity)
    for place, number in survivors:
        give(place, number, survivor=True)
    pair_by(crowd_of)
    pair_by(lambda evidence: (evidence.role, evidence.name.words, evidence.keys, evidence.first_text.words))
    # A row may have come to lie in another, as when a second panel opens and the two make a series.
    counts = Counter(_innermost(seen.evidence) for seen in new.seen.values())
    pair_by(lambda evidence: _innermost(evidence) if counts[_innermost(evidence)] == 1 else id(evidence))
    pair_by(lambda evidence: evidence.query.label if _is_sole(evidence) else id(evidence))
    return lasting


def _innermost(evidence: Evidence) -> Hashable:
    """As its `row_identity`, but without the rows around its own."""
    return evidence.role, evidence.name.text, evidence.keys, *(part.digest for part in evidence.rows[:1])


def _is_sole(*sightings: Evidence) -> bool:
    """Whether each is a nameless control, and the only one with its hint (the words shown in place of a name)."""
    return all(not evidence.name.text and evidence.rank[1] == 1 for evidence in sightings)


def _is_same(before: Seen, after: Seen, *, survivor: bool) -> bool:
    """Only which control it is counts here, since this look renews the evidence."""
    old, new = before.evidence, after.evidence
    if len(old.rows) != len(new.rows) and _innermost(old) == _innermost(new):
        old = old._replace(first_text=new.first_text, rows=new.rows)
    if not (survivor or old.name.text or old.query.label == new.query.label):
        return False  # With no name, its hint is all that the caller was shown.
    if not is_same_control(old, new) or (bool(old.rows) != bool(new.rows) and not (survivor or _is_sole(old, new))):
        return False
    if survivor and not old.rows:
        return True
    if before.twinned or after.twinned:
        return old.rank[1] == new.rank[1] if survivor else old.rank == new.rank
    if old.position != new.position and not (survivor or old.linked):
        return False
    if old.identity == new.identity or not (before.crowded or after.crowded):
        return True
    return old.rank == new.rank


def _renewed(absent: dict[int, Seen], pairs: list[tuple[Seen, Seen]], new: Numbering) -> dict[int, Seen]:
    """Renew the evidence of the controls that this look did not show, as far as the caller has seen it anew.

    They share the page, and often a section, with those that it did show. `pairs` has these, before and now.
    """
    page = max((seen.evidence.page for seen in new.seen.values()), key=lambda part: len(part.pieces), default=None)
    fresh: dict[str, Part] = {}
    for before, after in pairs:
        olds, news = before.evidence.around, after.evidence.around
        if [part.kind for part in olds] == [part.kind for part in news] and not before.evidence.rows:
            fresh |= {one.digest: other for one, other in zip(olds, news, strict=True) if one.kind == "section"}

    def renewed(seen: Seen) -> Seen:
        old = seen.evidence
        old = old._replace(around=tuple(fresh.get(part.digest, part) for part in old.around))
        if page and not old.linked and page.digest != old.page.digest:
            old = old._replace(page=page, listing=Listing(rows=old.listing.rows))
        return seen._replace(evidence=old, origin=seen.origin or identities(seen.evidence), clicked=False)

    return {number: renewed(seen) for number, seen in list(absent.items())[-REMEMBERED:]}
