"""The whole browser: it hands each new tab to the window that it belongs to."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from cdp_driver.browser.find import check_version
from cdp_driver.browser.link import START_SECONDS
from cdp_driver.browser.source import BrowserSource
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.emulation import Emulator
from cdp_driver.page.network.interceptor import Interceptor, Intercepts
from cdp_driver.page.window import AUTO_ATTACH, TabSetup, Window
from cdp_driver.protocol.connection import Connection, Session
from cdp_driver.tasks import Bell, within

TAB_SECONDS = 60


class Chromium:
    def __init__(self, connection: Connection, setup: TabSetup, product: str) -> None:
        check_version(product)
        self.root, self.setup, self.product = connection.root, setup, product
        self._emulator = Emulator(setup.display, product, sized=setup.sized, stealth=setup.stealth)
        self._windows: list[Window] = []
        self._contexts: set[str] = set()  # Those made here.
        self._unclaimed: dict[str, Session] = {}  # A tab is announced before the reply that says who asked for it.
        self._creating = 0  # The tabs that were asked for, and have yet to be claimed.
        self._only: str | None = None  # In a browser of the caller's, the one tab that we take.
        self._attaching = False
        self._bell = Bell()
        self.interceptor = Interceptor(
            self.root, setup.requests, setup.credentials, self._intercepts_for, borrowed=setup.borrowed
        )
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
        window = self._default_window()
        doubt = ": a dialog may be open in it, or a script may keep it busy" if target else ""
        with within(seconds, f"the browser's tab to answer{doubt}"):
            await self.root.send("Target.setAutoAttach", AUTO_ATTACH)
            return await self._ready(window)

    def resumed_window(self, attachments: list[Json]) -> Window:
        """The window that an earlier call left. Nothing may be awaited before, or events that wait would be lost."""
        window = self._default_window()
        for one in attachments:
            self.root.connection.resume(one["parent"], one["sessionId"], one["targetInfo"])
        return window

    @asynccontextmanager
    async def new_context(self) -> AsyncIterator[Json]:
        """Gives `{"browserContextId": …}`, to be merged into the parameters of a command."""
        if not self._attaching:
            self._attaching = True
            self.root.send("Target.setAutoAttach", AUTO_ATTACH)
        with within(TAB_SECONDS, "the browser to make a context"):
            context = await self.root.send("Target.createBrowserContext", {"disposeOnDetach": True})
        try:
            self._contexts.add(context["browserContextId"])
            self._set_up_context(context)
            yield context
        finally:
            self._contexts.discard(context["browserContextId"])
            self.root.send("Target.disposeBrowserContext", context)

    @asynccontextmanager
    async def window_in(self, context: Json, recycled: str | None = None) -> AsyncIterator[Window]:
        """A new `Window` in that context. Each has a real window of its own, since a background tab is not drawn."""
        window = self._add_window(context)
        try:
            await self._create_tab(window, recycled)
            yield window
        finally:
            self._windows.remove(window)
            for tab in window.open_tabs:
                self.root.send("Target.closeTarget", {"targetId": tab.id})

    async def _create_tab(self, window: Window, recycled: str | None = None) -> None:
        """`recycled` is a blank target to take, in place of a new one."""
        asked = {"url": "about:blank", "newWindow": bool(window.context), **window.context}
        with within(TAB_SECONDS, "the browser to open a tab"):
            self._creating += 1
            try:
                if recycled:
                    await self.root.send("Target.attachToTarget", {"targetId": recycled, "flatten": True})
                target = recycled or (await self.root.send("Target.createTarget", asked))["targetId"]
                await self._bell.until(lambda: target in self._unclaimed or self.root.ended)
            finally:
                self._creating -= 1
            if session := self._unclaimed.pop(target, None):
                window.adopt(session.target, session)
            await self._ready(window)

    def _add_window(self, context: Json) -> Window:
        window = Window(self.root, self.setup, self._emulator, self.interceptor, context, self._create_tab)
        self._windows.append(window)
        return window

    def _default_window(self) -> Window:
        window = self._add_window({})
        if not self.setup.attended:
            self._set_up_context({})
        return window

    def _set_up_context(self, context: Json) -> None:
        behaviour = {"behavior": "allowAndName", "downloadPath": self.setup.download_folder, "eventsEnabled": True}
        self.root.send("Browser.setDownloadBehavior", behaviour | context)
        # As in a person's browser, a click may write to the clipboard. Nothing may read it.
        permission = {"permission": {"name": "clipboard-write"}, "setting": "granted"}
        self.root.send("Browser.setPermission", permission | context)

    async def _ready(self, window: Window) -> Window:
        await self._bell.until(lambda: window.ready or self.root.ended)
        # Until its renderer has taken the set-up, a tab would navigate without it, and its events would be lost.
        # If the browser has ended instead, any command raises the reason.
        await (window.ready or self.root.send("Target.getTargets"))
        await self._emulator.confirm()
        await self.interceptor.confirm()
        return window

    def _attached(self, params: Json) -> None:
        target, session = params["targetInfo"], self.root.connection.sessions[params["sessionId"]]
        context, is_page = target.get("browserContextId"), target["type"] == "page"
        windows = [one for one in self._windows if one.context.get("browserContextId", context) == context]
        opener = next((one for one in windows if one.has_tab(target.get("openerId"))), None)
        if target["type"].endswith("worker"):
            for window in windows:
                window.admit(session)
            self._emulator.release_worker(session)
        elif is_page and opener:
            opener.adopt(target, session)
        elif is_page and (self._creating or context in self._contexts) and "openerId" not in target:
            self._unclaimed[target["targetId"]] = session
        elif is_page and windows and not windows[0].context and self._only in (None, target["targetId"]):
            windows[0].adopt(target, session)
        else:
            session.send("Runtime.runIfWaitingForDebugger")
            self.root.send("Target.detachFromTarget", {"sessionId": session.id})
        self._bell.ring()

    def _intercepts_for(self, sender: str) -> Intercepts | None:
        """The default context has one window. Elsewhere, a frame that has just gone is nobody's."""
        return next((one.intercepts for one in self._windows if not one.context or one.has_sender(sender)), None)

    def _download_began(self, params: Json) -> None:
        for window in self._windows:
            if window.download_began(params):
                break

    def _download_progressed(self, params: Json) -> None:
        for window in self._windows:
            window.download_progressed(params)
