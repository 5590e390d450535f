"""The words of a short step, and the target that some of them name. Faults are ValueErrors."""

import re
import shlex
from typing import NamedTuple

from cdp_driver.errors import Json

WORD = re.compile(r"""(?:[^ \t\r\n'"\\]++|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+")++""", re.DOTALL)
NUMBER = re.compile(r"[0-9]+")
POINT = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?),(-?[0-9]+(?:\.[0-9]+)?)")


class Word(NamedTuple):
    text: str
    raw: str  # With its quotes.

    def is_bare(self, text: str) -> bool:
        """In quotes, a word such as `in` is only text."""
        return self.raw == text


def split(step: str) -> list[Word]:
    """As a shell would, with no expansion."""
    if WORD.sub("", step).strip(" \t\r\n"):
        raise ValueError("a quote is not closed (put double quotes around a text that has an apostrophe)")
    return [Word(shlex.split(raw)[0], raw) for raw in WORD.findall(step)]


def joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def target_length(words: list[Word]) -> int:
    """How many words name the target when values follow: 3 in `Title in Draft hello`.

    Its name and its context are then one word each, so a longer one needs quotes.
    """
    count = 0
    while count < len(words):
        word = words[count]
        if word.is_bare("in") and count + 1 < len(words):
            count += 2
        elif count == 0 or word.raw.startswith("role="):
            count += 1
        else:
            break
        if count == 1 and not _is_name(word):
            break
    return count


def read_target(words: list[Word]) -> Json:
    """The keys of an action that name this target."""
    first = words[0]
    if first.text.startswith("css="):
        return {"selecteur": joined(words).removeprefix("css=")}
    if len(words) == 1 and not _is_name(first):
        if first.raw != first.text:
            raise ValueError(f"{first.raw} could be two things: write {first.text}, or name={first.text} for a name")
        point = POINT.fullmatch(first.text)
        return {"point": list(point.groups())} if point else {"id": first.text}
    roles = [word for word in words if word.raw.startswith("role=")]
    name: Json = {"role": roles[-1].text.removeprefix("role=")} if roles else {}
    words = [word for word in words if word not in roles]
    # A last `in` starts no context: `click Sign in`.
    end = next((place for place, word in enumerate(words[:-1]) if word.is_bare("in")), len(words))
    if end == 1 and not _is_name(words[0]):
        raise ValueError(f"a number or a point stands alone: for a name, write name={words[0].text}")
    if end:
        name["texte"] = joined(words[:end]).removeprefix("name=")
    if end < len(words):
        name["contexte"] = joined(words[end + 1 :])
    if not (name.get("texte", "").strip() or name.get("contexte", "").strip()):
        raise ValueError("a target needs a name, or `in CONTEXT`")
    return {"cible": name}


def _is_name(word: Word) -> bool:
    return not (NUMBER.fullmatch(word.text) or POINT.fullmatch(word.text) or word.text.startswith("css="))
