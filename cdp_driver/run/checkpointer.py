"""`--checkpoint`: keep the progress before each input and after each step."""

from contextlib import suppress

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.witness import Witness
from cdp_driver.errors import Failure, Gone, Json
from cdp_driver.page.effects import Effect
from cdp_driver.page.settle.wait import Wait
from cdp_driver.run.plan import Plan
from cdp_driver.scenario.actions import Fill
from cdp_driver.session.checkpoint import Progress, save_checkpoint
from cdp_driver.session.file import SavedSession
from cdp_driver.session.transfer import read_session

ATTEMPTS = 3
READS = ("GET", "HEAD", "OPTIONS")


class Checkpointer(Witness):
    def __init__(self, context: Context, plan: Plan, path: str, progress: Progress) -> None:
        self._context, self._plan, self._path, self._progress = context, plan, path, progress
        self._session = plan.session
        self._heard: set[str] = set()
        self._wrote = False  # Since the step under way began.

    async def page_opened(self) -> None:
        # A resumed page may have been led elsewhere, as to a login. The checkpoint must go on naming the right one.
        if not (self._session and self._progress.done):
            self._session = await self._read_session()
        self._save(self._progress)

    async def step_begins(self, step: Step) -> None:
        self._wrote = False
        for session in step.window.root.connection.sessions.values():
            if session.id and session.id not in self._heard:
                self._heard.add(session.id)
                session.on("Network.requestWillBeSent", self._requested)

    def _requested(self, params: Json) -> None:
        """A write may be the late autosave of a fill, which must then not be made again."""
        request, progress = params["request"], self._progress
        if request["method"] in READS or not request.get("isSameSite", True):
            return
        self._wrote = True
        if progress.unsent_fills:
            others = tuple(sorted(progress.unsent_others + progress.unsent_fills))
            with suppress(Failure):  # The next save tells of a full disk.
                self._save(progress._replace(unsent_fills=(), unsent_others=others))

    def input_begins(self, step: Step) -> None:
        """Written ahead, so that it holds whenever the call is killed."""
        if step.action.mutative and step.position == self._progress.done and not self._progress.unconfirmed:
            self._save(self._progress._replace(unconfirmed=True))

    def step_failed(self, result: StepResult) -> None:
        if self._progress.unconfirmed and not result.input_sent:
            self._save(self._progress._replace(unconfirmed=False))

    async def step_done(self, result: StepResult) -> None:
        if result.position < self._progress.done:
            return  # A fill that was made again.
        self._session = await self._read_session()
        self._save(_advanced(self._progress, result, wrote=self._wrote))

    def _save(self, progress: Progress) -> None:
        assert self._session
        save_checkpoint(self._path, progress, self._session)
        self._progress = progress

    async def _read_session(self) -> SavedSession:
        """The tab stays where it is. An origin that it has left keeps the storage that it had after an earlier step."""
        context, vault, attempts = self._context, self._plan.vault, ATTEMPTS
        window, numbers = context.window, context.numbers
        while True:
            wait, numbering = Wait(window, context.options.timeout_ms / 1000), numbers.export(window.tab)
            if self._session and not numbering and numbers.reference(window.tab):
                numbering = self._session.numbering
            try:
                session, _ = await read_session(
                    window, self._session, numbering, context.redactor.text, may_leave=False
                )
                return session._replace(secrets=sorted(vault.used) if vault else [])
            except Gone:
                if not (attempts := attempts - 1):
                    raise
            await wait.settle()


def _advanced(progress: Progress, result: StepResult, *, wrote: bool) -> Progress:
    fills, others = progress.unsent_fills, progress.unsent_others
    is_fill = isinstance(result.action, Fill)
    if Effect.NAVIGATION in result.effects or Effect.TAB in result.effects or (wrote and not is_fill):
        fills = others = ()
    elif is_fill and not wrote:
        fills += (result.position,)
    elif is_fill or (result.action.mutative and Effect.DOM in result.effects):
        others += (result.position,)
    return Progress(progress.scenario, result.position + 1, False, fills, others)
