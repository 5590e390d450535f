"""The one place that knows the resolved secrets, and hides them."""

import re
from collections.abc import Iterator
from typing import Any

MASK = "***"
SHORT = 6  # A secret shorter than this would match all over a page, so it is masked by field only.
OWN_KEYS = frozenset(
    (
        *("capture", "capture_som", "chemin", "image_diff", "reference", "session", "trace"),
        *("a11y_tree_fichier", "texte_page_fichier", "valeur_fichier"),
        *("erreur", "type", "effets", "operation_id", "transport", "som_resolution", "niveau_confiance", "verdict"),
    )
)
PAGE_DATA = frozenset(("valeur", "resultat"))
ENTITIES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos"}
ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}


class Redactor:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._patterns: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def learn(self, secret: str, field_name: str | None = None) -> None:
        self._secrets.add(secret)
        if len(secret.strip()) >= SHORT:
            self._patterns |= {_spelled(form) for form in (secret.strip(), *_in_base64(secret))}
        elif field_name:
            self._patterns.add(rf"(?<=\b{re.escape(field_name)}=){_spelled(secret)}(?!\w)")
        if self._patterns:
            self._pattern = re.compile("|".join(sorted(self._patterns, key=len, reverse=True)))

    def text(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in self._pattern.finditer(text)] if self._pattern else []

    def holds(self, value: str) -> bool:
        return value in self._secrets or bool(self._pattern and self._pattern.search(value))

    def data(self, value: Any) -> Any:
        """Mask a value that comes from a page, keys and all."""
        if not self:
            return value
        if isinstance(value, str):
            return MASK if value in self._secrets else self.text(value)
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        if isinstance(value, dict):
            return {self.text(key): self.data(item) for key, item in value.items()}
        return MASK if isinstance(value, int) and len(str(value)) >= SHORT and str(value) in self._secrets else value

    def record(self, value: Any) -> Any:
        """Mask a result or a journal line. Their keys, codes and paths are Diwall's own words, and stay."""
        if not self:
            return value
        if isinstance(value, list):
            return [self.record(item) for item in value]
        if isinstance(value, dict):
            return {
                key: item if key in OWN_KEYS else self.data(item) if key in PAGE_DATA else self.record(item)
                for key, item in value.items()
            }
        return self.text(value) if isinstance(value, str) else value


def _spelled(text: str) -> str:
    """A pattern for the text, each character of which may be escaped as in a URL, JSON or HTML."""
    parts = re.findall(r"\s+|.", text, re.DOTALL)
    return "".join(f"(?:{'|'.join(_blanks(part))})+" if part.isspace() else _character(part) for part in parts)


def _blanks(run: str) -> list[str]:
    """Pages squeeze white space, and forms send it as a plus sign."""
    return [r"\s", r"\+", *(form for blank in {*run, " "} for form in _escaped(blank))]


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    plain = r"\\{1,4}" if character == "\\" else rf"\\{{0,3}}{re.escape(character)}"
    return f"(?:{'|'.join((*_escaped(character), plain))})"


def _escaped(character: str) -> Iterator[str]:
    units = character.encode("utf-16-be").hex()
    yield "(?i:{})".format("".join(f"%(?:25)?{byte:02x}" for byte in character.encode()))
    yield "(?i:{})".format("".join(rf"\\{{1,2}}u{units[at : at + 4]}" for at in range(0, len(units), 4)))
    yield f"&#(?i:0*{ord(character)}|x0*{ord(character):x});"
    if ord(character) in range(128, 256):  # From a page in Latin-1.
        yield f"(?i:%{ord(character):02x})"
    if character in ENTITIES:
        yield f"&{ENTITIES[character]};"
    if character in ESCAPES:
        yield rf"\\{{1,2}}{ESCAPES[character]}"


def _in_base64(secret: str) -> set[str]:
    """The characters that do not depend on what stands around the secret, at each of the three alignments."""
    import base64
    import json
    from urllib.parse import quote, quote_plus

    in_json = (json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    in_form = quote_plus(secret, safe="*").replace("~", "%7E")
    texts = {secret, *in_json, quote(secret, safe=""), quote(secret, safe="!*'()"), quote_plus(secret), in_form}
    return {
        encode(b"\0" * shift + raw).decode()[(shift * 4 + 2) // 3 : (shift + len(raw)) * 4 // 3]
        for raw in {*(text.encode() for text in texts), secret.encode("latin-1", "replace")}
        for shift in range(3)
        for encode in (base64.b64encode, base64.urlsafe_b64encode)
    }
