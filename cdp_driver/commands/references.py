"""The references that `watch` compares with: an image, and beside it what is known of its page."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

import orjson

from cdp_driver.addresses import for_journal, page_of
from cdp_driver.commands.page_text import Line, Word
from cdp_driver.config.display import Display
from cdp_driver.config.settings import references_folder
from cdp_driver.config.watch import Zone
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import read_file, replace_file
from cdp_driver.locks import locked

FORMAT = 2
IMAGE = "reference.png"
FILE_BYTES = 256 * 2**20


class Reference(NamedTuple):
    """A saved look of a page. For a bare image given to --comparer-pixel, only `png` is known."""

    png: bytes
    zones: tuple[Zone, ...] = ()  # Where the excluded elements stood when it was saved.
    url: str | None = None  # As the journal keeps it.
    display: Display | None = None
    status: int | None = None
    text: list[Line] | None = None
    selectors: tuple[str, ...] = ()  # Those that were excluded when it was saved.
    site: str | None = None  # None if it may be compared with any site.


def folder_of(name: str | None, url: str | None) -> str:
    if name is None and url is None:
        raise Failure(Code.BAD_USAGE, "With no --url, give the reference a name with --nom.")
    if name is None:
        from hashlib import sha256

        words = re.findall(r"[A-Za-z0-9]+", for_journal(url or "").partition("//")[2])
        name = f"{'-'.join(words)[:60]}-{sha256(orjson.dumps(page_of(url or ''))).hexdigest()[:8]}"
    elif not re.fullmatch(r"\w[\w .@+-]{0,59}", name):
        raise Failure(
            Code.BAD_USAGE, "--nom takes up to 60 letters, digits, spaces, dots and dashes, a letter or digit first."
        )
    return os.path.abspath(os.path.join(references_folder(), name))


def site_of(url: str) -> str:
    """The host and the port, as a folder may be named: `localhost_8000`."""
    _, host, *_ = *page_of(url), ""
    return re.sub(r"[^\w.-]|^\.", "_", str(host))[:200] or "file"


def save(folder: str, reference: Reference, url: str) -> str:
    """The first site to use a name gets `home/reference.png`. Another gets `home/localhost_8000/reference.png`."""
    notes = {
        "format": FORMAT,
        "site": site_of(url),
        "url": for_journal(url),
        "status": reference.status,
        "display": (reference.display or Display()).written(),
        "zones": reference.zones,
        "selectors": reference.selectors,
        "text": [[tuple(word) for word in line] for line in reference.text or ()],
    }
    with locked(first := os.path.join(folder, IMAGE), wait=True):
        path = _own_path(folder, url)
        if not os.path.exists(path) and _owner(first) in (None, site_of(url)):
            path = first
        replace_file(_notes_of(path), orjson.dumps(notes))
        replace_file(path, reference.png)
    return path


def find(folder: str, url: str) -> tuple[str, Reference]:
    """The reference of that site, and its path."""
    path = _own_path(folder, url)
    path = path if os.path.exists(path) else os.path.join(folder, IMAGE)
    if not os.path.exists(path):
        raise Failure(Code.BAD_USAGE, f"There is no reference at {path}. Save one first with --sauver-reference.")
    reference = _with_notes(path, _image(path))
    if reference.site not in (None, site_of(url)):
        advice = f"Save one for this site with --sauver-reference, or compare the two with --comparer-pixel {path}"
        raise Failure(Code.BAD_USAGE, f"The reference of that name is of another site, {reference.url}. {advice}")
    return path, reference


def load(path: str) -> Reference:
    """An image that the caller names. It may be a saved reference, and another program's notes may lie beside it."""
    png = _image(path)
    with suppress(Failure):
        return _with_notes(path, png)
    return Reference(png)


def _own_path(folder: str, url: str) -> str:
    return os.path.join(folder, site_of(url), IMAGE)


def _owner(path: str) -> str | None:
    with suppress(Failure, ValueError, KeyError, TypeError):
        return site_of(_read_notes(path)["url"])
    return None


def _image(path: str) -> bytes:
    png = read_file(path, FILE_BYTES, Code.BAD_USAGE, "the reference")
    if not png.startswith(b"\x89PNG"):
        raise Failure(Code.BAD_USAGE, f"The reference {path} is not a PNG file.")
    return png


def _with_notes(path: str, png: bytes) -> Reference:
    if not os.path.exists(_notes_of(path)):
        return Reference(png)
    try:
        notes = _read_notes(path)
        if notes["format"] == 1:
            from cdp_driver.formats.reference1 import upgraded

            notes = upgraded(notes)
        elif notes["format"] != FORMAT:
            raise ValueError
        return Reference(
            png,
            zones=tuple((float(x), float(y), float(w), float(h)) for x, y, w, h in notes["zones"]),
            url=str(notes["url"]),
            display=Display.read(notes["display"], Code.BAD_USAGE),
            status=notes["status"] and int(notes["status"]),
            text=notes["text"] and [[_word(*word) for word in line] for line in notes["text"]],
            selectors=tuple(notes["selectors"]),
            site=notes["site"],
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        message = f"{_notes_of(path)} is damaged, or of another format. Save the reference again."
        raise Failure(Code.BAD_USAGE, message) from None


def _word(text: str, x: int, y: int, within: list[str]) -> Word:
    return Word(str(text), int(x), int(y), tuple(within))


def _read_notes(path: str) -> Json:
    notes: Json = orjson.loads(read_file(_notes_of(path), FILE_BYTES, Code.BAD_USAGE, "the reference's notes"))
    return notes


def _notes_of(path: str) -> str:
    return f"{path.removesuffix('.png')}.json"
