"""With --cdp-url the browser is the caller's, and its page outlives the call."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import orjson
import trio

from cdp_driver.actions.runtime.context import Stage
from cdp_driver.addresses import host_of
from cdp_driver.browser.link import ask_endpoint
from cdp_driver.errors import Failure, Gone
from cdp_driver.page.frame import value_of
from cdp_driver.protocol.connection import Session
from som.fingerprints import is_exported

SECONDS = 5


async def current_tab(url: str, root: Session) -> str:
    """Only the HTTP list puts the tab used last first."""
    listed = await ask_endpoint(url, "list")
    order = [target.get("id") for target in listed if isinstance(target, dict)] if isinstance(listed, list) else []
    targets = (await root.send("Target.getTargets"))["targetInfos"]
    tabs: list[str] = [t["targetId"] for t in targets if t["type"] == "page" and not t["url"].startswith("devtools:")]
    if not tabs:
        return str((await root.send("Target.createTarget", {"url": "about:blank"}))["targetId"])
    return next((tab for tab in order if tab in tabs), tabs[0])


async def recall_numbering(stage: Stage) -> None:
    if is_exported(numbering := await _recall(stage, "numbering")):
        stage.numbers.inherit(stage.tab, numbering, marked=True)


async def recall_secrets(stage: Stage) -> list[tuple[str, str]]:
    """The host and the keys of what earlier calls typed there, which the page may still show."""
    if (host := host_of(stage.tab.main.url)) and isinstance(keys := await _recall(stage, "secrets"), list):
        return [(host, key) for key in keys if isinstance(key, str)]
    return []


async def _recall(stage: Stage, name: str) -> Any:
    """It lay in the page, which could have changed it."""
    with suppress(orjson.JSONDecodeError, Gone), trio.move_on_after(SECONDS):
        if kept := stage.tab.main.probe("kept", name):
            return orjson.loads(value_of(await kept) or "null")
    return None


async def take_leave(stage: Stage, secrets: Iterable[tuple[str, str]]) -> None:
    """Let the next call find this tab, its numbering, and the names of the secrets that its host was given."""
    with suppress(Failure), trio.move_on_after(SECONDS):
        current = stage.tab
        keys = [key for host, key in secrets if host == host_of(current.main.url)]
        for name, value in {"numbering": stage.numbers.export(current), "secrets": keys}.items():
            if value:
                current.main.probe("keep", name, orjson.dumps(value).decode())
        await current.main.call("dom.focused")  # What was sent without waiting, such as erasing the marks, is now done.
        # The headless shell has no front tab: it counts as used last the one whose focus was given back last.
        for tab in sorted(stage.window.open_tabs, key=lambda tab: tab is current):
            released = tab.session.send("Emulation.setFocusEmulationEnabled", {"enabled": False})
        await released
