"""Work out where a call's time went, in one pass and bounded memory."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cdp_driver.protocol.traces.faults import fault
from cdp_driver.protocol.traces.pairing import Command, Pairing
from cdp_driver.protocol.traces.read import START_UP, Json, Message
from cdp_driver.protocol.traces.selection import Selection

RANKED = 10
SILENCES = 5
LISTED = 50


def summarise(messages: Iterable[Message], selection: Selection) -> Json:
    """The summary as JSON. Phases and silences are those of the whole trace, whatever the selection."""
    pairing, clock, traffic = Pairing(), _Clock(), _Traffic()
    for message in messages:
        clock.advance(message, pairing)
        command = pairing.follow(message)
        clock.last_seen = _name(message, command)
        if selection.keeps(command or message):
            traffic.count(message, command)
    unanswered = [command for command in pairing.pending.values() if selection.keeps(command)]
    return {
        "duree_ms": _ms(clock.now),
        "totaux": {
            "commandes": traffic.commands,
            "evenements": traffic.events.total(),
            "erreurs": traffic.fault_count,
            "sans_reponse": len(unanswered),
        },
        "phases": [
            {
                "phase": name,
                "debut_ms": _ms(phase.start),
                "duree_ms": _ms(phase.duration),
                "part": round(phase.duration / clock.now, 4) if clock.now else 0,
                "commandes": phase.commands,
            }
            for name, phase in clock.phases.items()
        ],
        "commandes_lentes": traffic.slowest.rows(),
        "methodes": [
            {"methode": method, "nombre": traffic.answered[method], "duree_ms": _ms(total)}
            for method, total in heapq.nlargest(RANKED, traffic.time.items(), key=lambda item: item[1])
        ],
        "silences": clock.silences.rows(),
        "erreurs": traffic.faults,
        "sans_reponse": [_timed(command, clock.now) for command in unanswered[:LISTED]],
        "evenements": dict(traffic.events.most_common()),
    }


class _Longest:
    """The few longest of a stream of durations."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._added = 0
        self._heap: list[tuple[float, int, Json]] = []

    def admits(self, duration: float) -> bool:
        return len(self._heap) < self._count or duration > self._heap[0][0]

    def add(self, duration: float, row: Json) -> None:
        self._added += 1
        heapq.heappush(self._heap, (duration, -self._added, row))
        if len(self._heap) > self._count:
            heapq.heappop(self._heap)

    def rows(self) -> list[Json]:
        return [row for _, _, row in sorted(self._heap, reverse=True)]


@dataclass
class _Phase:
    start: float
    duration: float = 0
    commands: int = 0


class _Clock:
    """Charges the time between two messages to the phase then in force."""

    def __init__(self) -> None:
        self.now = 0.0
        self.last_seen = ""
        self.phases = {START_UP: _Phase(0)}
        self.silences = _Longest(SILENCES)
        self._phase = START_UP

    def advance(self, message: Message, pairing: Pairing) -> None:
        gap = message.t_ms - self.now
        if gap > 0:
            self.phases[self._phase].duration += gap
            if self.last_seen and self.silences.admits(gap):
                latest = next(reversed(pairing.pending.values()), None)
                row = {"t_ms": _ms(self.now), "duree_ms": _ms(gap), "phase": self._phase, "apres": self.last_seen}
                self.silences.add(gap, row | ({"en_attente": latest.method} if latest else {}))
            self.now = message.t_ms
        self._phase = message.phase
        if self._phase not in self.phases:
            self.phases[self._phase] = _Phase(self.now)
        self.phases[self._phase].commands += message.sent


class _Traffic:
    """Counts commands, events and faults."""

    def __init__(self) -> None:
        self.commands = 0
        self.events: Counter[str] = Counter()
        self.answered: Counter[str] = Counter()
        self.time: dict[str, float] = {}
        self.slowest = _Longest(RANKED)
        self.faults: list[Json] = []
        self.fault_count = 0

    def count(self, message: Message, command: Command | None) -> None:
        if message.sent:
            self.commands += 1
            return
        if command:
            duration = message.t_ms - command.t_ms
            self.answered[command.method] += 1
            self.time[command.method] = self.time.get(command.method, 0) + duration
            if self.slowest.admits(duration):
                self.slowest.add(duration, _timed(command, message.t_ms))
        elif method := message.method:
            self.events[method] += 1
        if text := fault(message):
            self.fault_count += 1
            if len(self.faults) < LISTED:
                self.faults.append(_located(command or message) | {"message": text})


def _name(message: Message, command: Command | None) -> str:
    return message.method or f"reply to {command.method if command else 'an unknown command'}"


def _located(item: Command | Message) -> Json:
    row = {"t_ms": _ms(item.t_ms), "methode": item.method, "id": item.id, "session": item.session, "phase": item.phase}
    return {key: value for key, value in row.items() if value not in (None, "")}


def _timed(command: Command, end: float) -> Json:
    return _located(command) | {"duree_ms": _ms(end - command.t_ms)}


def _ms(value: float) -> float:
    return round(value, 3)
