"""One visit of one page: open, act, look, save. It alone gathers what each of those gives into an outcome."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import trio

from cdp_driver.actions.runtime.camera import Preparation
from cdp_driver.actions.runtime.context import Bookmark, Context, Files
from cdp_driver.actions.runtime.numbers import Numbers
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.addresses import origin_of, same_page
from cdp_driver.errors import Failure, as_failure
from cdp_driver.files import write_file
from cdp_driver.output.firewall import Firewall
from cdp_driver.output.outcome import (
    Cutoff,
    Drift,
    Evaluated,
    Excerpt,
    Inspected,
    ModelUse,
    Outcome,
    PageState,
    ReadOut,
    SessionReport,
)
from cdp_driver.page.navigate import go_to, recover, wait_until
from cdp_driver.page.settle.report import deferred, set_off
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import Window
from cdp_driver.run.excerpt import excerpt
from cdp_driver.run.look import Observer
from cdp_driver.run.page_state import intercepted, page_state
from cdp_driver.run.plan import Plan
from cdp_driver.secrets.redaction import Redactor
from cdp_driver.tasks import within

if TYPE_CHECKING:
    from cdp_driver.actions.runtime.step import Witness
    from cdp_driver.run.inspection import Inspector
    from cdp_driver.scenario.actions import Action

LOOK_SECONDS = 30  # At least: a short --timeout is meant for the page, not for the making of an image.
LOOK_AFTER_FAILURE_SECONDS = 8


class Visit:
    def __init__(
        self, plan: Plan, window: Window, redactor: Redactor, path_for: Callable[[str], str], *, outlives_call: bool
    ) -> None:
        self.plan, self.window, self.outlives_call = plan, window, outlives_call
        self._options, self._timeout = plan.options, plan.options.timeout_ms / 1000
        self.look_seconds = max(self._timeout, LOOK_SECONDS, (plan.options.capture_timeout_ms or 0) / 1000)
        self._numbers, self.firewall = Numbers(), Firewall()
        files, bookmark = Files(path_for), Bookmark(window.position)
        self.context = Context(window, plan.options, files, self._numbers, bookmark, redactor, plan.vault, plan.model)
        self._steps: list[StepResult] = []
        self.observer = Observer(self.context, self.firewall, self._steps)
        self.witnesses: list[Witness] = []
        self.cutoff: Cutoff | None = None
        self._phase = window.root.connection.phase
        self._opened = False
        self._session = SessionReport()
        self._page: PageState | None = None
        self._inspector: Inspector | None = None
        self._pdf: str | None = None

    async def run(
        self, before_look: Preparation | None = None, later_steps: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """Raises the first failure, once the page has been looked at as it then stood.

        `later_steps` may call `add_step` for as long as it runs.
        """
        failure = None
        try:
            await self._open()
            for witness in self.witnesses:
                await witness.page_opened()
            await self._act()
            if later_steps:
                await later_steps()
            self.observer.follows_steps = bool(self._steps)
            await self._run_near_timers()
            await self.observer.look(self.look_seconds, before_look, scoped=True)
            await self._print()
        except Exception as error:
            failure = self.window.explain(as_failure(error))
            await self._look_after_failure(before_look)
        self._page = page_state(self.context, self.firewall)  # Saving a session may take the tab elsewhere.
        try:
            await self._finish_work(self._page)
            if self._inspector:
                await self._inspector.finish()
            await self._apply_source_maps()
        except Failure as late:
            failure = failure or late
        try:
            await self._leave()
        except Failure as unsaved:
            if not failure:
                raise
            self._session = self._session._replace(unsaved=unsaved.message)
        if failure:
            raise failure

    async def add_step(self, action: "Action") -> None:
        from cdp_driver.run.steps import run_steps

        self.plan = plan = self.plan._replace(actions=(*self.plan.actions, action))
        self.cutoff = await run_steps(
            self.context, plan, self.firewall, self.witnesses, self._steps.append, only=len(plan.actions) - 1
        )

    def step_at(self, position: int) -> StepResult | None:
        """With what it has set off so far."""
        step = next((step for step in reversed(self._steps) if step.position == position), None)
        return step and step._replace(set_off=set_off(self.window).get(position, step.set_off))

    def outcome(self) -> Outcome:
        """As far as the visit came. The caller adds the failure, which may come from outside it."""
        model, late = self.plan.model, deferred(self.window)
        return Outcome(
            page=self._page or page_state(self.context, self.firewall),
            look=self.observer.seen,
            steps=tuple(self._steps_with_work()),
            evaluations=tuple(self._evaluated(step) for step in self._steps if step.evaluation),
            read_out=self._read_out(),
            cutoff=self.cutoff,
            session=self._session,
            deferred=late,
            mutated=bool(late and late.wrote) or any(step.input_sent and step.action.mutative for step in self._steps),
            captures=tuple(self.context.files.captures),
            timed_captures=tuple(self.context.files.timed_captures),
            pdf=self._pdf,
            inspected=self._inspector.found if self._inspector else Inspected(),
            intercepted=intercepted(self.window, rules_are_new=bool(self._options.mocks)),
            models=(ModelUse(model.backend, model.name, model.remote),) if model and model.images_sent else (),
        )

    async def _open(self) -> None:
        plan, window = self.plan, self.window
        if self._options.cdp_url and plan.vault:
            from cdp_driver.run.handover import recall_secrets

            plan.vault.expect(await recall_secrets(window.tab))
        if plan.url and not plan.kept:
            window.intercepts.home = origin_of(plan.url)
        if plan.vault:
            window.add_follower(plan.vault.routes.follow)
        if plan.session:
            from cdp_driver.session.transfer import restore_state

            self._phase("session")
            path = self._options.resume_session or ""
            alone = not (self._options.cdp_url or plan.shares_context)
            unrestored = await restore_state(window, plan.session, path, replace=alone)
            self._session = self._session._replace(unrestored=unrestored)
        if self._options.network or self._options.console or self._options.har:
            from cdp_driver.run import inspection

            self._inspector = inspection.Inspector(self.context)
        self._phase("navigate")
        if window.ledger.earlier:
            from cdp_driver.run import finishing

            await finishing.after_waking(window, plan)
        if plan.url:
            await self._navigate(plan.url)
        elif plan.kept:
            await self._catch_up()
        self._opened = True
        if plan.url and not window.is_blank:
            await self._resume_page(plan.url)
        elif self._options.cdp_url and not plan.url:
            from cdp_driver.run.handover import recall_numbering

            await recall_numbering(window.tab, self._numbers)
        self.context.bookmark.before_last_action = window.position

    async def _navigate(self, url: str) -> None:
        wait = Wait(self.window, self._timeout)
        with self.window.leaving_page():
            await go_to(self.window.tab, url, self._timeout)
        if self.plan.actions:
            from cdp_driver.run.steps import import_verbs

            import_verbs(self.plan)
        await wait_until(self.window.tab, wait, self._options.wait_until or "auto", self._timeout)

    async def _catch_up(self) -> None:
        """A page that wakes runs the timers that fell due while it was held, and fetches what they ask for."""
        if self.plan.actions and not self.window.tab.network.in_flight:
            return
        wait = Wait(self.window, self._timeout, asks=False)
        await wait.settle()

    async def _resume_page(self, url: str) -> None:
        if not (session := self.plan.session):
            return
        from cdp_driver.session.transfer import restore_scroll

        if not same_page(url, reached := self.window.tab.main.url):
            self._session = self._session._replace(drift=Drift(url, reached))
        elif self.plan.resumes_page:
            await restore_scroll(self.window, session, self._timeout)
        if session.numbering and self.plan.resumes_page:
            self._numbers.inherit(self.window.tab, session.numbering, marked=False)

    async def _act(self) -> None:
        self._numbers.wanted = bool(self._options.save_session or self.outlives_call)
        if self.plan.actions:
            from cdp_driver.run.steps import run_steps, uses_numbers

            self._numbers.wanted |= uses_numbers(self.plan)
            self.cutoff = await run_steps(self.context, self.plan, self.firewall, self.witnesses, self._steps.append)
        if selector := self._options.wait_for:
            from cdp_driver.actions.runtime.step import Step
            from cdp_driver.actions.wait import for_element
            from cdp_driver.scenario.actions import WaitForElement
            from cdp_driver.scenario.locators import Selector

            action = WaitForElement(type="", target=Selector(selector), state="visible")
            await for_element(Step(self.context, 0, action), action)
        await self.context.finish_downloads(self._timeout)

    async def _print(self) -> None:
        if path := self._options.pdf:
            from cdp_driver.run.pdf import print_pdf

            with within(self.look_seconds, "the page to be printed"):
                self._pdf = write_file(path, await print_pdf(self.window.tab, self.context.redactor))

    async def _look_after_failure(self, before_look: Preparation | None) -> None:
        with suppress(Exception), trio.move_on_after(LOOK_AFTER_FAILURE_SECONDS):
            await recover(self.window.tab)
            # The page may hang, and the look must still have its time. A later call runs the timers that are left.
            with suppress(Failure), trio.move_on_after(LOOK_AFTER_FAILURE_SECONDS / 3):
                await self._run_near_timers()
            if self.window.tab.main.url.startswith(("http", "file")) or self._opened:
                await self.observer.look(LOOK_AFTER_FAILURE_SECONDS, before_look, scoped=False)

    async def _run_near_timers(self) -> None:
        """On a page that outlives the call, the look must show what the steps' timers are about to do."""
        if self.window.ledger.works and self.outlives_call:
            from cdp_driver.run import finishing

            await finishing.before_look(self.window, self.plan)
            await self.context.finish_downloads(self._timeout)

    async def _finish_work(self, seen: PageState) -> None:
        """The dialogs and downloads that come so late are added to `seen`."""
        if not self.window.ledger.works:
            return
        from cdp_driver.run import finishing

        await finishing.after_look(self.window, self.plan)
        await self.context.finish_downloads(self._timeout)
        late = page_state(self.context, self.firewall)
        seen = seen._replace(dialogs=late.dialogs, dialog_count=late.dialog_count)
        self._page = seen._replace(downloads=late.downloads, download_count=late.download_count)

    async def _apply_source_maps(self) -> None:
        console = self.window.console
        if self._page and console.places and self.window.open_tabs:
            await console.places.map_all(self.window.tab.session)
            self._page = self._page._replace(exceptions=console.thrown)

    def _steps_with_work(self) -> list[StepResult]:
        works = set_off(self.window)
        return [step._replace(set_off=works.get(step.position, step.set_off)) for step in self._steps]

    async def _leave(self) -> None:
        window, secrets = self.window, sorted(self.plan.vault.used) if self.plan.vault else []
        if self._options.cdp_url:
            from cdp_driver.run.handover import hand_over

            await hand_over(window, self._numbers, secrets)
        if self._options.save_session and self._opened:
            from cdp_driver.session.file import save_session
            from cdp_driver.session.transfer import read_session

            self._phase("session")
            response, numbering = window.tab.response, self._numbers.export(window.tab)
            self._session = self._session._replace(answers_form=bool(response and response.method == "POST"))
            session, missed = await read_session(
                window, self.plan.session, numbering, self.context.redactor.text, may_leave=not self.outlives_call
            )
            path = save_session(self._options.save_session, session._replace(secrets=secrets))
            self._session = self._session._replace(path=path, missed=tuple(missed))

    def _read_out(self) -> dict[int, ReadOut]:
        if not (steps := [step for step in self._steps if step.has_read]):
            return {}
        from cdp_driver.run.readout import read_out

        return {step.position: read_out(self.context, step) for step in steps}

    def _evaluated(self, step: StepResult) -> Evaluated:
        """Cut only now, when every secret of the call is known."""
        assert step.evaluation
        value = self.context.redactor.data(step.evaluation.value)
        try:
            shown = excerpt(self.context, value, f"step{step.position}_valeur")
        except Failure:
            shown = Excerpt(value)  # With no file to hold the rest, nothing is cut.
        return Evaluated(step.position, step.evaluation.script, shown)
