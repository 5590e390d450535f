"""What --som adds to a call without images, from its last look to its result."""

import json
from functools import partial
from statistics import median

from tests.bench import pages
from tests.bench.harness import require

RUNS = 9


def measure(bench):
    small = added(bench, 2_000)
    bench.report("2,000 controls", small, "ms")
    plain = bench.interleave({"plain": partial(plain_shot, bench, 2_000)})["plain"]
    bench.report("2,000 controls / that page's plain shot", [median(small) / median(plain)], "x", at_most=0.1)
    require(median(small) > 0, "noise outweighs the numbering: take more runs, on a quiet machine")
    large = added(bench, 20_000)
    bench.report("20,000 controls", large, "ms")
    bench.report("20,000 / 2,000, of the medians", [median(large) / median(small)], "x", at_most=10)
    bench.report("2,000 controls, all numbered (--pleine-page)", added(bench, 2_000, "--pleine-page"), "ms")


def serve(bench, controls):
    return bench.serve(f"/controls/{controls}", pages.table(controls // 2))


def plain_shot(bench, controls):
    return bench.diwall("shot", "--url", serve(bench, controls)).ms


def added(bench, controls, *flags):
    look = partial(last_look, bench, controls, "--url", serve(bench, controls), *flags)
    times = bench.interleave({"with": partial(look, "--som"), "without": look})
    return [with_som - without for with_som, without in zip(times["with"], times["without"], strict=True)]


def last_look(bench, controls, *words):
    """Launch and load are left out, since they vary by more than numbering takes. The trace says when they end."""
    trace = bench.new_folder() / "trace.jsonl"
    result = bench.diwall("shot", *words, "--no-capture", "--trace", trace).result
    if "--som" in words:
        marks, outside = len(result.get("elements_som", ())), result["boussole"].get("som_hors_viewport", 0)
        require(marks and marks + outside == controls, f"of {controls} controls, {marks} numbered, {outside} outside")
    lines = map(json.loads, trace.read_bytes().splitlines())
    return result["duree_ms"] - next(line["t_ms"] for line in lines if line.get("phase") == "observe")
