"""Fill a list that the page draws itself, as a person would: open it, scroll to the option, and click it."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any, TypedDict

from cdp_driver.actions.fill.field import Field
from cdp_driver.actions.runtime.step import NotYet
from cdp_driver.errors import Failure, Gone
from cdp_driver.keyboard import NAMED
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import delivered, press
from cdp_driver.text import cut, quoted


class ListState(TypedDict):
    """The reply of `lists.state`."""

    popup: bool
    open: bool
    lingers: bool  # A popup that shows its options, and is not on its way out.
    multiple: bool | None  # Whether it takes several choices. None for a popup that does not say.
    changed: bool  # Its box shows another text than before the fill.


class Option(TypedDict):
    """The reply of `lists.option`."""

    key: int | None  # None unless exactly one option fits.
    label: str
    selected: bool
    twins: bool  # Several options fit.


class Choice(TypedDict):
    """A choice that the list holds, and what to click to remove it."""

    key: int
    label: str
    chip: bool  # It is shown as a tag in the list's box, and `key` is the button that removes it.


async def pick(field: Field) -> None:
    await DrawnList(field).fill(field.values)


class DrawnList:
    def __init__(self, field: Field) -> None:
        self._field, self._step, self._element = field, field.step, field.element
        self._opened = self._clicked = False  # By this fill: the popup, and one of its options.

    async def fill(self, texts: list[str]) -> None:
        self._element.world.start("lists.begin", self._element.key)
        chips = {chip["label"] for chip in await self._chips()}
        state = await self._open()
        if len(texts) != 1 and state["multiple"] is False:
            raise self._field.refusal("takes one value, not a list.")
        for text in texts[1:]:  # Nothing is changed if one of them is missing.
            if text not in chips:
                await self._seek(text)
        labels = [text if text in chips else await self._choose(text) for text in texts]
        # Once a choice has taken the page away, there is nothing left to judge.
        with suppress(Gone):
            if not self._step.tab.navigating:
                await self._keep_only(labels, multiple=bool(state["multiple"]), had_chips=bool(chips))

    async def _ask(self, function: str, *arguments: object) -> Any:
        with self._step.answering():
            return await self._element.call(f"lists.{function}", *arguments)

    async def _chips(self) -> list[Choice]:
        with self._step.answering():
            chips: list[Choice] = await self._element.frame.inspect("lists.chips", self._element.key)
        return chips

    async def _open(self) -> ListState:
        state: ListState = await self._ask("state")
        if state["popup"] and not state["open"]:
            await self._field.click(self._field.drawn)
            self._opened = True
            state = await self._ask("state")
        return state

    async def _pages(self) -> AsyncGenerator[None, None]:
        """Scroll through the list, and yield at each stop: where it stands now, its top, then page after page."""
        yield
        if await self._ask("turn", True):  # Back to the top.
            yield
        while not self._step.late and await self._ask("turn", False):
            yield

    async def _seek(self, text: str) -> Option:
        async def attempt() -> Option:
            for loose in (False, True):
                async with aclosing(self._pages()) as pages:
                    async for _ in pages:
                        option: Option = await self._ask("option", text, loose)
                        if option["twins"]:
                            raise self._field.refusal(
                                "has several options with that label. Click the one that you mean."
                            )
                        if option["key"] is not None:
                            return option
            met = await self._ask("met", text)
            raise self._field.lacks_option(text, met["nearest"], among=met["count"])

        await self._open()
        try:
            return await self._step.retry(attempt)
        except NotYet:
            with suppress(Failure):  # The refusal lists the options, and the next fill must reach the box.
                await self._close()
            raise

    async def _choose(self, text: str) -> str:
        """Gives the option's label."""
        option = await self._seek(text)
        state: ListState = await self._ask("state")
        if option["selected"] and (state["multiple"] or not state["popup"]):
            return option["label"]
        # An option that is chosen already is still clicked, to close the popup. If the list takes several choices
        # without saying so, that click removes the choice, and a second one puts it back.
        if await self._takes(option, text) or (option["selected"] and await self._takes(await self._seek(text), text)):
            return option["label"]
        raise self._field.refusal(f"does not show {quoted(cut(text))}, although that option was clicked.")

    async def _takes(self, option: Option, text: str) -> bool:
        """Click the option. Gives whether the list then holds it."""
        assert option["key"] is not None
        await self._click(option["key"], text)
        holds = partial(self._element.call, "lists.holds", option["label"], option["key"])
        return await self._field.afterwards(holds, True)

    async def _click(self, key: int, option: str | None) -> None:
        """`option`: the text by which it is found again, unless it is a chip's button."""

        async def find_again() -> Element:
            found: Option = await self._ask("option", option, True)
            if found["key"] is None:
                raise self._field.lacks_option(option or "", [])
            return self._element._replace(key=found["key"])

        await self._field.click(self._element._replace(key=key), None if option is None else find_again)
        self._clicked = True

    async def _keep_only(self, labels: list[str], *, multiple: bool, had_chips: bool) -> None:
        """Remove the earlier choices. A popup that stays open after a choice takes several, even if it does not say."""
        state: ListState = await self._ask("state")
        if multiple or not labels or state["lingers"]:
            await self._remove_each(self._surplus_option, labels)
        if had_chips:
            await self._remove_each(self._surplus_chip, labels)
        if len(labels) > 1 or multiple:
            for label in labels:
                if not await self._ask("holds", label, None) and not await self._is_selected(label):
                    raise self._field.refusal(f"does not keep {quoted(cut(label))} chosen. It may take one value only.")
        await self._close()

    async def _is_selected(self, label: str) -> bool:
        """For a choice that is scrolled out of sight, while the box only says something like "3 selected"."""
        return (await self._seek(label))["selected"]

    async def _remove_each(self, find: Callable[[list[str]], Awaitable[Choice | None]], labels: list[str]) -> None:
        removed = set()
        while surplus := await find(labels):  # Each click may draw the list anew, or close it.
            if surplus["label"] in removed:
                shown = quoted(cut(self._step.redact(surplus["label"])))
                raise self._field.refusal(f"keeps {shown} chosen too, although that was clicked to remove it.")
            removed.add(surplus["label"])
            await self._click(surplus["key"], None if surplus["chip"] else surplus["label"])

    async def _surplus_option(self, labels: list[str]) -> Choice | None:
        await self._open()
        async with aclosing(self._pages()) as pages:
            async for _ in pages:
                surplus: Choice | None = await self._ask("surplus", labels)
                if surplus:
                    return surplus
        if await self._ask("turn", False):
            raise self._field.refusal("is too long to be searched for its earlier choices in time. Raise --timeout.")
        return None

    async def _surplus_chip(self, labels: list[str]) -> Choice | None:
        return next((chip for chip in await self._chips() if chip["label"] not in labels), None)

    async def _close(self) -> None:
        """Close the popup that this fill opened, which would cover the next target.

        It stays open if options were clicked and the box shows nothing new: it may wait for its own "Apply" button.
        """
        before: ListState = await self._ask("state")
        if not (self._opened and before["lingers"] and (before["changed"] or not self._clicked)):
            return
        with self._step.answering():
            reachable = (await pointer.aim(self._field.drawn, stay=True)).state == "ready"
        if reachable:  # Escape comes second, since it might close a dialog around the list too.
            await self._field.click(self._field.drawn)
        if (await self._ask("state"))["lingers"]:
            async with self._step.acting():
                await delivered(press(self._field.keyboard, NAMED["escape"]))
        if before["changed"] and not (await self._ask("state"))["changed"]:
            raise self._field.refusal("dropped the choice as it closed. Click its options, then its own button.")
