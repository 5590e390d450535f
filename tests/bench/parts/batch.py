"""100 pages, four at a time, in a context each and in one shared context, whole process."""

import json
from functools import partial

from tests.bench import pages, peers
from tests.bench.harness import ratios, require, require_image

RUNS = 3
PAGES, JOBS = 100, 4


def measure(bench):
    compare(bench, "a context each", shared=False, target=1.35)
    compare(bench, "one shared context", shared=True, target=1.5)


def compare(bench, label, *, shared, target):
    contenders = {
        f"diwall batch, {label}": partial(diwall, shared=shared),
        f"async Playwright, {label}": partial(playwright, shared=shared),
    }
    for run in contenders.values():
        run(bench, JOBS)  # A short batch warms the caches as well as a long one.
    times = bench.interleave({name: partial(run, bench, PAGES) for name, run in contenders.items()}, warm_up=False)
    rates = {name: [PAGES / ms * 1000 for ms in figures] for name, figures in times.items()}
    for name, figures in rates.items():
        bench.report(name, figures, "pages/s")
    bench.report(f"diwall / Playwright, {label}", ratios(*rates.values()), "x", at_least=target)


def diwall(bench, count, watch=None, *, shared=False):
    words = "--urls", listing(bench, count), "-j", JOBS, "--output-dir", bench.new_folder()
    run = bench.diwall("batch", *words, *(["--contexte-partage"] if shared else []), watch=watch)
    require_images({json.loads(line)["capture"] for line in run.stdout.splitlines()}, count)
    return run.ms


def playwright(bench, count, *, shared):
    folder, contexts = bench.new_folder(), "shared" if shared else "each"
    run = bench.run(*peers.playwright("batch"), bench.browser, listing(bench, count), folder, JOBS, contexts)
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
