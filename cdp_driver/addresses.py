"""URLs: as callers give them, as the journal keeps them, and whether two name one page."""

import os
import re

from cdp_driver.errors import Code, Failure

HOST_AND_PORT = re.compile(r"([^/?#@\s]+@)?(\[[0-9a-fA-F:.]+\]|[\w.-]+):\d{1,5}([/?#].*)?", re.DOTALL)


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
    raise Failure(Code.BAD_USAGE, f'"{for_journal(given)}" is no address. Give {kinds}.')


def with_scheme(url: str) -> str:
    """`localhost:8000` is `http://localhost:8000`. Any other text is left as it is."""
    return f"http://{url}" if HOST_AND_PORT.fullmatch(url) else url


def for_journal(url: str) -> str:
    """The URL without its login, query and fragment. A part of its path that looks like a token is masked."""
    scheme, rest = re.findall(r"(?s)^(\s*[A-Za-z][\w+.-]*://)?(.*)", url)[0]
    # A password that was not escaped may hold the very characters that end a host.
    broken = re.match(r"[^/?#@\[:]*:(?!\d+[/?#])", rest) and not re.match(r"[^/?#]*@[\w.:\[\]-]+([/?#]|$)", rest)
    rest = rest.rpartition("@")[2] if broken else re.sub(r"^[^/?#]*@", "", rest)
    host, *parts = re.split(r"[?#;]", rest)[0].split("/")
    if not url.startswith("file:"):
        parts = ["***" if is_token(part) else part for part in parts]
    return "/".join((scheme + host, *parts))[:2000]


def is_token(part: str) -> bool:
    """Whether a text looks random, as a key or a UUID does. A slug such as `how-to-ship-an-order-2024` does not."""
    dense = any(len(word) >= 20 and not word.isalpha() for word in re.findall(r"[A-Za-z0-9]+", part))
    mixed = len(part) >= 24 and len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", part)) >= 4
    jumbled = len(part) >= 20 and len(re.findall(r"[a-z][A-Z]{2}|[A-Z][a-z]?[A-Z]", part)) >= 4
    return dense or mixed or jumbled or bool(re.search(r"(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", part))


def login_of(url: str) -> tuple[str, str] | None:
    """The user and the password that a URL carries. A service's key often stands as a user with no password."""
    if not (found := re.match(r"(?:[^/]*//)?([^/?#:]*):?([^/?#]*)@", url)) or not any(found.groups()):
        return None
    from urllib.parse import unquote

    return unquote(found[1]), unquote(found[2])


def without_login(url: str) -> str:
    """Only for a URL that the browser wrote: a `/` or a `?` in the password must be escaped."""
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def same_page(one: str, other: str) -> bool:
    """A fragment counts only if it is a route: `#/orders` does, and `#top` does not."""
    return page_of(one) == page_of(other)


def page_of(url: str) -> tuple[object, ...]:
    """The parts of a URL that decide which page it names, each in one spelling."""
    from urllib.parse import parse_qsl, unquote, urlsplit

    try:
        parts = urlsplit(url)
    except ValueError:
        return (url,)
    host = re.sub(r":(80|443)$", "", parts.netloc.rpartition("@")[2].lower())
    route = parts.fragment.strip("/!") if parts.fragment.startswith(("/", "!")) else ""
    return parts.scheme, host, unquote(parts.path).rstrip("/"), sorted(parse_qsl(parts.query)), route


def host_of(url: str) -> str | None:
    """The host, as the browser writes it. A file, or a sandboxed frame, has none."""
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(url)
        return _in_ascii(parts.hostname or "") if parts.scheme in ("http", "https") else None
    except ValueError:
        return None


def origin_of(url: str) -> str | None:
    """The origin, always with its port: `https://a.example:443`."""
    from urllib.parse import urlsplit

    if not (host := host_of(url)):
        return None
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def _in_ascii(host: str) -> str:
    """By UTS 46, as browsers do. Python's own codec is older, and turns straße.example into strasse.example."""
    if host.isascii():
        return host
    import idna

    # Not `idna.encode`, which refuses names that browsers open, such as those with an underscore or an emoji.
    labels = idna.uts46_remap(host, std3_rules=False).split(".")
    return ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
