"""Carry a session into a browser, and out of it again."""

import re

from cdp_driver.actions.runtime.context import Stage
from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.settle.wait import Wait
from cdp_driver.run.plan import Plan
from cdp_driver.session import storage
from cdp_driver.session.file import Session, refused, save_session
from cdp_driver.tasks import within

SECONDS = 30
STORED = ("localStorage", "sessionStorage", "databases")


async def restore_state(stage: Stage, session: Session, path: str) -> None:
    states = {place: state for place, state in _by_place(session).items() if any(state.get(key) for key in STORED)}
    if any(state.get("indexedDB") for state in session.origins):
        stage.reasons.append("The IndexedDB part of a Playwright storage state is not restored.")
    with within(SECONDS + len(states), "the session to be restored"):
        try:
            await storage.write_cookies(stage.window, session.cookies)
            await storage.write_origins(stage.window, states, replace=not stage.options.cdp_url)
        except Failure as failure:
            if failure.code != Code.INTERNAL:
                raise
            raise refused(path, failure.message.rstrip(".")) from None


async def restore_view(stage: Stage, session: Session) -> None:
    tab = stage.tab
    if spots := {frame: session.scroll[_key(frame)] for frame in tab.frames.values() if _key(frame) in session.scroll}:
        watch = Wait(stage.window, stage.options.timeout_ms / 1000)
        watch.begin()
        with within(SECONDS, "the page to scroll"):
            await tab.spare(lambda frame: frame.inspect("view.scrollBack", spots[frame], listeners=False), spots)
        await watch.settle()


async def save(stage: Stage, plan: Plan, path: str) -> tuple[str, list[str]]:
    """The file, and what could not be put in it. Reading an origin that is no longer open takes the tab away."""
    tab, redact = stage.tab, stage.redactor.text
    address, *rest = re.split(r"(?=[?#])", tab.main.url, maxsplit=1)
    url = address + redact("".join(rest)) if address.startswith(("http", "file")) else None
    numbering, frames = stage.numbers.export(tab), [frame for frame in tab.frames.values() if frame.page_world]
    keys = [_key(frame) for frame in frames]
    with within(SECONDS + storage.ORIGIN_SECONDS * limits.SESSION_ORIGINS, "the session to be read"):
        with within(SECONDS, "the page to tell where it is scrolled to"):
            positions = await tab.spare(lambda frame: frame.inspect("view.scrolls", listeners=False), frames)
        scroll = {key: spots for key, spots in zip(keys, positions, strict=True) if spots}
        cookies = await storage.read_cookies(stage.window)
        states, missed = await storage.read_origins(stage.window, may_leave=not plan.options.cdp_url)
    # An origin that this call did not visit keeps what it had.
    earlier = _by_place(plan.session) if plan.session else {}
    merged = {place: state for place, state in earlier.items() if place not in states} | states
    origins = [
        {"origin": origin, "top": top} | {key: state.get(key, []) for key in STORED}
        for (origin, top), state in merged.items()
        if any(state.get(key) for key in STORED)
    ]
    if plan.session and stage.is_blank:
        url, scroll, numbering = plan.session.url, plan.session.scroll, plan.session.numbering
    secrets = sorted(plan.vault.used) if plan.vault else []
    return save_session(path, Session(url, cookies, origins, scroll, numbering, secrets)), missed


def _by_place(session: Session) -> dict[storage.Place, Json]:
    known = (state for state in session.origins if state["origin"].startswith("http"))
    return {(state["origin"].rstrip("/"), (state.get("top") or state["origin"]).rstrip("/")): state for state in known}


def _key(frame: Frame) -> str:
    """Its address; among frames that share one, also its place."""
    if not frame.parent:
        return ""
    place = [other for other in frame.parent.children if _address(other) == _address(frame)].index(frame)
    return f"{_key(frame.parent)} {_address(frame)}{f'#{place}' if place else ''}".lstrip()


def _address(frame: Frame) -> str:
    return re.split(r"[?#]", frame.url)[0]
