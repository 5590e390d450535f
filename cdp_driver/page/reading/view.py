"""Lines as the view writes them: Markdown less its noise, with each control in its place."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, takewhile

from cdp_driver.page.reading.lines import (
    Control,
    Line,
    Piece,
    Reading,
    on_one_line,
    spaced,
    with_pieces,
)
from cdp_driver.text import cut, squeezed
from som import wording

LONGEST_VALUE = 200
LONG_TITLE = 12
SHORT_ITEM = 6  # Lines.
MANY_ALIKE = 8
# The roles whose name is a label that stands beside them.
LABELLED = (
    "checkbox",
    "combobox",
    "group",
    "listbox",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "textbox",
)
LABEL_REACH = 2  # Lines between a label and its field: a hint may stand there.
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
MARKUP_AT_START = re.compile(r"^( *)(?=#+ |\|)", re.MULTILINE)


def text(lines: Sequence[Line], *, whole_values: bool = False) -> str:
    """The lines must have been masked."""
    return "\n".join(written(line, whole_values=whole_values) for line in lines)


def within(readings: Iterable[Sequence[Line]], budget: int) -> set[str]:
    """The lines that these readings show before the budget cuts each, as a look would write them."""
    shown: set[str] = set()
    for lines in readings:
        ends = accumulate(len(written(line, whole_values=True)) + 1 for line in lines)
        shown.update(written(line) for line, _ in zip(lines, takewhile(budget.__gt__, ends), strict=False))
    return shown


def completed(reading: Reading, outside: int) -> list[Line]:
    """The lines of a look, which has left `outside` controls out of view. Those may lie behind a modal."""
    lines = without_labels(reading.lines)
    if rest := _what_is_beyond(reading.beyond, outside if reading.behind is None else 0):
        lines.append(Line((), note=rest, bare=True))
    return lines


def under_headings(lines: Sequence[Line], chosen: Collection[int], *, headers: bool = False) -> list[Line]:
    """The lines at those places, each after the headings over it and the first line of its item.

    With `headers`, a row also comes after those of its table.
    """
    chosen = {*chosen, *(start for place, start in _item_starts(lines).items() if place in chosen)}
    found: list[Line] = []
    over: list[tuple[int, Line | None]] = []  # The open headings by level. One that was said is None.
    header: list[Line] = []
    for place, line in enumerate(lines):
        if line.heading:
            over = [one for one in over if one[0] < line.heading]
        if not line.row or (line.row == "header" and place and lines[place - 1].row != "header"):
            header = []
        if place in chosen and not line.note:
            found += [heading for _, heading in over if heading]
            found += header if headers else ()
            over, header = [(level, None) for level, _ in over], []
        if place in chosen:
            found.append(line)
        elif line.row == "header":
            header.append(line)
        if line.heading:
            over.append((line.heading, None if place in chosen else Line([[line.title]], heading=line.heading)))
    return found


def whole_items(lines: Sequence[Line], chosen: Collection[int]) -> set[int]:
    """These places, and those of the other lines of each short item among them."""
    starts = _item_starts(lines)
    touched, lengths = {starts.get(place, place) for place in chosen}, Counter(starts.values())
    return {*chosen, *(place for place, start in starts.items() if start in touched and lengths[start] < SHORT_ITEM)}


def _item_starts(lines: Sequence[Line]) -> dict[int, int]:
    """For each line that goes on with an item, the place of that item's first line."""
    starts, latest = {}, {}
    for place, line in enumerate(lines):
        latest[line.depth] = place
        if not line.bullet and line.depth - 1 in latest:
            starts[place] = latest[line.depth - 1]
    return starts


def with_numbers(lines: Sequence[Line], numbers: Iterator[int]) -> list[Line]:
    """`numbers` has one for each control, in order."""
    return [
        with_pieces(line, lambda piece: piece if isinstance(piece, str) else piece._replace(number=next(numbers)))
        for line in lines
    ]


def _what_is_beyond(sides: Collection[str], controls: int) -> str:
    """As in "31 more controls below"."""
    where = " and ".join(side for side in ("above", "below", "sideways") if side in sides)
    if not controls:
        return where and f"more {where}"
    return f"{controls} more control{'s' * (controls > 1)} {where or 'out of view'}"


def written(line: Line, *, whole_values: bool = False) -> str:
    if line.note:
        return line.note if line.bare else f"({line.note})"

    def cell(pieces: Sequence[Piece]) -> str:
        if len(pieces) == 1 and isinstance(pieces[0], str):
            return _text(pieces[0], line)
        return spaced(_words(pieces, line, whole_values))

    indent = "  " * line.depth
    if line.row:
        return indent + "".join(f"| {text} " if text else "| " for text in map(cell, line.cells)) + "|"
    text = MARKUP_AT_START.sub(r"\1\\", cell(line.cells[0]))
    lead = "- " * line.bullet + ("#" * line.heading + " " if line.heading else "")
    return indent + lead + text.replace("\n", "\n" + indent)


