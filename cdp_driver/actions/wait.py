"""The waits that a scenario asks for by name."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from cdp_driver.actions.runtime.selectors import matches
from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Gone, Json
from cdp_driver.page.navigate import network_idle
from cdp_driver.page.reading import read_text
from cdp_driver.page.settle.wait import Wait
from cdp_driver.tasks import within
from cdp_driver.text import quoted

STATES: dict[str, tuple[str, Callable[[Json], bool]]] = {
    "attendre": ("to be in the page", lambda found: found["present"] > 0),
    "attendre_selecteur_present": ("to be visible", lambda found: found["seen"]),
    "attendre_absence": ("to be gone or hidden", lambda found: not found["shown"]),
}


async def for_selector(step: Step) -> None:
    selector, (goal, reached) = step.action["selecteur"], STATES[step.action["type"]]

    async def holds() -> bool:
        return reached(await matches(step.stage.tab.main, selector))

    await _idle(step, step.action.get("delai_initial_ms", 0))
    await _poll(step, holds, f"{selector} {goal}")


async def for_text(step: Step) -> None:
    wanted = " ".join(step.action["texte"].split())

    async def holds() -> bool:
        return wanted in " ".join((await read_text(step.stage.tab, step.stage.tab.main, faded=False)).split())

    await _poll(step, holds, f"the visible text {quoted(wanted)}")


async def for_url(step: Step) -> None:
    stage, part, must_change = step.stage, step.action["motif"], step.action.get("attendre_changement")

    async def holds() -> bool:
        from urllib.parse import unquote

        url = stage.tab.main.url
        return (part in url or part in unquote(url)) and not (must_change and url == stage.before[2])

    await _poll(step, holds, f"{'a new' if must_change else 'a'} URL that contains {quoted(part)}")


async def for_navigation(step: Step) -> None:
    stage = step.stage

    async def holds() -> bool:
        return stage.whereabouts()[:2] != stage.before[:2]

    await _poll(step, holds, "a navigation: none has happened since the last action")
    stage.before = stage.whereabouts()


async def for_quiet_network(step: Step) -> None:
    await network_idle(step.stage.tab, step.timeout)


async def pause(step: Step) -> None:
    await _idle(step, step.action["ms"])


async def _idle(step: Step, milliseconds: int) -> None:
    wait = Wait(step.stage.window, step.timeout)
    with trio.move_on_after(milliseconds / 1000):
        while True:
            await _breathe(step)
    wait.follow_new_tabs()
    step.record(wait)


async def _poll(step: Step, holds: Callable[[], Awaitable[bool]], what: str) -> None:
    wait, before = Wait(step.stage.window, step.timeout), step.stage.whereabouts()
    with within(step.timeout, what):
        while True:
            wait.follow_new_tabs()
            with suppress(Gone):
                if await holds():
                    break
            await _breathe(step)
    if step.stage.whereabouts() != before:
        await step.settle(wait)  # The next step needs the page that came, not only its first bytes.


async def _breathe(step: Step) -> None:
    if ended := step.stage.tab.session.ended:
        raise ended("a wait")
    await trio.sleep(0.04)
