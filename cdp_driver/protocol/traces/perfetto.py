"""Export a trace as Trace Event JSON, which Perfetto and chrome://tracing open."""

import os
import stat
from collections.abc import Iterable, Iterator

from cdp_driver.protocol.traces.faults import fault
from cdp_driver.protocol.traces.pairing import Command, Pairing
from cdp_driver.protocol.traces.read import START_UP, Json, Message, compact
from cdp_driver.protocol.traces.selection import BROWSER, Selection

_PHASES_PID = 1
_EVENTS_TID = 1
_LONGEST_PARAMS = 300


def export(messages: Iterable[Message], selection: Selection, path: str) -> int:
    """Write the private file `path`, and return the number of events in it."""
    events = _events(messages, selection)
    first = next(events)  # Refuses what is no trace before `path` is touched.
    count = 1
    with open(path, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
        if stat.S_ISREG(os.fstat(out.fileno()).st_mode):
            os.fchmod(out.fileno(), 0o600)
        out.write('{"displayTimeUnit":"ms","traceEvents":[\n' + compact(first))
        for event in events:
            out.write(",\n" + compact(event))
            count += 1
        out.write("\n]}\n")
    return count


class _Tracks:
    """One process a session. Slices of one thread may not overlap, so commands in flight together get a lane each."""

    def __init__(self) -> None:
        self._pids: dict[str, int] = {}
        self._lane_ends: dict[str, list[int]] = {}

    def command(self, command: Command, end_ms: float, args: Json) -> Json:
        ends = self._lane_ends.setdefault(command.session, [])
        lane = next((lane for lane, end in enumerate(ends) if end <= _us(command.t_ms)), len(ends))
        ends[lane : lane + 1] = [_us(end_ms)]
        return _slice(command.method, "command", command.t_ms, end_ms) | {
            "pid": self._pid(command.session),
            "tid": _EVENTS_TID + 1 + lane,
            "args": {"id": command.id, "phase": command.phase} | args,
        }

    def event(self, message: Message, args: Json) -> Json:
        place = {"ts": _us(message.t_ms), "pid": self._pid(message.session), "tid": _EVENTS_TID}
        return {"name": message.method, "cat": "event", "ph": "i", "s": "t", **place, "args": args}

    def names(self) -> Iterator[Json]:
        yield _name("process_name", _PHASES_PID, _EVENTS_TID, "call")
        yield _name("thread_name", _PHASES_PID, _EVENTS_TID, "phases")
        for session, pid in self._pids.items():
            yield _name("process_name", pid, _EVENTS_TID, f"session {session}" if session else BROWSER)
            yield _name("thread_name", pid, _EVENTS_TID, "events")
            for lane in range(len(self._lane_ends.get(session, ()))):
                yield _name("thread_name", pid, _EVENTS_TID + 1 + lane, "commands")

    def _pid(self, session: str) -> int:
        return self._pids.setdefault(session, _PHASES_PID + 1 + len(self._pids))


def _events(messages: Iterable[Message], selection: Selection) -> Iterator[Json]:
    pairing, tracks = Pairing(), _Tracks()
    params: dict[int, Json] = {}
    phase, phase_start, now = START_UP, 0.0, 0.0
    for message in messages:
        now = max(now, message.t_ms)
        if message.phase != phase:
            yield _phase(phase, phase_start, now)
            phase, phase_start = message.phase, now
        command = pairing.follow(message)
        if not selection.keeps(command or message):
            continue
        if command and message.sent:
            params[command.id] = _args(message)
        elif command:
            yield tracks.command(command, now, params.pop(command.id) | _args(message))
        elif message.method:
            yield tracks.event(message, _args(message))
    yield _phase(phase, phase_start, now)
    for command in filter(selection.keeps, pairing.pending.values()):
        yield tracks.command(command, now, params[command.id] | {"error": "never answered"})
    yield from tracks.names()


def _args(message: Message) -> Json:
    args = {"params": compact(params)[:_LONGEST_PARAMS]} if (params := message.body.get("params")) else {}
    return args | {"error": text} if (text := fault(message)) else args


def _phase(name: str, start_ms: float, end_ms: float) -> Json:
    return _slice(name, "phase", start_ms, end_ms) | {"pid": _PHASES_PID, "tid": _EVENTS_TID}


def _slice(name: str, category: str, start_ms: float, end_ms: float) -> Json:
    return {"name": name, "cat": category, "ph": "X", "ts": _us(start_ms), "dur": _us(end_ms) - _us(start_ms)}


def _name(kind: str, pid: int, tid: int, name: str) -> Json:
    return {"name": kind, "ph": "M", "pid": pid, "tid": tid, "args": {"name": name}}


def _us(ms: float) -> int:
    return round(ms * 1000)
