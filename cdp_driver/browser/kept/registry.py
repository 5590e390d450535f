"""The user's kept pages. Each has a folder named after the call that opened it, so a page's name is never a path."""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from cdp_driver.browser.kept import keeper
from cdp_driver.browser.kept.record import Record, read_record
from cdp_driver.browser.process import is_in_use
from cdp_driver.config import limits
from cdp_driver.files import writing

PREFIX = "page-"
LOCK = "pages.lock"
KILLED = "killed-pages"  # The names of pages that were killed whole between two calls, one a line.
CLOSE = keeper.BREAK + b'{"id":0,"method":"Browser.close"}\0'


class Entry(NamedTuple):
    folder: str
    record: Record


@contextmanager
def living_pages(root: str) -> Iterator[dict[str, Entry]]:
    """The pages by name, once dead browsers' folders are removed. No other call adds a page during the block."""
    with writing(root):
        lock = os.open(os.path.join(root, LOCK), os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        pages = {}
        for folder in (os.path.join(root, name) for name in os.listdir(root) if name.startswith(PREFIX)):
            lives, record = is_in_use(folder), read_record(folder)
            if lives and record:
                pages[record.name] = Entry(folder, record)
                continue
            # If one of a page's processes ends, another removes the folder. It is still here, so all were killed.
            if record and record.expires and not has_expired(record):
                _note_killed(root, [*killed_pages(root), record.name])
            remove(folder)
        yield pages
    finally:
        os.close(lock)


def killed_pages(root: str) -> list[str]:
    with suppress(OSError), open(os.path.join(root, KILLED), encoding="utf-8") as file:
        return file.read().split()
    return []


def forget_killed(root: str, name: str) -> None:
    """Call it inside a `living_pages` block, when a page of that name is opened again."""
    names = killed_pages(root)
    if name in names:
        _note_killed(root, [other for other in names if other != name])


def _note_killed(root: str, names: list[str]) -> None:
    with suppress(OSError):
        keeper.replace(os.path.join(root, KILLED), "\n".join(names[-limits.KEPT_PAGES :]).encode())


def end(page: Entry) -> None:
    """Kill the browser and remove its profile. The keeper notices, and leaves."""
    if page.record.group and is_in_use(page.folder):
        if not can_signal(page.record):
            _ask_to_end(page.folder, in_call=page.record.expires is None)
            return
        # The lock shows that a process of the browser's session lives, so no other group can have its id.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(page.record.group, signal.SIGKILL)
    remove(page.folder)


def own_namespace() -> str:
    with suppress(OSError):
        return os.readlink("/proc/self/ns/pid")
    return ""


def can_signal(record: Record) -> bool:
    """Containers that share a folder each have their own process ids: here, the page's may be another program's."""
    return record.namespace == own_namespace()


def _ask_to_end(folder: str, *, in_call: bool) -> None:
    """End a page that we cannot signal: its keeper kills it on finding the record gone.

    The keeper looks only between calls, so during a call the browser itself is told to close.
    """
    with ExitStack() as stack:
        pipes = {}
        for name in (keeper.BELL, *([keeper.COMMANDS] if in_call else ())):
            with suppress(OSError):
                pipes[name] = os.open(os.path.join(folder, name), os.O_WRONLY | os.O_NONBLOCK)
                stack.callback(os.close, pipes[name])
        remove(folder)
        for name, pipe in pipes.items():
            with suppress(OSError):
                os.write(pipe, CLOSE if name == keeper.COMMANDS else b"\0")


def remove(folder: str) -> None:
    """The folder of a confined browser lies elsewhere, behind a link."""
    keeper.remove(os.path.realpath(folder))
    with suppress(OSError):
        os.unlink(folder)


def has_expired(record: Record) -> bool:
    return record.expires is not None and record.expires <= time.time()
