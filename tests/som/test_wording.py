import random

import orjson
import pytest

from som.wording import compact, shown


def listed(facts):
    return {n: shown({"tag": "A", "role": "link"} | each, str) for n, each in enumerate(facts, 1)}


def a_third(marks):
    return len(orjson.dumps([{"id": n, **mark, "boite": [8, 20 * n, 64, 18]} for n, mark in marks.items()])) // 3


def words(chance, count):
    return " ".join("".join(chance.choices("abcdefghé語", k=chance.randrange(3, 9))) for _ in range(count))


CHANCE = random.Random(3)
START = "Download the quarterly report of the northern regional office for "
PAGES = {
    "short names": [{"name": str(n)} for n in range(40)],
    "long names": [{"name": words(CHANCE, 20)} for _ in range(40)],
    "names that start alike": [{"name": f"{START}{1990 + n}"} for n in range(40)],
    "twins": [{"name": "Delete", "context": f"Order {1000 + n} {words(CHANCE, 12)}"} for n in range(40)],
    "twins that start alike": [{"name": "Delete", "context": f"{START}{1990 + n}"} for n in range(40)],
}


@pytest.mark.parametrize("page", PAGES)
def test_compact_costs_a_third_and_keeps_the_lines_apart(page):
    marks = listed(PAGES[page])
    text = compact(marks, a_third(marks))
    assert len(orjson.dumps(text)) <= a_third(marks)
    numbers, lines = zip(*(line.split(" ", 1) for line in text.splitlines()), strict=True)
    assert numbers == tuple(str(n) for n in range(1, 41))
    assert len(set(lines)) == 40


def test_compact_gives_states_whole_options_and_how_many_are_left_out():
    options = ["A | B", "C", *(f"Option {n}" for n in range(48))]
    size = {"role": "combobox", "name": "Size", "value": "C", "options": options, "optionCount": 70, "disabled": True}
    line = compact(marks := listed([size]), a_third(marks))
    assert line.startswith("1 combobox Size =C {A \\| B|C|Option 0|")
    assert line.endswith(f"|+{68 - line.count('Option')} more}} [disabled]")


def test_a_secret_is_masked_before_the_text_is_cut():
    name = shown({"name": "x" * 75 + "s3cret-value"}, lambda text: text.replace("s3cret-value", "***"))["name"]
    assert name == "x" * 75 + "***"
    assert len(shown({"name": "😀" * 200}, str)["name"]) == 80
