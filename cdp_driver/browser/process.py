"""Start and reap the browser. It imports no trio, so that Chromium can start while trio loads."""

import fcntl
import os
import signal
from contextlib import suppress

from cdp_driver.browser.flags import Launch, command_line
from cdp_driver.files import writing

# Chromium's own temporary files follow it into its folder. A relative TMPDIR keeps its socket's path short.
IN_FOLDER = 'umask 077 && cd "$0" && TMPDIR=. exec "$@"'
IN_USE = "in-use"  # The browser's standard input: locked for as long as it lives.


class BrowserProcess:
    """A Chromium in a process group of its own, whose files all lie in `folder`."""

    def __init__(self, executable: str, folder: str, launch: Launch) -> None:
        self.executable, self.folder, self.transport = executable, folder, launch.transport
        self._launch, self._starts = launch, 0
        self._start()

    def restart(self) -> None:
        self.kill()
        self._start()

    def _start(self) -> None:
        folder = self.folder
        words = command_line(self.executable, os.path.join(folder, f"profile{self._starts or ''}"), self._launch)
        self._starts += 1
        with writing(folder):
            in_use = os.open(os.path.join(folder, IN_USE), os.O_RDONLY | os.O_CREAT, 0o600)
        fcntl.flock(in_use, fcntl.LOCK_SH)
        (command_end, self.commands), (self.replies, reply_end), (self.log, log_end) = os.pipe(), os.pipe(), os.pipe()
        # Moved clear of 0 to 4, where one dup2 could overwrite the source of the next.
        ends = [_moved_up(end) for end in (in_use, log_end, command_end, reply_end)]
        try:
            self._pid: int | None = os.posix_spawn(
                "/bin/sh",
                ["sh", "-c", IN_FOLDER, folder, *words],
                {**os.environ, "CHROME_CONFIG_HOME": folder, "BREAKPAD_DUMP_LOCATION": folder},
                file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate((*ends[:2], *ends[1:]))],
                setsid=True,
                setsigdef=[signal.SIGPIPE],
            )
        finally:
            for end in ends:
                os.close(end)

    def kill(self) -> None:
        """Killing the group is far quicker than asking it to close, and the profile is thrown away anyway."""
        if self._pid is None:
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        for end in (self.commands, self.replies, self.log):
            os.close(end)
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)
        self._pid = None


def is_in_use(folder: str) -> bool:
    """Whether a browser that was started in this folder still lives."""
    try:
        with open(os.path.join(folder, IN_USE), "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _moved_up(descriptor: int) -> int:
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 10)
    os.close(descriptor)
    return moved
