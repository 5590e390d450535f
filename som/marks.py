"""Number the controls of a page, through all its frames."""

from collections import Counter
from typing import Any, Literal, NamedTuple, TypedDict

from som.frames import Frame, Page, Rect, View


class Facts(TypedDict, total=False):
    """What is said of a control. In a mute survey it is empty; else it has at least a tag, a role and a name."""

    tag: str
    role: str
    name: str
    context: str
    type: str
    value: str
    checked: bool | Literal["mixed"]
    options: list[str]
    optionCount: int  # Of a list too long to give whole.
    disabled: bool
    readOnly: bool
    expanded: bool
    selected: bool
    cues: list[str]  # What stands for a state where it declares none: ".active", "current".
    href: str


Reply = dict[str, Any]


class Mark(NamedTuple):
    frame: Frame
    key: int
    rect: Rect
    points: list[tuple[float, float]]  # Where it is hit; kept only until the frames around it have been asked.
    facts: Facts
    earlier_number: int | None = None  # The number that its element had at an earlier look.


class Survey(NamedTuple):
    marks: list[Mark]
    outside: int  # How many controls lie out of view.
    frames: list[Frame]
    replies: list[Reply]  # What each of these frames answered.
    numbers: list[int] | None = None  # That of each mark, where they do not go from 1 to N.

    def numbered(self) -> dict[int, Mark]:
        return dict(zip(self.numbers or range(1, len(self.marks) + 1), self.marks, strict=True))

    def in_frame(self, frame: Frame) -> dict[int, Mark]:
        return {number: mark for number, mark in self.numbered().items() if mark.frame is frame}


async def survey(
    page: Page, whole: Rect | None, script: str = "marks.survey", *, mute: bool = False, unmarked: bool = False
) -> Survey:
    """The controls in the viewport, or in `whole`, a part of the page. With `mute`, their facts are left out.

    With `unmarked`, no control gets its marker before `assign`.
    """
    options = {"area": whole and whole._asdict(), "whole": bool(whole), "mute": mute, "unmarked": unmarked}
    return await _survey(page, page.main, script, options)


async def locate(page: Page, whole: Rect | None) -> Survey:
    """A survey that says nothing of the controls, and leaves no trace."""
    return await survey(page, whole, "marks.locate")


async def _survey(page: Page, frame: Frame, script: str, options: Reply) -> Survey:
    found = await frame.inspect(script, options)

    async def descend(entry: Reply) -> Survey | None:
        child = page.frames.get(entry["frame"])
        if child is None:
            return None
        inner = await _survey(page, child, script, options | {"area": entry["area"], "whole": False, "framed": True})
        view = View(**entry["view"])
        # A control of the child frame is dropped if this frame covers every point at which it is hit.
        aimed = [[view.point(*point) for point in mark.points] for mark in inner.marks]
        clear = await frame.call("marks.through", entry["key"], aimed, options["whole"]) if aimed else []
        pairs = zip(inner.marks, clear, strict=True)
        return inner._replace(
            marks=[m._replace(rect=view.rect(m.rect), points=points) for m, points in pairs if points]
        )

    children = iter(await page.ask_each(descend, [entry for entry in found["entries"] if "frame" in entry]))
    marks, outside, frames, replies = [], found["outside"], [frame], [found]
    for entry in found["entries"]:
        if "frame" not in entry:
            points, facts = entry.get("points", []), entry.get("facts", {})
            marks.append(Mark(frame, entry["key"], Rect(**entry["rect"]), points, facts, entry.get("borne")))
        elif inner := next(children):
            marks += inner.marks
            frames += inner.frames
            replies += inner.replies
            outside += inner.outside
    return Survey(marks, outside, frames, replies)


async def assign(page: Page, found: Survey) -> None:
    """Put the marker on each control, and give a context to those whose namesakes lie in other frames."""
    if found.replies[0]["marked"]:
        return
    names = Counter(mark.facts["name"] for mark in found.marks if mark.facts)

    async def in_frame(frame: Frame) -> None:
        marks = found.in_frame(frame)
        await frame.call("marks.assign", [(mark.key, number) for number, mark in marks.items()])
        if vague := [m for m in marks.values() if "context" not in m.facts and names[m.facts.get("name", "")] > 1]:
            for mark, context in zip(vague, await frame.call("context.tell", [m.key for m in vague]), strict=True):
                mark.facts["context"] = context

    await page.ask_each(in_frame, found.frames)


async def inside(page: Page, found: Survey, scope: int) -> Survey:
    """The marks that lie in an element of the main frame."""
    held = await page.main.call("marks.inside", scope)
    keys, frames = set(held["keys"]), {page.frames.get(frame) for frame in held["frames"]}
    kept = {
        number: mark
        for number, mark in found.numbered().items()
        if (mark.key in keys if mark.frame is page.main else frames.intersection(mark.frame.lineage()))
    }
    return found._replace(marks=list(kept.values()), numbers=list(kept))


async def prepare_overlay(page: Page, found: Survey, area: Rect, *, zoomed: bool) -> None:
    """`zoomed`: the image shows the page at its present zoom, as when a phone shrinks a wide one."""
    # The text in another frame cannot be seen from the main one, which draws.
    marks = [(n, mark.key if mark.frame is page.main else None, *mark.rect) for n, mark in found.numbered().items()]
    await page.main.call("overlay.prepare", marks, area._asdict(), zoomed)
