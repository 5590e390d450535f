"""`diwall doctor`."""

import click

from cdp_driver.commands.doctor import examine
from journal.terminal import printable

EXAMPLES = """\b
Examples:
  diwall doctor
  DIWALL_BROWSER=/usr/bin/chromium diwall doctor
"""


@click.command("doctor", epilog=EXAMPLES)
@click.pass_context
def command(context: click.Context) -> None:
    """Check the installation. Each fault comes with its fix; the exit code is 1 if there is one."""
    faults = 0
    for finding in examine():
        click.echo(f"{finding.level:<6}{finding.topic:<11}{printable(finding.text)}")
        faults += finding.level == "FAULT"
    context.exit(1 if faults else 0)
