"""What the steps of one visit work with."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from cdp_driver.actions.runtime.numbers import Numbers
from cdp_driver.config.options import Options
from cdp_driver.files import write_file
from cdp_driver.page.window import Position, Window
from cdp_driver.secrets.redaction import Redactor

if TYPE_CHECKING:
    from cdp_driver.actions.runtime.result import TimedCapture
    from cdp_driver.secrets.vault import Vault
    from vision.models import Model


class Files:
    """Where a visit's files go, and which of them are images."""

    def __init__(self, path_for: Callable[[str], str]) -> None:
        self.path_for = path_for
        self.captures: list[str] = []
        self.timed_captures: list[TimedCapture] = []

    def save_capture(self, path: str, image: bytes) -> str:
        self.captures.append(write_file(path, image))
        return self.captures[-1]


class Bookmark:
    """Where the window stood before the last action, so that a later wait can tell whether it has navigated."""

    def __init__(self, start: Position) -> None:
        self.before_last_action = start


class Context(NamedTuple):
    window: Window
    options: Options
    files: Files
    numbers: Numbers
    bookmark: Bookmark
    redactor: Redactor
    vault: "Vault | None"
    model: "Model | None"

    async def finish_downloads(self, timeout: float) -> None:
        if self.window.downloads:
            await self.window.finish_downloads(self.files.path_for("downloads"), self.redactor.file_name, timeout)
