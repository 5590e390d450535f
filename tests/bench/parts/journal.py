"""Appending a real call's line to an empty journal, and to one of a million lines."""

import json
import os
import time
from functools import partial
from pathlib import Path
from statistics import median

from journal.append import append
from tests.bench import pages
from tests.bench.harness import ratios, require

RUNS = 15
LINES, APPENDS = 1_000_000, 200
SAME = 1.25  # Room for the noise of a few microseconds.


def measure(bench):
    bench.diwall("shot", "--url", bench.serve("/orders", pages.table(60)))
    line = Path(bench.env["DIWALL_JOURNAL"]).read_bytes()
    empty, full = bench.folder / "empty.jsonl", bench.folder / "full.jsonl"
    with open(full, "wb") as file:
        file.writelines([line] * LINES)
        os.fsync(file.fileno())  # Or the kernel would be writing it out during the runs.
    times = bench.interleave(
        {"empty": partial(timed, empty, line, 0), "a million lines": partial(timed, full, line, LINES)}
    )
    for name, figures in times.items():
        bench.report(f"one append, {name}", figures, "µs")
    bench.report("a million lines / empty", ratios(times["a million lines"], times["empty"]), "x", at_most=SAME)


def timed(path, line, lines):
    with open(path, "ab") as file:
        file.truncate(lines * len(line))
    entry, times = json.loads(line), []
    for _ in range(APPENDS):
        began = time.perf_counter()
        append(str(path), entry)
        times.append((time.perf_counter() - began) * 1e6)
    require(path.stat().st_size == (lines + APPENDS) * len(line), f"{path.name} did not grow by {APPENDS} lines")
    return median(times)
