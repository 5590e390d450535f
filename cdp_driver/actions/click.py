"""Clicks."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.selectors import evidence
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element, value_of
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point
from cdp_driver.protocol.connection import Reply

BUTTONS = {"gauche": "left", "droit": "right", "milieu": "middle"}


def manner(step: Step) -> tuple[str, int]:
    """The button, and how many times."""
    return BUTTONS[step.action.get("bouton", "gauche")], 2 if step.action.get("double") else 1


async def click(step: Step) -> None:
    target = Target(step)
    if step.action.get("force"):
        await force_click(step, target, await step.retry(target.find))
    else:
        await guarded_click(step, lambda: target.reach(enabled=True))


async def guarded_click(step: Step, reach: Callable[[], Awaitable[tuple[Element, Point]]]) -> None:
    """A press that would land elsewhere is swallowed, so it is safe to aim again."""
    sent = step.sent
    while True:
        element, point = await reach()
        wait = step.wait()
        with step.handling():
            verdict = await pointer.click(step.stage.tab, element, point, *manner(step))
        if verdict == "hit":
            clicked = element.world.start("touch.clicked")
            await step.settle(wait)
            await _note_bare_press(step, clicked)
            return
        if verdict == "spoilt":
            await step.settle(wait)
            sent = True  # The field that lost the focus may have saved itself.
        step.sent = sent
        if step.late:
            raise Failure(Code.HIDDEN, "Something else came under the pointer at each try. Nothing was clicked.")


async def _note_bare_press(step: Step, clicked: Reply) -> None:
    """Many menus act on the press and leave before the release. That is no failure, but neither is it a click."""
    with suppress(Gone), trio.move_on_after(1):
        if step.action["type"].startswith("cliquer") and manner(step)[0] == "left" and not value_of(await clicked):
            step.account["appui_seul"] = True


async def force_click(step: Step, target: Target, element: Element) -> None:
    async def attempt() -> pointer.Aim:
        found = await pointer.aim(element, force=True, enabled=True)
        # A script can stand in for a plain click only.
        if found.state != "ready" and (found.state != "hidden" or manner(step) != ("left", 1)):
            raise target.obstacle(found)
        return found

    found = await step.retry(attempt)
    async with step.acting():
        if found.state == "ready":
            # The click is real, so it goes to whatever lies on top. The account must not hide that.
            if cover := (await pointer.aim(element, stay=True)).cover:
                step.account["couvert_par"] = evidence(cover, step.stage.redactor.text)
                step.stage.reasons.append(
                    f"Action {step.index} was forced, and its click went to what covers the target."
                )
            await pointer.click_at(step.stage.tab, found.point, *manner(step))
        else:
            step.account["par_script"] = True
            await element.call("aim.clickByScript")
