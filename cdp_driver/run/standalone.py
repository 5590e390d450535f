"""A browser for code that is no command's call: the Python API, `doctor`, the printing of the manual."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from cdp_driver.browser.find import find_browser, snap_folder
from cdp_driver.browser.flags import Launch
from cdp_driver.browser.link import START_SECONDS, link_to_process, link_to_url
from cdp_driver.browser.process import BrowserProcess
from cdp_driver.page.browser import Chromium
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import TabSetup, Window
from cdp_driver.run.workspace import Workspace


@asynccontextmanager
async def own_browser(launch: Launch | None = None) -> AsyncIterator[Chromium]:
    launch, executable = launch or Launch("pipe"), find_browser()
    with _folder(snap_folder(executable)) as folder:
        process = BrowserProcess(executable, folder, launch)
        try:
            async with link_to_process(process, None) as connection:
                yield await Chromium.open(connection, TabSetup((launch.width, launch.height), folder, launch.stealth))
        finally:
            process.kill()


@asynccontextmanager
async def callers_browser(url: str) -> AsyncIterator[Chromium]:
    with _folder(None) as folder:
        async with link_to_url(url, None) as connection:
            yield await Chromium.open(connection, TabSetup(None, folder))


async def drawn_window(chromium: Chromium) -> Window:
    """Until its first frame is drawn, a tab refuses to be captured."""
    window = await chromium.first_window()
    await Wait(window, START_SECONDS).settle()
    return window


@contextmanager
def _folder(confined_to: str | None) -> Iterator[str]:
    workspace = Workspace(os.urandom(6).hex(), confined_to)
    try:
        workspace.enter(None, {}, [])
        workspace.sweep()
        yield workspace.folder
    finally:
        workspace.clear()
        workspace.leave()
