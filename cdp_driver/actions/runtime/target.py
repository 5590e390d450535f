"""The target of an action: the element that its locator leads to, and the point at which that can be hit."""

from typing import Literal, Unpack

from cdp_driver.actions.runtime.numbers import Resolution
from cdp_driver.actions.runtime.result import Hit
from cdp_driver.actions.runtime.selectors import enter_frames, select
from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.frame import Element, Frame
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point
from cdp_driver.page.screenshot import extent
from cdp_driver.scenario.actions import Locator, Name, Number
from cdp_driver.text import cut

LOOK_AGAIN = "Nothing was done. Look again with --som, and use the new number."


class Target:
    def __init__(self, step: Step, locator: Locator, detail: Literal["target", "destination"] = "target") -> None:
        """`detail` is where the step's result names the element."""
        self._step, self._locator, self._detail, self._numbers = step, locator, detail, step.context.numbers
        # A number belongs to the document of this moment, however long the retries take.
        self._tab = step.tab
        self._document = step.tab.main.document
        self._reference = None if step.options.raw_numbers else self._numbers.reference(step.tab)
        self._pinned: Element | None = None

    def __str__(self) -> str:
        locator = self._locator
        if isinstance(locator, Number):
            return f"Number {locator.value}"
        return str(locator) if isinstance(locator, Name) else locator.text

    async def find(self) -> Element:
        locator = self._locator
        if isinstance(locator, Number):
            element = await self._by_number(locator.value)
            if locator.guard:
                await self._check_guard(element, locator.guard)
        elif isinstance(locator, Name):
            from cdp_driver.actions.runtime.names import named

            element = await named(self._step, locator)
        else:
            element = await select(await enter_frames(self._step.tab.main, locator.frames), locator.text)
        for witness in self._step.context.history.witnesses:
            await witness.element_found(self._step, self._detail, element)
        # Not waited for: its reply comes before that of whatever is next asked of the element.
        element.world.start("aim.describe", element.key).then(self._note_hit)
        return element

    async def _check_guard(self, element: Element, guard: Name) -> None:
        from cdp_driver.actions.runtime.names import describe, fits

        if not await fits(element, guard):
            actual = await describe(element, self._step.redact)
            raise Failure(Code.NUMBER_LOST, f"{self} is {actual}, not {guard}. {LOOK_AGAIN}")

    def _note_hit(self, reply: Json) -> None:
        if "exceptionDetails" not in reply:
            self._step.details[self._detail] = Hit(self._locator, reply["result"]["value"])

    async def aim(self, element: Element, **options: Unpack[pointer.AimOptions]) -> Point:
        found = await pointer.aim(element, **options)
        if found.state != "ready":
            raise self.obstacle(found)
        return found.point

    async def reach(self, **options: Unpack[pointer.AimOptions]) -> tuple[Element, Point]:
        async def attempt() -> tuple[Element, Point]:
            element = await self.find()
            return element, await self.aim(element, **options)

        return await self._step.retry(attempt)

    def obstacle(self, found: pointer.Aim) -> Failure:
        if found.state == "gone" and isinstance(self._locator, Number):
            return (Failure if self._pinned else NotYet)(Code.NUMBER_LOST, f"{self} has left the page. {LOOK_AGAIN}")
        if found.state == "gone":
            return NotYet(Code.NOT_FOUND, f"{self} keeps leaving the page.")
        if found.state == "disabled":
            return NotYet(Code.DISABLED, f"{self} is disabled. Do first what the page needs to enable it.")
        if found.state == "outside":
            return NotYet(Code.HIDDEN, f"The point lies outside {self}. It counts from that target's top left corner.")
        if found.cover:
            selector, name = (cut(self._step.redact(text)) for text in (found.cover["selector"], found.cover["name"]))
            cover = f'{selector} "{name}"' if name else selector
            message = f"{self} is covered by {cover}. Close that, or hide it with nettoyer_overlay."
            return NotYet(Code.HIDDEN, message, covered_by=found.cover)
        state = "keeps moving" if found.state == "moving" else "is not visible. Open what holds it first"
        return NotYet(Code.HIDDEN, f"{self} {state}.")

    async def _by_number(self, number: int) -> Element:
        from som.numbering import Lost, resolve

        numbers, options, tab, reference = self._numbers, self._step.options, self._tab, self._reference
        if numbers.seen_only and not (reference or options.raw_numbers):
            cause = f"Number {number} means nothing here: no look has numbered this document."
            raise Failure(Code.NUMBER_LOST, f"{cause} {LOOK_AGAIN}")
        fresh = Resolution.RAW if options.raw_numbers else Resolution.UNSEEN
        numbers.resolution = reference.resolution if reference else fresh
        if self._step.tab is not tab or tab.main.document != self._document:
            raise Failure(Code.NUMBER_LOST, f"The page was replaced before number {number} could be used. {LOOK_AGAIN}")
        if self._pinned:
            return self._pinned
        whole = reference.whole if reference else options.full_page
        area = (await extent(tab, whole=True)).area if whole else None
        try:
            found = await resolve(tab, reference and reference.numbering, number, area)
        except Lost as lost:
            candidates = [cut(self._step.redact(text), 160) for text in lost.candidates[:10]]
            kind = Failure if lost.final else NotYet
            raise kind(Code.NUMBER_LOST, f"{self}: {lost}. {LOOK_AGAIN}", records=candidates) from None
        if found.drifted and number not in numbers.drifted:
            numbers.drifted.append(number)
        assert isinstance(found.frame, Frame)
        element = await found.frame.element(found.key)
        if not reference:
            self._pinned = element  # Numbered again after a scroll, it would be another.
        return element
