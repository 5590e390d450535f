"""A scenario as a regression check: the structure of the page that it ends on, saved or compared."""

import os
from itertools import zip_longest

import orjson

from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import read_json, replace_file
from cdp_driver.output.outcome import Comparison, Difference
from cdp_driver.text import cut

# What each key of the file holds. One that is missing or null is not compared.
KINDS = {"http_status": int, "dom_stats": dict, "evaluations": list, "elements_som_count": int}


def load(path: str) -> Json:
    try:
        saved = read_json(path, limits.SESSION_BYTES, Code.BAD_USAGE, "the reference")
        given = {key: saved[key] for key in KINDS if saved.get(key) is not None}
        if given and all(isinstance(value, KINDS[key]) for key, value in given.items()):
            if "evaluations" in given:
                given["evaluations"] = [{"script": e["script"], "valeur": e["valeur"]} for e in given["evaluations"]]
            return given
    except (ValueError, AttributeError, KeyError, TypeError):
        pass
    message = f"{path} is no JSON object with {', '.join(KINDS)}. Save one with --sauver-verifier-reference."
    raise Failure(Code.BAD_USAGE, message)


def counts_marks(saved: Json) -> bool:
    return "elements_som_count" in saved


def without_first_evaluations(saved: Json, evaluations: int) -> Json:
    """For a run that resumes a checkpoint, and so skips that many scripts."""
    return saved | {"evaluations": saved["evaluations"][evaluations:]} if "evaluations" in saved else saved


def save(path: str, structure: Json) -> Comparison:
    content = orjson.dumps(structure, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    return Comparison(reference=replace_file(path, content))


def compare(path: str, saved: Json, structure: Json, budget: int) -> Comparison:
    """Of the evaluations, only those that differ are listed. `budget` is the length at which a value is cut."""
    pairs = [(key, saved[key], structure[key]) for key in saved if key != "evaluations"]
    if "evaluations" in saved:
        pairs += [("evaluations", *pair) for pair in zip_longest(saved["evaluations"], structure["evaluations"])]
    differences = tuple(
        Difference(key, _within(before, budget), _within(after, budget))
        for key, before, after in pairs
        if _text(before) != _text(after)
    )
    return Comparison(os.path.abspath(path), "regression" if differences else "stable", differences=differences)


def _text(value: object) -> str:
    """Compared as JSON text: to Python, true equals 1."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _within(value: object, budget: int) -> object:
    text = _text(value)
    return value if len(text) <= budget else cut(text, budget)
