"""Ids, pending calls and events, for all the flat sessions of one link."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import orjson
import trio

from cdp_driver.errors import Code, Failure, Gone, Json, ProtocolError
from cdp_driver.protocol.transport import LinkLost, Transport
from cdp_driver.tasks import Bell, task_group
from cdp_driver.text import decode_json

if TYPE_CHECKING:
    from cdp_driver.protocol.trace import Secrecy, Trace

T = TypeVar("T")
Handler = Callable[[Json], object]
# An error with one of these means that the command's document, frame or tab no longer exists.
IS_GONE = (
    "context",
    "navigated or closed",
    "no frame",
    "frame with",
    "session with",
    "not attached",
    "target closed",
)
SHAPE = {"id": int, "method": str, "sessionId": str, "params": dict, "result": dict, "error": dict}


class Event(NamedTuple):
    method: str
    params: Json


class Reply:
    """A command that is already on its way. Await it for the result, or drop it."""

    def __init__(self, session: "Session", method: str, secrecy: "Secrecy") -> None:
        self.session, self.method, self.secrecy = session, method, secrecy
        self._done = trio.Event()
        self._outcome: Json | Failure = {}
        self._then: Handler | None = None

    @property
    def outcome(self) -> Json | Failure | None:
        """None until it has come."""
        return self._outcome if self._done.is_set() else None

    def then(self, handler: Handler) -> None:
        """Handle the result in wire order, before any later event."""
        self._then = handler

    def settle(self, outcome: Json | Failure) -> None:
        self._outcome = outcome
        self._done.set()
        if self._then and not isinstance(outcome, Failure):
            self._then(outcome)

    def __await__(self) -> Generator[Any, None, Json]:
        yield from self._done.wait().__await__()
        if isinstance(self._outcome, Failure):
            raise self._outcome
        return self._outcome


class Session:
    """The browser itself, or one attached target."""

    def __init__(self, connection: "Connection", session_id: str | None, parent: "Session | None" = None) -> None:
        self.connection, self.id, self.parent = connection, session_id, parent
        self.target: Json = {}  # What it is attached to.
        self.resumed = False  # An earlier call attached it, and what that call set up is still in place.
        self.ended: Callable[[str], Failure] | None = None  # Once it has ended: makes the failure for a method.
        self._handlers: dict[str, list[Handler]] = {}
        self._streams: dict[trio.MemorySendChannel[Event], tuple[str, ...]] = {}
        self._on_end: list[Callable[[], object]] = []

    @property
    def is_worker(self) -> bool:
        return str(self.target.get("type")).endswith("worker")

    def send(self, method: str, params: Mapping[str, object] | None = None, *, secrecy: "Secrecy" = None) -> Reply:
        """Queue a command at once, so that several sent before the first `await` share a round trip."""
        reply = Reply(self, method, secrecy)
        if self.ended:
            reply.settle(self.ended(method))
        else:
            self.connection.submit(reply, params or {})
        return reply

    async def execute(self, command: Generator[Json, Json, T]) -> T:
        """Run one of PyCDP's typed commands."""
        request = next(command)
        try:
            command.send(await self.send(request["method"], request.get("params")))
        except StopIteration as stop:
            result: T = stop.value
            return result
        raise TypeError("A PyCDP command yields exactly one request.")

    def on(self, method: str, handler: Handler) -> None:
        self._handlers.setdefault(method, []).append(handler)

    def on_end(self, handler: Callable[[], object]) -> None:
        self._on_end.append(handler)

    @contextmanager
    def events(self, *methods: str) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        """Every event of these methods (all, if none is named), in order, until the session ends. None is dropped."""
        sender, receiver = trio.open_memory_channel[Event](math.inf)
        self._streams[sender] = methods
        if self.ended:
            sender.close()
        try:
            yield receiver
        finally:
            del self._streams[sender]

    def emit(self, method: str, params: Json) -> None:
        if self.ended:
            return
        for handler in self._handlers.get(method, ()):
            handler(params)
        for sender, methods in self._streams.items():
            if method in methods or not methods:
                sender.send_nowait(Event(method, params))

    def end(self, failure: Callable[[str], Failure]) -> None:
        if self.ended:
            return
        self.ended = failure
        for sender in self._streams:
            sender.close()
        for handler in self._on_end:
            handler()


