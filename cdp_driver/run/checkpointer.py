"""`--checkpoint`: keep the progress before each input, after each step, and as the work of earlier steps ends."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import trio

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.actions.runtime.step import Role, Step, Witness
from cdp_driver.addresses import for_journal
from cdp_driver.errors import Failure, Gone, Json
from cdp_driver.page.effects import Effect
from cdp_driver.page.frame import Element
from cdp_driver.page.network.request import READS
from cdp_driver.page.settle.report import RequestReport, SetOff, set_off
from cdp_driver.page.settle.timers import steps_with_timers
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.settle.work import Work
from cdp_driver.run.plan import Plan
from cdp_driver.scenario.actions import Fill
from cdp_driver.session.checkpoint import Progress, save_checkpoint
from cdp_driver.session.file import SavedSession
from cdp_driver.session.transfer import read_session
from cdp_driver.tasks import task_group

ATTEMPTS = 3
POLL_SECONDS = 0.2
ANSWER_SECONDS = 2


class Entry(NamedTuple):
    """A fill of this call."""

    field: Element | None
    typed: bool  # It entered a text that no request had carried by the end of its step.


class Checkpointer(Witness):
    def __init__(self, context: Context, plan: Plan, path: str, progress: Progress) -> None:
        self._context, self._window, self._plan, self._path = context, context.window, plan, path
        self._progress, self._session = progress, plan.session
        self._opened = False
        self._target: Element | None = None  # Of the step under way.
        self._entries: dict[int, Entry] = {}
        self._timers: set[int] = set()  # The steps that had a timer set when the page was last asked.

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Around the visit. A step's work goes on after it: an autosave comes seconds later, and may be refused."""
        try:
            async with task_group(daemon=True) as nursery:
                nursery.start_soon(self._poll)
                yield
        finally:
            if self._opened:
                await self._ask_timers()
                self._note_work()

    async def page_opened(self) -> None:
        # A resumed page may have been led elsewhere, as to a login. The checkpoint must go on naming the right one.
        if not (self._session and self._progress.done):
            self._session = await self._read_session()
        self._save(self._progress)
        self._opened = True
        self._window.add_follower(lambda session: session.on("Network.requestWillBeSent", self._requested))

    async def step_begins(self, step: Step) -> None:
        self._target = None

    async def element_found(self, step: Step, role: Role, element: Element) -> None:
        self._target = element

    def input_begins(self, step: Step) -> None:
        """Written ahead, so that it holds whenever the call is killed."""
        if step.action.mutative and step.position == self._progress.done and not self._progress.unconfirmed:
            self._save(self._progress._replace(unconfirmed=True))

    def step_failed(self, result: StepResult) -> None:
        if self._progress.unconfirmed and not result.input_sent:
            self._save(self._progress._replace(unconfirmed=False))

    async def step_done(self, result: StepResult) -> None:
        position, is_fill = result.position, isinstance(result.action, Fill)
        if is_fill:
            self._entries[position] = Entry(self._target, self._has_unsent_text(position))
        await self._ask_timers()
        if position < self._progress.done:  # A fill that was made again.
            self._note_work()
            return
        session, work = await self._read_session(), set_off(self._window).get(position, SetOff())
        left_page = Effect.NAVIGATION in result.effects or Effect.TAB in result.effects
        # A navigation or a write is taken to have sent what earlier steps entered. A fill's write saves only itself.
        sent = left_page or (self._wrote(position) and not work.failed and not is_fill)
        still_unsent = [at for at in self._progress.unsent_fills if not sent or await self._awaits_saving(at)]
        # Read anew, since a fill may have saved itself meanwhile.
        fills = tuple(at for at in self._progress.unsent_fills if at in still_unsent)
        others = () if sent else self._progress.unsent_others
        if is_fill and not left_page:
            fills += (position,)
        elif not sent and result.action.mutative and Effect.DOM in result.effects:
            others += (position,)
        self._session = session
        self._save(self._with_work(Progress(self._progress.scenario, position + 1, False, fills, others)))

    async def _awaits_saving(self, position: int) -> bool:
        """Whether a fill is still unsent after a later step's write, which may have been about something else."""
        entry = self._entries.get(position)
        if not (entry and entry.field):
            return False
        # A typed text can be looked for in the requests. For a tick or a pick, a pending timer is the only sign.
        is_pending = self._has_unsent_text(position) if entry.typed else position in self._timers
        if not is_pending:
            return False
        with suppress(Failure), trio.move_on_after(ANSWER_SECONDS):
            return bool(await entry.field.call("entered.stands"))
        return False

    def _has_unsent_text(self, position: int) -> bool:
        """The step typed a text that no request has held yet."""
        return bool((work := self._works().get(position)) and work.typed)

    def _wrote(self, position: int) -> bool:
        return bool((work := self._works().get(position)) and work.wrote)

    def _works(self) -> dict[int | None, Work]:
        return {work.position: work for work in self._window.ledger.steps.values()}

    def _with_work(self, progress: Progress) -> Progress:
        """The progress, given how the work of this call's steps stands now."""
        fills, others = set(progress.unsent_fills), set(progress.unsent_others)
        unfinished, timers, works = [], [], self._works()
        for position, work in sorted(set_off(self._window).items()):
            if position >= progress.done:
                continue
            entry, has_timer = self._entries.get(position), position in self._timers
            wrote, text_unsent = works[position].wrote, bool(works[position].typed)
            if entry and entry.typed and not text_unsent:
                has_timer = False  # What it typed has been sent.
            if position in fills and wrote and not (has_timer and text_unsent):
                fills.remove(position)  # It has saved itself, and would do so twice.
                others.add(position)
            if work.failed:
                write = work.failed[0]
                unfinished.append((position, f"made a write that {write.how_it_failed}: {self._named(write)}"))
            elif work.unconfirmed:
                unfinished.append((position, f"made a write that got no answer: {self._named(work.unconfirmed[0])}"))
            elif has_timer and (wrote or self._plan.kept):  # A kept page runs it at its next call.
                timers.append(position)
            elif has_timer and position not in fills and self._plan.actions[position].mutative:
                unfinished.append((position, "had written nothing yet, and had set a timer that did not get to run"))
        return progress._replace(
            unsent_fills=tuple(sorted(fills)),
            unsent_others=tuple(sorted(others)),
            unfinished=tuple(unfinished),
            timers=tuple(timers),
        )

    def _named(self, request: RequestReport) -> str:
        return f"{request.method} {self._context.redactor.text(for_journal(request.url))}"

    def _requested(self, params: Json) -> None:
        if params["request"]["method"] not in READS:
            self._note_work()

    def _note_work(self) -> None:
        progress = self._with_work(self._progress)
        if progress != self._progress:
            with suppress(Failure):  # The next step's save tells of a full disk.
                self._save(progress)

    async def _poll(self) -> None:
        """No event says that a timer has run."""
        while True:
            await trio.sleep(POLL_SECONDS)
            if self._timers or self._progress.unfinished:
                await self._ask_timers()
                self._note_work()

    async def _ask_timers(self) -> None:
        with suppress(Failure), trio.move_on_after(ANSWER_SECONDS):
            self._timers = await steps_with_timers(self._window)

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
            except Gone:  # The page navigated while it was read.
                attempts -= 1
                if not attempts:
                    raise
            await wait.settle()
