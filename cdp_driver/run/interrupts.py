"""SIGINT, SIGTERM and SIGHUP end a call as any failure does: with its line, its journal line and its clean-up."""

import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

from cdp_driver.errors import Code, Failure, as_failure

STUCK_SECONDS = 2


class Interrupts:
    """A signal is only noted, unless the call is at a point where it has said how to be stopped."""

    def __init__(self) -> None:
        self._number = 0
        self._stop: Callable[[], object] | None = None
        self._place: tuple[FrameType, int] | None = None  # The instruction that was running at the last alarm.

    @property
    def failure(self) -> Failure | None:
        return interrupted(self._number) if self._number else None

    def listen(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._received)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])

    def stop(self, number: int) -> None:
        """As that signal would, from any thread."""
        self._number = self._number or number
        if stop := self._stop:
            stop()

    def check(self) -> None:
        if failure := self.failure:
            raise failure

    def explain(self, error: Exception) -> Failure:
        """The same signal may have reached the browser first, and so caused the error."""
        return self.failure or as_failure(error)

    def stopping_at_once(self) -> AbstractContextManager[None]:
        """For code that reads files, which may block for ever."""
        return self.stopping_by(self.check)

    @contextmanager
    def stopping_by(self, stop: Callable[[], object]) -> Iterator[None]:
        self._stop = stop
        try:
            self.check()
            yield
        finally:
            self._stop = None

    def _received(self, number: int, _: object) -> None:
        if not self._number:
            signal.signal(signal.SIGALRM, self._unstick)
            signal.setitimer(signal.ITIMER_REAL, STUCK_SECONDS, STUCK_SECONDS)
        self.stop(number)

    def _unstick(self, _: int, frame: FrameType | None) -> None:
        """Raise if two alarms in a row find the same instruction running.

        After a signal, Python resumes a call that blocks, such as a write that nobody reads. Only an exception ends it.
        """
        before, self._place = self._place, frame and (frame, frame.f_lasti)
        if before == self._place:
            self.check()


def interrupted(number: int) -> Failure:
    name = signal.Signals(number).name
    failure = Failure(
        Code.INTERRUPTED, f"The call was stopped by {name}. The steps done so far may have had their effect."
    )
    failure.exit_code += number
    return failure
