"""`diwall batch`."""

from typing import Any

import click

from cdp_driver.cli.invoke import print_line
from cdp_driver.cli.options import DEBUG, FILE, IDENTITY, PERCEIVE, WAIT, browser_command, to_options, value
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
]
EXAMPLES = """
  diwall batch --guide-version V --urls urls.txt -j 4 --output-dir shots
  cat urls.txt | diwall batch --guide-version V --urls - --no-capture --texte
"""


@browser_command("batch", [*OWN, *PERCEIVE, *WAIT, *IDENTITY, *DEBUG], EXAMPLES)
def command(call: Call, /, source: str | None, jobs: int, **given: Any) -> Outcome:
    """Capture many URLs in one browser. Prints one JSON line for each as it finishes."""
    if source is None:
        raise click.UsageError("Missing option '--urls'.")
    from cdp_driver.commands.batch import capture_all

    return capture_all(call, to_options(given), source, jobs, print_line)
