"""The field that a fill is aimed at, and how it refuses."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from cdp_driver.actions.click import force_click, guarded_click
from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element, value_of
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point
from cdp_driver.page.settle.wait import Wait
from cdp_driver.protocol.connection import Session
from cdp_driver.scenario.actions import Fill, Secret
from cdp_driver.text import cut, quoted

T = TypeVar("T")
Heard = bool | Literal["keys"]  # "keys": the field listens for the key of each character, and not for its text.

TEXT_KINDS = ("text", "editor", "prompt")  # Those that a secret can be typed into.
HEARS = "diwallProbe.hears(getEventListeners)"


class FieldFacts(TypedDict):
    """The reply of `fields.inspect`."""

    key: int
    drawn: int  # The element that a person sees of the field.
    kind: (
        Literal["text", "editor", "prompt", "sections", "assigned", "select", "toggle", "list", "slider", "file"] | None
    )
    role: str
    type: str | None
    origin: str
    fieldName: str | None
    disabled: bool
    readOnly: bool
    multiple: bool  # A native list that takes several choices.
    maxLength: int | None
    checked: bool | Literal["mixed"]
    hidden: bool  # Its text is a password's or a secret's.
    conduit: bool  # It only takes the keys, for an editor that draws its own text.
    tucked: bool  # It lies out of sight, under a list or a slider that the page draws.
    scripted: bool  # Scripts may run in its document.
    suggests: bool  # It is an autocomplete.
    aim: NotRequired[pointer.AimReply]


class Field(NamedTuple):
    step: Step
    action: Fill
    target: Target
    element: Element
    facts: FieldFacts

    @classmethod
    async def find(cls, step: Step, action: Fill, target: Target) -> "Field":
        async def attempt() -> Field:
            element = await target.find()
            options = pointer.AimOptions(enabled=True, typing=True, force=action.force)
            facts: FieldFacts = await element.call("fields.inspect", None if element.frame.parent else options)
            field = cls(step, action, target, element._replace(key=facts["key"]), facts)
            if facts["kind"] is None:
                raise field.refusal(
                    f"is no field (its role is {facts['role']}). Click it, or fill the field inside it."
                )
            if facts["kind"] == "file":
                raise field.refusal("takes files: use televerser.")
            if facts["readOnly"]:
                raise NotYet(Code.DISABLED, f"{target} is read-only.")
            found = pointer.Aim.of(facts["aim"]) if "aim" in facts else await pointer.aim(field.drawn, **options)
            if facts["disabled"]:
                found = pointer.Aim("disabled")
            if found.state != "ready" and not (action.force and found.state == "hidden"):
                obstacle = target.obstacle(found)
                if facts["kind"] == "select" and obstacle.code == Code.HIDDEN:
                    obstacle.message += ' If the page draws a list of its own in its place, add "force": true.'
                raise obstacle
            await target.confirm_scroll(found)
            return field

        return await step.retry(attempt)

    @property
    def drawn(self) -> Element:
        return self.element._replace(key=self.facts["drawn"])

    @property
    def keyboard(self) -> Session:
        """Keys go to the tab, whichever frame has the focus."""
        return self.step.tab.session

    @property
    def text(self) -> str:
        """The value that the action gives, as one text."""
        value = self.action.value
        assert not isinstance(value, Secret)
        if isinstance(value, str):
            return value
        if len(value) != 1:
            raise self.refusal("takes one value, not a list.")
        return value[0]

    @property
    def values(self) -> list[str]:
        """The same, for a list that may take several."""
        value = self.action.value
        return [self.text] if isinstance(value, str | Secret) else list(value)

    def ask_if_heard(self) -> Callable[[], Awaitable[Heard]]:
        """Ask whether the page listens to the focused field. Call it just after the command that gives the focus.

        The question is sent at once, so that it shares that round trip. The function returned waits for the answer.
        """
        world, params = self.element.frame.page_world, {"expression": HEARS, "includeCommandLineAPI": True}
        reply = None
        if world and self.facts["scripted"]:
            reply = world.session.send("Runtime.evaluate", params | {"uniqueContextId": world.unique_id})

        async def answer() -> Heard:
            with suppress(Gone):
                heard: Heard = (await reply)["result"].get("value", True) if reply else True
                return heard
            return True

        return answer

    async def enter(self, wait: Wait, function: str, *arguments: object) -> Any:
        """Set the value by a script, and tell the wait whether the page has heard of it."""
        reply, heard = self.element.world.start(function, self.element.key, *arguments), self.ask_if_heard()
        outcome = value_of(await reply)
        wait.heard = self.action.force or bool(await heard())  # A hidden field takes no focus.
        return outcome

    async def click(self, element: Element, find_again: Callable[[], Awaitable[Element]] | None = None) -> None:
        """Click the field, or one of its options. A scroll may draw an option anew, or give its row to another."""

        async def attempt() -> tuple[Element, Point]:
            meant = await find_again() if find_again else element
            point = await self.target.aim(meant, enabled=True)
            if find_again and await find_again() != meant:
                raise NotYet(Code.HIDDEN, f"{self.target} keeps drawing its options anew.")
            return meant, point

        async def reach() -> tuple[Element, Point]:
            with self.step.answering():
                await self.target.confirm()
            return await self.step.retry(attempt)

        if self.action.force:
            await force_click(self.step, self.target, element)
        else:
            await guarded_click(self.step, reach)

    def refusal(self, reason: str, kind: type[Failure] = Failure, **evidence: object) -> Failure:
        return kind(Code.VALUE_REFUSED, f"{self.target} {reason}", **evidence)

    def lacks_option(self, text: str, options: list[str], among: int = 0) -> Failure:
        """`among`: how many options were seen, if `options` has only the nearest."""
        shown = [cut(self.step.redact(option), 200) for option in options]
        seen = f" among the {among} that it showed" if among > len(options) else ""
        return self.refusal(f"has no option {quoted(cut(text))}{seen}. See `options`.", NotYet, options=shown)

    async def afterwards(self, read: Callable[[], Awaitable[T]], otherwise: T) -> T:
        """Read back, unless the input has already taken the page away."""
        with suppress(Gone), self.step.handling():
            return await self.step.tab.unless_navigating(read(), otherwise)
        return otherwise
