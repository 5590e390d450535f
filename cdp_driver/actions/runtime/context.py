"""What the steps of one visit share."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol

from cdp_driver.actions.runtime.numbers import Numbers
from cdp_driver.config.options import Options
from cdp_driver.errors import Json
from cdp_driver.page.frame import Element
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.tab import Tab
from cdp_driver.page.window import Window
from cdp_driver.tasks import within

if TYPE_CHECKING:
    from vision.models import Model


class Redaction(Protocol):
    """Knows the secrets resolved so far. False while there are none."""

    def __bool__(self) -> bool: ...

    def text(self, text: str) -> str: ...

    def data(self, value: Any) -> Any: ...

    def spans(self, text: str) -> Iterable[tuple[int, int]]: ...

    def holds(self, value: str) -> bool: ...


class Secrets(Protocol):
    def for_field(self, action: Json, origin: str, field_name: str | None) -> str:
        """The secret that a fill asks for, if it is stored for this origin's host."""


class Stage:
    def __init__(
        self,
        window: Window,
        options: Options,
        path_for: Callable[[str], str],
        redactor: Redaction,
        secrets: Secrets | None,
        model: "Model | None",
    ) -> None:
        self.window, self.options, self.path_for = window, options, path_for
        self.redactor, self.secrets, self.model = redactor, secrets, model
        self.numbers = Numbers()
        self.evaluations: list[Json] = []
        self.captures: list[str] = []
        self.reasons: list[str] = []
        self.unsettled: dict[str, str] = {}  # Why a wait gave up, by document.
        self.typed: dict[Element, int] = {}  # The filled fields that have yet to lose the focus, with their steps.
        self.before = self.whereabouts()  # Where the page stood before the last action.

    @property
    def tab(self) -> Tab:
        return self.window.tab

    @property
    def is_blank(self) -> bool:
        """No page was opened, as when the URL is a download."""
        return self.tab is self.window.tabs[0] and self.tab.main.url == "about:blank"

    def whereabouts(self) -> tuple[str, int, str]:
        return self.tab.id, self.tab.navigations, self.tab.main.url

    def note(self, wait: Wait) -> None:
        if wait.unsettled:
            self.unsettled[self.tab.main.document] = wait.unsettled

    async def finish_downloads(self, timeout: float) -> None:
        for download in self.window.downloads:
            if not download.handled:
                download.handled, download.name = True, self.redactor.text(download.name)
                with within(timeout, f"the download of {download.name} to end"):
                    while download.state == "inProgress" and not self.window.root.ended:
                        await self.window.bell.wait(0.1)
                download.keep(self.window.setup.download_folder, self.path_for("downloads"))
