"""`diwall secrets`."""

import sys

import click

from cdp_driver.cli.explain import explained
from cdp_driver.secrets import store
from journal.terminal import print_lines

EXAMPLES = """\b
Examples:
  diwall secrets set app.example.com password
  pass show app | diwall secrets set app.example.com password
  diwall secrets list
"""


@click.group("secrets", epilog=EXAMPLES)
def command() -> None:
    """Store a secret, or list the names of those stored."""


@command.command("set", epilog=EXAMPLES, context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
@click.argument("host")
@click.argument("key")
@click.pass_context
def set_secret(context: click.Context, host: str, key: str) -> None:
    """Store the secret KEY of HOST, from a hidden prompt or the standard input."""
    if context.args:  # Click's own message would repeat the value.
        raise click.UsageError(store.NO_ARGUMENT)
    with explained():
        path = store.file_for(host, key)
        if sys.stdin.isatty():
            value = click.prompt(f"{key} for {host}", hide_input=True, confirmation_prompt=True, err=True)
        else:
            value = store.read_value()
        store.save_secret(path, key, value)
        click.echo(f"Stored {key} in {path}")


@command.command("list", epilog=EXAMPLES)
@click.argument("host", required=False)
def list_secrets(host: str | None) -> None:
    """List the key names of HOST, or of every host. Values are never shown."""
    with explained():
        print_lines(f"{name}: {', '.join(keys)}" for name, keys in store.key_names(host).items())
