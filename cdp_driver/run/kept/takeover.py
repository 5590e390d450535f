"""A window as one call leaves it to the next, which goes on in the same protocol sessions.

The sessions keep their overrides, so the page sees no resize and no loss of focus, and the worlds keep their scripts.
"""

from contextlib import suppress
from typing import TypedDict

import trio

from cdp_driver.errors import ProtocolError
from cdp_driver.page.network.requests import Response
from cdp_driver.page.settle.sockets import Socket
from cdp_driver.page.tab import Tab
from cdp_driver.page.window import Window
from cdp_driver.protocol.connection import Session
from cdp_driver.tasks import within
from cdp_driver.text import Redact


class LeftWorld(TypedDict):
    modules: list[str]
    adopted: list[tuple[int | str, int]]


class LeftTab(TypedDict):
    id: str
    document: str
    frames: list[tuple[str, str]]  # Each child frame and its parent, parents first.
    origins: list[tuple[str, str]]
    response: tuple[int, dict[str, str], str] | None
    sockets: dict[str, str]  # The address of each open websocket, which the browser tells only once.


class LeftWindow(TypedDict):
    tabs: list[LeftTab]
    focus: list[str]  # The tabs that were chosen, the current one last.
    origins: list[tuple[str, str]]  # Those of closed tabs.
    worlds: dict[str, LeftWorld]
    noise: list[int]
    unsent: bool  # A field of a document that is still open holds an entry that no request has carried.


def leave(window: Window, redact: Redact) -> LeftWindow:
    tabs = [tab for tab in window.tabs if not tab.session.ended]
    worlds = [frame.own_world for tab in tabs for frame in tab.frames.values() if frame.own_world]
    documents = {tab.main.document for tab in tabs}
    return {
        "noise": list(window.ledger.noise.digests),
        "unsent": any(work.unsent and work.acted_on & documents for work in window.ledger.works),
        "tabs": [_left(tab, redact) for tab in tabs],
        "focus": [tab.id for tab in window.focus_order],
        "origins": [origin for tab in window.tabs if tab.session.ended for origin in tab.origins],
        "worlds": {w.unique_id: {"modules": sorted(w.modules), "adopted": list(w.adopted.items())} for w in worlds},
    }


def _left(tab: Tab, redact: Redact) -> LeftTab:
    response = tab.response
    headers = {name: redact(value) for name, value in response.headers.items()} if response else {}
    return {
        "id": tab.id,
        "document": tab.main.document,
        "frames": [(frame.id, frame.parent.id) for frame in tab.frames.values() if frame.parent],
        "origins": list(tab.origins),
        "response": response and (response.status, headers, response.method),
        "sockets": {key: redact(socket.url.partition("?")[0]) for key, socket in tab.network.sockets.open.items()},
    }


def place_frames(window: Window, left: LeftWindow) -> None:
    """Before any answer is read: frames in different processes answer in no order, and each needs its parent."""
    tabs = {tab.id: tab for tab in window.tabs}
    for one in left["tabs"]:
        if tab := tabs.get(one["id"]):
            for frame_id, parent_id in one["frames"]:
                tab.session.emit("Page.frameAttached", {"frameId": frame_id, "parentFrameId": parent_id})


async def take_up(window: Window, left: LeftWindow | None, seconds: float) -> None:
    """Wait until the tabs have told their frames and worlds, then add what the browser cannot tell."""
    earlier = window.ledger.inherit(unsent=not left or left["unsent"])
    if left:
        _restore_tabs(window, left)
        window.ledger.noise.restore(left["noise"])
    for tab in window.tabs:
        tab.expected_until = 0  # It is no new tab, so no first document is on its way.
    with within(seconds, "the kept page to answer: a script keeps it busy"), suppress(ProtocolError):
        await _wait_for_answers(window.tab, seconds)
    for frame in (frame for tab in window.tabs for frame in tab.frames.values()):
        earlier.acted_on.add(frame.document)
        if left and (world := frame.own_world) and (known := left["worlds"].get(world.unique_id)):
            world.modules.update(known["modules"])
            world.adopted.update(known["adopted"])


def _restore_tabs(window: Window, left: LeftWindow) -> None:
    known = {one["id"]: rank for rank, one in enumerate(left["tabs"])}
    window.tabs.sort(key=lambda tab: known.get(tab.id, len(known)))
    tabs = {tab.id: tab for tab in window.tabs}
    for one in left["tabs"]:
        if tab := tabs.get(one["id"]):
            tab.origins.update(((origin, top), None) for origin, top in one["origins"])
            tab.network.sockets.open |= {key: Socket(url) for key, url in one["sockets"].items()}
            if one["response"]:
                tab.network.responses[one["document"]] = Response(*one["response"])
    window.tabs[0].origins.update(((origin, top), None) for origin, top in left["origins"])
    window.focus_order = [tabs[key] for key in left["focus"] if key in tabs]


async def _wait_for_answers(tab: Tab, seconds: float) -> None:
    """An endless script is ended after half the time, or the page would be of no use to any later call."""

    async def ask(session: Session) -> None:
        await session.send("Page.getFrameTree")

    with trio.move_on_after(seconds / 2) as first_try:
        await ask(tab.session)
    if first_try.cancelled_caught:
        tab.session.send("Page.stopLoading")
        tab.session.send("Runtime.terminateExecution")
        await ask(tab.session)
    sessions = tab.session.connection.sessions.values()
    await tab.ask_each(ask, [s for s in sessions if s is not tab.session and s.target.get("targetId") in tab.frames])
