"""`diwall batch`."""

from typing import Any

import click

from cdp_driver.cli.invoke import print_line
from cdp_driver.cli.options import (
    BRIEF,
    DEBUG,
    DISPLAY,
    FILE,
    IDENTITY,
    PERCEIVE,
    WAIT,
    browser_command,
    flag,
    to_options,
    value,
)
from cdp_driver.config import limits
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call

OWN = [
    value("--urls", "source", "FILE", "One URL a line, or - for the standard input; # starts a comment.", type=FILE),
    click.Option(
        ["-j", "--jobs"],
        type=click.IntRange(1, limits.BATCH_JOBS),
        default=4,
        show_default=True,
        metavar="N",
        help="How many pages at a time.",
    ),
    flag("--contexte-partage", "shared", "One context for all URLs: they share cookies and the cache."),
    value(
        "--reprendre-session", "resume_session", "FILE", "With --contexte-partage: start from this session.", type=FILE
    ),
]
EXAMPLES = """
  diwall batch --guide-version V --urls urls.txt -j 4 --output-dir shots
  cat urls.txt | diwall batch --guide-version V --urls - --no-capture --texte
"""


@browser_command("batch", [*OWN, *BRIEF, *PERCEIVE, *DISPLAY, *WAIT, *IDENTITY, *DEBUG], EXAMPLES)
def command(call: Call, /, source: str | None, jobs: int, shared: bool, **given: Any) -> Outcome:
    """Capture many URLs in one browser. Prints one JSON line for each as it finishes."""
    if source is None:
        raise click.UsageError("Missing option '--urls'.")
    from cdp_driver.commands.batch import capture_all

    return capture_all(call, to_options(given), source, jobs, print_line, shared=shared)
