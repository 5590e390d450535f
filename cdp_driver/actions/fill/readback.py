"""Did a field take what was typed? A page may reformat the text, but it may not drop a part of it."""

import re
import unicodedata
from decimal import Decimal

DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")
# A number with its sign, currency or unit. With a leading +, it may as well be a phone number.
AMOUNT = re.compile(r"(?P<before>[^\d+_]{0,6}?)(?P<digits>[.,]?\d[\d.,'’\s]{0,60}?)(?P<after>[^\d_]{0,8})")
# What an input mask shows while it is empty: "+33", "FR__" or "ID-". A short text such as "Bo" is a real value.
FIXED_PART = re.compile(r"^\W*\+|_|[-:/#]\s*$")
SEPARATORS = " \t\n-./()"


def is_same(wanted: str, got: str, *, editor: bool) -> bool:
    """An editor has its own idea of blank lines and spaces."""
    return wanted.split() == got.split() if editor else wanted == got


def is_only_grouped(wanted: str, got: str) -> bool:
    """A secret may only gain or lose spaces and dashes, since its new form cannot be shown for the caller to check."""
    return re.sub("[ -]", "", wanted) == re.sub("[ -]", "", got)


def is_reformatted(wanted: str, got: str, previous: str) -> bool:
    """Whether `got` is `wanted` in another form, as "06 12 34" is "061234". `previous` was there before the fill."""
    if wanted.strip() in (got, re.sub(r"(?<=[@.])xn--([a-z\d-]+)", _from_punycode, got)):
        return True
    if re.fullmatch(r"(,\d{3})+", wanted.removeprefix(got)):
        return False  # The field cut "5,000" at its comma, and holds "5".
    core, held, old = _core(wanted), _core(got), _core(previous)
    meant, shown = _amounts(wanted), _amounts(got)
    if meant and shown and not any(map(str.isalpha, wanted)):
        # "1200" may become "$1,200.00". It may not become "12.00", nor may "-5" become "5".
        return bool(meant & shown)
    if wanted.startswith(got) or _is_filtered(wanted, got):
        return False
    if DATE.fullmatch(wanted) and DATE.match(got):
        return sorted(_groups(wanted)) == sorted(_groups(got)[:3])
    if not core:
        # An emptied field may show its mask, with a fixed part such as a country code.
        return not wanted and (not held or ("__" in got and len(held) <= 3))
    # The text must have replaced the old value, not been added to it. Only a mask's fixed part may stay.
    is_fixed_part = len(old) <= 3 and FIXED_PART.search(previous)
    kept_old = old and not is_fixed_part and held.replace(core, "", 1) == old
    return core in held and not kept_old


def _from_punycode(label: re.Match[str]) -> str:
    """An email field turns a domain such as bücher.example into xn--bcher-kva.example."""
    return label[1].encode().decode("punycode", "ignore")


def _amounts(text: str) -> set[Decimal]:
    """What a text may be worth, with a point or a comma as its decimal mark. Empty if it is no amount."""
    if not (found := AMOUNT.fullmatch(text.strip())):
        return set()
    sign = "-" if re.search("[-−]", found["before"]) or ("(" in found["before"] and ")" in found["after"]) else ""
    values = set()
    for mark, group in (".", ","), (",", "."):
        whole, _, fraction = found["digits"].partition(mark)
        if re.fullmatch(rf"\d*|[1-9]\d{{0,2}}([{group}'’\s]\d{{3}})+", whole) and re.fullmatch(r"\d*", fraction):
            values.add(Decimal(f"{sign}0{''.join(filter(str.isdecimal, whole))}.{fraction}"))
    return values


def _is_filtered(wanted: str, got: str) -> bool:
    """Words that only lost characters, such as the @ of an address, were filtered and not formatted."""
    rest = iter(wanted)
    only_lost = any(map(str.isalpha, wanted)) and all(character in rest for character in got)
    return only_lost and any(wanted.count(c) > got.count(c) for c in set(wanted) if c not in SEPARATORS)


def _groups(text: str) -> list[int]:
    return [int(group) for group in re.findall(r"\d{1,18}", text)]


def _core(text: str) -> str:
    """Its letters, digits and symbols such as emoji, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if c.isalnum() or unicodedata.category(c) == "So")
