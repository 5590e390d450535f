"""Marks as the result shows them: in full, or as one short line each."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import Any, cast

import orjson

from som.marks import Facts

LONGEST = 80
PAGE_TEXT = {"name": LONGEST, "context": LONGEST, "value": 200, "href": 200}
FLAGS = {
    ("checked", True): "checked",
    ("checked", "mixed"): "mixed",
    ("disabled", True): "disabled",
    ("readOnly", True): "readonly",
    ("expanded", True): "expanded",
    ("expanded", False): "collapsed",
    ("selected", True): "selected",
}


def cut(text: str, length: int = LONGEST) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def shown(facts: Facts, redact: Callable[[str], str]) -> Facts:
    """Masked, then cut: a cut made first would leave the start of a secret in sight. What is empty is left out."""
    kept: dict[str, Any] = {key: value for key, value in facts.items() if value not in (None, "", []) or key == "name"}
    kept |= {key: cut(redact(kept[key]), length) for key, length in PAGE_TEXT.items() if key in kept}
    if "options" in kept:
        kept["options"] = [cut(redact(option)) for option in kept["options"]]
    if "cues" in kept:
        kept["cues"] = [cut(redact(cue)) for cue in kept["cues"]]
    return cast(Facts, kept)


def flags(mark: Facts) -> list[str]:
    return [word for (key, state), word in FLAGS.items() if mark.get(key) == state] + mark.get("cues", [])


def compact(marks: Mapping[int, Facts], budget: int) -> str:
    """One line for each number. Texts are shortened until the whole fits `budget` bytes, but never into twins."""
    for width in (80, 56, 40, 28, 20, 14, 10):
        names = _shortened([mark["name"] for mark in marks.values()], width)
        contexts = _shortened([mark.get("context", "") for mark in marks.values()], width)
        text = "\n".join(_line(*parts, width) for parts in zip(marks, marks.values(), names, contexts, strict=True))
        if len(orjson.dumps(text)) <= budget:
            break
    return text


def _shortened(texts: list[str], width: int) -> list[str]:
    """Texts that start alike lose their middle, not their end: "Invoice of 2031, March" becomes "Invo…March"."""
    ordered = sorted(set(texts))
    # Once they are sorted, the text that shares the longest start with another is one of its two neighbours.
    alike = [len(commonprefix(pair)) for pair in pairwise(["", *ordered, ""])]  # noqa: RUF071 (these are no paths)
    short = {}
    for text, common in zip(ordered, map(max, pairwise(alike)), strict=True):
        short[text] = cut(text, width)
        if len(text) > width and common >= width - 1:
            head = width // 3
            start = max(text.rfind(" ", 0, common + 1) + 1, common - width // 2, head)
            short[text] = f"{text[:head].rstrip()}…{cut(text[start:], width)}"
    # Those that are still the same get more room, until they differ.
    for wider in range(width + 4, LONGEST + 4, 4):
        clashes = Counter(short.values())
        if len(clashes) == len(short):
            break
        short = {text: form if clashes[form] == 1 else cut(text, wider) for text, form in short.items()}
    return [short[text] for text in texts]


def kind(mark: Facts) -> str:
    """The word for its role in a line. That of a password field is "password"."""
    if mark["role"] in ("textbox", "button") and mark.get("type") not in (None, "text", "submit", "button"):
        return mark["type"]
    return mark["tag"].lower() if mark["role"] == "generic" else mark["role"]


def _line(number: int, mark: Facts, name: str, context: str, width: int) -> str:
    words = [str(number), kind(mark), name]
    if "value" in mark:
        words.append("=" + cut(" ".join(mark["value"].split()), width))
    if "options" in mark:
        words.append(options(mark["options"], mark.get("optionCount", len(mark["options"])), width))
    if states := flags(mark):
        words.append(f"[{','.join(states)}]")
    return " ".join(filter(None, (*words, f"@{context}" if context not in ("", name) else "")))


def options(labels: list[str], total: int, width: int = LONGEST) -> str:
    """Whole labels only, since a fill must name one, then how many are left out."""
    kept = [
        label for label, end in zip(labels, accumulate(len(x) + 1 for x in labels), strict=True) if end <= 3 * width
    ]
    more = [f"+{total - len(kept)} more"] if total > len(kept) else []
    return "{" + "|".join([*(label.replace("|", "\\|") for label in kept), *more]) + "}"
