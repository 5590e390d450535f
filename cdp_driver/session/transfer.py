"""Carry a session into a browser, and out of it again."""

import re

from cdp_driver.addresses import without_login
from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.settle.wait import Wait
from cdp_driver.page.window import Window
from cdp_driver.session import storage
from cdp_driver.session.file import SavedSession, refused
from cdp_driver.tasks import within
from cdp_driver.text import Redact, cut

SECONDS = 30
STORED = ("localStorage", "sessionStorage", "databases")


async def restore_state(window: Window, session: SavedSession, path: str, *, replace: bool) -> tuple[str, ...]:
    """Gives a sentence for each part that could not be restored. `replace`: each origin's storage is emptied first."""
    states = {place: state for place, state in _by_place(session).items() if any(state.get(key) for key in STORED)}
    with within(SECONDS + len(states), "the session to be restored"):
        try:
            dropped = await storage.write_cookies(window, session.cookies)
            await storage.write_origins(window, states, replace=replace)
        except Failure as failure:
            if failure.code != Code.INTERNAL:
                raise
            raise refused(path, failure.message.rstrip(".")) from None
    unrestored = []
    if dropped:
        names = cut(", ".join(dropped), 200)
        unrestored.append(f"The browser refused these cookies (is SameSite None without Secure?): {names}.")
    if session.foreign:
        unrestored.append(f"These parts of the storage state are not restored: {cut(', '.join(session.foreign), 200)}.")
    return tuple(unrestored)


async def restore_scroll(window: Window, session: SavedSession, timeout: float) -> None:
    tab = window.tab
    if spots := {frame: session.scroll[_key(frame)] for frame in tab.frames.values() if _key(frame) in session.scroll}:
        wait = Wait(window, timeout)
        wait.begin()
        with within(SECONDS, "the page to scroll"):
            await tab.ask_each(lambda frame: frame.inspect("view.scrollBack", spots[frame], listeners=False), spots)
        await wait.settle()


async def read_session(
    window: Window, resumed: SavedSession | None, numbering: Json | None, redact: Redact, *, may_leave: bool
) -> tuple[SavedSession, list[str]]:
    """The session, and what could not be put in it. `may_leave`: the tab may go to origins that it has left."""
    tab = window.tab
    url = url_to_save(tab.main.url, redact)
    frames = [frame for frame in tab.frames.values() if frame.page_world]
    keys = [_key(frame) for frame in frames]
    with within(SECONDS + storage.ORIGIN_SECONDS * limits.SESSION_ORIGINS, "the session to be read"):
        with within(SECONDS, "the page to tell where it is scrolled to"):
            positions = await tab.ask_each(lambda frame: frame.inspect("view.scrolls", listeners=False), frames)
        scroll = {key: spots for key, spots in zip(keys, positions, strict=True) if spots}
        cookies = await storage.read_cookies(window)
        states, missed = await storage.read_origins(window, may_leave=may_leave)
    # An origin that this call did not visit keeps what it had.
    earlier = _by_place(resumed) if resumed else {}
    merged = {place: state for place, state in earlier.items() if place not in states} | states
    origins = [
        {"origin": origin, "top": top} | {key: state.get(key, []) for key in STORED}
        for (origin, top), state in merged.items()
        if any(state.get(key) for key in STORED)
    ]
    if resumed and window.is_blank:
        url, scroll, numbering = resumed.url, resumed.scroll, resumed.numbering
    return SavedSession(url, cookies, origins, scroll, numbering, [], window.setup.display), missed


def url_to_save(url: str, redact: Redact) -> str | None:
    address, *rest = re.split(r"(?=[?#])", without_login(url), maxsplit=1)
    return address + redact("".join(rest)) if address.startswith(("http", "file")) else None


def with_session_storage_only(session: SavedSession) -> SavedSession:
    """For a new tab in a context that has the session already: tabs share all of it but session storage."""
    origins: list[Json] = [
        {key: state[key] for key in ("origin", "top", "sessionStorage") if key in state} for state in session.origins
    ]
    return session._replace(cookies=[], origins=origins, numbering=None)


def _by_place(session: SavedSession) -> dict[storage.Place, Json]:
    known = (state for state in session.origins if state["origin"].startswith("http"))
    return {(state["origin"].rstrip("/"), (state.get("top") or state["origin"]).rstrip("/")): state for state in known}


def _key(frame: Frame) -> str:
    """Names a frame from one call to the next: its address, and its rank among siblings with the same one."""
    if not frame.parent:
        return ""
    place = [other for other in frame.parent.children if _address(other) == _address(frame)].index(frame)
    return f"{_key(frame.parent)} {_address(frame)}{f'#{place}' if place else ''}".lstrip()


def _address(frame: Frame) -> str:
    return re.split(r"[?#]", without_login(frame.url))[0]
