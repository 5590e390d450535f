"""The Python API: a browser to speak raw CDP to, and one function that runs a scenario."""

import os
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Literal

import orjson
import trio

from cdp_driver.addresses import HOST_AND_PORT
from cdp_driver.browser.flags import Launch
from cdp_driver.browser.source import Attached
from cdp_driver.commands.shot import shoot
from cdp_driver.config.check import checked_options
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, Json, as_failure
from cdp_driver.page.navigate import go_to
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import Window
from cdp_driver.protocol.connection import Event, Session
from cdp_driver.run.call import Call
from cdp_driver.run.interrupts import interrupted
from cdp_driver.run.standalone import drawn_window, open_browser, own_browser

__all__ = ["Browser", "Event", "Failure", "Options", "Session", "attach", "launch", "run_scenario"]


class Browser:
    def __init__(self, window: Window) -> None:
        self._window = window

    @property
    def root(self) -> Session:
        """The browser's own session, for the Browser, Target and Storage domains."""
        return self._window.root

    @property
    def page(self) -> Session:
        """The current tab's session. Page, Runtime and Network are already enabled."""
        return self._window.tab.session

    async def navigate(self, url: str, *, timeout: float = 10) -> None:
        """Open a URL and wait as `--wait-until auto` does. `timeout` is in seconds."""
        wait = Wait(self._window, timeout)
        await go_to(self._window.tab, f"http://{url}" if HOST_AND_PORT.fullmatch(url) else url, timeout)
        await wait.settle()


@asynccontextmanager
async def launch(
    *, width: int = 1280, height: int = 720, transport: Literal["pipe", "websocket"] = "pipe", stealth: bool = False
) -> AsyncIterator[Browser]:
    """Start a Chromium for the length of the block. Its profile is removed afterwards."""
    checked_options(Options(width=width, height=height, transport=transport, stealth=stealth))
    async with own_browser(Launch(transport, width, height, stealth)) as chromium:
        yield Browser(await drawn_window(chromium))


@asynccontextmanager
async def attach(url: str) -> AsyncIterator[Browser]:
    """Use the current tab of a browser that is already running, and leave it running."""
    source = Attached(url)
    async with open_browser(source) as chromium:
        yield Browser(await chromium.window_from(source))


def run_scenario(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]],
    options: Options | None = None,
    *,
    guide_version: str,
) -> Json:
    """Run a scenario, given as a file or as data, as `diwall rpa` does, and return its result.

    A failure is a result too, with `succes` false. This blocks: from async code, call it in a thread.
    """
    call = Call("api")
    try:
        call.unlock(guide_version)
        with suppress(RuntimeError):
            trio.lowlevel.current_trio_token()
            raise Failure(Code.BAD_USAGE, "run_scenario blocks: from trio, call it with trio.to_thread.run_sync.")
        outcome = shoot(call, checked_options(Options() if options is None else options), _source(scenario))
    except Exception as error:
        outcome = call.cut_short(as_failure(error))
    except BaseException:
        call.finish(call.cut_short(interrupted(signal.SIGINT)))
        raise
    return call.finish(outcome)


def _source(scenario: object) -> str:
    if isinstance(scenario, str | os.PathLike):
        return os.fsdecode(scenario)
    try:
        return orjson.dumps(scenario, default=_plain).decode()
    except orjson.JSONEncodeError as error:
        raise Failure(Code.BAD_SCENARIO, f"The scenario is not JSON data: {error}.") from None


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return list(value)
    raise TypeError
