"""Carry cookies and each origin's storage out of a browser and into another, unseen by any server."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import trio

from cdp_driver.addresses import host_of
from cdp_driver.config import limits
from cdp_driver.errors import Failure, Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.navigate import go_to, until
from cdp_driver.page.tab import Tab
from cdp_driver.page.window import Window

# An origin, and the top origin whose partition it lies in: the same, unless it was in a frame of another host.
Place = tuple[str, str]
COOKIE_KEYS = ("name", "value", "domain", "path", "url", "secure", "httpOnly", "sameSite", "priority", "partitionKey")
ORIGIN_SECONDS = 10


def place_of(origin: str, top: str) -> Place:
    return origin, top if top.startswith("http") and urlsplit(top).hostname != urlsplit(origin).hostname else origin


async def read_cookies(window: Window) -> list[Json]:
    cookies: list[Json] = (await window.root.send("Storage.getCookies", window.context, secrecy="private"))["cookies"]
    return cookies


async def write_cookies(window: Window, cookies: list[Json]) -> list[str]:
    """Returns the names of the cookies that the browser refused. It reports no error, so they are read back."""

    def settable(cookie: Json) -> Json:
        kept = {key: cookie[key] for key in COOKIE_KEYS if cookie.get(key) is not None}
        if isinstance(site := kept.get("partitionKey"), str):  # As Playwright writes it.
            kept["partitionKey"] = {
                "topLevelSite": site,
                "hasCrossSiteAncestor": cookie.get("_crHasCrossSiteAncestor", True),
            }
        return kept | ({"expires": cookie["expires"]} if (cookie.get("expires") or -1) > 0 else {})

    if not cookies:
        return []
    given = {"cookies": [settable(cookie) for cookie in cookies]}
    await window.root.send("Storage.setCookies", given | window.context, secrecy="private")
    held = set(map(_identity, await read_cookies(window)))
    living = (cookie for cookie in cookies if not 0 < (cookie.get("expires") or -1) < time.time() + 1)
    return [cookie["name"] for cookie in living if _identity(cookie) not in held]


def _identity(cookie: Json) -> tuple[str, str | None, str]:
    host = host_of(f"http://{cookie['domain'].lstrip('.')}" if cookie.get("domain") else cookie["url"])
    return cookie["name"], host, cookie["value"]


async def read_origins(window: Window, *, may_leave: bool) -> tuple[dict[Place, Json], list[str]]:
    """The storage of every origin visited, and what could not be read. An origin no longer open takes a navigation."""
    states: dict[Place, Json] = {}
    missed: list[str] = []

    async def read(tab: Tab, place: Place, frame: Frame | None) -> None:
        try:
            with trio.fail_after(ORIGIN_SECONDS):
                found = await (frame or await _enter(tab, place)).call("storage.read", secrecy="private")
        except (Failure, trio.TooSlowError) as error:
            if window.root.ended:
                raise
            missed.append(f"{place[0]}: {str(error) or 'it did not answer'}")
            return
        missed.extend(f"{place[0]}: {what}" for what in found["skipped"])
        # Each tab has a session storage of its own. Of two values under one name, the first read stays.
        kept = states.setdefault(place, found["state"])["sessionStorage"]
        names = {item["name"] for item in kept}
        kept += [item for item in found["state"]["sessionStorage"] if item["name"] not in names]

    current = window.tab
    if current.main.url.startswith("file:") and await current.main.call("storage.isUsed"):
        missed.append("file: the storage of a local file belongs to no origin")
    seen = ((tab, place_of(*origin)) for tab in (current, *window.tabs) for origin in tab.origins)
    visits = list(dict.fromkeys((current if tab.session.ended else tab, place) for tab, place in seen))
    if len(window.open_tabs) > 1 and await _copied_its_opener(window, current):
        # What it has deleted from that copy, as on signing out, must not come back.
        visits = [(tab, place) for tab, place in visits if tab is current or (current, place) not in visits]
    for _, (origin, _) in visits[limits.SESSION_ORIGINS :]:
        missed.append(f"{origin}: past the limit of {limits.SESSION_ORIGINS} origins")
    left = []
    for tab, place in visits[: limits.SESSION_ORIGINS]:
        if frame := next((f for f in tab.frames.values() if place_of(f.origin, tab.main.origin) == place), None):
            await read(tab, place, frame)
        else:
            left.append((tab, place))
    if not may_leave:
        missed += [f"{place[0]}: no longer open in the caller's tab" for _, place in left if place not in states]
    elif left:
        async with _offline(window):
            for tab, place in left:
                await read(tab, place, None)
    return states, list(dict.fromkeys(missed))


async def _copied_its_opener(window: Window, tab: Tab) -> bool:
    """Whether the tab began with a copy of its opener's session storage."""
    reply = await window.root.send("Target.getTargetInfo", {"targetId": tab.id})
    return bool(reply["targetInfo"]["canAccessOpener"])


async def write_origins(window: Window, states: dict[Place, Json], *, replace: bool) -> None:
    if not states:
        return
    tab = window.tab
    async with _offline(window):
        for place, state in states.items():
            await (await _enter(tab, place)).call("storage.write", state, replace, secrecy="private")
        await go_to(tab, "about:blank", ORIGIN_SECONDS)
        await until(tab, lambda: "load" in tab.reached)
    tab.documents.clear()
    tab.origins.clear()


@asynccontextmanager
async def _offline(window: Window) -> AsyncIterator[None]:
    window.interceptor.set_offline(window.intercepts, True)
    try:
        yield
    finally:
        window.interceptor.set_offline(window.intercepts, False)


async def _enter(tab: Tab, place: Place) -> Frame:
    """Open a frame of that place in the tab. No other tab will do, since session storage belongs to a tab."""
    origin, top = place
    await go_to(tab, f"{top}/", ORIGIN_SECONDS)
    await until(tab, lambda: "load" in tab.reached)
    if origin == top:
        return tab.main
    await tab.main.call("storage.embed", f"{origin}/")
    await until(tab, lambda: any(frame.origin == origin and frame.own_world for frame in tab.main.children))
    return tab.main.children[0]
