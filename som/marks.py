"""Number the controls of a page, through all its frames."""

from collections import Counter
from typing import Any, NamedTuple

from som.frames import Frame, Page, Rect, View

Facts = dict[str, Any]


class Mark(NamedTuple):
    frame: Frame
    key: int
    rect: Rect
    points: list[tuple[float, float]]  # Where it is hit; kept only until the frames around it have been asked.
    facts: Facts


class Survey(NamedTuple):
    """`marks[n - 1]` has the number n."""

    marks: list[Mark]
    outside: int
    frames: list[Frame]

    def number_of(self, frame: Frame, key: int) -> int | None:
        return next((n for n, mark in enumerate(self.marks, 1) if mark.frame is frame and mark.key == key), None)

    def in_frame(self, frame: Frame) -> dict[int, Mark]:
        return {number: mark for number, mark in enumerate(self.marks, 1) if mark.frame is frame}


async def survey(page: Page, whole: Rect | None) -> Survey:
    """The controls in the viewport, or in `whole`, a part of the page. Leaves no trace."""
    return await _survey(page, page.main, whole and whole._asdict(), whole=bool(whole))


async def _survey(page: Page, frame: Frame, area: Facts | None, *, whole: bool) -> Survey:
    await frame.prepare(listeners=True)
    found = await frame.call("marks.survey", {"area": area, "whole": whole, "framed": frame is not page.main})

    async def descend(entry: Facts) -> Survey | None:
        if (child := page.frames.get(entry["frame"])) is None:
            return None
        inner, view = await _survey(page, child, entry["area"], whole=False), View(**entry["view"])
        aimed = [[view.point(*point) for point in mark.points] for mark in inner.marks]
        clear = await frame.call("marks.through", entry["key"], aimed, whole) if aimed else []
        pairs = zip(inner.marks, clear, strict=True)
        return inner._replace(
            marks=[m._replace(rect=view.rect(m.rect), points=points) for m, points in pairs if points]
        )

    children = iter(await page.spare(descend, [entry for entry in found["entries"] if "frame" in entry]))
    marks, outside, frames = [], found["outside"], [frame]
    for entry in found["entries"]:
        if "frame" not in entry:
            marks.append(Mark(frame, entry["key"], Rect(**entry["rect"]), entry["points"], entry["facts"]))
        elif inner := next(children):
            marks += inner.marks
            frames += inner.frames
            outside += inner.outside
    return Survey(marks, outside, frames)


async def assign(page: Page, found: Survey) -> None:
    """Put the marker on each control, and give a context to those that their name does not single out."""
    names = Counter(mark.facts["name"] for mark in found.marks)

    async def in_frame(frame: Frame) -> None:
        marks = found.in_frame(frame)
        await frame.call("marks.assign", [(mark.key, number) for number, mark in marks.items()])
        if vague := [m for m in marks.values() if not m.facts["name"] or names[m.facts["name"]] > 1]:
            for mark, context in zip(vague, await frame.call("rows.contexts", [m.key for m in vague]), strict=True):
                mark.facts["context"] = context

    await page.spare(in_frame, found.frames)


async def draw(page: Page, found: Survey, area: Rect) -> None:
    marks = [
        {"id": number, "rect": mark.rect._asdict(), "opaque": mark.frame is not page.main or "value" in mark.facts}
        for number, mark in enumerate(found.marks, 1)
    ]
    await page.main.call("overlay.draw", marks, area._asdict())
