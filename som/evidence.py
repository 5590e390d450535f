"""The evidence on a control. It holds digests in place of texts, so that it can be saved."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, NamedTuple, cast

# "selected" is by ARIA or a tick, and "styled" by a class. A "message" is in a status or an alert.
PieceKind = Literal["text", "heading", "field", "key", "selected", "styled", "message"]
# "intro" is what stands before a row's list.
PartKind = Literal["row", "headings", "section", "intro", "page"]
Scope = tuple[tuple[str, int, str], ...]


class Piece(NamedTuple):
    """A run of text, a field's value, a key or a selected item, with its relative times masked."""

    kind: PieceKind
    slot: str  # The field, key or group that it belongs to.
    text: str
    words: str  # Its letters alone: the same for "3 left" and "2 left".


class Part:
    """The pieces of one stretch of the page, in its order. Many controls share one."""

    __slots__ = ("digest", "kind", "pieces")

    def __init__(self, kind: PartKind, pieces: tuple[Piece, ...], digest: str) -> None:
        self.kind, self.pieces, self.digest = kind, pieces, digest


class Query(NamedTuple):
    """How the page finds the controls that could be this one. Only the page reads it."""

    label: int  # A hash, as are all but `scope`.
    stem: int  # Its label, without digits and times.
    scope: Scope  # The rows that it lies in: the kind, the depth and the tag of each.
    lead: int  # The first text of its row.
    keys: int


class Listing(NamedTuple):
    """The list that a control's row is in."""

    start: int = 0  # `page.pieces[start:end]` are those of the list.
    end: int = 0
    rows: int = 0


class Evidence(NamedTuple):
    # Which control it is.
    load: str  # The same for as long as its document lives.
    address: str
    role: str
    name: Piece
    keys: str  # What the page would send for it: an href, hidden inputs, data ids.
    linked: bool  # It is a link with a real address.
    first_text: Piece  # Of its row.
    id: str  # Its row's own id, if that has one.
    position: tuple[int, int]  # Its place among its namesakes in its record, and how many these are.
    rank: tuple[int, int]  # The same in the whole document.
    query: Query
    # How things stand.
    rows: tuple[Part, ...]  # Innermost first.
    around: tuple[Part, ...]  # The rest of its record.
    page: Part
    listing: Listing
    times: str  # Of the relative times in its rows.
    pointed: int  # 2 if one of its rows is under the pointer, plus 1 if one has the focus.
    in_selected: tuple[str, ...]  # The selected items that it lies in.

    @property
    def is_listed(self) -> bool:
        """Whether its record is a row of a list, so that what its section shows or has selected does not concern it."""
        return bool(self.rows) and all(part.kind != "section" for part in self.around)

    @property
    def row_identity(self) -> str:
        return digest(self.role, self.name.text, self.keys, *(part.digest for part in self.rows))

    @property
    def identity(self) -> str:
        """The same for two controls only if nothing in their records tells them apart."""
        return digest(self.row_identity, self.address, str(self.position), *(part.digest for part in self.around))


class Texts(dict[str, str]):
    """The texts that this call has seen, by digest. They are never saved."""

    def __init__(self) -> None:
        super().__init__({"": ""})
        self._pieces: dict[str, Piece] = {}
        self._parts: dict[str, Part] = {}

    def learn(self, texts: Iterable[str]) -> None:
        self.update((digest(text), text) for text in texts)

    def piece(self, line: str) -> Piece:
        """From a kind, a slot and a text, with tabs between them."""
        known = self._pieces.get(line)
        if known is None:
            kind, slot, text = line.split("\t", 2)
            words = digest("".join(filter(str.isalpha, text)))
            known = self._pieces[line] = Piece(cast(PieceKind, kind), digest(slot), digest(text), words)
            self[known.text] = text
        return known

    def part(self, written: str) -> Part:
        """From its kind, and a line for each piece."""
        known = self._parts.get(written)
        if known is None:
            kind, *lines = written.split("\n")
            known = self._parts[written] = Part(cast(PartKind, kind), tuple(map(self.piece, lines)), digest(written))
        return known


def digest(*texts: str) -> str:
    joined = "\0".join(texts)
    return joined and blake2b(joined.encode(), digest_size=7).hexdigest()
