"""The evidence on a control. It holds digests in place of texts, so that it can be saved."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, NamedTuple

PieceKind = Literal["text", "heading", "field", "tick", "key"]
PartKind = Literal["row", "section", "place", "region"]


class Piece(NamedTuple):
    """A run of text, a field's value or a key, with its relative times masked."""

    kind: PieceKind
    slot: str  # The field or key that it belongs to.
    text: str
    shape: str  # The text without its numbers. Empty if it has none.
    bare: str  # The text without its quantities and amounts. Empty if it has none.


class Part(NamedTuple):
    """A row or a section that a control acts on, the headings over it (place), or those that it serves (region)."""

    kind: PartKind
    pieces: tuple[Piece, ...]
    digest: str  # Of the pieces.
    exact: str  # Of the pieces and their relative times.
    handle: str  # What an action on it is noted under.


class Query(NamedTuple):
    """How the page finds the controls that could be this one."""

    kin: int
    scope: tuple[tuple[str, int, str], ...]
    lead: int | None


class Evidence(NamedTuple):
    document: str
    role: str
    name: Piece
    keys: str
    seat: tuple[int, int]  # Its place among the namesakes in its record, and how many these are.
    parts: tuple[Part, ...]  # Its own record comes first.
    identified: bool  # The record has an id of its own.
    hovered: bool
    namesakes: int  # In the whole document.
    query: Query

    @property
    def identity(self) -> str:
        """The same for two controls only if nothing but relative times tells them apart."""
        control = self.document, self.role, self.name.text, self.keys, str(self.seat)
        return digest(*control, *(part.digest for part in self.parts))

    def is_exactly(self, other: "Evidence") -> bool:
        return self.identity == other.identity and [p.exact for p in self.parts] == [p.exact for p in other.parts]


class Texts(dict[str, str]):
    """The texts that this call has seen, by digest. They are never saved."""

    def __init__(self) -> None:
        super().__init__({"": ""})
        self._pieces: dict[tuple[str, str, str], Piece] = {}

    def piece(self, kind: PieceKind, slot: str, text: str) -> Piece:
        if (known := self._pieces.get((kind, slot, text))) is None:
            shape, bare = _masked(text) if kind in ("text", "field") else (text, text)
            masks = ("" if mask == text else digest(mask) for mask in (shape, bare))
            known = self._pieces[kind, slot, text] = Piece(kind, digest(slot), digest(text), *masks)
            self[known.text] = text
        return known

    def part(self, kind: PartKind, rows: Iterable[tuple[PieceKind, str, str]], passing: str, handle: str) -> Part:
        pieces = tuple(self.piece(*row) for row in rows)
        whole = digest(kind, *(f"{piece.kind} {piece.slot} {piece.text}" for piece in pieces))
        exact = digest(whole, passing)
        return Part(kind, pieces, whole, exact, exact if kind == "row" else handle)


def digest(*texts: str) -> str:
    joined = "\0".join(texts)
    return joined and blake2b(joined.encode(errors="replace"), digest_size=7).hexdigest()


_NUMBER = r"\d+(?:[.,\s]\d{3})*(?:[.,]\d\d?)?"
_PLURAL = r"(?:( [^\W\d]+?)s?\b)?"  # "1 item" may become "2 items".
_ANY_NUMBER = re.compile(rf"[-−]?{_NUMBER}[kKM]?{_PLURAL}")
# A number after a word or a sign names something ("Request 41", "#41"). So does one in a date or a time.
_QUANTITY = re.compile(
    rf"(?:[$€£¥₹] ?|(?<![\w#№:.,/-])(?<![\w#№:.] )|(?={_NUMBER} ?(?:[$€£¥₹%]|[A-Z]{{3}}\b))(?<!\w))"
    rf"{_NUMBER}(?![\w]|[-:.,]\d|/\d+/){_PLURAL}"
)


def _masked(text: str) -> tuple[str, str]:
    if not any(map(str.isdigit, text)):
        return text, text
    return _ANY_NUMBER.sub(r"\0\1", text), _QUANTITY.sub(r"\0\1", text)
