"""From a selector to its one element, or to the reason why there is none."""

from collections.abc import Callable

from cdp_driver.actions.runtime.step import NotYet
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.frame import Element, Frame
from cdp_driver.text import cut

Redact = Callable[[str], str]


async def matches(frame: Frame, selector: str) -> Json:
    """How many elements fit (`present`), how many are visible (`shown`), and if one is not faded out (`seen`)."""
    found: Json = await frame.call("query.find", selector)
    if found.get("invalid"):
        message = f'{selector} is not a valid selector. Use CSS, with :has-text("…"), or text=….'
        raise Failure(Code.NOT_FOUND, message)
    return found


async def select(frame: Frame, selector: str, redact: Redact) -> Element:
    world = await frame.world()
    found = await matches(frame, selector)
    if not found["present"]:
        where = " If it lies in a frame, use its number, or an _iframe action." if frame.children else ""
        raise NotYet(Code.NOT_FOUND, f"No element fits {selector}. Look at the page with --som.{where}")
    if found["key"] is None and not found["shown"]:
        raise NotYet(Code.HIDDEN, f"{found['present']} elements fit {selector}, and none is visible.")
    if found["key"] is None:
        message = f"{found['shown']} visible elements fit {selector}. Narrow it, or act by number."
        raise NotYet(Code.AMBIGUOUS, message, candidats=[evidence(one, redact) for one in found["candidates"]])
    return Element(frame, world, found["key"])


async def enter_frames(frame: Frame, path: list[str], redact: Redact) -> Frame:
    for selector in path:
        owner = await select(frame, selector, redact)
        inner = [child for child in list(frame.children) if (await child.owner()).key == owner.key]
        if not inner:
            raise NotYet(Code.NOT_FOUND, f"{selector} is not a frame.")
        frame = inner[0]
    return frame


def evidence(brief: Json, redact: Redact) -> Json:
    names = {"selector": "selecteur", "role": "role", "name": "texte", "context": "contexte"}
    return {name: cut(redact(brief[key])) for key, name in names.items() if brief.get(key)}
