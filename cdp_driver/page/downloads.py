"""Downloads: saved under a name of the browser's making, then given a safe form of the one that the site suggests."""

import os
import re
from typing import NamedTuple

from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import make_folder, writing


class SavedFile(NamedTuple):
    name: str
    path: str
    size: int


class Download:
    def __init__(self, params: Json) -> None:
        self.guid: str = params["guid"]
        self.name: str = params["suggestedFilename"]
        self.state = "inProgress"
        self.handled = False
        self.saved: SavedFile | None = None

    def keep(self, written_in: str, folder: str) -> None:
        """Move the finished file from where the browser wrote it into `folder`."""
        import shutil

        if self.state != "completed":
            raise Failure(Code.NAVIGATION_FAILED, f"The download of {self.name} broke off before its end.")
        name = re.sub(r"[\x00-\x1f\x7f/\\]", "_", self.name).lstrip(". -") or "download"
        stem, suffix = os.path.splitext(name)
        stem, suffix = (part.encode()[:size].decode(errors="ignore") for part, size in ((stem, 200), (suffix, 20)))
        make_folder(folder)
        path, copy = os.path.join(folder, stem + suffix), 1
        while os.path.lexists(path):
            copy += 1
            path = os.path.join(folder, f"{stem}-{copy}{suffix}")
        with writing(path):
            shutil.move(os.path.join(written_in, self.guid), path)
            os.chmod(path, 0o600)
        self.saved = SavedFile(stem + suffix, os.path.abspath(path), os.path.getsize(path))
