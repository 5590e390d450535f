"""Did a field take what was typed? A page may change its form; it may not drop a part of it."""

import re
import unicodedata

NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")


def is_same(wanted: str, got: str, *, editor: bool) -> bool:
    """An editor has its own idea of blank lines and spaces."""
    return wanted.split() == got.split() if editor else wanted == got


def is_reformatted(wanted: str, got: str, previous: str) -> bool:
    if got == wanted.strip():
        return True
    if NUMBER.fullmatch(wanted) and NUMBER.fullmatch(got) and float(wanted) == float(got):
        return True
    if wanted.startswith(got) or _is_another_number(wanted, got):
        return False
    if DATE.fullmatch(wanted) and sorted(_groups(wanted)) == sorted(_groups(got)):
        return True
    core, held, old = _core(wanted), _core(got), _core(previous)
    if not core:
        return not wanted and not held  # An emptied field may show its mask.
    kept_old = len(old) > 3 and held.replace(core, "", 1) == old
    return core in held and not kept_old


def _is_another_number(wanted: str, got: str) -> bool:
    if not NUMBER.fullmatch(wanted):
        return False
    if got.isdecimal():
        return True
    # Grouping and units are form; a lost sign or a moved decimal mark is not.
    whole, _, fraction = wanted.lstrip("+-").partition(".")
    moved = bool(fraction.rstrip("0")) and not re.search(rf"{whole[-1]}[.,]{fraction.rstrip('0')}", got)
    return moved or (wanted.startswith("-") and not re.search(r"[-−(]", got))


def _groups(text: str) -> list[int]:
    return [int(group) for group in re.findall(r"\d{1,18}", text)]


def _core(text: str) -> str:
    """Letters, digits and pictures, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if c.isalnum() or unicodedata.category(c) == "So")
