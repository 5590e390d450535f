"""`diwall rpa`."""

from typing import Any

import click

from cdp_driver.cli.options import ALERT, BRIEF, FILE, RECORD, SHOT, browser_command, to_options, value
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call

SCENARIO = value("--scenario", "source", "FILE", "A JSON or YAML scenario, or - for the standard input.", type=FILE)
REPLAY = [
    value("--checkpoint", "checkpoint", "FILE", "Keep the progress here, and skip the steps done.", type=FILE),
    value(
        "--reprendre-a", "resume_at", "N", "Go on at this action, whatever the checkpoint says.", type=click.IntRange(0)
    ),
    value("--sauver-verifier-reference", "save_baseline", "FILE", "Save the last page's structure.", type=FILE),
    value("--replay-verifier", "baseline", "FILE", "Compare the last page's structure with this one.", type=FILE),
]
EXAMPLES = """
  diwall rpa --guide-version V --scenario login.yaml --sauver-session s.json
  diwall rpa --guide-version V --scenario order.json --url localhost:8000 --som
"""


@browser_command("rpa", [SCENARIO, *BRIEF, *SHOT, *RECORD, *REPLAY, *ALERT], EXAMPLES)
def command(call: Call, /, source: str | None, **given: Any) -> Outcome:
    """Run a scenario file. Options override the file's own keys."""
    if source is None:
        raise click.UsageError("Missing option '--scenario'.")
    from cdp_driver.commands.shot import shoot

    return shoot(call, to_options(given), source)
