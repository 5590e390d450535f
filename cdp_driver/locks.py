"""One call at a time on a user's file that is replaced as it is written, and so cannot hold a lock itself."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cdp_driver.errors import Code, Failure
from cdp_driver.files import create_file, writing


@contextmanager
def locked(path: str, *, wait: bool) -> Iterator[None]:
    folder, name = os.path.split(os.path.realpath(path))
    lock = os.path.join(folder, f".{name}.lock")
    while True:
        with open(create_file(lock), "wb") as file:
            with writing(lock):
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                except BlockingIOError:
                    raise Failure(Code.BAD_USAGE, f"Another call is using {path}, so nothing was done.") from None
            if not os.fstat(file.fileno()).st_nlink:
                continue  # Its holder has removed it meanwhile.
            try:
                yield
            finally:
                with suppress(OSError):
                    os.unlink(lock)
            return
