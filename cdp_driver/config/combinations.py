"""Refuse options that are each valid, but do not go together."""

import os
import re

from cdp_driver.config import limits
from cdp_driver.config.options import SUFFIXES, Options
from cdp_driver.errors import Code, Failure

OTHER_FORMATS = (".gif", ".pdf", ".avif", ".bmp", ".svg", ".tif", ".tiff")


def check_combination(options: Options, source: str | None) -> None:
    """`source` is the file that the scenario, or a batch's URLs, came from."""
    at_launch = options.proxy or options.certificate or options.ignore_tls_errors or options.transport == "pipe"
    named = *options.paths(), options.cdp_url
    suffix = os.path.splitext(options.output or "")[1].lower()
    (width, height), ratio = options.viewport, options.display.ratio
    clashes = {
        "An option that names a file or a browser is empty, as an unset variable is": "" in named,
        "--proxy, --certificat, --ignore-tls-errors and the pipe are set when a browser starts, so --cdp-url "
        "cannot take them": options.cdp_url and at_launch,
        "--output asks for an image, and --no-capture for none": options.output and not options.capture,
        "--output takes a .png, .jpg or .webp file. For a PDF, use --pdf": suffix in OTHER_FORMATS,
        "--format and the name given to --output differ": SUFFIXES.get(suffix, options.encoding) != options.encoding,
        "--qualite needs a JPEG or a WebP: see --output and --format": options.quality and options.encoding == "png",
        "--element and --pleine-page each say what to capture": options.element is not None and options.full_page,
        "--element is empty, as an unset variable is": options.element == "",
        f"At this size and --echelle, an image is past the limit of {limits.PAGE_PIXELS // 10**6} million pixels": (
            ratio > 1 and width * height * ratio**2 > limits.PAGE_PIXELS
        ),
        "--bref keeps numbers from one look to the next, and --som-brut counts afresh": (
            options.brief and options.keep_page and options.raw_numbers
        ),
        "--trace-complet needs --trace FILE or --har FILE": options.complete_trace
        and not (options.trace or options.har),
        "--garder-page takes a name of 1 to 64 letters, digits, dots, dashes and underscores": (
            options.keep_page is not None and not re.fullmatch(r"\w[\w.-]{0,63}", options.keep_page)
        ),
        "--garder-secondes and --fermer-page need --garder-page NAME": (
            (options.keep_seconds or options.close_page) and not options.keep_page
        ),
        "A kept page has a browser of its own and opens no port, so it takes neither --cdp-url nor the websocket": (
            options.keep_page and (options.cdp_url or options.transport == "websocket")
        ),
        "--permettre needs --lecture-seule": options.permitted and not options.read_only,
        "--lecture-seule holds only while Diwall alone has the browser, so it takes neither --cdp-url nor the "
        "websocket": options.read_only and (options.cdp_url or options.transport == "websocket"),
        "--reprendre-a needs --checkpoint FILE": options.resume_at is not None and not options.checkpoint,
        "A reference is either saved or compared, not both": options.save_baseline and options.baseline,
        "A recording, a checkpoint or a reference must be a regular file, since it is read again": any(
            path == "-" or (os.path.exists(path) and not os.path.isfile(path)) for path in options.paths("updated")
        ),
        "One file is named for two purposes, and would be overwritten": _overwrites(options, source),
    }
    for clash, found in clashes.items():
        if found:
            raise Failure(Code.BAD_USAGE, f"{clash}.")


def _overwrites(options: Options, source: str | None) -> bool:
    written = [os.path.realpath(path) for path in options.written_files]
    read = [os.path.realpath(path) for path in (*options.paths("read"), source) if path]
    # The one file that may be both read and written is a session.
    sessions = {os.path.realpath(path) for path in (options.save_session, options.checkpoint) if path}
    resumed = options.resume_session and os.path.realpath(options.resume_session)
    if resumed and resumed in sessions:
        read.remove(resumed)
    return len({*written} - {*read}) < len(written)
