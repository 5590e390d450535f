"""The methods of a page, each written once. `page.py` makes them blocking, or awaitable in the caller's event loop."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from cdp_driver.addresses import with_scheme
from cdp_driver.api.conversation import Conversation
from cdp_driver.api.reports import Look, Step, Table, reasons_of
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.scenario.check import as_literal, implied_type
from cdp_driver.scenario.language import SECRET, TOTP
from cdp_driver.scenario.locators import Name, Selector

# A number, a name, a name with its role and context, a selector, or a point.
Target = int | str | Name | Selector | tuple[float, float]
Path = str | os.PathLike[str]
BUTTONS = {"left": "gauche", "right": "droit", "middle": "milieu"}


async def look(page: Conversation, image: Path | None = None, *, full_page: bool = False) -> Look:
    """Number the controls and read the viewport. `image` is a file for the capture with those numbers."""
    return await page.look(image, full_page=full_page)


async def screenshot(
    page: Conversation, path: Path | None = None, *, of: Target | None = None, full_page: bool = False
) -> bytes:
    """A PNG of the viewport, of one element or of the whole page. `path` gets it too, in the format that it names."""
    return await page.screenshot(path, _target(of), full_page=full_page)


async def open(page: Conversation, url: str) -> Step:
    """Go to an http, https or relative URL, or to host:port."""
    return await page.step({"type": "naviguer", "url": with_scheme(url)})


async def back(page: Conversation) -> Step:
    return await page.step({"type": "retour"})


async def forward(page: Conversation) -> Step:
    return await page.step({"type": "avancer"})


async def reload(page: Conversation) -> Step:
    return await page.step({"type": "recharger"})


async def tab(page: Conversation, index: int) -> Step:
    """Switch to a tab, counted from 0."""
    return await page.step({"type": "onglet", "index": index})


async def new_tab(page: Conversation, url: str) -> Step:
    return await page.step({"type": "nouvel_onglet", "url": with_scheme(url)})


async def close_tab(page: Conversation) -> Step:
    return await page.step({"type": "fermer_onglet"})


async def click(
    page: Conversation,
    target: Target,
    *,
    within: str | None = None,
    role: str | None = None,
    double: bool = False,
    button: Literal["left", "right", "middle"] = "left",
    modifiers: Sequence[str] = (),
    hold_ms: int = 0,
    times: int = 1,
    accept: bool | str = False,
) -> Step:
    """`accept` accepts the confirm that the click opens; a text answers a prompt."""
    words = _target(target, within, role) | _answer(accept) | {"bouton": BUTTONS.get(button, button), "fois": times}
    words |= _given(double=double, modificateurs=modifiers, maintien_ms=hold_ms)
    return await page.step({"type": implied_type(words), **words})


async def fill(
    page: Conversation,
    target: Target,
    value: str | float | Sequence[str] | None = None,
    *,
    secret: str | None = None,
    totp: bool = False,
    within: str | None = None,
    role: str | None = None,
) -> Step:
    """Replace a field's text, or pick options. In place of a value: the key of a stored `secret`, or `totp`."""
    if (value is None) == (secret is None and not totp):
        raise Failure(Code.BAD_SCENARIO, "fill takes either a value or a secret.")
    stored = {"valeur": TOTP if totp else SECRET, **_given(secret_cle=secret)}
    words = _target(target, within, role) | (stored if value is None else {"valeur": as_literal(value)})
    return await page.step({"type": implied_type(words), **words})


async def check(page: Conversation, target: Target, *, within: str | None = None, role: str | None = None) -> Step:
    return await fill(page, target, True, within=within, role=role)


async def uncheck(page: Conversation, target: Target, *, within: str | None = None, role: str | None = None) -> Step:
    return await fill(page, target, False, within=within, role=role)


async def type(page: Conversation, text: str) -> Step:
    """Type at the caret."""
    return await page.step({"type": "taper", "texte": text})


