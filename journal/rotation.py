"""Find and open the files that logrotate makes of a journal."""

import gzip
import os
import re
import zlib
from io import BufferedIOBase

DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error)
"""What reading a damaged compressed file raises."""

_NUMBER = r"\.(?P<number>\d{1,5})"
_DATE = r"[-._](?P<date>\d{4}[-_.]?\d\d[-\d_.T]*?)"


def rotated_files(path: str) -> list[str]:
    """The rotated copies of the journal, oldest first: `.2.gz`, `.1`, or dated ones such as `-20261225.gz`."""
    folder, name = os.path.split(path)
    try:
        siblings = os.listdir(folder or ".")
    except (FileNotFoundError, NotADirectoryError):
        return []
    # logrotate's `extension` option puts the mark before the extension.
    patterns = [
        re.compile(rf"{re.escape(stem)}(?:{_NUMBER}|{_DATE}){re.escape(extension)}(?:\.gz)?")
        for stem, extension in ((name, ""), os.path.splitext(name))
    ]
    numbered: list[tuple[int, str]] = []
    dated: list[tuple[str, str]] = []
    for sibling in siblings:
        match = patterns[0].fullmatch(sibling) or patterns[1].fullmatch(sibling)
        # While a file is being compressed, its plain twin is the whole one.
        if not match or (sibling.endswith(".gz") and sibling.removesuffix(".gz") in siblings):
            continue
        file = os.path.join(folder, sibling)
        if match["number"]:
            numbered.append((-int(match["number"]), file))
        else:
            dated.append((re.sub(r"\D", "", match["date"]), file))
    series = [[file for _, file in sorted(numbered)], [file for _, file in sorted(dated)]]
    # Names cannot order the two schemes against each other, where one replaced the other.
    return [
        file for files in sorted(filter(None, series), key=lambda files: os.stat(files[-1]).st_mtime) for file in files
    ]


def open_journal(path: str) -> BufferedIOBase:
    return gzip.open(path) if path.endswith(".gz") else open(path, "rb")