def _words(pieces: Sequence[Piece], line: Line, whole_values: bool) -> Iterator[str]:
    """Many controls without a name that follow each other, as the days of a chart, are one: `[11-379 rect @day]`."""
    titles = [one.text for one in pieces if not isinstance(one, str) and len(one.text) >= LONG_TITLE]

    def likeness(placed: tuple[int, Piece]) -> object:
        place, one = placed
        if isinstance(one, str) or one.facts["name"] or one.text:
            return place
        return one.facts, (one.number or 0) - place

    for _, group in groupby(enumerate(pieces), likeness):
        alike = [one for _, one in group]
        first, last = alike[0], alike[-1]
        if len(alike) >= MANY_ALIKE and not isinstance(first, str) and not isinstance(last, str):
            yield f"[{first.number}-{last.number} {_control(first, (), whole_values)}]"
            continue
        for one in alike:
            yield _text(one, line) if isinstance(one, str) else f"[{one.number} {_control(one, titles, whole_values)}]"


def _text(text: str, line: Line) -> str:
    if line.row:
        return _escaped(on_one_line(text, " · "), "[|")
    return _escaped(text if "\n" in text else on_one_line(text, " | "), "[")


def _escaped(text: str, signs: str) -> str:
    """A backslash before such a sign, or at the end, is doubled. It would undo an escape, or escape a bracket."""
    if not text.isprintable():
        text = UNPRINTABLE.sub(" ", text)
    if "\\" in text:
        text = re.sub(rf"\\+(?=[{re.escape(signs)}]|$)", r"\g<0>\g<0>", text)
    for sign in signs:
        text = text.replace(sign, f"\\{sign}")
    return text


def _control(control: Control, titles: Sequence[str], whole_value: bool) -> str:
    """The tick box of a row is often named after the row's title, which is said once: `[7 checkbox Select …]`."""
    facts, name = control.facts, _name(control)
    for title in titles if _takes_label(control) and not control.text else ():
        name = name.replace(title, "…")
    words = [wording.kind(facts), name]
    if context := facts.get("context"):
        words.append(f"@{cut(context)}")
    if value := "⏎".join(squeezed(line) for line in facts.get("value", "").strip().splitlines()):
        words.append(f"={value if whole_value else cut(value, LONGEST_VALUE)}")
    if options := facts.get("options"):
        words.append(wording.options([cut(option) for option in options], facts.get("optionCount", len(options))))
    if states := wording.flags(facts):
        words.append(f"({','.join(states)})")
    return _escaped(" ".join(filter(None, words)), "[]")


def _name(control: Control) -> str:
    """The name, which reaches the control. What it draws beside that, such as a count, follows in quotes."""
    name, text = squeezed(control.facts["name"]), control.text.replace("\n", " ")
    if text == name:
        return name
    bare_name, bare_text, bare_value = _bare(name), _bare(text), _bare(control.facts.get("value", ""))
    if bare_name and bare_name == bare_value and _takes_label(control):
        return ""
    if bare_text == bare_name and bare_name:
        return squeezed(text) if "~~" in text else name
    shown = cut(name, max(wording.LONGEST, len(text) * 2))
    if bare_text and (bare_text in bare_name or bare_text == bare_value):
        return shown
    rest = squeezed(text.replace(name, " ", 1)) if name else text
    return f'{shown} "{rest}"'.lstrip() if _bare(rest) or (rest and not name) else shown


def _takes_label(control: Control) -> bool:
    return control.facts["role"] in LABELLED or control.facts.get("type") in ("file", "color")


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def without_labels(lines: Sequence[Line]) -> list[Line]:
    """A label is said once, as its field's name. A heading stays, and so does a text in another cell."""
    kept = list(lines)
    for place, line in enumerate(lines):
        for column, cell in enumerate(line.cells):
            for field in (one for one in cell if not isinstance(one, str) and _takes_label(one)):
                rest = _without_label(kept[place].cells[column], field)
                if rest is not None:
                    cells = kept[place].cells
                    kept[place] = kept[place]._replace(cells=[*cells[:column], rest, *cells[column + 1 :]])
                elif not line.row:
                    _drop_label_line(kept, place, field)
    return [line for line in kept if line.note or any(piece for cell in line.cells for piece in cell)]


def _without_label(cell: Sequence[Piece], field: Control) -> list[Piece] | None:
    at, name = next(n for n, piece in enumerate(cell) if piece is field), _bare(field.facts["name"])
    for beside, end in ((at - 1, -1), (at + 1, 0)):
        if name and 0 <= beside < len(cell) and isinstance(text := cell[beside], str):
            parts = [text] if _bare(text) == name else text.split("\t")
            if _bare(parts.pop(end)) == name:
                return [*cell[:beside], "\t".join(parts), *cell[beside + 1 :]]
    return None


def _drop_label_line(lines: list[Line], place: int, field: Control) -> None:
    name = _bare(field.facts["name"])
    for before in range(place - 1, max(place - 1 - LABEL_REACH, -1), -1):
        line = lines[before]
        if line.row or line.heading or line.note or line.controls:
            return
        if name and _bare("".join(piece for piece in line.cells[0] if isinstance(piece, str))) == name:
            lines[before] = line._replace(cells=[[]])
            if line.bullet:  # The next line now opens the item, which needs no bullet if that is its last.
                goes_on = any(other.depth > line.depth for other in lines[before + 2 : before + 3])
                lines[before + 1] = lines[before + 1]._replace(bullet=goes_on, depth=line.depth)
            return
