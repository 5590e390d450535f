"""The session of a window that a person has used, and may have closed."""

from contextlib import suppress

import trio

from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.navigate import until
from cdp_driver.page.window import Window
from cdp_driver.session.file import SavedSession
from cdp_driver.session.transfer import SECONDS, read_session, url_to_save
from cdp_driver.tasks import within
from cdp_driver.text import Redact

EVENTS = ("domStorageItemAdded", "domStorageItemUpdated", "domStorageItemRemoved", "domStorageItemsCleared")


class AttendedSession:
    """Cookies and storage outlive the tabs, and are read afterwards. Session storage does not, so it is followed."""

    def __init__(self, window: Window, earlier: SavedSession | None) -> None:
        """`earlier` is the session that the window starts from."""
        self._window, self._first, self._earlier = window, window.tab, earlier
        self._asking: str | None = None  # The document that showed a password field when it was last seen.
        self.asks_for_password = False  # Known once it is finished.
        self._items: dict[str, dict[str, str]] = {}  # The first tab's session storage, by origin.
        for event in EVENTS:
            self._first.session.on(f"DOMStorage.{event}", self._changed)
        self._first.session.send("DOMStorage.enable")

    async def follow_page(self) -> None:
        """Keep noting whether the page asks for a password: a closed window can no longer be asked."""
        while True:
            main = self._first.main
            document = main.document
            with suppress(Failure):
                self._asking = document if await main.call("signin.asksForPassword") else None
            await trio.sleep(0.2)

    async def finish(self, given_url: str, redact: Redact) -> tuple[SavedSession, list[str]]:
        """The session resumes where the first tab stood: the others are a provider's pop-ups."""
        window, url = self._window, url_to_save(self._first.main.url, redact) or url_to_save(given_url, redact)
        self.asks_for_password = self._asking == self._first.main.document
        if window.root.ended:
            advice = "Close its window, or press Enter in the terminal, rather than quit it."
            raise Failure(Code.BROWSER_LOST, f"The browser ended before the session could be saved. {advice}")
        with within(SECONDS, "the browser to close its window"):
            await self._replace_tabs()
        session, missed = await read_session(window, self._earlier, None, redact, may_leave=True)
        origins = {(state["origin"], state["top"]): state for state in session.origins}
        for origin, items in self._items.items():
            if items:
                empty = {"origin": origin, "top": origin, "localStorage": [], "databases": []}
                kept = [{"name": name, "value": value} for name, value in items.items()]
                origins[origin, origin] = origins.get((origin, origin), empty) | {"sessionStorage": kept}
        secrets = self._earlier.secrets if self._earlier else []
        return session._replace(url=url, origins=list(origins.values()), secrets=secrets), missed

    async def _replace_tabs(self) -> None:
        """Close the person's tabs, and read from a blank one: one of theirs may be blocked by a dialog."""
        window, theirs = self._window, self._window.open_tabs
        created = await window.root.send("Target.createTarget", {"url": "about:blank", "background": True})
        await window.bell.until(lambda: window.tabs[-1].id == created["targetId"])
        window.choose(reader := window.tabs[-1])
        await until(reader, lambda: reader.main.document)
        for tab in theirs:
            window.root.send("Target.closeTarget", {"targetId": tab.id})
        while any(not tab.session.ended for tab in theirs):
            await window.bell.wait(0.05)

    def _changed(self, params: Json) -> None:
        storage = params["storageId"]
        # The key of a frame of another site goes on after its origin.
        origin, _, partition = storage.get("storageKey", "").partition("/^")
        if storage["isLocalStorage"] or partition or not origin.startswith("http"):
            return
        items = self._items.setdefault(origin.rstrip("/"), {})
        if "newValue" in params:
            items[params["key"]] = params["newValue"]
        elif "key" in params:
            items.pop(params["key"], None)
        else:
            items.clear()
