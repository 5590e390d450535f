"""URLs: as callers give them, as the journal keeps them, and whether two name one page."""

import os
import re

from cdp_driver.errors import Failure

HOST_AND_PORT = re.compile(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+):\d{1,5}([/?#].*)?", re.DOTALL)


def to_url(given: str) -> str:
    address = given.strip()
    if re.match(r"(?i)https?://[^/?#\s]|file:/", address):
        return address
    if os.path.isfile(given):
        from pathlib import Path

        return Path(os.path.abspath(given)).as_uri()
    if HOST_AND_PORT.fullmatch(address):
        return f"http://{address}"
    kinds = "an http, https or file URL, host:port, or the path of a file that exists"
    raise Failure("usage_invalide", f'"{for_journal(given)}" is no address. Give {kinds}.')


def for_journal(url: str) -> str:
    """Without user, password, query, fragment, or a part of the path that looks like a token."""
    bare = re.sub(r"^([^/]*//)?[^/]*@", r"\1", re.split(r"[?#;]", url)[0])
    if bare.startswith("file:"):
        return bare
    return re.sub(r"(?<=\w/)[^/]+|(?<=/)[^/]+$", lambda part: "***" if _is_token(part[0]) else part[0], bare)[:2000]


def _is_token(part: str) -> bool:
    dense = any(len(word) >= 20 and not word.isalpha() for word in re.findall(r"[A-Za-z0-9]+", part))
    mixed = len(part) >= 24 and len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", part)) >= 4
    return (dense or mixed) and ":" not in part.partition(".")[2]


def same_page(one: str, other: str) -> bool:
    """A fragment counts only if it is a route."""
    return _page_of(one) == _page_of(other)


def _page_of(url: str) -> tuple[object, ...]:
    from urllib.parse import parse_qsl, unquote, urlsplit

    parts = urlsplit(url)
    host = re.sub(r":(80|443)$", "", parts.netloc.rpartition("@")[2].lower())
    route = parts.fragment.strip("/!") if parts.fragment.startswith(("/", "!")) else ""
    return parts.scheme, host, unquote(parts.path).rstrip("/"), sorted(parse_qsl(parts.query)), route


def host_of(url: str) -> str | None:
    """As the browser writes it. A file, or a sandboxed frame, has none."""
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(url)
        return (parts.hostname or "").encode("idna").decode() if parts.scheme in ("http", "https") else None
    except ValueError:
        return None
