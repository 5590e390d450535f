"""The one place that knows the resolved secrets, and hides them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

MASK = "***"
# A short secret would match all over a page. One of SHORT characters or more is masked anywhere, one of WORD or more
# only as a whole word, and a shorter one only after its field's name, as in `pin=123`.
SHORT, WORD = 6, 4
WORD_START = r"(?:(?<![^\W_])|(?<=%[0-9A-Fa-f]{2})|(?<=\\[nrt]))"
ENTITIES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos", "\xa0": "nbsp"}
ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}

# A secret, the name of the field that got it, and the user whose password it is.
KnownSecret = tuple[str, str | None, str | None]


class Redactor:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._patterns: list[re.Pattern[str]] = []
        self._encoded: set[tuple[str, str]] = set()  # Each base64 form, and a part of it that no escaping changes.
        self._unshared: list[KnownSecret] = []
        self._share: Callable[[KnownSecret], object] = self._unshared.append

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def __len__(self) -> int:
        return len(self._secrets)

    def learn(self, secret: str, field_name: str | None = None) -> None:
        self._share((secret, field_name, None))
        length = len(secret.strip())
        if field_name and (length < SHORT or not secret.isascii()):
            self._patterns.append(_as_field(field_name, secret))
        if length < SHORT:
            if length >= WORD and secret not in self._secrets:
                self._patterns.append(re.compile(rf"{WORD_START}{_spelled(secret.strip())}(?![^\W_])"))
        elif secret not in self._secrets:
            # A page may put it in capitals, an address in small letters, or drop its separators to group it anew.
            bare = re.sub("[ -]", "", secret)
            forms = {
                secret,
                secret.upper(),
                secret.lower() if "@" in secret else secret,
                bare if len(bare) >= SHORT else secret,
            }
            self._patterns += [re.compile(_spelled(form.strip())) for form in forms]
            self._encoded |= _in_base64(secret)
            # A viewport may show only some lines of a key.
            lines = [line.strip() for line in secret.splitlines()]
            self._patterns += [re.compile(re.escape(line)) for line in lines if len(lines) > 1 and len(line) >= SHORT]
        self._secrets.add(secret)

    def learn_login(self, user: str, password: str) -> None:
        """However short the password, its place in a URL and the header that carries it can be found."""
        from base64 import b64encode

        self._share((password, None, user))
        self.learn(password or user)  # With no password, the user is a key.
        if password:
            self._patterns.append(re.compile(f"(?<=:){_spelled(password)}(?=@)"))
        self.learn(b64encode(f"{user}:{password}".encode()).decode())

    def share(self, tell: Callable[[KnownSecret], object]) -> None:
        """Give `tell` the secrets known so far, and each later one before it is used. A kept page stores them so."""
        for known in self._unshared:
            tell(known)
        self._share = tell

    def relearn(self, shared: Iterable[KnownSecret]) -> None:
        """Take back what an earlier call gave out through `share`."""
        for secret, field_name, user in shared:
            if user is None:
                self.learn(secret, field_name)
            else:
                self.learn_login(user, secret)

    def text(self, text: str) -> str:
        return masked_spans(text, self.spans(text))

    def file_name(self, name: str) -> str:
        """In the name of a download, the browser has put "_" for some signs, and dropped the dots at its ends."""
        name = self.text(name)
        for secret in sorted(self._secrets, key=len, reverse=True):
            kept = secret.strip(". ")
            if len(kept) >= SHORT:
                name = re.sub("".join(f"[{re.escape(c)}{'' if c.isalnum() else '_'}]" for c in kept), MASK, name)
        return name

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Each secret is sought on its own, so that masking one never leaves the rest of another that overlaps it."""
        found = [match.span() for pattern in self._patterns for match in pattern.finditer(text)]
        if len(text) >= SHORT:
            # A pattern for each form of a long key would take seconds to compile, so only likely ones get theirs.
            forms = (form for form, longest_run in self._encoded if longest_run in text)
            found += [match.span() for form in forms for match in re.finditer(_spelled_base64(form), text)]
        return _merged(found)

    def holds(self, value: str) -> bool:
        return value in self._secrets or bool(self.spans(value))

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
        return MASK if isinstance(value, int) and len(str(value)) >= WORD and str(value) in self._secrets else value


def masked_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, at = [], 0
    for start, end in _merged(spans):
        kept.append(text[at:start])
        at = end
    return MASK.join((*kept, text[at:]))


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _as_field(name: str, secret: str) -> re.Pattern[str]:
    """The value under its field's name, in a query, a form's body or JSON."""
    from urllib.parse import quote_plus

    leads = (rf"\b{re.escape(name)}=", rf"\b{re.escape(quote_plus(name))}=", f'"{re.escape(name)}":"')
    # A form is sent in its page's encoding, which may be any.
    value = _spelled(secret) if secret.isascii() else rf'(?:{_spelled(secret)}|[^\s&"%]*%[^\s&"]+)'
    return re.compile(rf"(?:{'|'.join(f'(?<={lead})' for lead in leads)}){value}(?!\w)")


def _spelled_base64(form: str) -> str:
    return form.replace("+", r"(?:[+ ]|%(?:25)?2[Bb])").replace("/", r"(?:\\{0,3}/|%(?:25)?2[Ff])")


def _spelled(text: str) -> str:
    """A pattern for the text, which may be broken into groups, and escaped as in a URL, JSON or HTML."""
    pattern, joined = "", False
    for part in re.findall(r"\s+|.", text, re.DOTALL):
        separates = part.isspace() or part in "+-"
        pattern += "[ +-]?" if joined and not separates else ""
        pattern += f"(?:{'|'.join(_blanks(part))})+" if part.isspace() else _character(part)
        joined = not separates
    return pattern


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
    yield "(?i:{})".format("".join(map(_percent, character.encode())))
    yield "(?i:{})".format("".join(rf"\\{{1,2}}u{units[at : at + 4]}" for at in range(0, len(units), 4)))
    yield f"&#(?i:0*{ord(character)}|x0*{ord(character):x});"
    if not character.isascii():
        # A page that declares no encoding gets Windows-1252, in the forms that it sends and in the bytes that it reads.
        yield "(?i:{})".format("".join(map(_percent, character.encode("cp1252", "xmlcharrefreplace"))))
        yield "".join(f"[{chr(byte)}{bytes([byte]).decode('cp1252', 'ignore')}]" for byte in character.encode())
    if character in ENTITIES:
        yield f"&{ENTITIES[character]};"
    if character in ESCAPES:
        yield rf"\\{{1,2}}{ESCAPES[character]}"


def _percent(byte: int) -> str:
    return chr(byte) if bytes([byte]).isdigit() else f"%(?:25)?{byte:02x}"


def _in_base64(secret: str) -> set[tuple[str, str]]:
    """The characters that do not depend on what stands around the secret, at each of the three alignments."""
    import base64
    import json
    from urllib.parse import quote, quote_plus

    in_json = (json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    in_form = quote_plus(secret, safe="*").replace("~", "%7E")
    texts = {secret, *in_json, quote(secret, safe=""), quote(secret, safe="!*'()"), quote_plus(secret), in_form}
    forms = {
        encode(b"\0" * shift + raw).decode()[(shift * 4 + 2) // 3 : (shift + len(raw)) * 4 // 3]
        for raw in {*(text.encode() for text in texts), secret.encode("latin-1", "replace")}
        for shift in range(3)
        for encode in (base64.b64encode, base64.urlsafe_b64encode)
    }
    return {(form, max(re.split("[+/]", form), key=len)) for form in forms}
