"""A numbering as JSON, for a later call. It holds no text of the page, and none that the caller typed."""

from typing import Any, get_args

from som import format1
from som.evidence import Evidence, Part, PartKind, Piece, PieceKind, Query
from som.history import History
from som.match import Seen
from som.numbering import Numbering

Json = dict[str, Any]


def export(numbering: Numbering) -> Json:
    parts = {part.exact + part.handle: part for seen in numbering.seen.values() for part in seen.evidence.parts}
    places = {name: n for n, name in enumerate(parts)}

    def control(seen: Seen) -> Json:
        old = seen.evidence
        indexes = [places[part.exact + part.handle] for part in old.parts]
        spelled = {"name": old.name.text, "parts": indexes, "query": list(old.query)}
        return old._asdict() | spelled | {"twinned": seen.twinned, "crowded": seen.crowded}

    history = numbering.history
    return {
        "controls": {str(number): control(seen) for number, seen in numbering.seen.items()},
        "parts": [part._asdict() | {"pieces": [" ".join(piece) for piece in part.pieces]} for part in parts.values()],
        "known": sorted(history.known),
        "used": sorted(history.used),
        "approached": sorted(history.approached),
        "changes": history.changes,
        "highest": numbering.highest,
        "lasting": numbering.lasting,
    }


def load(stored: Json, *, marked: bool) -> tuple[Numbering, dict[int, format1.Print] | None]:
    """`marked`: the document is the very one that was numbered, so what the caller did to it still shows."""
    if "prints" in stored:
        return Numbering({}, History(), marked=False), format1.load(stored)
    parts = [_part(part) for part in stored["parts"]]
    seen = {int(number): _seen(control, parts) for number, control in stored["controls"].items()}
    history = History(known=set(stored["known"]), changes={key: int(n) for key, n in stored["changes"].items()})
    if marked:
        history.used, history.approached = set(stored["used"]), set(stored["approached"])
    return Numbering(seen, history, marked, highest=int(stored["highest"]), lasting=bool(stored["lasting"])), None


def is_sound(stored: Any) -> bool:
    """Whether this has the shape of a numbering that an earlier call left, in either format."""
    try:
        load(stored, marked=True)
        return isinstance(stored["whole"], bool)
    except (LookupError, TypeError, ValueError, AttributeError):
        return False


def _part(stored: Json) -> Part:
    pieces = tuple(Piece(*piece.split(" ")) for piece in stored["pieces"])
    if stored["kind"] not in get_args(PartKind) or any(piece.kind not in get_args(PieceKind) for piece in pieces):
        raise ValueError("unknown kind")
    return Part(stored["kind"], pieces, str(stored["digest"]), str(stored["exact"]), str(stored["handle"]))


def _seen(stored: Json, parts: list[Part]) -> Seen:
    (kin, scope, lead), (place, count), (own, *outer) = stored["query"], stored["seat"], stored["parts"]
    evidence = Evidence(
        document=str(stored["document"]),
        role=str(stored["role"]),
        name=Piece("heading", "", str(stored["name"])),
        keys=str(stored["keys"]),
        seat=(int(place), int(count)),
        parts=tuple(parts[n] for n in (own, *outer)),
        identified=stored["identified"],
        hovered=bool(stored["hovered"]),
        namesakes=int(stored["namesakes"]),
        query=Query(int(kin), tuple((str(kind), int(depth), str(tag)) for kind, depth, tag in scope), int(lead)),
    )
    return Seen(evidence, bool(stored["twinned"]), bool(stored["crowded"]))
