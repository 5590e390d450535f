"""Answer a query on the journal with lines to print."""

from collections.abc import Iterator
from itertools import chain

import orjson

from journal import layout
from journal.append import on_one_line
from journal.query import Query
from journal.read import Warn, entries


class JournalError(Exception):
    """The journal cannot be read, or lacks the operation asked for."""


def report(path: str, query: Query, warn: Warn, *, as_json: bool) -> Iterator[str]:
    try:
        chosen = iter(query.select(entries(path, warn)))
        first = next(chosen, None)
        if first is None:
            if query.operation is not None:
                raise JournalError(f"no operation {query.operation!r} matches in {path}; `diwall journal` lists them")
            warn(f"no entry {'' if query == Query(last=query.last) else 'matches '}in {path}")
        elif as_json:
            yield from (on_one_line(orjson.dumps(entry)).decode() for entry in chain([first], chosen))
        else:
            yield from (layout.table if query.operation is None else layout.in_full)(chain([first], chosen))
    except OSError as error:
        raise JournalError(f"cannot read the journal {path}: {error.strerror or error}") from error
