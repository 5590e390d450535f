"""Match each reply with its command."""

from dataclasses import dataclass

from cdp_driver.protocol.traces.read import Message


@dataclass(frozen=True, slots=True)
class Command:
    """What is kept of a command until its reply: not its parameters, which may be huge."""

    id: int
    method: str
    session: str
    phase: str
    t_ms: float


class Pairing:
    def __init__(self) -> None:
        self.pending: dict[int, Command] = {}

    def follow(self, message: Message) -> Command | None:
        """The command that the message sends or answers; None for an event or a stray reply."""
        number = message.id
        if number is None:
            return None
        if not message.sent:
            return self.pending.pop(number, None)
        command = self.pending[number] = Command(number, message.method, message.session, message.phase, message.t_ms)
        return command
