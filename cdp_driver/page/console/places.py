"""Where an error was thrown: `cart.js:4`, or the place in the source that a source map gives for it."""

import binascii
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, unquote_to_bytes, urljoin, urlsplit

import trio

from cdp_driver.addresses import origin_of
from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import read_file
from cdp_driver.page.console.source_map import original_place
from cdp_driver.protocol.connection import Reply, Session
from cdp_driver.text import cut, decode_json

MAP_SECONDS = 3


class Place:
    def __init__(self, session: Session, frame: Json) -> None:
        self.session, self.script = session, frame.get("scriptId", "")
        self.url, self.line, self.column = frame["url"], frame["lineNumber"], frame["columnNumber"]
        self.original: tuple[str, int] | None = None

    def __str__(self) -> str:
        if self.original:
            # A bundler writes `webpack://shop/./src/cart.ts` or `../src/cart.ts`.
            name, line = re.sub(r"^(\w+://[^/]*)?(\.{0,2}/)*", "", self.original[0]).partition("?")[0], self.original[1]
        else:
            name, line = re.split("[?#]", self.url)[0].rpartition("/")[2] or "(index)", self.line
        return f"{cut(unquote(name), 200)}:{line + 1}"


class Places:
    """The debugger is enabled only for an instant, after an error: a page that throws none pays nothing."""

    def __init__(self) -> None:
        self._maps: dict[tuple[Session, str], tuple[str, str | None] | None] = {}  # By script: its map, and its frame.
        self._asked: dict[Session, Reply] = {}
        self._unmapped: list[Place] = []

    def of(self, session: Session, details: Json) -> Place | None:
        """None for a script that has no address, such as one of `evaluer`."""
        frames = (*details.get("stackTrace", {}).get("callFrames", ()), details)
        if not (frame := next((one for one in frames if one.get("url")), None)):
            return None
        place = Place(session, frame)
        self._unmapped.append(place)
        if (session, place.script) not in self._maps:
            self._maps[session, place.script] = None
            if session not in self._asked:
                session.on("Debugger.scriptParsed", lambda params: self._parsed(session, params))
            session.send("Debugger.enable", {"maxScriptsCacheSize": 0})  # It tells of every script that there is.
            self._asked[session] = session.send("Debugger.disable")
        return place

    async def map_all(self, tab: Session) -> None:
        """A map that does not come, or is damaged, leaves the place in the script."""
        places, self._unmapped = self._unmapped, []
        with trio.move_on_after(MAP_SECONDS):
            for script in dict.fromkeys((place.session, place.script) for place in places):
                with suppress(Failure):
                    await self._asked[script[0]]
                if known := self._maps[script]:
                    own = [place for place in places if (place.session, place.script) == script]
                    with suppress(Failure, ValueError, LookupError, TypeError, AttributeError, RecursionError):
                        _apply(await _load(tab, own[0], *known), own)

    def _parsed(self, session: Session, script: Json) -> None:
        if (session, script["scriptId"]) in self._maps and script.get("sourceMapURL"):
            frame = script.get("executionContextAuxData", {}).get("frameId")
            self._maps[session, script["scriptId"]] = script["sourceMapURL"], frame


def _apply(content: bytes, places: Iterable[Place]) -> None:
    source_map = decode_json(content.removeprefix(b"\xef\xbb\xbf"))
    for place in places:
        place.original = original_place(source_map, place.line, place.column)


async def _load(tab: Session, place: Place, reference: str, frame: str | None) -> bytes:
    """A map is read only from where its script came. A page must not make us fetch other hosts, or read local files."""
    if reference.startswith("data:"):
        head, _, data = reference.partition(",")
        return binascii.a2b_base64(data) if head.endswith(";base64") else unquote_to_bytes(data)
    url = urljoin(place.url, reference)
    if (
        url.startswith("file:")
        and place.url.startswith("file:")
        and os.path.isfile(path := unquote(urlsplit(url).path))
    ):
        return read_file(path, limits.SOURCE_MAP_BYTES, Code.BAD_USAGE, "the source map")
    if not origin_of(url) or origin_of(url) != origin_of(place.url):
        raise ValueError("the map is on another origin")
    session = tab if place.session.ended else place.session
    asked = {"url": url, "options": {"disableCache": False, "includeCredentials": True}}
    asked["frameId"] = frame if frame and session is place.session else session.target["targetId"]
    stream = {"handle": (await session.send("Network.loadNetworkResource", asked))["resource"]["stream"]}
    content = bytearray()
    try:
        while len(content) <= limits.SOURCE_MAP_BYTES:
            part = await session.send("IO.read", stream, secrecy="private")
            content += binascii.a2b_base64(part["data"]) if part.get("base64Encoded") else part["data"].encode()
            if part["eof"]:
                return bytes(content)
    finally:
        session.send("IO.close", stream)
    raise ValueError("the map is too large")
