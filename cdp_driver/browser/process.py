"""Start and reap the browser. It imports no trio, so that Chromium can start while trio loads."""

import fcntl
import os
import subprocess

from cdp_driver.browser import orphans
from cdp_driver.browser.flags import Launch, command_line, environment
from cdp_driver.files import writing

# Chromium's own temporary files follow it into its folder. A relative TMPDIR keeps its socket's path short.
# It takes commands on descriptor 3 and replies on 4. Past `ulimit -f`, a write must fail and not kill it.
IN_FOLDER = 'trap "" XFSZ; umask 077 && cd "$0" && TMPDIR=. exec "$@" 3<&0 4>&1 </dev/null >&2'
# A browser whose pipe closes lets out the requests that were paused, and runs on for an instant. So a read-only one
# holds its pipes open itself, and this kills it when another pipe closes.
KILL_AT_END = "{{ read -r _ </dev/fd/{}; kill -s KILL 0; }} >/dev/null 2>&1 & "
IN_USE = "in-use"  # The browser inherits a lock on this file, and so holds it for as long as it lives.


class BrowserProcess:
    """A Chromium in a session and a process group of its own, whose files all lie in `folder`."""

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
        variables = environment(self.executable, folder, self._launch)
        self._starts += 1
        with writing(folder):
            in_use = os.open(os.path.join(folder, IN_USE), os.O_RDONLY | os.O_CREAT, 0o600)
        fcntl.flock(in_use, fcntl.LOCK_SH)
        (command_end, self.commands), (self.replies, reply_end), (self.log, log_end) = os.pipe(), os.pipe(), os.pipe()
        script, passed, self._ends = IN_FOLDER, [move_descriptor(in_use)], [self.commands, self.replies, self.log]
        if self._launch.read_only:
            watched, lifeline = os.pipe()
            passed += map(move_descriptor, (os.dup(self.commands), os.dup(self.replies), watched))
            script = KILL_AT_END.format(passed[-1]) + script
            self._ends.append(lifeline)
        try:
            # Not posix_spawn: many builds of Python, such as conda-forge's, lack its `setsid`.
            self._child: subprocess.Popen[bytes] | None = subprocess.Popen(
                ["/bin/sh", "-c", script, folder, *words],
                env=variables,
                stdin=command_end,
                stdout=reply_end,
                stderr=log_end,
                pass_fds=passed,
                start_new_session=True,
            )
        finally:
            for end in (*passed, log_end, command_end, reply_end):
                os.close(end)
        orphans.adopt()

    def kill(self) -> None:
        """Killing the group is far quicker than asking it to close, and the profile is thrown away anyway."""
        if self._child is None:
            return
        orphans.end_group(self._child.pid, self.folder)
        for end in self._ends:
            os.close(end)
        self._child.wait()
        self._child = None


def is_in_use(folder: str) -> bool:
    """Whether a browser that was started in this folder still lives."""
    try:
        with open(os.path.join(folder, IN_USE), "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def move_descriptor(descriptor: int, lowest: int = 10) -> int:
    """Give a descriptor a number of `lowest` or more. The default is clear of those that the shell redirects."""
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, lowest)
    os.close(descriptor)
    return moved
