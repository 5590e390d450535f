"""`diwall trace` on 500 MB, made of one real call's messages over and over."""

import orjson

from tests.bench import pages
from tests.bench.footprint import Footprint
from tests.bench.harness import require
from tests.support.command import EXECUTABLE

RUNS = 3
SIZE = 500_000_000


def measure(bench):
    sample, large = bench.folder / "sample.jsonl", bench.folder / "large.jsonl"
    bench.diwall("shot", "--url", bench.serve("/orders", pages.table(60)), "--som", "--trace", sample)
    lines = [orjson.loads(line) for line in sample.read_bytes().splitlines()]
    copies = repeat(lines, large)
    commands = copies * sum(line["dir"] == "send" for line in lines)

    def summarise():
        run = bench.run(EXECUTABLE, "trace", large, "--json", watch=(footprint := Footprint(0.02)))
        counted = run.result["totaux"]["commandes"]
        require(counted == commands, f"the summary counts {counted} of {commands} commands")
        return run.ms / 1000, footprint.own

    seconds, peaks = zip(*bench.interleave({"trace": summarise}, warm_up=False)["trace"], strict=True)
    bench.report(f"summary of {copies * len(lines):,} messages", seconds, "s")
    bench.report("peak memory", peaks, "MB", at_most=60)


def repeat(lines, path):
    """Times and ids go on rising from copy to copy. Gives the number of copies."""
    span, ids, copies = lines[-1]["t_ms"], max(line["msg"].get("id", 0) for line in lines), 0
    with open(path, "wb") as file:
        while file.tell() < SIZE:
            for line in lines:
                file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
                line["t_ms"] = round(line["t_ms"] + span, 2)
                if "id" in line["msg"]:
                    line["msg"]["id"] += ids
            copies += 1
    return copies
