"""`diwall guide`."""

import click
import orjson

from guides import lock

EXAMPLES = """\b
Examples:
  diwall guide
  diwall guide actions
  diwall guide schema > scenario.schema.json
"""


@click.command("guide", epilog=EXAMPLES)
@click.argument("page", type=click.Choice([*lock.pages(), "schema"]), default=lock.ENTRY, metavar="[PAGE]")
def command(page: str) -> None:
    """Print the guide for models, one of its reference pages, or the JSON Schema of scenarios."""
    if page == "schema":
        from cdp_driver.scenario.schema import json_schema

        click.echo(orjson.dumps(json_schema(), option=orjson.OPT_INDENT_2))
    else:
        click.echo(lock.read(page).encode(), nl=False)
