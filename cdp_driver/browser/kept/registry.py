"""The user's kept pages. Each has a folder named after the call that opened it, so a page's name is never a path."""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from cdp_driver.browser.kept import keeper
from cdp_driver.browser.kept.record import Record, read_record
from cdp_driver.browser.process import is_in_use
from cdp_driver.files import writing

PREFIX = "page-"
LOCK = "pages.lock"


class Entry(NamedTuple):
    folder: str
    record: Record


@contextmanager
def living_pages(root: str) -> Iterator[dict[str, Entry]]:
    """By name. No page is added during the block. What a dead browser has left is removed first."""
    with writing(root):
        lock = os.open(os.path.join(root, LOCK), os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        pages = {}
        for folder in (os.path.join(root, name) for name in os.listdir(root) if name.startswith(PREFIX)):
            if is_in_use(folder) and (record := read_record(folder)):
                pages[record.name] = Entry(folder, record)
            else:
                remove(folder)
        yield pages
    finally:
        os.close(lock)


def end(page: Entry) -> None:
    """Kill the browser and remove its profile. The keeper notices, and leaves."""
    # The lock shows that a process of the browser's session lives, so no other group can have its id.
    if page.record.group and is_in_use(page.folder):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(page.record.group, signal.SIGKILL)
    remove(page.folder)


def remove(folder: str) -> None:
    """The folder of a confined browser lies elsewhere, behind a link."""
    keeper.remove(os.path.realpath(folder))
    with suppress(OSError):
        os.unlink(folder)


def has_expired(record: Record) -> bool:
    return record.expires is not None and record.expires <= time.time()
