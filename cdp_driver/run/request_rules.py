"""From `--lecture-seule`, `--simuler` and `--entete` to the rules of a call, checked before the browser starts."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from cdp_driver.addresses import origin_of, to_url
from cdp_driver.config.options import Options
from cdp_driver.config.requests import RequestRules
from cdp_driver.errors import Code, Failure
from cdp_driver.secrets.redaction import Redactor

if TYPE_CHECKING:
    from cdp_driver.scenario.actions import Action
    from cdp_driver.secrets.vault import Vault

HEADER = re.compile(r"\s*([A-Za-z0-9!#$%&'*+.^_`|~-]+):[ \t]*([^\x00-\x1f\x7f]+?)\s*")
STORED = re.compile(r"depuis_secrets:(\S+)$")  # At the end, so that `Bearer ` may stand before it.
# The browser refuses to have these set.
RESERVED = r"(?i)host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|set-cookie|proxy-.*"


def request_rules(options: Options, urls: Iterable[str], vault: "Vault | None", redactor: Redactor) -> RequestRules:
    """`urls` are those of the pages that the call opens."""
    for glob in options.permitted:
        from cdp_driver.config.globs import Glob

        try:
            Glob(glob)
        except ValueError as error:
            raise Failure(Code.BAD_USAGE, f"In --permettre: {error}.") from None
    rules = RequestRules(options.read_only, options.permitted, headers=headers_for(options, urls, vault, redactor))
    if options.mocks is None:
        return rules
    from cdp_driver.scenario.mocks import load_mocks

    return rules._replace(mocks=load_mocks(options.mocks))


def check_guard(rules: RequestRules, options: Options, actions: "Iterable[Action]") -> None:
    """Refuse what would defeat the rules, or be misled by them. They may be a kept page's, and not the options'."""
    if options.checkpoint and (rules.read_only or rules.mocks):
        cause = "With --lecture-seule or --simuler, a --checkpoint would count as done the writes that were not made"
        raise Failure(Code.BAD_USAGE, f"{cause}.")
    if rules.read_only and any(action.type == "cdp" for action in actions):
        raise Failure(Code.BAD_USAGE, "A raw cdp command could lift the guard of --lecture-seule, so it is refused.")


def headers_for(
    options: Options, urls: Iterable[str], vault: "Vault | None", redactor: Redactor
) -> dict[str, dict[str, str]]:
    headers = _parse(options.headers)
    if not headers:
        return {}
    origins = set()
    for url in urls:
        with suppress(Failure):  # In a batch, that URL alone fails.
            origins.add(origin_of(to_url(url)))
    goes_to_kept_page = options.keep_page and not origins  # Its origin is known only once it is taken over.
    if not any(origins) and not goes_to_kept_page:
        raise Failure(Code.BAD_USAGE, "--entete goes to the origin of the opened page, so it needs an http(s) --url.")
    return {
        origin: {name: _resolve(value, origin, vault, redactor) for name, value in headers.items()}
        for origin in filter(None, origins)
    }


def _parse(given: Iterable[str]) -> dict[str, str]:
    """No message quotes a value."""
    headers: dict[str, str] = {}
    for found in map(HEADER.fullmatch, given):
        if not found:
            raise Failure(Code.BAD_USAGE, "--entete takes 'Name: value', on one line, with a value that is not empty.")
        if re.fullmatch(RESERVED, found[1]):
            raise Failure(Code.BAD_USAGE, f"--entete cannot set {found[1]}, which is the browser's own.")
        if found[1].lower() in map(str.lower, headers):
            raise Failure(Code.BAD_USAGE, f"--entete gives {found[1]} twice. Join its values with a comma.")
        if "depuis_secrets" in found[2] and not STORED.search(found[2]):
            raise Failure(Code.BAD_USAGE, f"--entete names a secret at its end: '{found[1]}: depuis_secrets:KEY'.")
        headers[found[1]] = found[2]
    return headers


def _resolve(value: str, origin: str, vault: "Vault | None", redactor: Redactor) -> str:
    if stored := STORED.search(value):
        assert vault
        value = value[: stored.start()] + vault.for_header(stored[1], origin)
        if re.search(r"[\x00-\x1f\x7f]", value):
            raise Failure(
                Code.SECRET_MISSING, f"The secret {stored[1]} cannot be a header's value: it is not one line."
            )
    redactor.learn(value)
    if credential := re.fullmatch(r"(?i)(?:bearer|basic|token) +(\S+)", value):
        redactor.learn(credential[1])
    return value
