"""Give files or a folder to a file input, to the chooser that a button opens, or to a drop zone."""

import os
from contextlib import suppress
from typing import TypedDict

from cdp_driver.actions.click import guarded_click
from cdp_driver.actions.fill.field import FieldFacts
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element, value_of
from cdp_driver.page.input import pointer
from cdp_driver.page.input.drop import drop_files
from cdp_driver.scenario.actions import Upload


class Rules(TypedDict):
    multiple: bool
    folder: bool


async def upload(step: Step, action: Upload) -> None:
    target = Target(step, action.target)
    paths = [os.path.abspath(path) for path in action.paths]

    async def attempt() -> tuple[Element, FieldFacts]:
        element = await target.find()
        facts: FieldFacts = await element.call("fields.inspect")
        if facts["kind"] == "file":
            element = element._replace(key=facts["key"])
        # A file input is often hidden on purpose.
        found = await pointer.aim(element, enabled=True, force=True, stay=True)
        if found.state in ("gone", "disabled"):
            raise target.obstacle(found)
        return element, facts

    element, facts = await step.retry(attempt)
    if facts["kind"] == "file":
        await _fill_input(step, target, element, paths)
    elif opened := await _open_chooser(step, target, element):
        await _fill_input(step, target, opened, paths)
    elif not paths or not await _drop(step, element, paths):
        message = f"{target} is no file input, clicking it opened none, and it took no drop. Target the input itself."
        raise Failure(Code.VALUE_REFUSED, message)


async def _fill_input(step: Step, target: Target, field: Element, paths: list[str]) -> None:
    if not paths:
        async with step.acting():
            await field.call("fields.clearFiles")
        return
    with step.answering():
        rules: Rules = await field.call("uploads.rules")
        node = await field.world.object_id("dom.element", field.key)
    if misfit := _misfit(rules, paths):
        raise Failure(Code.VALUE_REFUSED, f"{target} {misfit}.")
    got: list[tuple[str, int]] | None = None
    async with step.acting():
        field.world.start("uploads.expect", field.key)
        # Asked first: the page may leave as soon as it has the files.
        received = field.world.start("uploads.received")
        await field.world.session.send("DOM.setFileInputFiles", {"files": paths, "objectId": node})
        with suppress(Gone):
            got = value_of(await received)
    if got is not None and not _is_whole(rules, paths, got):
        cause = "a browser in a snap or on another machine sees other files than Diwall"
        raise Failure(Code.VALUE_REFUSED, f"The browser could not read all that was given to {target}: {cause}.")


def _misfit(rules: Rules, paths: list[str]) -> str | None:
    """Why the input cannot take these paths. The browser would not say: it takes none, or lists a folder as a file."""
    folders = [path for path in paths if os.path.isdir(path)]
    if not rules["folder"]:
        if folders:
            return f"takes files, and {folders[0]} is a folder"
        return f"takes one file, not {len(paths)}" if len(paths) > 1 and not rules["multiple"] else None
    if len(paths) > 1 or not folders:
        return "takes one folder: give that folder's path alone"
    if not any(files for _, _, files in os.walk(paths[0])):
        return f"takes a folder of files, and {paths[0]} has none"
    return None


def _is_whole(rules: Rules, paths: list[str], got: list[tuple[str, int]]) -> bool:
    if rules["folder"]:
        found = (os.path.join(folder, name) for folder, _, names in os.walk(paths[0]) for name in names)
        return len(got) >= sum(os.path.isfile(path) and not os.path.islink(path) for path in found)
    # A file that the browser cannot see has no size.
    return [size > 0 for _, size in got] == [os.path.isfile(path) and os.path.getsize(path) > 0 for path in paths]


async def _open_chooser(step: Step, target: Target, button: Element) -> Element | None:
    """Click, and give the input whose chooser that opened."""
    session = button.world.session
    with session.events("Page.fileChooserOpened") as choosers:
        session.send("Page.setInterceptFileChooserDialog", {"enabled": True})
        try:
            await guarded_click(step, lambda: target.reach(enabled=True))
        finally:
            session.send("Page.setInterceptFileChooserDialog", {"enabled": False})
        if not choosers.statistics().current_buffer_used:
            return None
        opened = choosers.receive_nowait().params
    if "backendNodeId" not in opened or opened["frameId"] not in step.tab.frames:
        return None  # The picker of the File System Access API, which the protocol cannot answer.
    frame = step.tab.frames[opened["frameId"]]
    with step.answering():
        world = await frame.world()
        node = await world.resolve(opened["backendNodeId"])
        return Element(frame, world, value_of(await world.start_on_object("uploads.adopt", node["object"]["objectId"])))


async def _drop(step: Step, zone: Element, paths: list[str]) -> bool:
    """Only on the very element that was clicked, and only if the click has left it within reach."""
    try:
        with step.answering():
            found = await pointer.aim(zone, passive=True)
    except Gone:
        return False
    if found.state != "ready":
        return False
    async with step.acting():
        return await drop_files(step.tab, zone.frame, found.point, paths)
