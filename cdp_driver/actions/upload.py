"""Give files to a file input, or to the chooser that a button opens."""

import os
from contextlib import ExitStack

from cdp_driver.actions.click import guarded_click
from cdp_driver.actions.fill.field import FieldFacts
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer
from cdp_driver.protocol.connection import Session
from cdp_driver.scenario.actions import Upload


async def upload(step: Step, action: Upload) -> None:
    target = Target(step, action.target)
    paths = [os.path.abspath(path) for path in action.paths]

    async def attempt() -> tuple[Element, FieldFacts]:
        element = await target.find()
        facts: FieldFacts = await element.call("fields.inspect")
        element = element._replace(key=facts["key"])
        # A file input is often hidden on purpose.
        if (found := await pointer.aim(element, enabled=True, force=True, stay=True)).state in ("gone", "disabled"):
            raise target.obstacle(found)
        return element, facts

    element, facts = await step.retry(attempt)
    if facts["kind"] == "file" and not paths:
        async with step.acting():
            await element.call("fields.clearFiles")
        return
    if facts["kind"] == "file":
        session, multiple = element.world.session, facts["multiple"]
        with step.answering():
            node: Json = {"objectId": await element.world.object_id("dom.element", element.key)}
    else:
        session, chooser = await _open_chooser(step, target, element.world.session)
        multiple, node = chooser["mode"] == "selectMultiple", {"backendNodeId": chooser["backendNodeId"]}
    if len(paths) > 1 and not multiple:
        raise Failure(Code.VALUE_REFUSED, f"{target} takes one file, not {len(paths)}.")
    async with step.acting():
        await session.send("DOM.setFileInputFiles", {"files": paths, **node})


async def _open_chooser(step: Step, target: Target, session: Session) -> tuple[Session, Json]:
    with ExitStack() as stack:
        choosers = stack.enter_context(session.events("Page.fileChooserOpened"))
        session.send("Page.setInterceptFileChooserDialog", {"enabled": True})
        stack.callback(session.send, "Page.setInterceptFileChooserDialog", {"enabled": False})
        await guarded_click(step, lambda: target.reach(enabled=True))
        if choosers.statistics().current_buffer_used and "backendNodeId" in (
            opened := choosers.receive_nowait().params
        ):
            return session, opened
    raise Failure(
        Code.VALUE_REFUSED, f"{target} is no file input, and clicking it opened none. Target the input itself."
    )
