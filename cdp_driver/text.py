"""Page text as messages and results quote it."""

from collections.abc import Callable

import orjson

Redact = Callable[[str], str]


def cut(text: str, length: int = 80) -> str:
    """Mask secrets first: a cut could leave the start of one in sight."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def quoted(text: str) -> str:
    return orjson.dumps(text).decode()
