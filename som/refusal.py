"""Why a number was refused, in words."""

from collections.abc import Callable, Iterable

from som.evidence import Evidence, Piece, Texts
from som.numbering import Lost

Show = Callable[[str], str]  # Masks secrets, and cuts.


def explain(lost: Lost, texts: Texts, show: Show) -> str:
    old = lost.seen.evidence
    if not lost.nearest:
        return f"{_named(old, texts, show)} is no longer on the page"
    if any(new.identity == old.identity for new in lost.nearest):
        return f"nothing tells {_named(old, texts, show)} from its twins"
    new = lost.nearest[0]
    now = f"{_named(new, texts, show)} stands there now"
    if new.document != old.document:
        return f"it belongs to another address, and {now}"
    if (new.role, new.name.text) != (old.role, old.name.text):
        return f"{_named(old, texts, show)} is gone, and {now}"
    before, after = ([piece for part in evidence.parts for piece in part.pieces] for evidence in (old, new))
    came, went = _missing(after, before), _missing(before, after)
    if came and went and {piece.kind for piece in (*came, *went)} == {"key"}:
        return f"{now}, but a link or an id around it has changed"
    if not came and not went:
        what = "the address or an id that it would send" if new.keys != old.keys else "its place in the record"
        return f"{now}, but {what} has changed"
    new_text, old_text = _listed(came, texts, show), _listed(went, texts, show)
    around = f"{now}, but what is around it"
    if came and went:
        return f"{around} has {new_text} in place of {old_text}"
    return f"{around} has gained {new_text}" if came else f"{around} has lost {old_text}"


def summary(evidence: Evidence, texts: Texts) -> str:
    """A control's name and the text of its record."""
    said = (
        texts[piece.text] for piece in (evidence.name, *evidence.parts[0].pieces) if piece.kind in ("text", "heading")
    )
    return " · ".join(dict.fromkeys(filter(None, said)))


def _named(evidence: Evidence, texts: Texts, show: Show) -> str:
    name = texts.get(evidence.name.text)
    return f'the {evidence.role} "{show(name)}"' if name else f"the {evidence.role}"


def _missing(pieces: list[Piece], among: list[Piece]) -> list[Piece]:
    others = set(among)
    missing = [piece for piece in dict.fromkeys(pieces) if piece not in others]
    return sorted(missing, key=lambda piece: piece.kind == "key")


def _listed(pieces: Iterable[Piece], texts: Texts, show: Show) -> str:
    """The value of a key is not shown, since the page hides it."""
    words = {"key": "another link or id", "tick": "another tick"}
    said = (
        words.get(piece.kind) or (f'"{show(texts[piece.text])}"' if piece.text in texts else "some earlier text")
        for piece in pieces
    )
    return " and ".join(list(dict.fromkeys(said))[:2])
