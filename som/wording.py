"""Marks as the result shows them: in full, or as one short line each."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import Any

import orjson

Facts = dict[str, Any]

LONGEST = 80
WIRE_KEYS = {
    "tag": "tag",
    "role": "role",
    "name": "texte",
    "context": "contexte",
    "type": "type",
    "value": "valeur",
    "checked": "coche",
    "options": "options",
    "optionCount": "options_total",
    "disabled": "inactif",
    "readOnly": "lecture_seule",
    "expanded": "deplie",
    "selected": "selectionne",
    "href": "href",
}
PAGE_TEXT = {"name": LONGEST, "context": LONGEST, "value": 200, "href": 200}
FLAGS = {
    ("coche", True): "checked",
    ("coche", "mixed"): "mixed",
    ("inactif", True): "disabled",
    ("lecture_seule", True): "readonly",
    ("deplie", True): "expanded",
    ("deplie", False): "collapsed",
    ("selectionne", True): "selected",
}


def cut(text: str, length: int = LONGEST) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def to_wire(facts: Facts, redact: Callable[[str], str]) -> Facts:
    """Secrets are masked before any cut, which would otherwise leave the start of one in sight."""
    wire = {}
    for key, name in WIRE_KEYS.items():
        value = facts.get(key)
        if value and key in PAGE_TEXT:
            value = cut(redact(value), PAGE_TEXT[key])
        elif value and key == "options":
            value = [cut(redact(option)) for option in value]
        if value not in (None, "", []) or key == "name":
            wire[name] = value
    return wire


def flags(mark: Facts) -> list[str]:
    return [word for (key, state), word in FLAGS.items() if key in mark and mark[key] == state]


def quoted(text: str) -> str:
    return orjson.dumps(text).decode()


def compact(marks: list[Facts]) -> str:
    """One line a mark. Texts are shortened until the whole costs a third of the full form, but never into twins."""
    budget = len(orjson.dumps(marks)) // 3
    for width in (80, 56, 40, 28, 20, 14, 10):
        names = _shortened([mark["texte"] for mark in marks], width)
        contexts = _shortened([mark.get("contexte", "") for mark in marks], width)
        text = "\n".join(_line(*parts, width) for parts in zip(marks, names, contexts, strict=True))
        if len(orjson.dumps(text)) <= budget:
            break
    return text


def _shortened(texts: list[str], width: int) -> list[str]:
    """Texts that start alike lose their middle, and keep the place where they part."""
    ordered = sorted(set(texts))
    alike = [len(commonprefix(pair)) for pair in pairwise(["", *ordered, ""])]  # noqa: RUF071 (these are no paths)
    short = {}
    for text, common in zip(ordered, map(max, pairwise(alike)), strict=True):
        short[text] = cut(text, width)
        if len(text) > width and common >= width - 1:
            head = width // 3
            start = max(text.rfind(" ", 0, common + 1) + 1, common - width // 2, head)
            short[text] = f"{text[:head].rstrip()}…{cut(text[start:], width)}"
    for wider in range(width + 4, LONGEST + 4, 4):
        clashes = Counter(short.values())
        short = {text: form if clashes[form] == 1 else cut(text, wider) for text, form in short.items()}
    return [short[text] for text in texts]


def _line(mark: Facts, name: str, context: str, width: int) -> str:
    telling_type = mark["role"] in ("textbox", "button") and mark.get("type") not in (None, "text", "submit", "button")
    kind = mark["type"] if telling_type else mark["tag"].lower() if mark["role"] == "generic" else mark["role"]
    words = [str(mark["id"]), kind, name]
    if "valeur" in mark:
        words.append("=" + cut(" ".join(mark["valeur"].split()), width))
    if "options" in mark:
        words.append(_options(mark["options"], mark.get("options_total", len(mark["options"])), width))
    if states := flags(mark):
        words.append(f"[{','.join(states)}]")
    return " ".join(filter(None, (*words, f"@{context}" if context not in ("", name) else "")))


def _options(labels: list[str], total: int, width: int) -> str:
    """Whole labels only, since a fill must name one, then how many are left out."""
    kept = [
        label for label, end in zip(labels, accumulate(len(x) + 1 for x in labels), strict=True) if end <= 3 * width
    ]
    more = [f"+{total - len(kept)} more"] if total > len(kept) else []
    return "{" + "|".join([*(label.replace("|", "\\|") for label in kept), *more]) + "}"
