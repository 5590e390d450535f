"""`diwall watch`."""

from typing import Any

import click

from cdp_driver.cli.options import ACTIONS, ALERT, FILE, SHOT, browser_command, flag, to_options, value
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call


def zone(text: str) -> tuple[int, ...]:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != 4 or not all(part.isdecimal() for part in parts) or not (int(parts[2]) and int(parts[3])):
        raise ValueError(f"{text} is not X,Y,W,H: four whole numbers, the last two above 0.")
    return tuple(map(int, parts))


def fraction(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ValueError(f"{text} is not a fraction from 0 to 1.")
    return float(text)


def threshold(name: str, key: str, default: float, text: str) -> click.Option:
    return value(name, key, "FRACTION", text, type=fraction, default=default, show_default=True)


OWN = [
    value("--nom", "name", "NAME", "The reference's name; by default, one made from the URL."),
    flag("--sauver-reference", "save", "Save the capture as the reference."),
    value(
        "--comparer-pixel",
        "compare_pixels",
        "[PNG]",
        "Compare with this image, by default the saved reference.",
        type=FILE,
        is_flag=False,
        flag_value="",
    ),
    flag("--comparer", "describe", "Compare, and have a model describe the change."),
    value("--exclure-zone", "zones", "X,Y,W,H", "Leave this zone out. May repeat.", type=zone, multiple=True),
    value("--exclure", "selectors", "SEL", "Leave these elements out. May repeat.", multiple=True),
    value("--liste", "listing", "FILE", "Watch each URL of this file, one a line.", type=FILE),
    flag("--heatmap", "heatmap", "Also write an image of the tiles that changed."),
    flag("--llm-en-complement", "describe_changed", "Have a model describe the change, unless the verdict is stable."),
    value("--prompt", "question", "TEXT", "What to ask the model about the change."),
    threshold("--seuil-stable", "stable_below", 0.002, "Below this, the verdict is stable."),
    threshold("--seuil-regression", "regression_from", 0.05, "From this on, it is regression, and the exit code 1."),
]
EXAMPLES = """
  diwall watch --guide-version V --url localhost:8000 --nom home --sauver-reference
  diwall watch --guide-version V --url localhost:8000 --nom home --comparer-pixel \\
      --exclure .clock
"""


@browser_command("watch", [*OWN, *ACTIONS, *SHOT, *ALERT], EXAMPLES)
def command(call: Call, /, source: str | None, listing: str | None, **given: Any) -> Outcome:
    """Save a page's look as a reference, or compare the page with it."""
    from cdp_driver.commands.alert import alerting
    from cdp_driver.commands.watch import WatchOptions, watch

    own = WatchOptions(**{key: given.pop(key) for key in WatchOptions._fields})
    options = to_options(given)
    if listing is None:
        return alerting(call, options.alert_url, lambda: watch(call, options, source, own))
    from cdp_driver.commands.watch_list import watch_all

    return watch_all(call, options, source, own, listing)
