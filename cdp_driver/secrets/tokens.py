"""Credentials that nobody stored, found by the name that they travel under: `access_token=…`, `"apiKey": "…"`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote, unquote

from cdp_driver.addresses import is_token
from cdp_driver.config import limits
from cdp_driver.secrets.redaction import MASK, masked_spans

# The long words count wherever they stand (`csrftoken`), a short one only as the last (not `keyword` or `auth[db]`).
LONG_WORDS = re.compile(r"token(?!s|iz)|secret(?!ar)|passw(or)?d|passphrase|signature|[cx]srf|jwt|sess(ion)?_?id")
SHORT_WORDS = re.compile(r"(api|app|access|private|auth|sess)?key|pwd|pass|sig|auth|authorization|cookie|credential")
ABOUT_ONE = ("error", "exception", "type")  # `KeyError` and `token_type` hold no credential.
SHORTEST = 8  # A shorter value would recur by chance.

NAME = r"(?:%[0-9A-Fa-f]{2}|(?<![\w%.-]))(?P<name>(?:[\w.\[\]-]|%5[BDbd]){1,80}+)"
NAMED = re.compile(
    NAME
    + r"""(?:(?P<form>=(?!=))|(?P<nested>%3[Dd])|(?P<part>"\r?\n\r?\n)|(?:\\{0,7}["'])?\s{0,4}(?P<colon>:)\s{0,4})"""
)
VALUES = {
    "form": re.compile(r"""(?P<value>[^\s&#;"'<>\\()]+)"""),
    "nested": re.compile(r"""(?P<value>(?:(?!%2[36])[^\s&#;"'<>\\()])+)"""),  # A URL within a URL.
    "part": re.compile(r"(?P<value>[^\r\n]+)"),  # Of a multipart form.
    # JSON, also within JSON or cut short; an object as the console prints it; a header.
    "colon": re.compile(
        r"""(?P<quote>\\{0,7}["'])(?P<value>(?:(?!(?P=quote))(?:\\.|[^\n]))++)"""
        r"""|(?:(?<=":)|(?<=": ))(?P<number>\d+)|(?<= )(?:Bearer |Basic |token )?(?P<bare>\w[\w.~+/=-]*)"""
    ),
}
UNNAMED = re.compile(r"\bBearer ([\w.~+/=-]+)|://[^\s/?#@:]*:([^\s/?#@]+)@")


class Tokens:
    """The tokens of one visit. Learn from all its texts before hiding any: a value may come before its name."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.values = set(known)

    def learn(self, *texts: str | None) -> None:
        for text in filter(None, texts):
            for start, end in _named_values(text):
                self._keep(text[start:end])

    def learn_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        for name, value in headers:
            self.learn(value)
            if names_credential(name) and "cookie" not in name.lower():
                self._keep(value.rpartition(" ")[2])

    def hide(self, text: str) -> str:
        """For a request or a message: mask the known tokens, and any value under a credential's name."""
        return masked_spans(text, [*_named_values(text), *_occurrences(text, self.values)])

    def hide_known(self, text: str) -> str:
        """Mask only the known tokens. In a script's source, the `x` of `token=x` is code, not a credential."""
        return masked_spans(text, _occurrences(text, self.values))

    def hide_in_page(self, text: str) -> str:
        """Only what looks random: the issue that an answer calls `"key": "SHOP-1042"` stays in sight."""
        random_values = (value for value in self.values if value in text and is_token(value))
        return masked_spans(text, _occurrences(text, random_values))

    def _keep(self, value: str) -> None:
        for form in (value, unquote(value), value.replace("\\/", "/")):
            if _could_be_random(form) and len(self.values) < limits.TOKENS:
                self.values |= {form, quote(form, safe=""), form.replace("/", "\\/")}


def holds_token(text: str) -> bool:
    return any(text[start:end] != MASK for start, end in _named_values(text))


@lru_cache(maxsize=4096)
def names_credential(name: str) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", re.sub(r"%5[BDbd]", " ", name))
    last = words[-1].lower() if words else ""
    return last not in ABOUT_ONE and bool(LONG_WORDS.search(name.lower()) or SHORT_WORDS.fullmatch(last))


def _named_values(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for lead in NAMED.finditer(text):
        if lead.start() < end:  # Within a value, which is masked whole.
            continue
        found = names_credential(lead["name"]) and VALUES[str(lead.lastgroup)].match(text, lead.end())
        # "Invalid token: expired" is a sentence.
        if found and (found.lastgroup != "bare" or _could_be_random(found["bare"])):
            start, end = found.span(str(found.lastgroup))
            yield start, end
    for found in UNNAMED.finditer(text):
        if found[2] or _could_be_random(found[1]):
            yield found.span(found.lastindex or 0)


def _could_be_random(value: str) -> bool:
    """Not the "required" of `{"password": "required"}`."""
    is_word = len(value) >= SHORTEST and not re.search(r"\s", value)
    return is_word and (bool(re.search(r"\d", value)) or is_token(value))


def _occurrences(text: str, values: Iterable[str]) -> Iterator[tuple[int, int]]:
    for value in values:
        at = text.find(value)
        while at >= 0:
            yield at, at + len(value)
            at = text.find(value, at + 1)
