"""A browser for code that is no command's call: the Python API, `doctor`, the printing of the manual."""

import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from cdp_driver.browser.flags import Launch
from cdp_driver.browser.link import START_SECONDS
from cdp_driver.browser.source import BrowserSource, Launched
from cdp_driver.config.display import Display
from cdp_driver.page.browser import Chromium
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import TabSetup, Window
from cdp_driver.run.workspace import Workspace


def own_browser(launch: Launch | None = None) -> AbstractAsyncContextManager[Chromium]:
    launch = launch or Launch("pipe")
    return open_browser(Launched(launch), Display(launch.width, launch.height), stealth=launch.stealth)


@asynccontextmanager
async def open_browser(
    source: BrowserSource, display: Display | None = None, *, stealth: bool = False
) -> AsyncIterator[Chromium]:
    workspace = Workspace(os.urandom(6).hex(), source.confined_to)
    try:
        workspace.enter(None, {}, [])
        workspace.sweep()
        source.start(workspace.folder)
        async with source.connect(None) as connection:
            setup = TabSetup(display or Display(), workspace.folder, stealth, sized=bool(display))
            yield await Chromium.open(connection, setup)
    finally:
        source.stop()
        workspace.clear()
        workspace.leave()


async def drawn_window(chromium: Chromium) -> Window:
    """Until its first frame is drawn, a tab refuses to be captured."""
    window = await chromium.first_window()
    await Wait(window, START_SECONDS).settle()
    return window
