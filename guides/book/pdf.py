"""Print the manual: one PDF a language."""

from collections.abc import Iterable, Mapping
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from pypdf import PdfReader

from guides.book.check import check
from guides.book.document import Document
from guides.book.errors import BookError
from guides.book.manifest import FILE, Language, load_manifest


class Printer(Protocol):
    async def __call__(self, html_file: Path, options: Mapping[str, object]) -> bytes:
        """Load the file with its images, and return what `Page.printToPDF` makes of it with these parameters."""


async def build(root: Path, out: Path, printer: Printer) -> list[Path]:
    """Write the PDFs into `out`, or raise a BookError that lists every fault before anything is printed."""
    if faults := check(root):
        raise BookError(*faults)
    manifest = load_manifest(root)
    if not manifest.order:
        raise BookError(f"{FILE}: `order` is empty, so there is nothing to print")
    out.mkdir(parents=True, exist_ok=True)
    paths = []
    for language in manifest.languages:
        path = out / f"diwall-manual-{language.code}.pdf"
        with TemporaryDirectory(dir=out) as scratch:
            document = Document(root, language, manifest.order)
            path.write_bytes(await _print(document, language, Path(scratch).resolve(), printer))
        paths.append(path)
    return paths


async def _print(document: Document, language: Language, scratch: Path, printer: Printer) -> bytes:
    async def print_with(numbers: Mapping[str, int], name: str) -> bytes:
        file = scratch / name
        file.write_text(document.html(numbers), encoding="utf-8")
        return await printer(file, _options(language))

    # Only the printer knows where pages break. The numbers have a fixed width, so filling them in moves nothing.
    numbers = _page_numbers(await print_with({}, "draft.html"), document.contents)
    pdf = await print_with(numbers, "final.html")
    if _page_numbers(pdf, document.contents) != numbers:
        raise BookError(f"manual/{language.code}: the pages moved between two prints, so the contents would be wrong")
    return pdf


def _page_numbers(pdf: bytes, anchors: Iterable[str]) -> dict[str, int]:
    reader = PdfReader(BytesIO(pdf))
    found = {name.lstrip("/"): reader.get_destination_page_number(to) for name, to in reader.named_destinations.items()}
    numbers = {}
    for anchor in anchors:
        if (index := found.get(anchor)) is None:
            raise BookError(f"the printed PDF lacks the destination {anchor} of its table of contents")
        numbers[anchor] = index + 1
    return numbers


def _options(language: Language) -> dict[str, object]:
    # The footer is a document of its own, which the style sheet does not reach.
    style = "display:flex;justify-content:space-between;width:100%;margin:0 20mm 5mm;font:8pt sans-serif;color:#555"
    return {
        "preferCSSPageSize": True,
        "printBackground": True,
        "generateDocumentOutline": True,
        "generateTaggedPDF": True,
        "displayHeaderFooter": True,
        "headerTemplate": "<span></span>",
        "footerTemplate": f'<div style="{style}">{escape(language.title)}<span class="pageNumber"></span></div>',
    }
