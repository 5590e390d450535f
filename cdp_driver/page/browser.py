"""The whole browser: it hands each new tab to the window that it belongs to."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from cdp_driver.browser import identity
from cdp_driver.browser.find import check_version
from cdp_driver.browser.link import START_SECONDS
from cdp_driver.browser.source import BrowserSource
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.window import AUTO_ATTACH, TabSetup, Window, release_worker
from cdp_driver.protocol.connection import Connection
from cdp_driver.tasks import Bell, within

TAB_SECONDS = 60


class Chromium:
    def __init__(self, connection: Connection, setup: TabSetup, product: str) -> None:
        check_version(product)
        self.root, self.setup, self.product = connection.root, setup, product
        self._agent = identity.override(product, stealth=setup.stealth)
        self._windows: dict[str | None, Window] = {}  # By browser context; None is the default one.
        self._only: str | None = None
        self._attaching = False
        self._bell = Bell()
        self.root.on("Target.attachedToTarget", self._attached)
        self.root.on("Browser.downloadWillBegin", self._download_began)
        self.root.on("Browser.downloadProgress", self._download_progressed)
        self.root.on_end(self._bell.ring)

    @classmethod
    async def open(cls, connection: Connection, setup: TabSetup, product: str = "") -> "Chromium":
        if product:
            return cls(connection, setup, product)
        with trio.move_on_after(START_SECONDS):
            return cls(connection, setup, (await connection.root.send("Browser.getVersion"))["product"])
        raise Failure(Code.BROWSER_LOST, f"The browser did not answer within {START_SECONDS} s.")

    async def window_from(self, source: BrowserSource, seconds: float = TAB_SECONDS) -> Window:
        """`seconds` is the time that a tab which was already open has to answer."""
        with within(START_SECONDS, "the browser to list its tabs"):
            target = await source.current_tab(self.root)
        return await (self.first_window(target, seconds) if target else self.first_window())

    async def first_window(self, target: str | None = None, seconds: float = TAB_SECONDS) -> Window:
        """The browser's first tab, which saves opening another; or, in a browser of the caller's, that target."""
        self._only = target
        window = self._new_window(None)
        doubt = ": a dialog may be open in it, or a script may keep it busy" if target else ""
        with within(seconds, f"the browser's tab to answer{doubt}"):
            await self.root.send("Target.setAutoAttach", AUTO_ATTACH)
            return await self._ready(window)

    def resumed_window(self, attachments: list[Json]) -> Window:
        """The window that an earlier call left. Nothing may be awaited before, or events that wait would be lost."""
        window = self._new_window(None)
        for one in attachments:
            self.root.connection.resume(one["parent"], one["sessionId"], one["targetInfo"])
        return window

    @asynccontextmanager
    async def isolated_window(self) -> AsyncIterator[Window]:
        if not self._attaching:
            self._attaching = True
            self.root.send("Target.setAutoAttach", AUTO_ATTACH)
        with within(TAB_SECONDS, "the browser to make a context"):
            context = await self.root.send("Target.createBrowserContext", {"disposeOnDetach": True})
        try:
            window = self._new_window(context["browserContextId"])
            with within(TAB_SECONDS, "the browser to open a tab"):
                await self.root.send("Target.createTarget", {"url": "about:blank", **context})
                await self._ready(window)
            yield window
        finally:
            self._windows.pop(context["browserContextId"], None)
            self.root.send("Target.disposeBrowserContext", context)

    def _new_window(self, context: str | None) -> Window:
        self._windows[context] = Window(self.root, self.setup, self._agent)
        behaviour = {"behavior": "allowAndName", "downloadPath": self.setup.download_folder, "eventsEnabled": True}
        scope = {"browserContextId": context} if context else {}
        self.root.send("Browser.setDownloadBehavior", behaviour | scope)
        # As in a person's browser, a click may write to the clipboard. Nothing may read it.
        self.root.send(
            "Browser.setPermission", {"permission": {"name": "clipboard-write"}, "setting": "granted"} | scope
        )
        return self._windows[context]

    async def _ready(self, window: Window) -> Window:
        await self._bell.until(lambda: window.ready or self.root.ended)
        # Until its renderer has taken the set-up, a tab would navigate without it, and its events would be lost.
        await (window.ready or self.root.send("Target.getTargets"))
        return window

    def _attached(self, params: Json) -> None:
        target, session = params["targetInfo"], self.root.connection.sessions[params["sessionId"]]
        window = self._windows.get(target.get("browserContextId")) or self._windows.get(None)
        if target["type"].endswith("worker"):
            release_worker(session, self._agent)
        elif window and target["type"] == "page" and self._is_ours(window, target):
            window.adopt(target, session)
            self._bell.ring()
        else:
            session.send("Runtime.runIfWaitingForDebugger")
            self.root.send("Target.detachFromTarget", {"sessionId": session.id})

    def _is_ours(self, window: Window, target: Json) -> bool:
        opened_by_us = any(tab.id == target.get("openerId") for tab in window.tabs)
        return self._only in (None, target["targetId"]) or opened_by_us

    def _download_began(self, params: Json) -> None:
        any(window.download_began(params) for window in self._windows.values())

    def _download_progressed(self, params: Json) -> None:
        for window in self._windows.values():
            window.download_progressed(params)
