"""A numbering as JSON, for a later call. It holds no text of the page, and none that the caller typed."""

from typing import TYPE_CHECKING, Any, cast, get_args

from som.changes import Change, Where
from som.evidence import Evidence, Listing, Part, PartKind, Piece, PieceKind, Query
from som.history import History
from som.match import Seen
from som.numbering import Numbering

if TYPE_CHECKING:
    from som.formats import Prints

FORMAT = 3
Json = dict[str, Any]
_PIECE_KINDS = frozenset(get_args(PieceKind))


def export(numbering: Numbering) -> Json:
    places: dict[str, int] = {}
    parts: list[list[str]] = []

    def place_of(part: Part) -> int:
        if part.digest not in places:
            places[part.digest] = len(parts)
            parts.append([part.kind, part.digest, ",".join(map(" ".join, part.pieces))])
        return places[part.digest]

    def control(seen: Seen) -> list[object]:
        old, untold = seen.evidence, seen.untold
        which = [old.load, old.address, old.role, " ".join(old.name), old.keys, old.linked, " ".join(old.first_text)]
        where = [old.id, old.position, old.rank, list(old.query)]
        record = [list(map(place_of, old.rows)), list(map(place_of, old.around)), place_of(old.page), list(old.listing)]
        since = [seen.origin, seen.clicked, untold and [untold.where, " ".join(untold.went), " ".join(untold.came)]]
        return [which, where, record, [old.times, old.pointed, old.in_selected], [seen.twinned, seen.crowded], since]

    return {
        "format": FORMAT,
        "controls": {str(number): control(seen) for number, seen in numbering.seen.items()},
        "parts": parts,
        "known": sorted(numbering.history.known),
        "beats": numbering.history.beats,
        "highest": numbering.highest,
        "lasting": numbering.lasting,
    }


def load(stored: Json, *, marked: bool) -> tuple[Numbering, "Prints | None"]:
    """`marked`: the document is the very one that was numbered. An older format gives prints, and no evidence yet."""
    if stored.get("format") != FORMAT:
        from som import formats

        return Numbering(marked=False), formats.read(stored)
    parts = [_part(*part) for part in stored["parts"]]
    seen = {int(number): _seen(control, parts) for number, control in stored["controls"].items()}
    if not marked:  # What is there after a reload is no doing of the caller's steps.
        seen = {number: one._replace(clicked=False) for number, one in seen.items()}
    history = History(known=set(stored["known"]), beats={spot: int(n) for spot, n in stored["beats"].items()})
    return Numbering(seen, history, marked, highest=int(stored["highest"]), lasting=bool(stored["lasting"])), None


def is_sound(stored: Any) -> bool:
    """Whether this has the shape of a numbering that an earlier call left, in any format."""
    try:
        load(stored, marked=True)
        return isinstance(stored["whole"], bool)
    except (LookupError, TypeError, ValueError, AttributeError):
        return False


def _piece(written: str) -> Piece:
    piece = Piece._make(written.split(" "))
    if piece.kind not in _PIECE_KINDS:
        raise ValueError("unknown kind")
    return piece


def _part(kind: PartKind, digest: str, pieces: str) -> Part:
    if kind not in get_args(PartKind):
        raise ValueError("unknown kind")
    return Part(kind, tuple(map(_piece, pieces.split(","))) if pieces else (), str(digest))


def _seen(stored: list[Any], parts: list[Part]) -> Seen:
    which, where, (rows, around, page, listing), (times, pointed, in_selected), (twinned, crowded), since = stored
    load, address, role, name, keys, linked, first_text = which
    own_id, (place, count), (rank, namesakes), (label, stem, scope, lead, query_keys) = where
    scope = tuple((str(kind), int(depth), str(tag)) for kind, depth, tag in scope)
    evidence = Evidence(
        load=str(load),
        address=str(address),
        role=str(role),
        name=_piece(name),
        keys=str(keys),
        linked=bool(linked),
        first_text=_piece(first_text),
        id=str(own_id),
        position=(int(place), int(count)),
        rank=(int(rank), int(namesakes)),
        query=Query(int(label), int(stem), scope, int(lead), int(query_keys)),
        rows=tuple(parts[n] for n in rows),
        around=tuple(parts[n] for n in around),
        page=parts[page],
        listing=Listing(*map(int, listing)),
        times=str(times),
        pointed=int(pointed),
        in_selected=tuple(map(str, in_selected)),
    )
    origin, clicked, untold = since
    if untold and untold[0] not in get_args(Where):
        raise ValueError("unknown place")
    change = Change(cast(Where, untold[0]), _piece(untold[1]), _piece(untold[2])) if untold else None
    return Seen(evidence, bool(twinned), bool(crowded), tuple(map(str, origin)), bool(clicked), change)
