"""Check one scenario's keys and actions, and give each value its type. Faults are ValueErrors."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from cdp_driver import original
from cdp_driver.errors import Json
from cdp_driver.scenario import locators
from cdp_driver.scenario.actions import EXCLUSIVE
from cdp_driver.scenario.grammar import KEYS, SCENARIO_KEYS, VERBS
from cdp_driver.scenario.language import SECRET, TOTP, Parameter
from cdp_driver.scenario.locators import NAME_KEYS, PLACE
from cdp_driver.scenario.parse import Unquoted
from cdp_driver.text import repaired

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
LABELS = ("nom", "description", "intention", "commentaire")  # One that is left empty counts as not given.
WHOLE_NUMBER = r"[+-]?[0-9]{1,18}(\.0+)?"
NUMBER = r"[+-]?[0-9]{1,18}(\.[0-9]+)?"
EXPECTED = {
    "text": "a text that is not empty",
    "any text": "a text",
    "texts": "a list of texts",
    "integer": "a whole number",
    "number": "a number",
    "flag": "true or false",
    "value": "a text, a number, true, false or a list of texts",
    "object": "an object",
    "text by name": "an object of names and texts",
    "name": "a name, or an object with texte or contexte, and perhaps role",
    "point": "two numbers: [x, y]",
    "target": "an object with id, selecteur, cible or point",
    "actions": "a list of actions",
}


def check_scenario(data: Any) -> Json:
    """One action, a list or a scenario, as a scenario. Its actions are left for `check_action`."""
    if isinstance(data, list):
        return {"actions": data}
    if not isinstance(data, dict):
        raise ValueError("it must hold an action, a list of actions, or an object with url and actions")
    if "actions" not in data and data.keys() & {"type", "id", "cible"}:
        return {"actions": [data]}
    return check_keys(data, SCENARIO_KEYS)


def check_action(data: Any) -> Json:
    if not isinstance(data, dict):
        raise ValueError('an action is an object, such as {"id": 7}')
    data = original.in_current_words(data)
    if not data.keys() & {"type", "id", "cible"}:
        known = (*sorted(KEYS), "type")
        odd = next((f": {unknown('key', key, known)}" for key in data if key not in (*known, *VERBS)), "")
        verb_as_key = next((f': write {{"type": "{key}", …}}' for key in data if key in VERBS.keys() - KEYS), "")
        raise ValueError(f'it has no "type", and no "id" or "cible"{verb_as_key or odd}')
    name = data.get("type", implied_type(data))
    name = name.strip().lower() if isinstance(name, str) else name
    if not isinstance(name, str) or name not in VERBS:
        raise ValueError(unknown("action", str(name), VERBS))
    verb = VERBS[name]
    action = check_keys({key: value for key, value in data.items() if key != "type"}, verb.keys)
    for options in (*((key,) for key in verb.required), verb.one_of):
        if options and not any(key in action for key in options):
            raise ValueError(f"{name} needs {' or '.join(options)}")
    _check_exclusive(name, action)
    action = {"type": str(name), **{"id" if key == "id_som" else key: value for key, value in action.items()}}
    if "reponse" in action and action.get("dialogue") != "accepter":
        raise ValueError('reponse goes with "dialogue": "accepter"')
    if action.get("iframe_chemin") == []:
        raise ValueError("iframe_chemin needs at least one selector")
    verb.action.check(action)
    return action


def implied_type(action: Json) -> str:
    return ("remplir" if "valeur" in action else "cliquer") + ("_som" if "id" in action else "")


def as_literal(value: object) -> object:
    """A fill's value that is to be typed as it stands, even if it is a word such as "depuis_secrets_totp"."""
    asks_for_secret = original.in_current_words({"valeur": value})["valeur"] in (SECRET, TOTP)
    return [value] if asks_for_secret else value  # A list of one text fills alike, and never asks for a secret.


