"""vision.diff.compare on two 1280x720 captures, decoding included."""

import time
from functools import partial
from pathlib import Path

from tests.bench import pages
from tests.bench.harness import require, require_image
from vision.diff import compare

RUNS = 15


def measure(bench):
    table = pages.table(60)
    versions = {
        "unchanged": table,
        "one cell changed": table.replace("Order 1003", "Cancelled"),
        "every row changed": pages.table(60, first=2345),
    }
    reference = capture(bench, table)
    contenders = {
        name: partial(timed, reference, capture(bench, html), changed=html != table) for name, html in versions.items()
    }
    for name, figures in bench.interleave(contenders).items():
        bench.report(name, figures, "ms", at_most=50)


def capture(bench, html):
    path = bench.diwall("shot", "--url", bench.serve("/watched", html)).result["capture"]
    require_image(path)
    return Path(path).read_bytes()


def timed(reference, current, *, changed):
    began = time.perf_counter()
    comparison = compare(reference, current)
    ms = (time.perf_counter() - began) * 1000
    require(bool(comparison.regions) == changed, f"the comparison found {len(comparison.regions)} changed regions")
    return ms
