"""SIGINT, SIGTERM and SIGHUP end a call as any failure does: with its line, its journal line and its clean-up."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cdp_driver.errors import Failure


class Interrupts:
    """A signal is only noted, unless the call is at a point where it has said how to be stopped."""

    def __init__(self) -> None:
        self._number = 0
        self._stop: Callable[[], object] | None = None

    def listen(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._received)

    def check(self) -> None:
        if self._number:
            raise interrupted(self._number)

    @contextmanager
    def stopping_by(self, stop: Callable[[], object]) -> Iterator[None]:
        self._stop = stop
        try:
            self.check()
            yield
        finally:
            self._stop = None

    def _received(self, number: int, _: object) -> None:
        self._number = self._number or number
        if self._stop:
            self._stop()


def interrupted(number: int) -> Failure:
    name = signal.Signals(number).name
    failure = Failure("interrompu", f"The call was stopped by {name}. The steps done so far may have had their effect.")
    failure.exit_code += number
    return failure
