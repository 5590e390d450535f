"""One call's turn on a kept page: take it or make it, start or wake its browser, and leave it or end it."""

import fcntl
import os
import signal
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from cdp_driver.browser.flags import Launch, command_line, environment
from cdp_driver.browser.kept import keeper, registry
from cdp_driver.browser.kept.record import Record, read_record, write_record
from cdp_driver.browser.kept.secrets import Secret, SecretPipe
from cdp_driver.browser.process import IN_USE
from cdp_driver.files import writing

if TYPE_CHECKING:
    import subprocess

    from cdp_driver.protocol.connection import Session

LOG = "log"  # A pipe, so the browser's output is never on the disk. What does not fit in it is dropped.
LOG_BYTES = 2**20
# This shell starts the keeper and the browser. If either of those or the shell is killed, a survivor cleans up.
# The browser takes commands on descriptor 3 and replies on 4. A relative TMPDIR keeps its socket's path short.
SUPERVISE = f"""trap "" XFSZ HUP; umask 077; cd "$0" || exit
{{ "$1" -I -S "$2" "$0" 3<>{keeper.SECRETS} & }} >{keeper.COMMANDS}
shift 2; TMPDIR=. "$@" 3<&0 4>&1 </dev/null >&2
rm -rf "$0"; kill -s KILL 0"""
IDS_A_CALL, IDS = 2**24, 2**30  # Chromium's ids have 31 bits.


