"""The evidence on a control. It holds digests in place of texts, so that it can be saved."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, NamedTuple

PieceKind = Literal["text", "heading", "field", "tick", "selected", "key"]
PartKind = Literal["row", "section", "place", "region", "setting"]
Identified = Literal["surely", "likely", ""]


class Piece(NamedTuple):
    """A run of text, a field's value or a key, with its relative times masked."""

    kind: PieceKind
    slot: str  # The field or key that it belongs to.
    text: str
    # Each of these is empty if the text has no such number.
    shape: str = ""  # The text without its numbers.
    bare: str = ""  # The text without its quantities and amounts.
    serials: str = ""  # The numbers that look like a name: "#41", "88120".
    amounts: str = ""


class Part(NamedTuple):
    """A row or a section that a control acts on, the headings over it (place), or those that it serves (region).

    A row's setting is what its list stands in: the text before it in a card, a form's hidden inputs, the selected tab.
    """

    kind: PartKind
    pieces: tuple[Piece, ...]  # In the page's order, and then those that say what is selected.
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
    identified: Identified  # The record has an id of its own.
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
            numbers = _numbers(text) if kind in ("text", "field") and any(map(str.isdigit, text)) else ()
            known = self._pieces[kind, slot, text] = Piece(kind, digest(slot), digest(text), *numbers)
            self[known.text] = text
        return known

    def part(self, kind: PartKind, rows: Iterable[tuple[PieceKind, str, str]], passing: str, handle: str) -> Part:
        pieces = tuple(sorted((self.piece(*row) for row in rows), key=lambda piece: piece.kind == "selected"))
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
# "1042 views" and "$1042" are quantities.
_SERIAL = re.compile(r"[#№] ?\d+|(?<![\d$€£¥₹.,])\d{4,}(?![.,]?\d| ?[$€£¥₹%]| [^\W\d])")
_AMOUNT = re.compile(rf"[$€£¥₹] ?{_NUMBER}|{_NUMBER} ?(?:[$€£¥₹]|[A-Z]{{3}}\b)|\d[.,]\d\d\b")


def _numbers(text: str) -> tuple[str, str, str, str]:
    shape, bare = (pattern.sub(r"\0\1", text) for pattern in (_ANY_NUMBER, _QUANTITY))
    serials, amounts = (digest(*pattern.findall(text)) for pattern in (_SERIAL, _AMOUNT))
    return digest(shape), "" if bare == text else digest(bare), serials, amounts
