"""Peak memory of a batch, at 100 and at 1,000 pages."""

from functools import partial

from tests.bench.footprint import Footprint
from tests.bench.harness import ratios, require
from tests.bench.parts import batch

RUNS = 1
FLAT = 1.25  # Ten times as many samples find a somewhat higher peak even where nothing grows.


def measure(bench):
    peaks = bench.interleave({count: partial(footprint, bench, count) for count in (100, 1_000)}, warm_up=False)
    for label, field in (("Python process (RSS)", "own"), ("browser (PSS of all its processes)", "browser")):
        few, many = ([getattr(peak, field) for peak in runs] for runs in peaks.values())
        bench.report(f"{label}, 100 pages", few, "MB")
        bench.report(f"{label}, 1,000 pages", many, "MB")
        bench.report(f"{label}, 1,000 / 100", ratios(many, few), "x", at_most=FLAT)


def footprint(bench, count):
    batch.diwall(bench, count, watch=(peak := Footprint(0.25)))
    require(peak.browser, "/proc showed no browser")
    return peak