class KeptPage:
    """The turn is a lock, which the kernel gives back however the call dies."""

    def __init__(self, folder: str, record: Record, executable: str | None) -> None:
        """`executable` is given for a page whose browser is yet to be started."""
        self.folder, self.record, self._executable = folder, record, executable
        self.resumed = executable is None
        self.found = record  # As the last call left it.
        self.worth_keeping = self.resumed  # It shows a page, and its browser lives.
        self.stop_reading: Callable[[Session], Awaitable[None]] | None = None  # Given once it is connected to.
        self._descriptors = ExitStack()
        self._in_use = self._browser_end = -1  # Of a new page, until its browser inherits them.
        self._shell: subprocess.Popen[bytes] | None = None

    @classmethod
    def create(cls, folder: str, record: Record, executable: str) -> "KeptPage":
        """Make a page's pipes and locks in `folder`, which is new and empty. Its browser is not started yet."""
        page = cls(folder, record, executable)
        with writing(folder):
            for name in (keeper.COMMANDS, keeper.REPLIES, keeper.BELL, keeper.SECRETS, LOG):
                os.mkfifo(os.path.join(folder, name), 0o600)
            fcntl.flock(page._open(keeper.TURN, os.O_RDONLY | os.O_CREAT), fcntl.LOCK_EX)
            page._in_use = page._open(IN_USE, os.O_RDONLY | os.O_CREAT)
            fcntl.flock(page._in_use, fcntl.LOCK_SH)
            page._browser_end = os.open(os.path.join(folder, keeper.COMMANDS), os.O_RDONLY | os.O_NONBLOCK)
            page._open_pipes()
            page.secrets.start()
        write_record(folder, record)
        return page

    @classmethod
    def take(cls, entry: registry.Entry, deadline: float | None) -> "tuple[KeptPage, list[Secret]] | None":
        """The page, and the secrets that it was given. None if it has ended. Past the deadline, TimeoutError.

        With no deadline the lock is not taken: the keeper holds it, and has started this call.
        """
        page = cls(entry.folder, entry.record, None)
        with ExitStack() as undo:
            undo.callback(page._descriptors.close)
            with suppress(FileNotFoundError):
                if deadline is not None:
                    _lock(page._open(keeper.TURN, os.O_RDONLY), deadline)
            record = read_record(entry.folder)
            with suppress(OSError):  # A pipe that no browser reads refuses to be opened.
                page._open_pipes()
                # A page that had steps can still be taken after its expiry, so that its last writes are made.
                is_kept = record and record.opened and (record.acted or not registry.has_expired(record))
                secrets = page.secrets.recall() if is_kept else None
                if record and secrets is not None:
                    page.record = page.found = record
                    undo.pop_all()
                    return page, secrets
            registry.end(registry.Entry(entry.folder, record or entry.record))
        return None

    def amend(self, **fields: Any) -> None:
        """Change the record in memory only. `start` writes it, so a refused call leaves the page as it was."""
        self.record = self.record._replace(**fields)

    def start(self) -> None:
        """Start the browser, or wake it while trio loads. If the call is killed from here on, the keeper takes over."""
        self._write(expires=None, handed_over=False, next_id=(self.found.next_id + IDS_A_CALL) % IDS + 1)
        if self._executable:
            self._spawn(self._executable)
            return
        self.last_output()  # Makes room for what it may say in this call.
        with suppress(BlockingIOError):
            os.write(self._bell, b"\0")
        if self.found.handed_over:
            self.wake()

    def wake(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.record.group, signal.SIGCONT)

    def stop(self) -> None:
        """End the page unless it is to be kept. The turn lasts until `release`, so journal lines keep their order."""
        if not (self.worth_keeping and self.record.seconds):
            self.worth_keeping = False
            registry.end(registry.Entry(self.folder, self.record))
            if self._shell:
                self._shell.wait()

    def note_opened(self) -> None:
        self._write(opened=True)

    def hand_over(self, **fields: Any) -> None:
        self._write(expires=time.time() + self.record.seconds, opened=True, handed_over=True, **fields)

    @property
    def expiry(self) -> float | None:
        """None if the page has ended."""
        return (self.record.expires or time.time() + self.record.seconds) if self.worth_keeping else None

    def release(self) -> None:
        if not (self.resumed or self._shell):
            registry.remove(self.folder)
        self._descriptors.close()

    def last_output(self) -> str:
        """The folder may be gone by now, but the pipe is still open."""
        with suppress(BlockingIOError):
            return os.read(self._log, LOG_BYTES)[-8000:].decode(errors="replace")
        return ""

    def _write(self, **fields: Any) -> None:
        self.amend(**fields)
        write_record(self.folder, self.record)

    def _open(self, name: str, flags: int) -> int:
        descriptor = os.open(os.path.join(self.folder, name), flags, 0o600)
        self._descriptors.callback(os.close, descriptor)
        return descriptor

    def _open_pipes(self) -> None:
        self.commands = self._open(keeper.COMMANDS, os.O_WRONLY | os.O_NONBLOCK)
        self.replies = self._open(keeper.REPLIES, os.O_RDONLY | os.O_NONBLOCK)
        self._bell = self._open(keeper.BELL, os.O_RDWR | os.O_NONBLOCK)
        self._log = self._open(LOG, os.O_RDWR | os.O_NONBLOCK)
        self.secrets = SecretPipe(self._open(keeper.SECRETS, os.O_RDWR | os.O_NONBLOCK))

    def _spawn(self, executable: str) -> None:
        import subprocess

        folder, launch = os.path.realpath(self.folder), launch_of(self.record)
        words = command_line(executable, os.path.join(folder, "profile"), launch)
        with ExitStack() as ends:
            # Opened for reading too, so that the browser can write while no call reads.
            reply_end = os.open(os.path.join(folder, keeper.REPLIES), os.O_RDWR)
            in_use = fcntl.fcntl(self._in_use, fcntl.F_DUPFD_CLOEXEC, 10)  # Clear of what the shell redirects.
            for end in (self._browser_end, reply_end, in_use):
                ends.callback(os.close, end)
            os.set_blocking(self._browser_end, True)
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", SUPERVISE, folder, sys.executable, keeper.__file__, *words],
                env=environment(executable, folder, launch),
                stdin=self._browser_end,
                stdout=reply_end,
                stderr=self._log,
                pass_fds=[in_use],
                start_new_session=True,
            )
        self._write(group=self._shell.pid, namespace=registry.own_namespace())


def launch_of(record: Record) -> Launch:
    fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in record.launch.items()}
    return Launch(**fields)


def _lock(turn: int, deadline: float) -> None:
    while True:
        try:
            return fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise TimeoutError from None
            time.sleep(0.01)
