"""`python -m guides.book`: check the manual, or stamp translations."""

from pathlib import Path

import click

from guides.book.check import check
from guides.book.errors import BookError
from guides.book.translation import stamp


@click.group()
def command() -> None:
    """Keep the manual fit to be built."""


@command.command("check")
@click.argument(
    "root", type=click.Path(exists=True, file_okay=False, path_type=Path), default=Path(__file__).parents[1]
)
def check_command(root: Path) -> None:
    """List every fault under ROOT, the manifest's folder (by default, this package's)."""
    if faults := check(root):
        raise click.ClickException("\n  ".join(["the manual cannot be built:", *faults]))


@command.command("stamp")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def stamp_command(files: tuple[Path, ...]) -> None:
    """Record that these translations render their English pages as those now stand."""
    try:
        for file in files:
            stamp(file)
    except BookError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    command()
