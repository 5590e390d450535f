"""One visit of one page: open, act, look, save."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.camera import Camera
from cdp_driver.actions.runtime.context import Stage
from cdp_driver.addresses import for_journal, same_page
from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Gone, Json, as_failure
from cdp_driver.output import wire as report
from cdp_driver.output.signals import Signals
from cdp_driver.page.navigate import go_to, recover, wait_until
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import Window
from cdp_driver.run import look as observe
from cdp_driver.run.call import Call
from cdp_driver.run.plan import Plan
from cdp_driver.tasks import within

LOOK_SECONDS = 30  # At least: a short --timeout is meant for the page, not for the making of an image.
LOOK_AFTER_FAILURE_SECONDS = 8
LOOKS = 3


class Visit:
    def __init__(self, call: Call, plan: Plan, window: Window, path_for: Callable[[str], str]) -> None:
        self.call, self.plan, self.options = call, plan, plan.options
        self.stage = Stage(window, plan.options, path_for, call.redactor, plan.vault, plan.model)
        numbered = any("id" in action or "id" in action.get("vers", ()) for action in plan.actions)
        self.stage.numbers.wanted = bool(numbered or plan.options.save_session or plan.options.cdp_url)
        self.signals = Signals(ignore_waf=plan.options.ignore_waf)
        self.progress = report.Progress()
        self.seen: Json = {}
        self.camera: Camera | None = None
        self.before_look: Callable[[], Awaitable[object]] | None = None
        self._timeout = plan.options.timeout_ms / 1000
        self._phase = window.root.connection.phase
        self._opened = False
        self._page: report.Page | None = None

    async def run(self, url: str | None) -> None:
        """Raises the first failure, once the page has been looked at as it then stood."""
        failure = None
        try:
            await self._open(url)
            if self.plan.actions:
                from cdp_driver.run.steps import run_steps

                await run_steps(self.stage, self.plan, self.progress, self.signals)
            await self._await_selector()
            await self.stage.finish_downloads(self._timeout)
            await self._look(max(self._timeout, LOOK_SECONDS), scoped=True)
        except Exception as error:
            failure = as_failure(error)
            await self._look_after_failure()
        self._page = report.conclude(self.stage, self.signals)
        try:
            await self._keep_state()
        except Failure as second:
            if not failure:
                raise
            self.signals.reasons.append(f"The session was not saved: {second.message}")
        if failure:
            raise failure

    def require_all_steps(self) -> None:
        if cap := self.progress.cap:
            raise Failure(Code.BAD_USAGE, f"The cap {cap} stopped the actions, so this is not the page that was meant.")

    def result(self, *, failed: bool) -> Json:
        page = self._page or report.conclude(self.stage, self.signals)
        return report.build(self.stage, page, self.seen, self.progress, self.signals, failed=failed)

    async def _open(self, url: str | None) -> None:
        stage, session = self.stage, self.plan.session
        if self.options.cdp_url:
            from cdp_driver.run.attach import recall_secrets

            if typed := await recall_secrets(stage):
                self.plan.vault_for(self.call).expect(typed)
        if session:
            from cdp_driver.session import transfer as carry

            self._phase("session")
            await carry.restore_state(stage, session, self.options.resume_session or "")
        self._phase("navigate")
        if url:
            watch = Wait(stage.window, self._timeout)
            await go_to(stage.tab, url, self._timeout)
            if self.plan.actions:
                from cdp_driver.actions.runtime.table import prepare

                prepare(self.plan.actions)
            await wait_until(stage.tab, watch, self.options.wait_until or "auto", self._timeout)
            stage.note(watch)
        self._opened = True
        if session and url and not stage.is_blank:
            await self._resume_page(url)
        elif self.options.cdp_url and not url:
            from cdp_driver.run.attach import recall_numbering

            await recall_numbering(stage)
        stage.before = stage.whereabouts()

    async def _resume_page(self, url: str) -> None:
        from cdp_driver.session import transfer as carry

        stage, session, reached = self.stage, self.plan.session, self.stage.tab.main.url
        assert session
        if not same_page(url, reached):
            reason = f"The resumed URL led to {for_journal(reached)}: the session may have lapsed."
            self.signals.raise_flag("session_derive", {"url_sauvegardee": url, "url_reprise": reached}, reason)
        elif self.plan.resumes_page:
            await carry.restore_view(stage, session)
        if session.numbering and self.plan.resumes_page:
            stage.numbers.inherit(stage.tab, session.numbering, marked=False)

    async def _await_selector(self) -> None:
        if selector := self.options.wait_for:
            from cdp_driver.actions.runtime.step import Step
            from cdp_driver.actions.wait import for_selector

            await for_selector(Step(self.stage, 0, {"type": "attendre_selecteur_present", "selecteur": selector}))

    async def _look(self, seconds: float, *, scoped: bool) -> None:
        self._phase("observe")
        stage = self.stage
        for attempt in range(1, LOOKS + 1):
            watch, document = Wait(stage.window, self._timeout), stage.tab.main.document
            try:
                with within(seconds, "the page to be captured: a script keeps it busy"):
                    if self.before_look:
                        await self.before_look()
                    self.progress.title = await self.signals.glance(stage.tab)
                    await observe.check_sign_in(stage, self.signals)
                    self.camera = await observe.observe(stage, self.seen, scoped=scoped)
                if stage.tab.main.document == document:
                    return
                if attempt == LOOKS:
                    stage.reasons.append("The page kept navigating, so what is shown may not all be of one page.")
                    return
            except Gone:
                if attempt == LOOKS:
                    raise
            await watch.settle()  # The page left of its own accord: what is shown must all be of one document.

    async def _look_after_failure(self) -> None:
        with suppress(Exception), trio.move_on_after(LOOK_AFTER_FAILURE_SECONDS):
            await recover(self.stage.tab)
            if self.stage.tab.main.url.startswith(("http", "file")) or self._opened:
                await self._look(LOOK_AFTER_FAILURE_SECONDS, scoped=False)

    async def _keep_state(self) -> None:
        if self.options.cdp_url:
            from cdp_driver.run.attach import take_leave

            await take_leave(self.stage, self.plan.vault.used if self.plan.vault else ())
        if self.options.save_session and self._opened:
            from cdp_driver.session import transfer as carry

            self._phase("session")
            if (response := self.stage.tab.response) and response.method == "POST":
                self.signals.reasons.append("This page is the answer to a form: resuming opens its URL, not this page.")
            self.seen["session"], missed = await carry.save(self.stage, self.plan, self.options.save_session)
            if missed:
                self.signals.compass["session_incomplete"] = missed[: limits.LIST_ITEMS]
                self.signals.reasons.append(f"A part of the session could not be saved: {missed[0]}.")
