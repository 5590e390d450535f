"""Fill a date or a time that is typed in sections, or one section of it."""

import re
from functools import partial

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.fill.slider import Scale, check_bounds
from cdp_driver.actions.fill.text import no_focus
from cdp_driver.keyboard import NAMED, key_of
from cdp_driver.page.input.events import delivered, press
from cdp_driver.page.settle.wait import TYPING_DEBOUNCE_MS
from cdp_driver.text import cut, quoted

ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ](.+))?")
PART = re.compile(r"\d+|[^\W\d]+")  # "9:30 PM" has three.


class Section(Scale):
    """One of the replies of `sections.read`."""

    key: int
    text: str
    level: float | None  # None while it is empty.


async def type_sections(field: Field) -> None:
    """Select-all would select the whole date, so each section is only given the focus, then its keys."""
    with field.step.answering():
        before: list[Section] = await field.element.call("sections.read")
    wanted = _by_place(field, before)
    for place, text in wanted.items():
        if text.isdecimal():
            check_bounds(field, int(text), before[place])
    after = await _enter(field, before, list(wanted.items()))
    # A section may add the keys to those that it had a moment ago, until it is emptied.
    missed = [place for place, text in wanted.items() if place < len(after) and not _holds(after[place], text)]
    if missed:
        after = await _enter(field, after, [(place, text) for place in missed for text in ("", wanted[place])])
    if not all(
        _holds(now, wanted[place]) if place in wanted else now["text"] == was["text"]
        for place, (was, now) in enumerate(zip(before, after, strict=False))
    ):
        raise field.refusal(f"did not take the value: its sections now read {_shown(field, after)}.")


def _shown(field: Field, sections: list[Section]) -> str:
    return quoted(cut(field.step.redact(" ".join(section["text"] for section in sections))))


async def _enter(field: Field, sections: list[Section], entries: list[tuple[int, str]]) -> list[Section]:
    """Gives the sections as they then stand; none if the page has left."""
    async with field.step.acting(TYPING_DEBOUNCE_MS, scripted=True):
        for place, text in entries:
            await _type(field, sections[place], text)
    return await field.afterwards(partial(field.element.call, "sections.read"), [])


def _by_place(field: Field, sections: list[Section]) -> dict[int, str]:
    """The text that each section is to get, by its index. If the target is one section, only that one is filled."""
    text, keys = field.text.strip(), [section["key"] for section in sections]
    if field.element.key in keys:
        return {keys.index(field.element.key): text}
    parts = PART.findall(text) if text else [""] * len(sections)
    if date := ISO_DATE.fullmatch(text):
        # In any order and language, the month has the lowest maximum, the day the next, and the year the highest.
        by_bound = sorted(sections[:3], key=lambda section: section["highest"] or 0)
        if [(section["highest"] or 0) > 12 for section in by_bound] != [False, True, True]:
            raise field.refusal("does not say which of its sections is the month. Write the date in the order shown.")
        of_key = {section["key"]: date[group] for section, group in zip(by_bound, (2, 3, 1), strict=True)}
        parts = [of_key[key] for key in keys[:3]] + PART.findall(date[4] or "")
    if len(parts) != len(sections):
        raise field.refusal(f"has {len(sections)} sections, as in {_shown(field, sections)}. Give a value for each.")
    return dict(enumerate(parts))


async def _type(field: Field, section: Section, text: str) -> None:
    element = field.element._replace(key=section["key"])
    if await element.call("fields.select") is None:
        raise no_focus(field)
    await field.target.confirm_focus()
    if text.isdecimal() and section["highest"]:
        text = str(int(text)).zfill(len(str(int(section["highest"]))))  # "1" alone may be the start of "12".
    keys = list(map(key_of, text)) if text else [NAMED["backspace"]] * len(section["text"])
    for key in keys:
        await element.frame.call("activity.nextFrame")
        # A section that is complete passes the focus on, and the next one must not get the rest.
        if not await element.call("fields.hasFocus") or (not text and await element.call("fields.level") is None):
            return
        await delivered(press(field.keyboard, key))


def _holds(section: Section, text: str) -> bool:
    if not text:
        return not re.search(r"\d", section["text"])
    if text.isdecimal():
        return int(text) == (int(section["text"]) if section["text"].isdecimal() else section["level"])
    return section["text"].casefold().startswith(text.casefold()[: len(section["text"])])
