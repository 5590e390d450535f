"""Whoever follows the steps of a visit without taking part in them: a recorder, a checkpoint."""

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from cdp_driver.actions.runtime.result import StepResult
    from cdp_driver.actions.runtime.step import Step
    from cdp_driver.page.frame import Element

Role = Literal["target", "destination"]  # What an element is to its step.


class Witness:
    async def page_opened(self) -> None:
        """Before the first step."""

    async def step_begins(self, step: "Step") -> None:
        """Before it seeks its target."""

    async def element_found(self, step: "Step", role: Role, element: "Element") -> None:
        """Once for each attempt, so the last is the one that was acted on."""

    def input_begins(self, step: "Step") -> None:
        """Before any of it is sent."""

    def step_failed(self, result: "StepResult") -> None:
        """Also when a signal stops it."""

    async def step_done(self, result: "StepResult") -> None:
        """Once what it set off has settled."""
