"""The thread that runs the call of one `open_page` block, and does the jobs that the block hands it.

The driver needs trio, and the block may be synchronous or under asyncio, so the two meet only in futures.
"""

import math
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

import trio

from cdp_driver.api.conversation import Conversation
from cdp_driver.api.reports import reasons_of
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, as_failure
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call
from cdp_driver.run.drive import visit_page
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Needs
from cdp_driver.run.visit import Visit

T = TypeVar("T")
Job = Callable[[Conversation], Awaitable[T]]


class Worker:
    def __init__(self, options: Callable[[], Options], guide_version: str) -> None:
        """`options` is called in the thread, so that a call which is refused for them is journalled too."""
        self.opened: Future[None] = Future()
        self.ended: Future[list[str]] = Future()  # With the reasons that the program has not been given.
        self._call, self._options, self._version = Call("api"), options, guide_version
        self._sender, self._jobs = trio.open_memory_channel[tuple[Job[Any], Future[Any]]](math.inf)
        self._token: trio.lowlevel.TrioToken | None = None
        self._conversation: Conversation | None = None
        self._lock = threading.Lock()  # Guards `_waiting` and `_end`.
        self._waiting: set[Future[Any]] = {self.opened}
        self._end: Failure | None = None  # What a job gets once the call has ended.
        self._left_by: Failure | None = None  # The exception that left the block, for the journal.
        # A daemon: if the program exits without leaving its block, the browser ends with its pipe.
        threading.Thread(target=self._run, name="diwall", daemon=True).start()

    # In the program's thread

    def submit(self, job: Job[T]) -> Future[T]:
        """Jobs are done in turn. Cancelling the future stops its job."""
        future: Future[T] = Future()
        with self._lock:
            if self._end:
                raise Failure(self._end.code, self._end.message)
            self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        self._in_trio(self._queue, job, future)
        return future

    def leave(self, error: BaseException | None) -> None:
        """End the call. What the steps set off is finished first, unless `error` is a Ctrl+C or a cancellation."""
        if error is None or isinstance(error, Exception):
            self._left_by = None if error is None else _as_failure(error)
            self._in_trio(self._sender.close)
        else:
            self.interrupt()

    def interrupt(self) -> None:
        # The call may have ended already. If it is reading a file, `stop` raises a Failure that is meant for its
        # thread, not ours; it then stops once the file is read.
        with suppress(trio.RunFinishedError, Failure):
            self._call.interrupts.stop(signal.SIGINT)

    def _in_trio(self, function: Callable[..., object], *arguments: object) -> None:
        if self._token:
            with suppress(trio.RunFinishedError):
                self._token.run_sync_soon(function, *arguments)

    # In the call's thread

    def _run(self) -> None:
        call = self._call
        try:
            call.unlock(self._version)
            plan = call.plan(self._options(), (), None, Needs(later_steps=True))
            with started(call, plan) as source:
                outcome = visit_page(call, plan, source, self._visit)
        except Exception as error:
            outcome = call.cut_short(as_failure(error))
        failure = outcome.failure and Failure(outcome.failure.code, call.redactor.text(outcome.failure.message))
        try:
            untold = self._finish(outcome)
        except Exception as error:
            untold, failure = [], failure or as_failure(error)
        with self._lock:
            self._end = failure or Failure(Code.PAGE_LOST, "This page has ended with its block.")
        for future in list(self._waiting):
            _settle(future, error=self._end)
        _settle(self.ended, untold, error=failure)

    def _finish(self, outcome: Outcome) -> list[str]:
        self._call.note_actions([step.action.type for step in outcome.steps])
        result = self._call.finish(outcome._replace(failure=outcome.failure or self._left_by))
        reported = self._conversation.reported if self._conversation else set()
        return [reason for reason in reasons_of(result) if reason not in reported]

    async def _visit(self, visit: Visit) -> None:
        async def serve() -> None:
            self._conversation = conversation = Conversation(self._call, visit)
            self._token = trio.lowlevel.current_trio_token()
            _settle(self.opened)
            async for job, future in self._jobs:
                await self._do(conversation, job, future)

        await visit.run(later_steps=serve)

    def _queue(self, job: Job[T], future: Future[T]) -> None:
        with suppress(trio.ClosedResourceError):  # The block has been left: the call's end answers it.
            self._sender.send_nowait((job, future))

    async def _do(self, conversation: Conversation, job: Job[T], future: Future[T]) -> None:
        if future.cancelled():
            return
        with trio.CancelScope() as scope:
            future.add_done_callback(lambda _: self._in_trio(scope.cancel))
            try:
                _settle(future, await job(conversation))
            except Failure as failure:
                _settle(future, error=conversation.masked(failure))
            except Exception as error:
                _settle(future, error=error)


def _settle(future: Future[Any], value: object = None, *, error: Exception | None = None) -> None:
    with suppress(InvalidStateError):  # It was cancelled.
        if error:
            future.set_exception(error)
        else:
            future.set_result(value)


def _as_failure(error: Exception) -> Failure:
    """The program's own exception is journalled by its type only: its text may hold anything."""
    if isinstance(error, Failure):
        return error
    return Failure(Code.INTERRUPTED, f"The program raised {type(error).__name__}.")
