"""Count the numbers that a plain reload costs.

python -m tests.bench.reloads [--session FILE] URL...

Each page is numbered whole and loaded again. Each number is then resolved as a resumed session would.
It must reach the control at the same place in the image. The exit code is 1 if one reached another.
"""

import json
import sys
from collections import Counter

import trio

from cdp_driver.actions.runtime.numbers import Numbers
from cdp_driver.page.capture.screenshot import extent
from som import marks
from som.numbering import Lost, resolve_all
from som.refusal import explain, spelled
from tests.bench.real_pages import arguments, load, signed_in


async def reload(tab, url, pause):
    """For each number of the page: "same", "with a reason", "refused" or "another", and what there is to say of it."""
    numbers = Numbers()
    numbers.wanted = True
    await load(tab, url, pause)
    before = await numbers.renew(tab, (await extent(tab, whole=True)).area)
    saved, texts = json.loads(json.dumps(numbers.export(tab))), numbers.reference(tab).numbering.history.texts
    await load(tab, url, pause)
    numbers.inherit(tab, saved, marked=False)
    await tab.main.call("sights.resume")
    numbering, area = numbers.reference(tab).numbering, (await extent(tab, whole=True)).area
    places = {(mark.frame, mark.key): mark.rect for mark in (await marks.locate(tab, area)).marks}
    results = await resolve_all(tab, numbering, list(before.numbered()))
    for number, mark in before.numbered().items():
        found = results[number]
        if isinstance(found, Lost):
            texts.update(numbering.history.texts)
            yield "refused", explain(found, texts, str)
        else:
            rect = places.get((found.node.frame, found.node.key))
            if not rect or rect.overlap(mark.rect).is_empty:
                yield "another", mark.facts["name"]
            elif found.untold:
                texts.update(numbering.history.texts)
                yield "with a reason", spelled(found.untold, texts, str)
            else:
                yield "same", mark.facts["name"]


async def visit(options):
    total = Counter()
    async with signed_in(options) as tab:
        for url in options.urls:
            outcomes = [outcome async for outcome in reload(tab, url, options.pause)]
            total += (counts := Counter(outcome for outcome, _ in outcomes))
            print(f"{url}: {dict(counts)}")
            for (outcome, said), count in Counter(outcomes).items():
                if options.verbose or outcome != "same":
                    print(f"  {count:3} {outcome}: {said}")
    print(f"In all: {dict(total)}")
    return total


if __name__ == "__main__":
    counted = trio.run(visit, arguments(__doc__))
    sys.exit(1 if counted["another"] or not counted else 0)
