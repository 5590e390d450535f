"""Stream the journal's entries, oldest first, across its rotated files."""

import codecs
import os
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from journal.rotation import DAMAGE, open_journal, rotated_files

Entry = dict[str, Any]
Warn = Callable[[str], None]


def entries(path: str, warn: Warn) -> Iterator[Entry]:
    """Every whole entry. What cannot be read is told to `warn` and skipped; an unreadable `path` raises OSError."""
    for name in rotated_files(path):
        try:
            yield from _entries_of(name, warn)
        except (OSError, *DAMAGE) as error:
            warn(f"{name}: cannot be read to its end, the rest is skipped: {error}")
    # Absent before the first call, and between a rotation and the next call.
    if os.path.lexists(path):
        yield from _entries_of(path, warn)


def _entries_of(name: str, warn: Warn) -> Iterator[Entry]:
    with open_journal(name) as file:
        for number, raw in enumerate(file, 1):
            line = raw.removeprefix(codecs.BOM_UTF8).strip()
            if not line:
                continue
            try:
                entry = orjson.loads(line)
            except orjson.JSONDecodeError:
                warn(f"{name}:{number}: torn line skipped")
                continue
            if isinstance(entry, dict) and isinstance(entry.get("operation_id"), str):
                yield entry
            else:
                warn(f"{name}:{number}: line skipped: it is not a journal entry")
