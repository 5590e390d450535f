"""Hold the documents on disk against the manifest."""

import re
from collections.abc import Iterator
from pathlib import Path

from guides.book.manifest import ENGLISH, FILE, Manifest, page_path

_DOCUMENTS = {".md", ".markdown", ".rst", ".adoc", ".txt", ".html", ".htm", ".pdf", ".odt", ".docx"}
_GUIDE = "agent"


def inventory_faults(root: Path, manifest: Manifest) -> Iterator[tuple[Path, str]]:
    pages = {page_path(root, language.code, name) for language in manifest.languages for name in manifest.order}
    guide = {root / _GUIDE / name for name in manifest.guide}
    excluded = {path for pattern in manifest.exclusions for path in root.glob(pattern)}
    named = {root / pattern for pattern in manifest.exclusions if not re.search(r"[*?\[]", pattern)}
    translated = {language.code for language in manifest.languages} - {ENGLISH}
    for path in pages | guide | named:
        if not path.is_file():
            yield path, f"missing, though {FILE} lists it"
    for path in root.rglob("*"):
        if path.suffix.lower() not in _DOCUMENTS or path.is_dir():
            continue
        if not path.is_relative_to(root / _GUIDE):
            if path not in pages and path not in excluded:
                yield path, f"unlisted: add it to `order` in {FILE}, or exclude it there with a reason"
        elif re.split(r"[._-]", path.stem.lower())[-1] in translated or path.parent != root / _GUIDE:
            yield path, "translated guide: the guide for models is one folder of English pages"
        elif path not in guide:
            yield path, f"translated guide? If it is an English page, add it to `guide` in {FILE}"
