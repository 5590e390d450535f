"""Tie a translation to the English text that it was made from."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from guides.book.errors import BookError
from guides.book.manifest import ENGLISH, Language
from guides.book.page import Page, read_source

_STAMP = re.compile(r"<!-- source: sha256:(\S*) -->[ \t]*(?:\n|\Z)")


def stamp(path: Path) -> None:
    """Record in the translation's first line that it renders the English page as that now stands."""
    folder = path.resolve().parent
    english = folder.parent / ENGLISH / path.name
    if folder.name == ENGLISH:
        raise BookError(f"{path}: is an English page; stamp its translations")
    if not english.is_file():
        raise BookError(f"{path}: has no English source at {english}")
    try:
        text = read_source(path)
        body = text[old.end() :] if (old := _STAMP.match(text)) else text
        path.write_text(f"<!-- source: sha256:{_digest(read_source(english))} -->\n{body}", encoding="utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise BookError(f"{path}: {error}") from error


def translation_faults(page: Page, english: Page, language: Language) -> Iterator[str]:
    recorded = _STAMP.match(page.source)
    if not recorded:
        yield "its first line does not record the English source: run `python -m guides.book stamp` on it"
    elif recorded[1] != _digest(english.source):
        yield "stale: the English page has changed; update it, then run `python -m guides.book stamp` on it"
    if " ".join(language.notice.split()) not in page.prose:
        yield f'lacks the notice "{language.notice}"'
    ours, theirs = (list(each.find("fence", "code_block")) for each in (page, english))
    if len(ours) != len(theirs):
        yield f"commands differ from the English: {len(ours)} code blocks, against {len(theirs)}"
        return
    for (line, block), (english_line, original) in zip(ours, theirs, strict=True):
        if (block.info.strip(), block.content) != (original.info.strip(), original.content):
            yield f"commands differ from the English: the code block at line {line}, against line {english_line}"


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
