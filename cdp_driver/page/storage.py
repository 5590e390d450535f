"""Carry cookies and each origin's storage out of a browser and into another, unseen by any server."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import urlsplit

import trio

from cdp_driver import limits
from cdp_driver.errors import Failure, Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.navigate import go_to, until
from cdp_driver.page.window import Window

# An origin, and the top origin whose partition it lies in: the same, unless it was in a frame of another host.
Place = tuple[str, str]
COOKIE_KEYS = ("name", "value", "domain", "path", "url", "secure", "httpOnly", "sameSite", "priority", "partitionKey")
ORIGIN_SECONDS = 10


def place_of(origin: str, top: str) -> Place:
    return origin, top if top.startswith("http") and urlsplit(top).hostname != urlsplit(origin).hostname else origin


async def read_cookies(window: Window) -> list[Json]:
    cookies: list[Json] = (await window.root.send("Storage.getCookies", secrecy="private"))["cookies"]
    return cookies


async def write_cookies(window: Window, cookies: list[Json]) -> None:
    def settable(cookie: Json) -> Json:
        kept = {key: cookie[key] for key in COOKIE_KEYS if cookie.get(key) is not None}
        if isinstance(site := kept.get("partitionKey"), str):  # As Playwright writes it.
            kept["partitionKey"] = {
                "topLevelSite": site,
                "hasCrossSiteAncestor": cookie.get("_crHasCrossSiteAncestor", True),
            }
        return kept | ({"expires": cookie["expires"]} if (cookie.get("expires") or -1) > 0 else {})

    if cookies:
        await window.root.send("Storage.setCookies", {"cookies": [settable(c) for c in cookies]}, secrecy="private")


async def read_origins(window: Window, *, may_leave: bool) -> tuple[dict[Place, Json], list[str]]:
    """The storage of every origin visited, and what could not be read. An origin no longer open takes a navigation."""
    states: dict[Place, Json] = {}
    missed: list[str] = []

    @contextmanager
    def reporting(origin: str) -> Iterator[None]:
        try:
            with trio.fail_after(ORIGIN_SECONDS):
                yield
        except (Failure, trio.TooSlowError) as error:
            if window.root.ended:
                raise
            missed.append(f"{origin}: {str(error) or 'it did not answer'}")

    async def read(place: Place, frame: Frame) -> None:
        found = await frame.call("storage.read", secrecy="private")
        states[place] = found["state"]
        missed.extend(f"{place[0]}: {what}" for what in found["skipped"])

    tab = window.tab
    live = {place_of(frame.origin, tab.main.origin): frame for frame in reversed(tab.frames.values())}
    visited = list(dict.fromkeys(place_of(*seen) for each in (tab, *window.tabs) for seen in each.origins))
    missed += [
        f"{origin}: past the limit of {limits.SESSION_ORIGINS} origins"
        for origin, _ in visited[limits.SESSION_ORIGINS :]
    ]
    del visited[limits.SESSION_ORIGINS :]
    for place in visited:
        if place in live:
            with reporting(place[0]):
                await read(place, live[place])
    if tab.main.url.startswith("file:") and await tab.main.call("storage.isUsed"):
        missed.append("file: the storage of a local file belongs to no origin")
    left = [place for place in visited if place not in live]
    if not may_leave:
        missed += [f"{origin}: no longer open in the caller's tab" for origin, _ in left]
    elif left:
        async with _offline(window):
            for place in left:
                with reporting(place[0]):
                    await read(place, await _enter(window, place))
    return states, missed


async def write_origins(window: Window, states: dict[Place, Json]) -> None:
    if not states:
        return
    tab = window.tab
    async with _offline(window):
        for place, state in states.items():
            await (await _enter(window, place)).call("storage.write", state, secrecy="private")
        await go_to(tab, "about:blank", ORIGIN_SECONDS)
        await until(tab, lambda: "load" in tab.reached)
    tab.documents.clear()
    tab.origins.clear()


@asynccontextmanager
async def _offline(window: Window) -> AsyncIterator[None]:
    window.interceptor.set_offline(True)
    try:
        yield
    finally:
        window.interceptor.set_offline(False)


async def _enter(window: Window, place: Place) -> Frame:
    """Session storage belongs to a tab, so it is the current one that goes there."""
    tab, (origin, top) = window.tab, place
    await go_to(tab, f"{top}/", ORIGIN_SECONDS)
    await until(tab, lambda: "load" in tab.reached)
    if origin == top:
        return tab.main
    await tab.main.call("storage.embed", f"{origin}/")
    await until(tab, lambda: any(frame.origin == origin and frame.own_world for frame in tab.main.children))
    return tab.main.children[0]
