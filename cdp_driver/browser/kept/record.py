"""What a kept page's folder says of it. The keeper reads `seconds`, `expires` and `acted`."""

import os
from typing import NamedTuple

import orjson

from cdp_driver.browser.kept import keeper
from cdp_driver.errors import Json
from cdp_driver.files import writing
from cdp_driver.version import VERSION


class Record(NamedTuple):
    name: str
    launch: Json  # The browser's whole `Launch`.
    display: Json
    version: str = VERSION
    group: int = 0  # The browser's process group, once it is started.
    namespace: str | None = None  # The PID namespace in which that number holds.
    seconds: int = 0  # How long it waits after a call.
    expires: float | None = None  # Since the epoch. None while a call has the page.
    next_id: int = 1  # Above the id of every command whose reply may still be in the pipe.
    opened: bool = False  # A first call that is killed before this leaves a blank browser, which is no page.
    handed_over: bool = False  # The last call ended in order, so its protocol sessions can be used again.
    product: str = ""
    attachments: list[Json] = []  # noqa: RUF012  The protocol sessions, parents first.
    url: str = ""
    acted: bool = False  # A call had steps, so the page may have writes to make before it ends.
    journal: str = ""  # That of the last call. Writes that are made at the expiry get their line there.


def read_record(folder: str) -> Record | None:
    """None if the folder is being removed."""
    try:
        with open(os.path.join(folder, keeper.RECORD), "rb") as file:
            stored = orjson.loads(file.read())
    except (OSError, orjson.JSONDecodeError):
        return None
    # The page of another version must still be listed, and ended.
    return Record(**{key: value for key, value in stored.items() if key in Record._fields})


def write_record(folder: str, record: Record) -> None:
    with writing(path := os.path.join(folder, keeper.RECORD)):
        keeper.replace(path, orjson.dumps(record._asdict()))
