"""`extraire`: the rows of a list as data, through its scrolling and its pages."""

from typing import cast

import trio

from cdp_driver.actions.click import guarded_click
from cdp_driver.actions.runtime import names
from cdp_driver.actions.runtime.step import Absent, NotYet, Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.config.settings import settings
from cdp_driver.errors import Code, Json
from cdp_driver.page.frame import Element, Frame
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point
from cdp_driver.page.reading.table import Row, Table, row_of
from cdp_driver.scenario.actions import Extract
from cdp_driver.scenario.locators import Name

LEAST_SECONDS = 120  # For one reading of a long list.


async def extract(step: Step, action: Extract) -> None:
    frame, address = await _find_list(step, action)
    # The step holds the table from the start, so that a failure on a later page keeps the rows before it.
    step.details["table"] = table = Table(is_cards=bool(address["row"]))
    pages: list[list[Row]] = []
    while True:
        before = pages[-1] if pages else []
        rows = await _read_page(step, frame, address, table, most=action.most + len(before) - len(table.rows))
        if rows is None:
            step.reasons.append(f"Action {step.position} found no such list on page {len(pages) + 1}, and stopped.")
            return
        if rows in pages or not rows:
            return
        # A "Load more" leaves the earlier rows in place.
        table.rows += rows[len(before) :] if rows[: len(before)] == before else rows
        pages.append(rows)
        if len(table.rows) > action.most:
            del table.rows[action.most :]
            table.stopped_at_max = True
            step.reasons.append(f"Action {step.position} stopped at its max of {action.most} rows: the list has more.")
            return
        if not action.next or not await _turn_page(step, frame, action.next, is_first=len(pages) == 1):
            return
        frame = step.tab.frames.get(frame.id, step.tab.main)


async def _find_list(step: Step, action: Extract) -> tuple[Frame, Json]:
    element = await Target(step, action.target).shown() if action.target else None

    async def in_frame(frame: Frame) -> Json | None:
        return cast(Json | None, await frame.inspect("series.find", element and element.key))

    async def attempt() -> tuple[Frame, Json]:
        frames = [element.frame] if element else list(step.tab.frames.values())
        lists = await step.tab.ask_each(in_frame, frames)
        found = [(frame, one) for frame, one in zip(frames, lists, strict=True) if one]
        if not found:
            where = "The target lies in no" if element else "The page shows no"
            raise Absent(Code.NOT_FOUND, f"{where} table, list or series of cards.")
        frame, largest = max(found, key=lambda pair: pair[1]["size"])
        return frame, largest["address"]

    return await step.retry(attempt)


async def _read_page(step: Step, frame: Frame, address: Json, table: Table, most: int) -> list[Row] | None:
    """It stops once it has more than `most` rows. None if the list is not there."""

    async def ask(function: str, *arguments: object) -> Json:
        step.extend(LEAST_SECONDS)
        with step.answering():
            return cast(Json, await frame.call(f"series.{function}", *arguments))

    rows: list[Row] = []
    wait = step.begin_wait()
    if not await ask("begin", address):
        return None
    has_more = True
    while has_more and len(rows) <= most:
        # Most virtual lists draw within a frame or two. Only one whose peek leaves a doubt is waited for.
        if await ask("peek") or step.tab.network.awaits_answer:
            await step.settle(wait)
            wait = step.begin_wait()
            await ask("peek")
        found = await ask("advance")
        rows += (row_of(cells) for cells in found["rows"])
        table.heads |= dict(found["heads"])
        has_more = bool(found["rows"])
    stated = cast(int | None, await ask("end"))
    await step.settle(wait)
    if stated and len(rows) <= most and len(rows) < stated and not cast(Extract, step.action).next:
        step.reasons.append(f"Action {step.position} read {len(rows)} rows of a list that says it has {stated}.")
    return rows


async def _turn_page(step: Step, frame: Frame, name: Name, *, is_first: bool) -> bool:
    """False at the last page, whose "Next" is gone or disabled."""

    async def enabled() -> Element | None:
        found = await names.matches(step.tab, name)
        near = [one for one in found if one.frame is frame] or [one for one in found if one.frame is found[0].frame]
        if not near:
            if is_first:
                step.reasons.append(f"No control fits {name}, so action {step.position} read only this page.")
            return None
        holder = cast(Frame, near[0].frame)
        key = await holder.call("series.nextAmong", [one.key for one in near])
        return None if key is None else await holder.element(key)

    async def reach() -> tuple[Element, Point]:
        if not (element := await enabled()):
            raise NotYet(Code.NOT_FOUND, f"{name} went away before it could be clicked.")
        found = await pointer.aim(element, enabled=True)
        if found.state != "ready":
            raise Target(step, name).obstacle(found)
        return element, found.point

    step.extend(step.timeout)
    if not await step.retry(enabled):
        return False
    cap = settings().max_pages
    if 0 < cap <= step.window.pages_visited:
        step.reasons.append(f"Action {step.position} stopped before its last page: the settings allow {cap} pages.")
        return False
    await trio.sleep(settings().action_delay_ms / 1000)
    step.extend(step.timeout)
    await guarded_click(step, lambda: step.retry(reach), asks=True)
    return True
