"""How a command that prints no JSON fails."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from cdp_driver.errors import Failure


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        click.echo(f"Error: {failure.message}", err=True)
        sys.exit(failure.exit_code)
