"""Narrow a trace by method, domain and session."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from cdp_driver.protocol.traces.pairing import Command
from cdp_driver.protocol.traces.read import Message

BROWSER = "browser"
"""Stands for the session of messages that have none."""


@dataclass(frozen=True)
class Selection:
    """A message must fit one value of each kind given, in any case."""

    methods: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()

    def keeps(self, item: Command | Message) -> bool:
        """Pass a reply's command in its place: the reply names no method."""
        if self.methods and not any(fnmatchcase(item.method.lower(), glob.lower()) for glob in self.methods):
            return False
        if self.domains and item.method.partition(".")[0].lower() not in map(str.lower, self.domains):
            return False
        return not self.sessions or any(_names(start.lower(), item.session.lower()) for start in self.sessions)


def _names(start: str, session: str) -> bool:
    return session.startswith(start) if session else start == BROWSER
