"""The messages in order, each command on one row with its reply."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import orjson

from cdp_driver.protocol.traces.faults import fault
from cdp_driver.protocol.traces.pairing import Command, Pairing
from cdp_driver.protocol.traces.read import Message, compact
from cdp_driver.protocol.traces.selection import Selection

WINDOW_BYTES = 16_000_000
_ROW_BYTES = 400


@dataclass(slots=True)
class Row:
    kind: Literal["commande", "reponse", "evenement"]
    t_ms: float
    method: str
    id: int | None
    session: str
    phase: str
    params: str | None = None
    """JSON text, as is `result`: far smaller than the parsed value."""
    result: str | None = None
    fault: str | None = None
    duration_ms: float | None = None
    unanswered: bool = False

    @property
    def size(self) -> int:
        return _ROW_BYTES + len(self.params or "") + len(self.result or "")

    def as_json(self) -> str:
        fields = {
            "type": self.kind,
            "t_ms": self.t_ms,
            "methode": self.method or None,
            "id": self.id,
            "session": self.session or None,
            "phase": self.phase,
            "duree_ms": self.duration_ms,
            "erreur": self.fault,
            "sans_reponse": self.unanswered or None,
        }
        texts = {key: compact(value) for key, value in fields.items() if value is not None}
        texts |= {key: text for key, text in (("params", self.params), ("resultat", self.result)) if text}
        return compact({key: orjson.Fragment(text) for key, text in texts.items()})


def timeline(messages: Iterable[Message], selection: Selection, window: int = WINDOW_BYTES) -> Iterator[Row]:
    """Rows wait behind an open command until its reply, but `window` bytes at most: a later reply has its own row."""
    pairing = Pairing()
    held: deque[Row] = deque()
    awaited: dict[int | None, Row] = {}
    size = 0
    for message in messages:
        command = pairing.follow(message)
        if not selection.keeps(command or message):
            continue
        if not message.sent and (row := awaited.pop(message.id, None)):
            size -= row.size
            _answer(row, message, command)
        else:
            held.append(row := _row(message, command))
            if message.sent and command:
                awaited[command.id] = row
        size += row.size
        while held and (size > window or held[0].id not in awaited):
            row = held.popleft()
            awaited.pop(row.id, None)
            size -= row.size
            yield row
    for row in held:
        row.unanswered = row.id in awaited
        yield row


def _row(message: Message, command: Command | None) -> Row:
    source = command or message
    row = Row("commande", message.t_ms, source.method, message.id, source.session, message.phase)
    if "params" in message.body:
        row.params = compact(message.body["params"])
    if not message.sent:
        row.kind = "evenement" if message.method else "reponse"
        _answer(row, message, command)
    return row


def _answer(row: Row, message: Message, command: Command | None) -> None:
    row.fault = fault(message)
    if "result" in message.body:
        row.result = compact(message.body["result"])
    if command:
        row.duration_ms = round(message.t_ms - command.t_ms, 3)
