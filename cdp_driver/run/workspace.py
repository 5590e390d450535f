"""The user's temporary folder: each living call's profile and record, the sweep after dead ones, old captures."""

import fcntl
import os
import shutil
import stat
import time
from contextlib import suppress

import orjson

from cdp_driver.browser.process import is_in_use
from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import make_folder, writing
from journal import append

RECORD = ".call"
SPARED = ".spared"


def root_folder(parent: str | None = None) -> str:
    """Made if need be. Others can write in the shared folder around it, so it must prove to be ours."""
    root = os.path.abspath(os.path.join(parent or os.environ.get("TMPDIR") or "/tmp", f"diwall-{os.geteuid()}"))
    if not os.path.lexists(root):
        make_folder(root)
    with writing(root):
        facts = os.lstat(root)
        if not stat.S_ISDIR(facts.st_mode) or facts.st_uid != os.geteuid():
            what = "is a link" if stat.S_ISLNK(facts.st_mode) else "is not a folder that you own"
            raise Failure(Code.CANNOT_WRITE, f"{root} {what}, so it is not safe. Remove it, or set TMPDIR.")
        if stat.S_IMODE(facts.st_mode) != 0o700:
            os.chmod(root, 0o700)
    return root


class Workspace:
    """One call's own. The call holds a lock on its record, so a record that is not locked is that of a dead call."""

    def __init__(self, operation: str, confined_to: str | None = None) -> None:
        self._root = root_folder()
        self.folder = os.path.join(root_folder(confined_to) if confined_to else self._root, f"run-{operation}")
        self.captures = os.path.join(self._root, "captures", operation)
        self._path = os.path.join(self._root, operation + RECORD)
        self._dying: list[str] = []  # The records of dead calls whose browser had not yet ended.
        with writing(self._path):
            while True:
                self._record = os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o600)
                fcntl.flock(self._record, fcntl.LOCK_EX)
                if os.fstat(self._record).st_nlink:
                    break
                os.close(self._record)  # A sweep took it, in the instant before the lock.

    def enter(self, journal: str | None, entry: Json, drafts: list[str]) -> None:
        """Leave what a sweep needs if this call is killed: its journal line, and what to remove."""
        record = {"journal": journal, "since": 0, "entry": entry, "folder": self.folder, "drafts": drafts}
        with suppress(OSError):
            record["since"] = append.size(journal) if journal else 0
        try:
            content = orjson.dumps(record)
        except orjson.JSONEncodeError:
            paths = "TMPDIR, the journal or the session file"
            raise Failure(Code.BAD_USAGE, f"The path of {paths} is not UTF-8: choose another.") from None
        with writing(self._path):
            os.write(self._record, content)
            os.mkdir(self.folder, 0o700)

    def clear(self) -> None:
        _remove(self.folder)

    def leave(self) -> None:
        if not os.path.lexists(self.folder):
            with suppress(OSError):
                os.unlink(self._path)
        os.close(self._record)
        for path in self._dying:
            _clean_up_if_dead(path)

    def spare(self, named: str) -> None:
        """Keep retention away from a default folder in which the user has named a file."""
        captures = os.path.realpath(os.path.dirname(self.captures))
        if _is_operation(name := os.path.relpath(os.path.realpath(named), captures).split(os.sep)[0]):
            with suppress(OSError):
                os.mkdir(os.path.join(captures, name, SPARED), 0o700)

    def sweep(self) -> None:
        records = [os.path.join(self._root, name) for name in os.listdir(self._root) if name.endswith(RECORD)]
        self._dying = [path for path in records if path != self._path and _clean_up_if_dead(path)]
        with suppress(OSError):
            self._drop_old_captures()

    def _drop_old_captures(self) -> None:
        folders = [entry for entry in os.scandir(os.path.dirname(self.captures)) if _is_operation(entry.name)]
        folders.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
        oldest = time.time() - limits.RETENTION_DAYS * 86400
        for rank, entry in enumerate(folders, 2):  # This call's own comes first.
            if rank > limits.RETENTION_RUNS or entry.stat().st_mtime < oldest:
                kept = os.path.join(entry.path, SPARED), os.path.join(self._root, entry.name + RECORD)
                if not any(map(os.path.exists, kept)):
                    shutil.rmtree(entry.path, ignore_errors=True)


def _is_operation(name: str) -> bool:
    return len(name) == 12 and not name.strip("0123456789abcdef")


def _clean_up_if_dead(path: str) -> bool:
    """If the call of this record was killed, remove what it left, and write its journal line.

    True if that must be done again: its browser is still running, and would make its profile anew.
    """
    with suppress(OSError), open(path, "rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not os.fstat(file.fileno()).st_nlink:
            return False
        with suppress(ValueError, LookupError, TypeError):  # Killed before it had begun anything.
            record = orjson.loads(file.read())
            if not (in_use := is_in_use(record["folder"])):
                _remove(record["folder"])
            for draft in record["drafts"]:
                with suppress(OSError):
                    os.unlink(draft)
            journal, entry = record["journal"], record["entry"]
            if journal and not append.holds(journal, entry["operation_id"], record["since"]):
                append.append(journal, entry)
            if in_use:
                return True
        os.unlink(path)
    return False


def _remove(folder: str) -> None:
    # A dying process may still add a file behind the removal.
    for _ in range(50):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            return
        time.sleep(0.01)
