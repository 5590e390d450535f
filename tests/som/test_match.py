"""The matcher alone, with no browser: seeded lists and detail pages, changed between the look and the act."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from som.evidence import Evidence, Query, Texts, digest
from som.history import Entry, History
from som.lasting import carry_over
from som.match import Candidate, Seen, choose
from som.numbering import Numbering

SEEDS = range(1500)


class Record(NamedTuple):
    """Few values for each trait, so that records are often alike in all but one."""

    name: str = "Ada"
    amount: str = "$50.00"
    time: str = "09:00"
    heading: str = "Open"
    document: str = "/orders?page=1"
    label: str = "Refund"
    key: str = ""


TRAITS = {
    "name": ["Ada", "Bo", "Ada Bo", "Order 104", "Order 1042"],
    "amount": ["$50.00", "$5,000.00", "$5.00"],
    "time": ["09:00", "10:00"],
    "heading": ["Open", "Closed", "March 2031", "March 2032"],
    "document": ["/orders?page=1", "/orders?page=2", "/orders?page=1 /frame"],
    "label": ["Refund", "Pay $12.00", "Pay $1,200.00"],
}


def evidence(texts, record, *, kind="row", namesakes=1, more=()):
    pieces = [*(("text", "", text) for text in (record.name, record.amount, record.time)), *more]
    own = texts.part(kind, pieces, "", record.name)
    place = texts.part("place", [("heading", "", record.heading)], "", "")
    name, query = texts.piece("heading", "", record.label), Query(hash(record.label), (), hash(record.name))
    keys, identified = digest(record.key), "surely" if record.key else ""
    return Evidence(record.document, "button", name, keys, (0, 1), (own, place), identified, False, namesakes, query)


def look(records, kind="row"):
    history, labels = History(), Counter(record.label for record in records)
    taken = [evidence(history.texts, record, kind=kind, namesakes=labels[record.label]) for record in records]
    twins, crowds = Counter(one.identity for one in taken), Counter(one.query for one in taken)
    history.known = {*twins, *(one.name.text for one in taken)}
    return [Seen(one, twins[one.identity] > 1, crowds[one.query] > 1) for one in taken], history


def reach(seen, history, records, survivor=None, kind="row", more=()):
    labels = Counter(record.label for record in records)
    candidates = [
        Candidate(evidence(history.texts, one, kind=kind, namesakes=labels[one.label], more=more), n == survivor)
        for n, one in enumerate(records)
    ]
    chosen = choose(seen, candidates, history)
    return None if chosen is None else records[chosen]


def variant(record, chance):
    return record._replace(**{trait: chance.choice(TRAITS[trait]) for trait in chance.sample(list(TRAITS), 2)})


@pytest.mark.parametrize("keyed", [False, True], ids=["with no ids", "with ids"])
@pytest.mark.parametrize("kind", ["row", "section"])
def test_a_number_reaches_its_own_record_if_that_is_still_there_and_never_another(kind, keyed):
    outcomes = Counter()
    for seed in SEEDS:
        chance, base = random.Random(seed), Record()
        pool = list(dict.fromkeys(variant(base, chance) for _ in range(12)))
        pool = [one._replace(key=f"/refund/{700 + n}") for n, one in enumerate(pool)] if keyed else pool
        before, after = (chance.sample(pool, chance.randint(1, len(pool))) for _ in range(2))
        seen, history = look(before, kind)
        for place, record in enumerate(before):
            # A framework keeps the node with its record, hands it to whichever comes to its place, or drops it.
            kept = after.index(record) if record in after else None
            reached = reach(seen[place], history, after, chance.choice([kept, place, None]), kind)
            assert reached == (record if record in after else None), (seed, record)
            outcomes[reached is None] += 1
    assert min(outcomes.values()) > len(SEEDS)


@pytest.mark.parametrize("trait", [trait for trait in TRAITS if trait != "amount"])
def test_an_action_on_a_record_does_not_excuse_the_next_one(trait):
    for old in TRAITS[trait]:
        for new in set(TRAITS[trait]) - {old, "Ada Bo"} if old != "Ada Bo" else ():
            (seen,), history = look([Record(**{trait: old})], "section")
            history.used.add(seen.evidence.parts[0].handle)
            assert reach(seen, history, [Record(**{trait: new})], 0, "section") is None, (old, new)


def test_a_total_may_change_only_after_an_action_on_its_record_or_under_an_id():
    doubled = Record(amount="$100.00")
    (seen,), history = look([Record()])
    assert reach(seen, history, [doubled], 0) is None
    history.used.add(seen.evidence.parts[0].handle)
    assert reach(seen, history, [doubled], 0) == doubled
    (seen,), history = look([Record(key="/refund/17")])
    assert reach(seen, history, [doubled._replace(key="/refund/17")]) is not None
    assert reach(seen, history, [Record(key="/refund/18")], 0) is None


def test_text_may_appear_by_the_callers_own_doing():
    saved, typed = [("text", "", "Saved")], [("text", "", "Preview of Hello")]
    (seen,), history = look([Record()], "section")
    assert reach(seen, history, [Record()], 0, "section", typed) is None
    history.entries.add(Entry("typed", "Title", "Hello"))
    assert reach(seen, history, [Record()], 0, "section", typed) == Record()
    assert reach(seen, history, [Record()], 0, "section", saved) is None
    history.used.add(seen.evidence.parts[0].handle)
    assert reach(seen, history, [Record()], 0, "section", saved) == Record()


def test_a_field_may_be_added_to_a_form_but_not_to_a_row():
    added = [("text", "VAT", "VAT number"), ("field", "VAT", "")]
    for kind, reached in (("section", Record()), ("row", None)):
        (seen,), history = look([Record()], kind)
        assert reach(seen, history, [Record()], None, kind, added) == reached


def test_a_piece_that_was_seen_to_tick_may_go_on():
    (seen,), history = look([Record(time="09:00:01")])
    readings = [evidence(history.texts, Record(time=f"09:00:0{n}")).parts for n in (2, 3, 4)]
    history.watch(readings[0], readings[1])
    assert reach(seen, history, [Record(time="09:00:05")]) is None
    history.watch(readings[1], readings[2])
    assert reach(seen, history, [Record(time="09:00:05")]) is not None
    assert reach(seen, history, [Record(time="09:00:05", amount="$5.00")]) is None


def test_only_the_node_tells_twins_apart_and_only_while_none_has_come_or_gone():
    seen, history = look([Record(), Record()])
    assert [reach(seen[0], history, [Record()] * count, node) for count, node in ((2, 0), (2, None), (1, 0))] == [
        Record(),
        None,
        None,
    ]


def numbering(records):
    seen, history = look(records)
    return Numbering(dict(enumerate(seen, 1)), history, highest=len(records))


def test_a_lasting_number_stays_with_its_record_and_is_never_given_to_another():
    for seed in range(300):
        chance = random.Random(seed)
        pool = list(dict.fromkeys(variant(Record(), chance) for _ in range(12)))
        shown = chance.sample(pool, chance.randint(1, len(pool)))
        old, numbers = numbering(shown), list(range(1, len(shown) + 1))
        given = dict(zip(shown, numbers, strict=True))
        for _ in range(4):
            shown = chance.sample(pool, chance.randint(1, len(pool)))
            new, borne = numbering(shown), dict(enumerate(numbers, 1)) if chance.random() < 0.5 else {}
            numbers = carry_over(old, new, borne, len(shown))
            for record, number in zip(shown, numbers, strict=True):
                assert given.setdefault(record, number) == number, seed
            assert len(set(given.values())) == len(given), seed
            old = new


def test_texts_are_kept_only_as_digests():
    assert "Ada" not in repr(evidence(Texts(), Record()))
