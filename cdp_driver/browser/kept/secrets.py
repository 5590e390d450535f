"""The secrets that a kept page may show, so that later calls mask them too.

They wait in the buffer of a named pipe that the keeper holds open: never on the disk, and gone with the browser.
"""

import os
from contextlib import suppress

import orjson

from cdp_driver.errors import Code, Failure

Secret = tuple[str, str | None, str | None]  # The redactor's `KnownSecret`: the value, its field's name, its user.
START = b"[]\n"  # Always there, so an empty pipe shows that its content was lost.


class SecretPipe:
    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._held: list[Secret] = []

    def start(self) -> None:
        os.write(self._pipe, START)

    def recall(self) -> list[Secret] | None:
        """Read the secrets and put them back in the pipe. None if an earlier call was killed between the two."""
        content = b""
        with suppress(BlockingIOError):
            content = os.read(self._pipe, 2**20)
        os.write(self._pipe, content)
        if not (content.startswith(START) and content.endswith(b"\n")):
            return None
        self._held = [tuple(orjson.loads(line)) for line in content.splitlines()[1:]]
        return list(self._held)

    def label(self, value: str) -> str:
        """Keep a value that a later call must use, under a field name that no page can guess."""
        self.add((value, label := os.urandom(12).hex(), None))
        return label

    def labelled(self, label: str) -> str:
        return next(value for value, name, _ in self._held if name == label)

    def add(self, secret: Secret) -> None:
        """Called before the page gets the secret, so that no kill comes between the two."""
        if secret in self._held:
            return
        line, written = orjson.dumps(secret) + b"\n", 0
        with suppress(BlockingIOError):
            written = os.write(self._pipe, line)
        if written < len(line):
            raise Failure(Code.BAD_USAGE, "The kept page can hold no more secrets. Close it, and open another.")
        self._held.append(secret)
