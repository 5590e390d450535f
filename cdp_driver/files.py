"""Files that only their owner can read, and errors that name them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cdp_driver.errors import Failure


def read_file(path: str, limit: int, code: str, what: str) -> bytes:
    """Read a file, or stdin for `-`. Past `limit` bytes, fail with `code` and read no further."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = b""
            while len(content) <= limit and (block := file.read(max(2**16, len(content)))):
                content += block
    except (OSError, ValueError) as error:
        raise Failure(code, f"Cannot read {what} {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > limit:
        raise Failure(code, f"{what.capitalize()} {path} is past the limit of {limit // 2**20} MB.")
    return content


@contextmanager
def writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure("ecriture_impossible", f"Cannot write {path}: {error.strerror}.") from None


def make_folder(path: str) -> None:
    """Unlike os.makedirs, give the missing parents mode 0700 too."""
    path = os.path.abspath(path)
    if os.path.isdir(path):
        return
    if not os.path.lexists(parent := os.path.dirname(path)):
        make_folder(parent)
    with writing(path):
        os.makedirs(path, 0o700, exist_ok=True)


def check_writable(folder: str, file: str | None = None) -> None:
    """Learn before acting that the result could not be kept."""
    make_folder(folder)
    if file and os.path.isdir(file):
        raise Failure("ecriture_impossible", f"Cannot write {file}: it is a folder.")
    if not os.access(file if file and os.path.exists(file) else folder, os.W_OK):
        raise Failure("ecriture_impossible", f"Cannot write {file or folder}: permission denied.")


def create_file(path: str) -> int:
    """Open a private file for writing, emptied. A device or a pipe is opened as it is."""
    make_folder(os.path.dirname(os.path.abspath(path)))
    with writing(path):
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        if os.path.isfile(path):
            os.fchmod(descriptor, 0o600)
    return descriptor


def write_file(path: str, content: bytes) -> str:
    with writing(path), open(create_file(path), "wb") as file:
        file.write(content)
    return os.path.abspath(path)


def draft_of(path: str, process: int) -> str:
    """Where a process writes the next content of `path`."""
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".{name}.{process}.tmp")


def replace_file(path: str, content: bytes) -> str:
    """Write atomically: whatever happens, `path` holds the old content or the new."""
    draft = draft_of(path, os.getpid())
    try:
        with writing(path):
            with open(create_file(draft), "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, os.path.realpath(path))
    finally:
        with suppress(OSError):
            os.unlink(draft)
    return os.path.abspath(path)