async def press(page: Conversation, key: str, *, times: int = 1, accept: bool | str = False) -> Step:
    """Press a key, such as "Enter" or "Control+a"."""
    return await page.step({"type": "touche", "touche": key, "fois": times, **_answer(accept)})


async def hover(page: Conversation, target: Target, *, within: str | None = None, role: str | None = None) -> Step:
    return await page.step({"type": "survoler", **_target(target, within, role)})


async def drag(page: Conversation, target: Target, to: Target, *, hold_ms: int = 0) -> Step:
    return await page.step({"type": "glisser", **_target(target), "vers": _target(to), **_given(maintien_ms=hold_ms)})


async def upload(
    page: Conversation, target: Target, *files: Path, within: str | None = None, role: str | None = None
) -> Step:
    paths = [os.fspath(file) for file in files]
    return await page.step({"type": "televerser", **_target(target, within, role), "fichiers": paths})


async def scroll(page: Conversation, down: int = 0, *, right: int = 0, target: Target | None = None) -> Step:
    """Scroll the page, or the panel that holds `target`, by so many pixels. With none, bring `target` into view."""
    return await page.step({"type": "defiler", **_target(target), **_given(px=down, px_x=right)})


async def wait(page: Conversation, text: str, *, timeout_ms: int | None = None) -> Step:
    """Wait for a text to show."""
    return await page.step({"type": "attendre_texte", "texte": text, **_given(timeout_ms=timeout_ms)})


async def eval(page: Conversation, script: str, target: Target | None = None) -> Any:
    """The value of a JavaScript expression or function. With a target, the function gets that element."""
    step, _ = await page.perform({"type": "evaluer", "script": script, **_target(target)})
    return page.masked_data(step.evaluation and step.evaluation.value)


async def read(page: Conversation, target: Target | None = None, *, within: str | None = None) -> str:
    """The view of the whole page, or of the record around a target."""
    _, result = await page.perform({"type": "lire", **_target(target, within)})
    return str(result["etapes"][0].get("vue", ""))


async def find(page: Conversation, words: str) -> str:
    """The view of the lines that hold those words."""
    _, result = await page.perform({"type": "chercher", "texte": words})
    return str(result["etapes"][0].get("vue", ""))


async def rows(
    page: Conversation, target: Target | None = None, *, next: str | None = None, most: int | None = None
) -> Table:
    """The page's main table or series of cards, or the one around a target. `next` names the way to its next page."""
    _, result = await page.perform({"type": "extraire", **_target(target), **_given(suivant=next, max=most)})
    step = result["etapes"][0]
    return Table(step.get("colonnes", []), step.get("lignes", []), page.note_reported(reasons_of(result)))


async def cdp(page: Conversation, method: str, params: Mapping[str, Any] | None = None) -> Json:
    """Send one raw CDP command to the current tab, and give its reply."""
    step, _ = await page.perform({"type": "cdp", "methode": method, "params": dict(params or {})})
    reply: Json = page.masked_data(step.details["reply"])
    return reply


def _target(target: Target | None, within: str | None = None, role: str | None = None) -> Json:
    if (within or role) and not isinstance(target, str):
        raise Failure(Code.BAD_SCENARIO, "within and role go with a name.")
    match Name(target or None, role, within) if isinstance(target, str) else target:
        case None:
            return {}
        case Name(text, role, context, exact):
            return {"cible": _given(texte=text, role=role, contexte=context, exact=exact)}
        case Selector(selector, frames):
            return {"selecteur": selector, **_given(iframe_chemin=frames)}
        case tuple() as point:
            return {"point": point}
    return {"id": target}


def _answer(accept: bool | str) -> Json:
    if accept is False:
        return {}
    return {"dialogue": "accepter"} | ({"reponse": accept} if isinstance(accept, str) else {})


def _given(**keys: object) -> Json:
    return {key: value for key, value in keys.items() if value}
