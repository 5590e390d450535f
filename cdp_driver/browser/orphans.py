"""Reap the browser's helpers, which outlive their parent by an instant.

Left to init they stay as zombies wherever init does not reap, as in a container that runs `sleep infinity`.
"""

import os
import signal
import sys
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36


def adopt() -> None:
    """From now on, a descendant that loses its parent becomes this process's child. Only Linux can do it."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def end_group(leader: int, folder: str) -> None:
    """Kill and reap a browser's process group, and its crash handlers, which each make a group of their own."""
    groups = [leader, *_crash_handler_groups(folder)]
    for group in groups:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
    for group in groups:
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-group, 0)


def _crash_handler_groups(folder: str) -> list[int]:
    """Crash handlers detach from the browser as they start, so `adopt` has made them our main thread's children."""
    adopted = map(int, _read(f"/proc/self/task/{os.getpid()}/children").split())
    mark = os.fsencode(f"--database={folder}\0")
    return [os.getpgid(pid) for pid in adopted if mark in _read(f"/proc/{pid}/cmdline")]


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""
