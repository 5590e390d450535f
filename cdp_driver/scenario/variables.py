"""Put a scenario's variables in place of `${NAME}`: once, as text, and never in a script or a selector."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure
from cdp_driver.scenario.check import as_literal

NAME = r"[^\W\d][\w-]*"
REFERENCE = re.compile(rf"\$\{{({NAME})\}}")
# The keys that hold a URL, a value, a name or an awaited text, and those under which such keys lie.
KEYS = ("url", "valeur", "reponse", "fichiers", "cible", "vers", "suivant", "texte", "contexte", "contient", "attendu")


def given_values(assignments: Iterable[str]) -> dict[str, str]:
    """Those of `--var`. No message quotes a value, which may be private."""
    values: dict[str, str] = {}
    for name, sign, value in (one.partition("=") for one in assignments):
        if not (sign and re.fullmatch(NAME, name)):
            raise Failure(Code.BAD_USAGE, "--var takes NAME=VALUE, with a name of letters, digits, _ and -.")
        if values.setdefault(name, value) != value:
            raise Failure(Code.BAD_USAGE, f"--var gives {name} two values.")
    return values


def in_scope(declared: Mapping[str, str | None], outer: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """`outer` holds the variables of the including scenario, which come before a file's own. Raises ValueError."""
    values = dict(outer)
    for name, default in declared.items():
        if not re.fullmatch(NAME, name):
            raise ValueError(f'"{name}" cannot name a variable: use letters, digits, _ and -')
        value = given.get(name, outer.get(name, default))
        if value is None:
            raise ValueError(f"the variable {name} has no value: give --var {name}=VALUE")
        values[name] = value
    return values


def filled(words: Any, values: Mapping[str, str]) -> Any:
    """An action or a scenario, before its check, which then holds for the values too."""
    if not (values and isinstance(words, dict)):
        return words
    keys = (*KEYS, "motif") if words.get("type") == "attendre_url" else KEYS  # Elsewhere it is a regular expression.
    done = {key: _fill(key, value, values) if key in keys else value for key, value in words.items()}
    if done.get("valeur") != words.get("valeur"):  # Only the scenario's author may ask for a secret, not a variable.
        done["valeur"] = as_literal(done["valeur"])
    return done


def _fill(key: str, given: Any, values: Mapping[str, str]) -> Any:
    if isinstance(given, list):
        return [_fill(key, item, values) for item in given]
    if not isinstance(given, str):
        return filled(given, values)
    used = [name for name in REFERENCE.findall(given) if name in values]
    if sum(len(values[name]) for name in used) > limits.SCENARIO_BYTES:
        raise ValueError(f"{key} expands past the limit of {limits.SCENARIO_BYTES // 2**20} MB")

    def value_of(reference: re.Match[str]) -> str:
        value = values.get(reference[1])
        if value is None:
            return reference[0]
        return _in_url(value, given[: reference.start()]) if key == "url" else value

    return REFERENCE.sub(value_of, given) if used else given


def _in_url(value: str, before: str) -> str:
    """`${site}/find?q=${words}`: a site is taken as it is, but `a&b` stays one parameter's value."""
    if "?" in before:
        return quote(value, safe="")
    return quote(value, safe="/@:") if re.search("[/#]", before.replace("://", "")) else value
