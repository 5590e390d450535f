"""From the address that `--cdp-url` gives to the browser's websocket.

A hosted browser tells its address as it sees it from inside: with another host, or no port, path or token. So only the
path and the query are taken from what it tells, and the host, the port and the login stay the caller's.
"""

import re
from contextlib import suppress
from typing import NamedTuple

import httpx
import orjson

from cdp_driver.protocol.transport import LinkLost

ANSWER_SECONDS = 10
CONSENT_PATH = "/devtools/browser"
START_ONE = "Start one with --remote-debugging-port."
CONSENT = (
    "It has no /json/version. Chrome has none if debugging was switched on in chrome://inspect: a person must then "
    f"allow each call in its window. For a hosted browser, give its ws:// address. Else: {START_ONE}"
)


class Endpoint(NamedTuple):
    websocket: str
    advice: str = START_ONE  # For when it cannot be opened.


async def find_endpoint(url: str) -> Endpoint:
    try:
        given = _parsed(url)
        if given.scheme.startswith("ws") and "/devtools/page/" not in given.path:
            return Endpoint(await _as_accepted(url, given))
        answer = await _get(given, "version")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        raise LinkLost("it does not answer /json/version") from None
    base = given.copy_with(scheme=given.scheme.replace("http", "ws"), host=answer.url.host)
    if answer.status_code == 404:
        return Endpoint(str(base.copy_with(path=_prefix(given) or CONSENT_PATH)), CONSENT)
    try:
        told = httpx.URL(orjson.loads(answer.content)["webSocketDebuggerUrl"])
    except (ValueError, KeyError, TypeError, httpx.InvalidURL):
        raise LinkLost(f"its /json/version has the status {answer.status_code}, and names no websocket") from None
    return Endpoint(str(joined(base, told, answered_at=answer.url.path.removesuffix("/json/version"))))


def joined(given: httpx.URL, told: httpx.URL, *, answered_at: str) -> httpx.URL:
    """`answered_at` is the path under which /json/version lay: a proxy may have put the browser there."""
    if told.path == "/":
        path = _prefix(given) or "/"
    else:
        path = told.path if told.path.startswith(f"{answered_at}/") else answered_at + told.path
    added = [pair for pair in told.query.split(b"&") if pair.partition(b"=")[0].decode() not in given.params]
    return given.copy_with(path=path, query=b"&".join(filter(None, (given.query, *added))) or None)


async def listed_targets(url: str) -> list[object]:
    """The ids of the browser's tabs, the one used last first. Empty if it does not say."""
    with suppress(httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError, KeyError):
        return [target["id"] for target in orjson.loads((await _get(_parsed(url), "list")).content)]
    return []


def _parsed(url: str) -> httpx.URL:
    url = f"127.0.0.1:{url}" if url.isdecimal() else url  # A bare number would be taken for a host.
    return httpx.URL(url if "://" in url else f"http://{url}")


def _prefix(given: httpx.URL) -> str:
    """The path that a proxy has put before the browser's own: `/a` for `/a/json/version`."""
    return re.sub(r"/(json|devtools)(/.*)?$", "", given.path).rstrip("/")


async def _as_accepted(url: str, given: httpx.URL) -> str:
    """A websocket's URL, with its host as the browser accepts it. Behind TLS a proxy answers, which needs the name."""
    if given.scheme == "ws" and not re.fullmatch(r"localhost|[\d.]+|.*:.*", given.host):
        with suppress(httpx.HTTPError):
            return str(given.copy_with(host=(await _get(given, "version")).url.host))
    return url


async def _get(given: httpx.URL, topic: str) -> httpx.Response:
    """One of the JSON pages beside a browser's websocket: under the given path, else at the root."""
    async with httpx.AsyncClient(trust_env=False, timeout=ANSWER_SECONDS) as client:
        for prefix in dict.fromkeys((_prefix(given), "")):
            address = given.copy_with(scheme=given.scheme.replace("ws", "http"), path=f"{prefix}/json/{topic}")
            if (answer := await _ask(client, address)).is_success:
                break
        return answer


async def _ask(client: httpx.AsyncClient, address: httpx.URL) -> httpx.Response:
    async with client.stream("GET", address) as response:
        reached = response.extensions["network_stream"].get_extra_info("server_addr")[0]
        # Chromium refuses every name but localhost, such as a service's in Docker Compose. It takes its address.
        if (await response.aread()).startswith(b"Host header is specified"):
            return await client.get(address.copy_with(host=reached))
        return response
