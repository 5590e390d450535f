"""A console message as the browser's own console would print it."""

import re
from collections import deque

from cdp_driver.errors import Json


def message_of(arguments: list[Json]) -> str:
    """`console.error("%s has %d rows", "Orders", 3)` gives "Orders has 3 rows". V8 has converted each value."""
    rest = deque(map(printed, arguments))

    def fill(specifier: re.Match[str]) -> str:
        if specifier[0] == "%%":
            return "%"
        if not rest:
            return specifier[0]
        value = rest.popleft()
        return "" if specifier[0] == "%c" else value  # %c takes a style.

    if len(arguments) > 1 and arguments[0]["type"] == "string":
        rest.appendleft(re.sub(r"%[sdifoOc%]", fill, rest.popleft()))
    return " ".join(rest)


def entry_text(entry: Json) -> str | None:
    """The text of a `Log` entry. None for the favicon, which the browser asks for by itself."""
    url = entry.get("url", "")
    if url.endswith("/favicon.ico"):
        return None
    return f"{entry['text']} ({url})" if entry["source"] == "network" else str(entry["text"])


def printed(argument: Json) -> str:
    return str(argument.get("value", argument.get("description", argument["type"]))).partition("\n    at ")[0]
