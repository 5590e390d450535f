"""The views of a trace file, each as lines to print."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from cdp_driver.protocol.traces import layout
from cdp_driver.protocol.traces.perfetto import export
from cdp_driver.protocol.traces.read import Message, TraceError, compact, messages
from cdp_driver.protocol.traces.selection import Selection
from cdp_driver.protocol.traces.summary import summarise
from cdp_driver.protocol.traces.timeline import Row, timeline


@dataclass(frozen=True)
class Report:
    """Reads `file` once, so it may be a pipe. The lines hold page text as it is: escape them for a terminal."""

    file: BinaryIO
    selection: Selection
    as_json: bool
    warn: Callable[[str], None]

    def summary(self) -> Iterator[str]:
        summary = summarise(self._messages(), self.selection)
        return iter([compact(summary)]) if self.as_json else layout.summary_lines(summary)

    def timeline(self) -> Iterator[str]:
        rows = timeline(self._messages(), self.selection)
        empty = True
        for line in map(Row.as_json, rows) if self.as_json else layout.timeline_lines(rows):
            empty = False
            yield line
        if empty:
            self.warn("no message fits the filters")

    def perfetto(self, path: str) -> Iterator[str]:
        if os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(self.file.fileno())):
            raise TraceError(f"{path} is the trace itself: export to another file")
        try:
            count = export(self._messages(), self.selection, path)
        except OSError as error:
            raise TraceError(f"cannot write {path}: {error.strerror}") from error
        if self.as_json:
            yield compact({"perfetto": os.path.abspath(path), "evenements": count})
        else:
            yield f"Wrote {count} events to {path}; open it in https://ui.perfetto.dev"

    def _messages(self) -> Iterator[Message]:
        name = getattr(self.file, "name", "<stdin>")
        try:
            yield from messages(self.file, name, self.warn)
        except OSError as error:
            raise TraceError(f"cannot read {name}: {error.strerror}") from error
