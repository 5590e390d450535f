"""100 pages, four at a time, each in a context of its own, whole process."""

import json
from functools import partial

from tests.bench import pages, peers
from tests.bench.harness import ratios, require, require_image

RUNS = 3
PAGES, JOBS = 100, 4


def measure(bench):
    contenders = {"diwall batch": diwall, "Playwright, async": playwright}
    for run in contenders.values():
        run(bench, JOBS)  # A short batch warms the caches as well as a long one.
    times = bench.interleave({name: partial(run, bench, PAGES) for name, run in contenders.items()}, warm_up=False)
    rates = {name: [PAGES / ms * 1000 for ms in figures] for name, figures in times.items()}
    for name, figures in rates.items():
        bench.report(name, figures, "pages/s")
    bench.report("throughput, diwall / Playwright", ratios(*rates.values()), "x", at_least=1.5)


def diwall(bench, count, watch=None):
    folder = bench.new_folder()
    run = bench.diwall("batch", "--urls", listing(bench, count), "-j", JOBS, "--output-dir", folder, watch=watch)
    require_images({json.loads(line)["capture"] for line in run.stdout.splitlines()}, count)
    return run.ms


def playwright(bench, count):
    folder = bench.new_folder()
    run = bench.run(*peers.playwright("batch"), bench.browser, listing(bench, count), folder, JOBS)
    require_images(list(folder.iterdir()), count)
    return run.ms


def listing(bench, count):
    path = bench.folder / "urls.txt"
    path.write_text("\n".join(bench.serve(f"/batch/{n}", pages.table(60, first=60 * n)) for n in range(count)))
    return path


def require_images(paths, count):
    require(len(paths) == count, f"{len(paths)} images for {count} pages")
    for path in paths:
        require_image(path)
