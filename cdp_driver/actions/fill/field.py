"""The field that a fill is aimed at, and how it refuses."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.errors import Code, Failure, Gone, Json
from cdp_driver.page.frame import Element
from cdp_driver.page.input import pointer

T = TypeVar("T")

HEARS = "diwallProbe.hears(getEventListeners)"


class Field(NamedTuple):
    step: Step
    target: Target
    element: Element
    facts: Json

    @classmethod
    async def find(cls, step: Step) -> "Field":
        target, force = Target(step), step.action.get("force", False)

        async def attempt() -> Field:
            element = await target.find()
            options = {"enabled": True, "typing": True, "force": force}
            facts = await element.call("fields.inspect", None if element.frame.parent else options)
            field = cls(step, target, element._replace(key=facts["key"]), facts)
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
            if found.state != "ready" and not (force and found.state == "hidden"):
                obstacle = target.obstacle(found)
                if facts["kind"] == "select" and obstacle.code == Code.HIDDEN:
                    obstacle.message += ' If the page draws a list of its own in its place, add "force": true.'
                raise obstacle
            return field

        return await step.retry(attempt)

    @property
    def drawn(self) -> Element:
        """What a person sees of the field."""
        return self.element._replace(key=self.facts["drawn"])

    @property
    def text(self) -> str:
        """The value that the action gives, as one text."""
        value = self.step.action["valeur"]
        if isinstance(value, list):
            if len(value) != 1:
                raise self.refusal("takes one value, not a list.")
            return str(value[0])
        return str(value).lower() if isinstance(value, bool) else str(value)

    @property
    def texts(self) -> list[str]:
        """The same, for a list that may take several."""
        value = self.step.action["valeur"]
        return value if isinstance(value, list) and self.facts["multiple"] else [self.text]

    def ask_if_heard(self) -> Callable[[], Awaitable[bool]]:
        """Sent now, after the call that focuses the field: does the page listen to what is entered there?"""
        world, params = self.element.frame.page_world, {"expression": HEARS, "includeCommandLineAPI": True}
        reply = world and world.session.send("Runtime.evaluate", params | {"uniqueContextId": world.unique_id})

        async def answer() -> bool:
            with suppress(Gone):
                return not reply or (await reply)["result"].get("value") is not False
            return True

        return answer

    def refusal(self, reason: str, **evidence: object) -> Failure:
        return Failure(Code.VALUE_REFUSED, f"{self.target} {reason}", **evidence)

    async def afterwards(self, read: Callable[[], Awaitable[T]], otherwise: T) -> T:
        """Read back, unless the input has already taken the page away."""
        with suppress(Gone), self.step.handling():
            return await self.step.stage.tab.unless_navigating(read(), otherwise)
        return otherwise
