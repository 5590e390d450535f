"""Aim at an element through its frames, and click it. An outcome that may change is a value, not an error."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple, NotRequired, TypedDict, Unpack

import trio

from cdp_driver.errors import Gone
from cdp_driver.keyboard import Key
from cdp_driver.page.frame import Element
from cdp_driver.page.input.events import Point, delivered, holding, mouse, touch
from cdp_driver.page.tab import Tab
from cdp_driver.protocol.connection import Reply

ALIGNMENTS = ("center", "end", "start")


AimState = Literal["ready", "gone", "hidden", "disabled", "moving", "covered", "outside"]
# "miss": the press would have landed on something else, and was swallowed.
# "spoilt": the press only blurred a field, and that kept the click from following.
# "slipped": the target had the press, and moved away before the release, which was swallowed.
Verdict = Literal["hit", "miss", "spoilt", "slipped"]


class Brief(TypedDict):
    """An element, as a message names it."""

    selector: str
    role: str
    name: str
    context: NotRequired[str]


class AimOptions(TypedDict, total=False):
    force: bool  # Something may cover it.
    enabled: bool  # It must be enabled.
    typing: bool  # Its own label or placeholder may cover it.
    passive: bool  # No click follows, so a control inside it may be hit.
    stay: bool  # Nothing is scrolled.
    offset: Point | None  # This very point, from the element's top left corner.
    beyond: bool  # The offset may lie outside the element.


class AimReply(TypedDict):
    state: AimState
    points: NotRequired[list[Point]]
    scrolled: NotRequired[bool]
    cover: NotRequired[Brief]


class Pressed(TypedDict):
    verdict: Verdict | None  # None if the target's frame saw no press.
    slid: bool  # The target has moved since the aim.
    spoilt: bool


class Stroke(NamedTuple):
    """How a click is made."""

    button: str = "left"
    presses: int = 1
    modifiers: tuple[Key, ...] = ()
    hold_ms: int = 0

    def is_tap(self, tab: Tab) -> bool:
        return tab.touch and (self.button, self.presses) == ("left", 1)


PLAIN_CLICK = Stroke()


class Aim(NamedTuple):
    state: AimState
    point: Point = (0, 0)
    cover: Brief | None = None
    scrolled: bool = False

    @classmethod
    def of(cls, outcome: AimReply) -> "Aim":
        """From what the top document says."""
        if outcome["state"] != "ready":
            return cls(outcome["state"], cover=outcome.get("cover"))
        x, y = outcome["points"][0]
        return cls("ready", (x, y), scrolled=outcome.get("scrolled", False))


async def aim(element: Element, **options: Unpack[AimOptions]) -> Aim:
    found = await _aim_once(element, options)
    if element.frame.parent and not options.get("stay"):
        # The frame itself may lie out of view, or under a sticky bar of the page around it.
        for block in ALIGNMENTS:
            if found.state not in ("covered", "hidden"):
                break
            found = await _aim_once(element, {**options, "block": block})
    return found


async def _aim_once(element: Element, options: Mapping[str, object]) -> Aim:
    outcome: AimReply = await element.call("aim.aim", options)
    scrolled = outcome.get("scrolled", False)
    *framed, top = element.frame.lineage()
    if framed and scrolled:
        # The scroll has to reach the other processes, and the browser routes input by what was last drawn.
        for _ in range(3):
            await top.call("activity.nextFrame")
        outcome = await element.call("aim.aim", {**options, "block": None, "stay": True})
    for frame in framed:
        if outcome["state"] == "ready":
            outcome = await (await frame.owner()).call("aim.lift", outcome["points"], options.get("force", False))
    return Aim.of(outcome)._replace(scrolled=scrolled)


async def click_at(tab: Tab, point: Point, stroke: Stroke) -> None:
    with holding(tab.session, stroke.modifiers) as bits:
        if stroke.is_tap(tab):
            await _tap(tab, point, stroke, bits)
            with suppress(Gone):
                await tab.unless_navigating(tab.main.call("touch.tapDelay"), None)
            return
        last = mouse(tab.session, "mouseMoved", point, modifiers=bits)
        for count in range(1, stroke.presses + 1):
            await _hold(mouse(tab.session, "mousePressed", point, stroke.button, count, bits), stroke, count)
            last = mouse(tab.session, "mouseReleased", point, stroke.button, count, bits)
        await delivered(last)


async def _hold(press: Reply, stroke: Stroke, count: int = 1) -> None:
    """The time counts from when the page has had the press. Of a double click, the last press is held."""
    if stroke.hold_ms and count == stroke.presses:
        await delivered(press)
        await trio.sleep(stroke.hold_ms / 1000)


async def _tap(tab: Tab, point: Point, stroke: Stroke, bits: int) -> None:
    await _hold(touch(tab.session, point, bits), stroke)
    await delivered(touch(tab.session, None, bits))


@contextmanager
def guarding(tab: Tab, element: Element, *, click: bool = False, repress: bool = False) -> Iterator[Reply]:
    """Within the block, every frame swallows a press that is not on `element`. Await the reply before pressing."""
    guards = [frame.own_world for frame in tab.frames.values() if frame.own_world]
    for world in guards:
        if world is not element.world:
            world.start("guard.arm")
    try:
        yield element.world.start("touch.arm", element.key, {"click": click, "repress": repress})
    finally:
        for world in guards:
            world.start("guard.disarm")


async def press_on(
    tab: Tab, element: Element, point: Point, button: str, *, move: bool = True, modifiers: int = 0
) -> Pressed:
    """The `verdict` is "miss" if the press would have landed on something else. The page then saw nothing of it."""
    if move:
        mouse(tab.session, "mouseMoved", point, modifiers=modifiers)
    await delivered(mouse(tab.session, "mousePressed", point, button, 1, modifiers))
    pressed: Pressed = {"verdict": "hit", "slid": False, "spoilt": False}
    with suppress(Gone):  # The press alone may navigate.
        pressed = await tab.unless_navigating(element.call("touch.pressed"), pressed)
        if pressed["verdict"] is None:
            pressed["verdict"] = await _verdict_elsewhere(tab, element)
    return pressed


async def click(
    tab: Tab,
    element: Element,
    point: Point,
    stroke: Stroke,
    offset: Point | None = None,
    *,
    repress: bool = False,
) -> Verdict:
    """`repress` is for a second try after "slipped". The page has had its press, so it is shown only the release."""
    button = stroke.button
    with (
        guarding(tab, element, click=button != "right", repress=repress) as armed,
        holding(tab.session, stroke.modifiers) as bits,
    ):
        await armed
        if stroke.is_tap(tab):
            await _tap(tab, point, stroke, bits)
            return await _verdict_of_tap(tab, element)
        pressed = await press_on(tab, element, point, button, move=not repress, modifiers=bits)
        landed = pressed["verdict"] or "hit"
        verdict: Verdict = "spoilt" if pressed["spoilt"] else landed
        with suppress(Gone):
            # The press may move its target, as when a blur removes a message above it. The release follows it.
            again = await aim(element, stay=True, enabled=True, offset=offset) if pressed["slid"] else None
            if again and again.state == "ready":
                point, verdict = again.point, landed
            if verdict == "spoilt":
                await element.frame.call("guard.swallow")  # The release would click what holds the target.
        if verdict == "hit" and stroke.hold_ms and stroke.presses == 1 and not repress:
            await trio.sleep(stroke.hold_ms / 1000)
        last = mouse(tab.session, "mouseReleased", point, button, 1, bits)
        if verdict == "hit" and stroke.presses == 2:
            await _hold(mouse(tab.session, "mousePressed", point, button, 2, bits), stroke, 2)
            last = mouse(tab.session, "mouseReleased", point, button, 2, bits)
        await delivered(last)
        with suppress(Gone):
            if verdict == "hit" and await tab.unless_navigating(element.call("touch.slipped"), False):
                return "slipped"
        return verdict


async def _verdict_of_tap(tab: Tab, element: Element) -> Verdict:
    with suppress(Gone):
        verdict: Verdict | None = await tab.unless_navigating(element.call("touch.tapped"), "hit")
        return verdict or await _verdict_elsewhere(tab, element)
    return "hit"


async def hover(tab: Tab, element: Element, point: Point) -> bool:
    """Whether the pointer came onto the element."""
    with guarding(tab, element) as armed:
        await armed
        await delivered(mouse(tab.session, "mouseMoved", point))
        with suppress(Gone):
            return bool(await tab.unless_navigating(element.call("touch.hovered"), True))
    return True


async def _verdict_elsewhere(tab: Tab, element: Element) -> Verdict:
    """The target's frame saw no press. It is a "miss" only if another frame swallowed it: else it may have acted."""
    others = [frame for frame in tab.frames.values() if frame.own_world and frame is not element.frame]
    return "miss" if "miss" in await tab.ask_each(lambda frame: frame.call("guard.verdict"), others, 1) else "hit"
