"""From typed locators back to a scenario's words: an action as a recording holds it."""

import os

from cdp_driver.addresses import without_login
from cdp_driver.config.options import Options
from cdp_driver.errors import Json
from cdp_driver.scenario.actions import Action
from cdp_driver.scenario.grammar import OPTION_KEYS, VERBS
from cdp_driver.scenario.language import SECRET, TOTP
from cdp_driver.scenario.locators import FRAME, TARGET, Name, Selector
from cdp_driver.text import Redact

IN_FRAME = {"cliquer": "cliquer_iframe", "remplir": "remplir_iframe"}


def head_of(url: str, options: Options) -> Json:
    """The top-level keys of a new recording. It has no numbers, so no som_brut; an intention is one call's only."""
    own = {key: getattr(options, field) for key, field in OPTION_KEYS.items() if key not in ("som_brut", "intention")}
    return {key: value for key, value in (own | {"url": url}).items() if value} | options.display.written()


def words_of(action: Action) -> Json:
    """The action's words for a recording. Files to upload get absolute paths, so it replays from any folder."""
    words: Json = dict(action.words)
    words["type"] = action.type.removesuffix("_som")
    if "fichiers" in words:
        words["fichiers"] = [os.path.abspath(path) for path in words["fichiers"]]
    return words


def takes_frames(words: Json) -> bool:
    return words["type"] in IN_FRAME


def with_target(words: Json, locator: Name | Selector) -> Json:
    kind = IN_FRAME[words["type"]] if isinstance(locator, Selector) and locator.frames else words["type"]
    return {"type": kind} | _placed({key: value for key, value in words.items() if key != "type"}, locator)


def with_destination(words: Json, locator: Name | Selector) -> Json:
    return words | {"vers": _placed(words["vers"], locator)}


def with_secret(words: Json, key: str) -> Json:
    """Whichever way it was typed, a secret goes in by a fill."""
    kind = "remplir_iframe" if words.keys() & FRAME else "remplir"
    kept = {name: value for name, value in words.items() if name in VERBS[kind].keys}
    return {"type": kind, **kept, "valeur": SECRET, "secret_cle": key}


def with_comment(words: Json, comment: str) -> Json:
    return words | {"commentaire": f"{words.get('commentaire', '')} {comment}".strip()}


def _placed(words: Json, locator: Name | Selector) -> Json:
    return _spelled(locator) | {key: value for key, value in words.items() if key not in TARGET}


def _spelled(locator: Name | Selector) -> Json:
    if isinstance(locator, Selector):
        return ({"iframe_chemin": list(locator.frames)} if locator.frames else {}) | {"selecteur": locator.text}
    parts = {"role": locator.role, "texte": locator.text, "contexte": locator.context, "exact": locator.exact or None}
    given = {key: value for key, value in parts.items() if value is not None}
    return {"cible": locator.text if given.keys() == {"texte"} else given}


def masked(words: Json, redact: Redact) -> Json:
    """Mask the secrets in an action. The language's own words stay, even if a secret spells one."""

    def mask(value: object) -> object:
        if isinstance(value, dict):
            return {key: mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [mask(item) for item in value]
        return redact(value) if isinstance(value, str) else value

    own = ("type", "secret_cle", "valeur") if words.get("valeur") in (SECRET, TOTP) else ("type",)
    if "url" in words:
        words = words | {"url": without_login(words["url"])}
    return {key: value if key in own else mask(value) for key, value in words.items()}
