"""What a page draws, as lines, through its frames. The text and the view are both written from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from cdp_driver.errors import Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.tab import Tab
from som.marks import Facts

Controls = Literal["numbered", "all"] | None  # Which are told from text: those that the last look numbered, or all.
MODAL_NOTE = "the page behind this dialog is left out"


class Control(NamedTuple):
    frame: Frame
    key: int
    facts: Facts
    text: str = ""  # What it draws, which may differ from its name.
    number: int | None = None


Piece = str | Control


class Line(NamedTuple):
    cells: Sequence[Sequence[Piece]]  # Only a table's row has more than one. In a text, a tab is a wide gap.
    row: Literal["header", "data"] | None = None
    heading: int = 0  # Its level.
    title: str = ""  # The heading's own text, without what stands beside it.
    bullet: bool = False
    depth: int = 0
    note: str = ""  # Said by the reader, not by the page.
    bare: bool = False  # The note needs no brackets, since it ends the view.

    @property
    def controls(self) -> list[Control]:
        return [piece for cell in self.cells for piece in cell if not isinstance(piece, str)]


class Reading(NamedTuple):
    lines: list[Line]
    beyond: frozenset[str] = frozenset()  # Where there is more, out of view: "above", "below", "sideways".
    behind: str | None = None  # The text in view behind a modal, if one is read alone.


class Secrets(Protocol):
    """What a reading needs of the redactor."""

    def __bool__(self) -> bool: ...

    def spans(self, text: str) -> list[tuple[int, int]]: ...

    def text(self, text: str) -> str: ...

    def data(self, value: Any) -> Any: ...


class Reader(NamedTuple):
    tab: Tab
    controls: Controls = None
    behind: bool = False  # Also what lies behind a modal.
    quick: bool = False  # No search for new closed shadow roots or frames, which serialises the whole document.

    async def read(self, frame: Frame, scope: list[int] | None = None, *, area: Json | bool = False) -> Reading:
        """The document, or the nodes in `scope`. With `area`, only what shows there; True is the viewport."""
        await load_if_lazy(frame)
        arguments = scope, {"area": area, "behind": self.behind}, self.controls
        if self.quick:
            found = await frame.call("reading.lines", *arguments)
        else:
            found = await frame.inspect("reading.lines", *arguments, listeners=self.controls == "all")
        return await self.completed(frame, found)

    async def completed(self, frame: Frame, found: Json) -> Reading:
        """What one document has answered, with its frames in their places."""
        holes = [hole for hole in found["holes"] if hole["frame"] in self.tab.frames]
        read = await self.tab.ask_each(lambda hole: self.read(self.tab.frames[hole["frame"]], area=hole["area"]), holes)
        inner = {hole["frame"]: one for hole, one in zip(holes, read, strict=True) if one}
        lines = [line for told in found["lines"] for line in _lines(told, frame, inner)]
        if found["behind"] is not None:
            lines.append(Line((), note=MODAL_NOTE))
        beyond = frozenset(found["beyond"]).union(*(one.beyond for one in inner.values()))
        return Reading(lines, beyond, found["behind"])


async def load_if_lazy(frame: Frame) -> None:
    if frame.parent and frame.url in ("", "about:blank"):
        await (await frame.owner()).call("lazyframe.load")


def _lines(told: Json, frame: Frame, inner: dict[str, Reading]) -> list[Line]:
    """A frame on a line of its own gives its lines. One in a cell gives its pieces."""

    def pieces(piece: str | Json) -> Iterator[Piece]:
        if isinstance(piece, str):
            yield piece
        elif "key" in piece:
            yield Control(frame, **piece)
        elif piece["frame"] in inner:
            yield from (one for line in inner[piece["frame"]].lines for cell in line.cells for one in cell)

    match told:
        case {"cells": [[{"frame": child}]]} if "row" not in told:
            return inner[child].lines if child in inner else []
    cells = [[one for piece in cell for one in pieces(piece)] for cell in told["cells"]]
    return [Line(**told)._replace(cells=cells)] if any(cells) or "note" in told else []


def masked(lines: Sequence[Line], secrets: Secrets) -> list[Line]:
    """The texts are searched as one, since a page may spread a secret over several cells or lines."""
    if not secrets:
        return list(lines)
    texts = (text_of(piece) for line in lines for cell in line.cells for piece in cell)
    shown = iter(masked_together(list(texts), secrets))

    def replaced(piece: Piece) -> Piece:
        text = next(shown)
        if isinstance(piece, str):
            return text
        facts = piece.facts.copy()
        if "value" in facts:  # Once it is part of a line, a short secret can no longer be told from other text.
            facts["value"] = secrets.data(facts["value"])
        if "context" in facts:
            facts["context"] = secrets.text(facts["context"])
        if "options" in facts:
            facts["options"] = [secrets.text(option) for option in facts["options"]]
        facts["name"] = text if facts["name"] == piece.text else secrets.text(facts["name"])
        return piece._replace(text=text, facts=facts)

    return [with_pieces(line, replaced)._replace(title=secrets.text(line.title)) for line in lines]


def masked_together(texts: list[str], secrets: Secrets) -> Iterator[str]:
    whole, start = " ".join(texts), 0
    spans = secrets.spans(whole)[::-1]
    for text in texts:
        end, kept = start + len(text), []
        while spans and spans[-1][0] < end:
            kept.append(whole[start : max(start, spans[-1][0])])
            start = min(end, spans[-1][1])
            if spans[-1][1] > end:
                break
            spans.pop()
        yield "***".join((*kept, whole[start:end])) if text else ""
        start = end + 1


def with_pieces(line: Line, change: Callable[[Piece], Piece]) -> Line:
    return line._replace(cells=[[change(piece) for piece in cell] for cell in line.cells])


def text_of(piece: Piece) -> str:
    return piece if isinstance(piece, str) else piece.text


def spaced(words: Iterable[str]) -> str:
    """A link ends before the comma that follows it."""
    text = ""
    for word in filter(None, words):
        clings = not text or text[-1] == "(" or (word[0] in ",.;:)" and not word[1:2].isalnum())
        text += word if clings else f" {word}"
    return text


def on_one_line(text: str, gap: str) -> str:
    """With `gap` for each wide one. The indent of a line of code is kept."""
    words = text.lstrip(" \t")
    return text[: len(text) - len(words)].expandtabs(4) + words.replace("\n", " ").replace("\t", gap)
