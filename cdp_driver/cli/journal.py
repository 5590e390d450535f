"""`diwall journal`."""

from datetime import datetime

import click

from cdp_driver.cli.explain import explained
from cdp_driver.config.settings import journal_path
from journal.query import Query, parse_since
from journal.report import JournalError, report
from journal.terminal import print_lines, warn

EXAMPLES = """\b
Examples:
  diwall journal --limite 20
  diwall journal --erreurs --depuis 2h
  diwall journal --mutatif --cible shop.example --json
  diwall journal a1b2c3d4e5f6
"""


@click.command("journal", epilog=EXAMPLES)
@click.argument("operation", metavar="[OPERATION_ID]", required=False)
@click.option("--cible", "target", metavar="TEXT", help="Only calls whose URL contains TEXT, in any case.")
@click.option(
    "--depuis",
    "since",
    type=parse_since,
    metavar="WHEN",
    help="Only calls since an ISO date or time (local unless it names a zone), or within a duration: 30m, 2h, 7d.",
)
@click.option("--erreurs", "failed", is_flag=True, help="Only calls that failed.")
@click.option("--mutatif", "mutating", is_flag=True, help="Only calls that may have changed something.")
@click.option("--limite", "last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N that match.")
@click.option("--json", "as_json", is_flag=True, help="One JSON line a call, with every key.")
def command(
    operation: str | None,
    target: str | None,
    since: datetime | None,
    failed: bool,
    mutating: bool,
    last: int | None,
    as_json: bool,
) -> None:
    """List past calls, oldest first, or show one in full.

    Rotated and gzipped files are read too. The start of an OPERATION_ID is enough.
    """
    query = Query(operation, target, since, failed, mutating, last)
    try:
        with explained():
            print_lines(report(journal_path(), query, warn, as_json=as_json))
    except JournalError as error:
        raise click.ClickException(str(error)) from error
