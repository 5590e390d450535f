"""`diwall trace`."""

from typing import BinaryIO

import click

from cdp_driver.protocol.traces.read import TraceError
from cdp_driver.protocol.traces.report import Report
from cdp_driver.protocol.traces.selection import Selection
from journal.terminal import print_lines, warn

EXAMPLES = """\b
Examples:
  diwall trace call.jsonl
  diwall trace call.jsonl --chronologie --domaine Page --domaine Network
  diwall trace call.jsonl --chronologie --methode 'Runtime.*' --json
  diwall trace call.jsonl --perfetto call.perfetto.json
  zcat call.jsonl.gz | diwall trace -
"""


@click.command("trace", epilog=EXAMPLES)
@click.argument("file", type=click.File("rb"))
@click.option("--methode", "--method", "methods", multiple=True, metavar="NAME", help="Only this method; * matches.")
@click.option("--domaine", "--domain", "domains", multiple=True, metavar="NAME", help="Only this domain, such as Page.")
@click.option(
    "--session", "sessions", multiple=True, metavar="ID", help="Only this session (its start is enough), or `browser`."
)
@click.option("--chronologie", "--timeline", "timeline", is_flag=True, help="List events, and commands with replies.")
@click.option("--perfetto", type=click.Path(dir_okay=False), metavar="OUT", help="Write Trace Event JSON to OUT.")
@click.option("--json", "as_json", is_flag=True, help="The summary as one JSON line; the timeline as one a row, uncut.")
def command(
    file: BinaryIO,
    methods: tuple[str, ...],
    domains: tuple[str, ...],
    sessions: tuple[str, ...],
    timeline: bool,
    perfetto: str | None,
    as_json: bool,
) -> None:
    """Show where the time went in a trace recorded with --trace.

    FILE may be `-`. Filters repeat, and narrow commands, errors and events; phases and silences stay whole.
    """
    if timeline and perfetto is not None:
        raise click.UsageError("give either --chronologie or --perfetto, not both")
    report = Report(file, Selection(methods, domains, sessions), as_json, warn)
    try:
        if perfetto is not None:
            print_lines(report.perfetto(perfetto))
        else:
            print_lines(report.timeline() if timeline else report.summary())
    except TraceError as error:
        raise click.ClickException(str(error)) from error
