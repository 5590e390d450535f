"""A visit whose steps and looks come one at a time, from a program. All of it runs in the call's own trio thread."""

from collections.abc import Iterable
from typing import Any

import orjson

from cdp_driver.actions.runtime.camera import Camera, Paths
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.target import Target
from cdp_driver.api import reports
from cdp_driver.config.check import checked_options
from cdp_driver.config.combinations import check_combination
from cdp_driver.config.option import UNBOUNDED
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, Json, as_failure
from cdp_driver.output import wire
from cdp_driver.output.outcome import Outcome
from cdp_driver.output.signals import CAP_SETTINGS
from cdp_driver.page.navigate import recover
from cdp_driver.run.call import Call
from cdp_driver.run.look import Observer
from cdp_driver.run.page_state import page_state
from cdp_driver.run.plan import admit
from cdp_driver.run.readout import read_out
from cdp_driver.run.visit import Visit
from cdp_driver.scenario.actions import Action, Capture
from cdp_driver.scenario.build import build_action
from cdp_driver.scenario.check import check_action
from cdp_driver.scenario.parse import parse
from cdp_driver.tasks import within
from som import wording


class Conversation:
    def __init__(self, call: Call, visit: Visit) -> None:
        self._call, self._visit, self._context = call, visit, visit.context
        self._dialogs = self._downloads = 0  # How many of each the program has been given.
        self.reported: set[str] = set()  # The reasons that the program was given.
        numbers = visit.context.numbers
        # As on a kept page, numbers last from one look to the next, and only those that were seen can be used.
        numbers.wanted = numbers.lasting = numbers.seen_only = True

    async def perform(self, words: Json) -> tuple[StepResult, Json]:
        """Do one JSON action. Returns its step, and a JSON result with only that step. Raises if it fails."""
        visit, action = self._visit, _action(words)
        admit(visit.plan, action, visit.window.tab.main.url, self._context.redactor)
        position = len(visit.plan.actions)
        try:
            await visit.add_step(action)
        except Exception as error:
            failure = visit.window.explain(as_failure(error))
            if failure.code == Code.TIMED_OUT:
                await self._recover()
            if not (failed := visit.step_at(position)):
                raise failure from None
            step = self._report(self._result(failed))
            raise reports.StepFailure(failure, step, input_sent=failed.input_sent) from None
        if not (done := visit.step_at(position)):
            assert visit.cutoff
            raise Failure(
                Code.BAD_USAGE, f"The cap {CAP_SETTINGS[visit.cutoff.cap]} was reached, so this was not done."
            )
        return done, self._result(done)

    async def step(self, words: Json) -> reports.Step:
        return self._report((await self.perform(words))[1])

    def _report(self, result: Json) -> reports.Step:
        self._dialogs += len(result.get("dialogues", ()))
        self._downloads += len(result.get("telechargements", ()))
        self.note_reported(reports.reasons_of(result))
        return reports.step_of(result)

    def note_reported(self, reasons: Iterable[str]) -> tuple[str, ...]:
        """Reasons that never pass through here become warnings when the block ends."""
        self.reported.update(given := tuple(reasons))
        return given

    def masked_data(self, value: object) -> Any:
        return self._context.redactor.data(value)

    def masked(self, failure: Failure) -> Failure:
        """Mask the failure's secrets. Its traceback and its causes are dropped, since they are not masked."""
        failure.message, failure.evidence = self.masked_data(failure.message), self.masked_data(failure.evidence)
        failure.args, failure.__cause__, failure.__suppress_context__ = (failure.message,), None, True
        return failure.with_traceback(None)

    async def look(self, image: object, *, full_page: bool) -> reports.Look:
        options = self._options(output=image, capture=image is not None, full_page=full_page)
        options = options._replace(view=True, brief=True, som=True, compact=False, max_characters=UNBOUNDED)
        observer = Observer(self._context._replace(options=options), self._visit.firewall)
        await observer.look(self._visit.look_seconds, None, scoped=True)
        snapshot, redactor = observer.seen.snapshot, self._context.redactor
        marks = tuple(
            reports.mark_of(one.number, redactor.data(wording.shown(one.facts, redactor.text)), one.box)
            for one in (snapshot and snapshot.controls) or ()
        )
        look = reports.look_of(self._written(Outcome(look=observer.seen)), marks)
        self.note_reported(look.reasons)
        return look

    async def screenshot(self, path: object, target: Json, *, full_page: bool) -> bytes:
        options = self._options(output=path, capture=True, full_page=full_page)
        context, action = self._context._replace(options=options), _action({"type": "capturer", **target})
        assert isinstance(action, Capture)
        step = Step(context, 0, action)
        element = await Target(step, action.target).shown() if action.target else None

        async def attempt() -> bytes:
            async with Camera.pointed(context, element) as camera:
                if not options.output:
                    return await camera.picture()
                await camera.snapshot(Paths(options.output, ""), numbered=False)
                return camera.png

        step.extend(self._visit.look_seconds)
        with within(self._visit.look_seconds, "the page to be captured: a script keeps it busy"):
            return await step.retry(attempt)

    def _options(self, **given: Any) -> Options:
        """The block's options, with those of one look or capture laid over them."""
        check_combination(own := checked_options(Options(**given)), None)
        return self._context.options._replace(output=None, keep_page=None, element=None)._replace(**vars(own))

    async def _recover(self) -> None:
        """Free the page from what held it, and let its scripts run again: the program may go on."""
        tab = self._visit.window.tab
        await recover(tab)
        tab.session.send("Emulation.setScriptExecutionDisabled", {"value": False})

    def _result(self, step: StepResult) -> Json:
        read = {step.position: read_out(self._context, step)} if step.has_read else {}
        return self._written(Outcome(steps=(step,), read_out=read))

    def _written(self, outcome: Outcome) -> Json:
        page = page_state(self._context, self._visit.firewall)
        page = page._replace(dialogs=page.dialogs[self._dialogs :], downloads=page.downloads[self._downloads :])
        receipt = self._call.receipt._replace(brief=False)
        return wire.result(outcome._replace(page=page), receipt, self._context.redactor)


def _action(words: Json) -> Action:
    """The words are written as JSON and read back, so that they get the same checks as a scenario's."""
    try:
        return build_action(check_action(parse(orjson.dumps(words), yaml=False)))
    except (ValueError, orjson.JSONEncodeError) as error:
        raise Failure(Code.BAD_SCENARIO, f"Nothing was done: {error}.") from None