class Connection:
    def __init__(self, nursery: trio.Nursery, trace: "Trace | None", first_id: int = 1) -> None:
        self.root = Session(self, None)
        self.sessions: dict[str | None, Session] = {None: self.root}
        self._nursery, self._trace = nursery, trace
        self.next_id = first_id
        self._pending: dict[int, Reply] = {}
        self._outbox: list[bytes] = []
        self._writing = False
        self._bell = Bell()

    def phase(self, label: str) -> None:
        """Name, for the trace, what the call is doing from now on."""
        if self._trace:
            self._trace.phase = label
            self.root.send("Browser.getVersion")  # A phase that only waits would otherwise leave no line.

    def later(self, seconds: float, function: Callable[[], object]) -> None:
        """For an event's handler, which cannot wait. It is dropped if the link ends first."""

        async def wait() -> None:
            await trio.sleep(seconds)
            function()

        self._nursery.start_soon(wait)

    def submit(self, reply: Reply, params: Mapping[str, object]) -> None:
        message: Json = {"id": self.next_id, "method": reply.method, "params": params}
        self.next_id += 1
        if reply.session.id:
            message["sessionId"] = reply.session.id
        self._outbox.append(orjson.dumps(message))
        self._pending[message["id"]] = reply
        if self._trace:
            self._trace.record("send", message, reply.method, reply.secrecy)
        self._bell.ring()

    async def write(self, transport: Transport) -> None:
        while True:
            await self._bell.until(lambda: self._outbox)
            messages, self._outbox, self._writing = self._outbox, [], True
            try:
                await transport.send(messages)
            except LinkLost:
                return  # The reader meets the same end, and reports it.
            self._writing = False
            self._bell.ring()

    async def flush(self) -> None:
        await self._bell.until(lambda: not (self._outbox or self._writing))

    def resume(self, parent_id: str | None, session_id: str, target: Json) -> None:
        """Go on in a session of an earlier call. Its parent's handlers hear of it as of a new one."""
        if parent := self.sessions.get(parent_id):
            session = self.sessions[session_id] = Session(self, session_id, parent)
            session.target, session.resumed = target, True
            parent.emit("Target.attachedToTarget", {"sessionId": session_id, "targetInfo": target})

    async def read(self, transport: Transport, last_words: Callable[[], Awaitable[str]]) -> None:
        try:
            while True:
                for raw in await transport.receive():
                    if isinstance(message := _decode(raw), dict) and _is_well_formed(message):
                        self._dispatch(message)
        except LinkLost as lost:
            self.close(str(lost) or await last_words())

    def close(self, cause: str) -> None:
        def failure(method: str) -> Failure:
            return Failure(Code.BROWSER_LOST, f"The browser was lost during {method}: {cause}")

        for session in list(self.sessions.values()):
            self._end(session, failure)

    def _dispatch(self, message: Json) -> None:
        reply = self._pending.pop(message.get("id", 0), None)
        method = reply.method if reply else message.get("method", "")
        if self._trace:
            self._trace.record("recv", message, method, reply.secrecy if reply else None)
        if reply:
            reply.settle(_refusal(method, message["error"]) if "error" in message else message.get("result", {}))
        elif method and (session := self.sessions.get(message.get("sessionId"))):
            self._announce(session, method, message.get("params", {}))

    def _announce(self, session: Session, method: str, params: Json) -> None:
        if method == "Target.attachedToTarget":
            self.sessions[params["sessionId"]] = Session(self, params["sessionId"], session)
            self.sessions[params["sessionId"]].target = params.get("targetInfo", {})
        session.emit(method, params)
        if method == "Target.detachedFromTarget" and (child := self.sessions.get(params["sessionId"])):
            self._end(child, lambda pending: Gone(pending, "its target closed"))
        elif method == "Inspector.targetCrashed":
            self._end(session, _crash)

    def _end(self, session: Session, failure: Callable[[str], Failure]) -> None:
        self.sessions.pop(session.id, None)
        for key, reply in list(self._pending.items()):
            if reply.session is session:
                self._pending.pop(key).settle(failure(reply.method))
        session.end(failure)
        # The browser tells of a child's end only through its parent.
        for child in [child for child in self.sessions.values() if child.parent is session]:
            self._end(child, failure)


@asynccontextmanager
async def connect(
    transport: Transport, trace: "Trace | None", last_words: Callable[[], Awaitable[str]], first_id: int = 1
) -> AsyncIterator[Connection]:
    async with task_group(daemon=True) as nursery:
        connection = Connection(nursery, trace, first_id)
        nursery.start_soon(connection.write, transport)
        nursery.start_soon(connection.read, transport, last_words)
        try:
            yield connection
        finally:
            connection.close("the connection was closed")


def _is_well_formed(message: Json) -> bool:
    return all(isinstance(value, SHAPE.get(key, object)) for key, value in message.items())


def _crash(method: str) -> Failure:
    return Failure(Code.BROWSER_LOST, f"The tab crashed during {method}. The usual cause is a lack of memory.")


def _refusal(method: str, error: Json) -> ProtocolError:
    reason = ": ".join(str(error[key]) for key in ("message", "data") if key in error)
    vanished = "data" not in error and any(word in reason.lower() for word in IS_GONE)
    return (Gone if vanished else ProtocolError)(method, reason)


def _decode(raw: bytes) -> object:
    try:
        return decode_json(raw)
    except (ValueError, RecursionError):
        return None
