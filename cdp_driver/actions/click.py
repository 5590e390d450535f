"""Clicks."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.repeat import repeat
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.actions.viewport import what_lies_at
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element, value_of
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point
from cdp_driver.page.input.pointer import PLAIN_CLICK, Stroke
from cdp_driver.protocol.connection import Reply
from cdp_driver.scenario.actions import Click


async def click(step: Step, action: Click) -> None:
    target = action.target and Target(step, action.target)
    step.timeout += action.hold_ms / 1000  # The page's time to take the input is not spent on the hold.

    async def once() -> None:
        await _click_once(step, action, target)
        if target:
            target.repeating = True

    await repeat(step, action.times, once)


async def _click_once(step: Step, action: Click, target: Target | None) -> None:
    stroke, offset = Stroke(action.button, action.count, action.modifiers, action.hold_ms), action.offset
    if target is None:
        assert offset
        step.details["under_point"] = await what_lies_at(step, offset)
        async with step.acting(asks=True):
            await pointer.click_at(step.tab, offset, stroke)
        return
    if action.force:
        await force_click(step, target, None, stroke, offset, asks=True)
        return
    clicked = await guarded_click(step, lambda: target.reach(enabled=True, offset=offset), stroke, offset, asks=True)
    # Many menus act on the press and leave before the release. That is no failure, but neither is it a click.
    with suppress(Gone), trio.move_on_after(1):
        if stroke.button == "left" and not stroke.hold_ms and not value_of(await clicked):
            step.details["press_only"] = True
            facts = hit.facts if (hit := step.details.get("target")) else None
            if facts and facts.get("role") in ("button", "link") and "expanded" not in facts:  # It opens no menu.
                advice = "The page may have drawn it anew just then: check whether it acted."
                step.reasons.append(f"The {facts['role']} of action {step.position} got no click. {advice}")


async def guarded_click(
    step: Step,
    reach: Callable[[], Awaitable[tuple[Element, Point]]],
    stroke: Stroke = PLAIN_CLICK,
    offset: Point | None = None,
    *,
    asks: bool = False,
) -> Reply:
    """Click the element that `reach` gives. A press that would land elsewhere is swallowed, so it is safe to aim again.

    The reply tells whether a `click` event followed the press.
    """
    while True:
        element, point = await reach()
        wait = step.begin_wait(asks=asks)
        with step.sending():
            verdict = await pointer.click(step.tab, element, point, stroke, offset)
        if verdict == "slipped":
            step.mark_sent()
            await _finish_click(step, element, stroke, offset)
            verdict = "hit"
        if verdict != "miss":
            step.mark_sent()  # Also if the press only blurred a field, which may have saved itself.
            clicked = element.world.start("touch.clicked")
            await step.settle(wait)
            if verdict == "hit":
                return clicked
        if step.late:
            raise Failure(Code.HIDDEN, "Something else came under the pointer at each try. Nothing was clicked.")


async def _finish_click(step: Step, element: Element, stroke: Stroke, offset: Point | None) -> None:
    """Finish a click on the very element that had the press, wherever the page has moved it."""
    while not step.late:
        try:
            with step.handling():
                found = await pointer.aim(element, enabled=True, offset=offset)
                if found.state == "ready":
                    verdict = await pointer.click(step.tab, element, found.point, stroke, offset, repress=True)
                    if verdict == "hit":
                        return
                elif found.state in ("gone", "hidden", "disabled"):
                    return  # The press alone has had its effect, as in a menu.
        except Gone:
            return  # The press alone has left the page.
        await trio.sleep(0.02)
    message = (
        "The target got the press, then moved before the release and could not be reached again. It was not clicked."
    )
    raise Failure(Code.HIDDEN, message)


async def force_click(
    step: Step,
    target: Target,
    given: Element | None,
    stroke: Stroke = PLAIN_CLICK,
    offset: Point | None = None,
    *,
    asks: bool = False,
) -> None:
    """`given`: a part of the target, such as an option, to click in its place."""

    async def attempt() -> tuple[Element, pointer.Aim]:
        element = given or await target.find()
        found = await pointer.aim(element, force=True, enabled=True, offset=offset)
        await target.confirm_scroll(found)
        # A script can stand in for a plain click only.
        if found.state != "ready" and (found.state != "hidden" or stroke != PLAIN_CLICK or offset is not None):
            raise target.obstacle(found)
        return element, found

    element, found = await step.retry(attempt)
    async with step.acting(asks=asks):
        if found.state == "ready":
            # The click is real, so it goes to whatever lies on top. The result must not hide that.
            if cover := (await pointer.aim(element, stay=True, offset=offset, beyond=True)).cover:
                step.details["covered_by"] = cover
                step.reasons.append(f"Action {step.position} was forced, and its click went to what covers the target.")
            await pointer.click_at(step.tab, found.point, stroke)
        else:
            step.details["by_script"] = True
            await element.call("aim.clickByScript")
