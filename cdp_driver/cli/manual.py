"""`python -m cdp_driver.cli.manual`: print the manual's PDFs with this driver."""

import base64
from collections.abc import Mapping
from pathlib import Path

import click
import trio

import guides
from cdp_driver.api import launch
from guides.book.errors import BookError
from guides.book.pdf import build


async def print_manual(root: Path, out: Path) -> list[Path]:
    async with launch() as browser:

        async def printer(html_file: Path, options: Mapping[str, object]) -> bytes:
            await browser.navigate(html_file.as_uri(), timeout=60)
            return base64.b64decode((await browser.page.send("Page.printToPDF", options))["data"])

        return await build(root, out, printer)


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def command(out: Path) -> None:
    """Write one PDF a language into the folder OUT."""
    try:
        click.echo("\n".join(map(str, trio.run(print_manual, Path(guides.__file__).parent, out))))
    except BookError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    command()