def _check_exclusive(name: str, action: Json) -> None:
    for group in EXCLUSIVE:
        given = [key for key in group if key in action]
        if len(given) > 1:
            raise ValueError(f"{name} takes only one of {' and '.join(given)}")


def unknown(what: str, word: str, valid: Iterable[str]) -> str:
    from difflib import get_close_matches

    words = list(valid)
    if nearest := get_close_matches(word.strip().lower(), words, 1, 0.5):
        return f'unknown {what} "{word}"; did you mean "{nearest[0]}"?'
    return f'unknown {what} "{word}"; the valid ones are {", ".join(words)}'


def check_keys(data: Json, keys: Mapping[str, Parameter]) -> Json:
    typed = {}
    for name, value in data.items():
        if name not in keys:
            raise ValueError(unknown("key", name, keys))
        key = keys[name]
        if name in LABELS and value in (None, ""):
            continue
        if value is None and key.kind != "json":
            raise ValueError(f'{name} has no value (in YAML, quote a value that is empty, "null" or starts with #)')
        try:
            typed[name] = _convert(value, key)
        except TypeError:
            bracketed = key.kind.endswith("text") and isinstance(value, list | dict)
            hint = " (in YAML, quote a value that starts with [ or {)" if bracketed else ""
            raise ValueError(f"{name} must be {EXPECTED[key.kind]}{hint}") from None
        if key.choices and typed[name] not in key.choices:
            raise ValueError(unknown(f"value of {name}", typed[name], key.choices))
        numbers = {"integer": [typed[name]], "number": [typed[name]], "point": typed[name]}.get(key.kind, ())
        if not all(key.bounds[0] <= number <= key.bounds[1] for number in numbers):
            raise ValueError(f"{name} must lie between {key.bounds[0]} and {key.bounds[1]}")
        if key.check:
            key.check(typed[name])
    return typed


def _convert(value: Any, key: Parameter) -> Any:
    match key.kind, value:
        case "text", str() if value:
            return _text(value)
        case "any text" | "value", str():
            return _text(value)
        case "texts", str() if value:
            return [_text(value)]
        case "texts" | "value", list() if key.kind == "value" or "" not in value:
            return [_text(item) for item in value]
        case "flag" | "value", bool():
            return value
        case "flag", str() if value.lower() in FLAGS:
            return FLAGS[value.lower()]
        case "integer", str() if re.fullmatch(WHOLE_NUMBER, value):
            return int(value.partition(".")[0])
        case "number", str() if re.fullmatch(NUMBER, value):
            return float(value)
        case ("json", _) | ("object", dict()):
            return _json(value)
        case "text by name", dict():
            return {_text(name): _scalar(item) for name, item in value.items()}
        case "name", str() if value.strip():
            return {"texte": _text(value)}
        case "name", dict():
            words = check_keys(value, NAME_KEYS)
            if words.get("texte", "").strip() or words.get("contexte", "").strip():
                return words
        case "point", [str(x), str(y)] if re.fullmatch(NUMBER, x) and re.fullmatch(NUMBER, y):
            return float(x), float(y)
        case "target", dict() if value:
            place = check_keys(value, {name: locators.KEYS[name] for name in PLACE})
            _check_exclusive("vers", place)
            return place
        case "actions", list():
            return value
    raise TypeError


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    if repaired(value) != value:
        raise ValueError("a text holds half a surrogate pair, or bytes that are not UTF-8")
    return str(value)


def _scalar(value: Any) -> str | None:
    return None if value is None else str(value).lower() if isinstance(value, bool) else _text(value)


def _json(value: Any) -> Any:
    if isinstance(value, list):
        return [_json(item) for item in value]
    if isinstance(value, dict):
        return {_text(key): _json(item) for key, item in value.items()}
    if isinstance(value, Unquoted) and re.fullmatch(
        r"(?i)true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?(e[+-]?\d+)?", value
    ):
        return orjson.loads(value.lower())
    return _text(value) if isinstance(value, str) else value
