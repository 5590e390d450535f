"""`shot` and `rpa` for unattended runs: with a recording, a checkpoint, or a reference of the page's structure."""

import os
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

from cdp_driver.commands import baseline
from cdp_driver.config.combinations import check_combination
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import warn, writing
from cdp_driver.locks import locked
from cdp_driver.output import wire
from cdp_driver.output.masking import masked
from cdp_driver.output.outcome import Comparison, Outcome, Replay
from cdp_driver.output.signals import CAP_SETTINGS
from cdp_driver.run.call import Call
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Needs, Plan
from cdp_driver.scenario.actions import Action, Evaluate
from cdp_driver.scenario.append import check_appendable
from cdp_driver.session.checkpoint import Progress, digest, resume

if TYPE_CHECKING:
    from cdp_driver.run.recorder import Recorder
    from cdp_driver.run.visit import Visit


def shoot_unattended(call: Call, options: Options, source: str | None) -> Outcome:
    options, actions = call.read_scenario(options, source)
    call.note_purpose(options.url, options.intention)
    check_combination(options, source)
    # Two calls that both found no progress would each make every write.
    with locked(options.checkpoint, wait=False) if options.checkpoint else nullcontext():
        run = Run(call, options, actions)
        plan = run.plan(source)
        with started(call, plan) as browser:
            from cdp_driver.run.drive import visit_page

            outcome = visit_page(call, plan, browser, run.visit)
        return run.conclude(outcome)


def _remove_checkpoint(path: str) -> None:
    """Only once the result is out: a call killed before that is run again, and must find its steps done."""
    try:
        with locked(path, wait=False), writing(path):
            os.unlink(os.path.realpath(path))
    except Failure as failure:
        warn(f"The finished checkpoint was not removed. {failure.message}")


class Run:
    def __init__(self, call: Call, options: Options, actions: tuple[Action, ...]) -> None:
        self._call, self._options, self._actions = call, options, actions
        self._progress = Progress(digest(options.url, actions))
        if options.checkpoint:
            found = resume(options.checkpoint, self._progress.scenario, actions, options.resume_at)
            self._progress = found or self._progress
        self._saved: Json = baseline.load(options.baseline) if options.baseline else {}
        self._recorder: Recorder | None = None
        self._reasons: list[str] = []
        # The scripts that an earlier call ran. Their values are not in this call's result.
        self._skipped_scripts = sum(isinstance(action, Evaluate) for action in actions[: self._progress.done])
        if options.save_baseline and self._skipped_scripts:
            raise Failure(Code.BAD_USAGE, "A reference needs every evaluer, and the checkpoint would skip some.")

    def plan(self, source: str | None) -> Plan:
        options, progress = self._options, self._progress
        if options.baseline or options.save_baseline:
            options = options._replace(dom_stats=True, som=options.som or baseline.counts_marks(self._saved))
        if progress.done:
            options = options._replace(url=None, resume_session=options.checkpoint)
        plan = self._call.plan(options, self._actions, source, Needs())
        if options.record:
            check_appendable(options.record, plan.url)
        # A kept page still holds what was entered. One that is loaded anew does not.
        if progress.unsent_others and plan.session:
            self._reasons.append(
                f"The page was loaded anew, and the actions {list(progress.unsent_others)} were not repeated: "
                "what they opened or entered is gone, unless the page has kept it."
            )
        if progress.timers and plan.session:
            self._reasons.append(
                f"The actions {list(progress.timers)} had set timers that did not get to run. "
                "Check that they had no other write to make."
            )
        if self._actions and progress.done == len(self._actions):
            self._reasons.append("An earlier call had done all the actions, so none was repeated.")
        return plan._replace(first_action=progress.done, repeated=progress.unsent_fills if plan.session else ())

    async def visit(self, visit: "Visit") -> None:
        checkpointer = None
        if self._options.checkpoint:
            from cdp_driver.run.checkpointer import Checkpointer

            checkpointer = Checkpointer(visit.context, visit.plan, self._options.checkpoint, self._progress)
            visit.witnesses.append(checkpointer)
        if self._options.record:
            from cdp_driver.run.recorder import Recorder

            self._recorder = Recorder(visit.context, visit.plan, self._options.record)
            visit.witnesses.insert(0, self._recorder)
        async with checkpointer.following() if checkpointer else nullcontext():
            await visit.run()

    def conclude(self, outcome: Outcome) -> Outcome:
        options, recording = self._options, None
        try:
            if self._recorder:
                recording = self._recorder.finish()
                self._reasons += self._recorder.reasons
            if not outcome.failure and (options.baseline or options.save_baseline):
                outcome = outcome._replace(comparison=self._compare(outcome))
            if options.checkpoint and not (outcome.failure or outcome.cutoff):
                self._call.once_reported = partial(_remove_checkpoint, options.checkpoint)
        except Failure as failure:
            self._reasons += [failure.message] if outcome.failure else []
            outcome = outcome._replace(failure=outcome.failure or failure)
        return outcome._replace(replay=Replay(recording, self._progress.done, tuple(self._reasons)))

    def _compare(self, outcome: Outcome) -> Comparison:
        options, redactor = self._options, self._call.redactor
        if outcome.cutoff:
            cap = CAP_SETTINGS[outcome.cutoff.cap]
            raise Failure(Code.BAD_USAGE, f"The cap {cap} stopped the actions, so this is not the page that was meant.")
        structure = wire.structure(outcome, redactor)
        if options.save_baseline:
            return baseline.save(options.save_baseline, structure)
        assert options.baseline
        saved = baseline.without_first_evaluations(masked(self._saved, redactor), self._skipped_scripts)
        return baseline.compare(options.baseline, saved, structure, options.max_characters)
