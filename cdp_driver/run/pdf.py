"""Print a tab as the browser would on paper, with no secret in the file."""

import binascii
import io
import itertools
import unicodedata
from typing import TYPE_CHECKING

from cdp_driver.errors import Code, Failure, Gone, ProtocolError
from cdp_driver.page.frame import Frame
from cdp_driver.page.tab import Tab
from cdp_driver.secrets.redaction import Redactor

if TYPE_CHECKING:
    from pypdf import PdfWriter

A4_INCHES = {"paperWidth": 8.27, "paperHeight": 11.69}


async def print_pdf(tab: Tab, redactor: Redactor) -> bytes:
    if not redactor:
        return await _print(tab, tagged=True)
    frames = list(tab.frames.values())
    try:
        await tab.ask_each(lambda frame: _censor(frame, redactor), frames)
        pdf = await _print(tab, tagged=False)  # Tags would repeat the page's labels, unmasked.
    finally:
        for world in filter(None, (frame.own_world for frame in frames)):
            world.start("censor.lift")
    return _cleared(pdf, redactor)


async def _print(tab: Tab, *, tagged: bool) -> bytes:
    settings = A4_INCHES | {"preferCSSPageSize": True, "printBackground": True, "generateTaggedPDF": tagged}
    try:
        return binascii.a2b_base64((await tab.session.send("Page.printToPDF", settings))["data"])
    except Gone:
        raise
    except ProtocolError as error:
        raise Failure(Code.CANNOT_WRITE, f"The browser could not print the page: {error.reason}.") from None


async def _censor(frame: Frame, redactor: Redactor) -> None:
    await frame.prepare()
    pieces: list[str] = await frame.call("censor.gather", secrecy="secret")
    spans = redactor.spans("".join(pieces))
    # A secret may lie within one piece of text, or run over several.
    secret_pieces = [
        index
        for index, (piece, end) in enumerate(zip(pieces, itertools.accumulate(map(len, pieces)), strict=True))
        if redactor.holds(piece) or any(end - len(piece) < stop and start < end for start, stop in spans)
    ]
    await frame.call("censor.apply", secret_pieces)


def _cleared(pdf: bytes, redactor: Redactor) -> bytes:
    """Mask the title, drop the links that hold a secret, and read the text back: a page can write as it is printed."""
    from pypdf import PdfWriter

    document = PdfWriter(clone_from=io.BytesIO(pdf))
    text = unicodedata.normalize("NFKC", "\n".join(page.extract_text() for page in document.pages))
    if redactor.spans(text) or redactor.spans(text.replace("\n", "")):
        raise Failure(Code.CANNOT_WRITE, "The PDF was not written: it shows a secret that could not be masked.")
    document.metadata = {key: redactor.text(str(value)) for key, value in (document.metadata or {}).items()}
    _drop_secret_links(document, redactor)
    document.write(cleared := io.BytesIO())
    return cleared.getvalue()


def _drop_secret_links(document: "PdfWriter", redactor: Redactor) -> None:
    for page in document.pages:
        for link in (annotation.get_object() for annotation in page.annotations or ()):
            if redactor.spans(str(link.get("/A", {}).get("/URI", ""))):
                link["/A"].clear()
                del link["/A"]
