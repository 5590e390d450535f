"""Peak memory, from /proc: getrusage would mix the browser's with its parent's. Sampling slows a run a little."""

import re
import time
from contextlib import suppress
from pathlib import Path


class Footprint:
    """A `watch` for `Bench.run`. Sizes are in MB."""

    def __init__(self, seconds):
        self._seconds = seconds
        self.own = 0  # The process's highest resident size, as the kernel records it.
        self.browser = 0  # The highest sample of its descendants' proportional sizes: shared pages count once.

    def __call__(self, process):
        while process.poll() is None:
            self.own = max(self.own, _size(process.pid, "status", "VmHWM"))
            self.browser = max(self.browser, sum(_size(pid, "smaps_rollup", "Pss") for pid in _below(process.pid)))
            time.sleep(self._seconds)


def _size(pid, file, field):
    with suppress(OSError):
        if found := re.search(rf"^{field}:\s+(\d+) kB", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE):
            return int(found[1]) * 1024 / 1e6
    return 0


def _below(pid):
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield child
                yield from _below(child)
