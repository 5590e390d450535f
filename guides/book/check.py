"""Find all that would spoil the manual, without a browser."""

import re
from collections.abc import Iterator
from pathlib import Path

from guides.book.errors import BookError
from guides.book.inventory import inventory_faults
from guides.book.manifest import ENGLISH, Manifest, load_manifest, page_path
from guides.book.page import Link, Page
from guides.book.translation import translation_faults

_COMMENT_OR_PLAIN_TAG = re.compile(r"<!--.*?-->|</?(?:br|kbd|sub|sup) ?/?>", re.DOTALL)


def check(root: Path) -> list[str]:
    """Every fault under `root`, the manifest's folder, as `file: cause`."""
    try:
        manifest = load_manifest(root)
    except BookError as error:
        return error.faults
    faults = sorted([*inventory_faults(root, manifest), *_content_faults(root, manifest)], key=lambda fault: fault[0])
    return [f"{path.relative_to(root)}: {cause}" for path, cause in faults]


def _content_faults(root: Path, manifest: Manifest) -> Iterator[tuple[Path, str]]:
    pages: dict[Path, Page] = {}
    for path in filter(Path.is_file, root.rglob("*.md")):
        try:
            pages[path] = Page(path)
        except (OSError, UnicodeDecodeError) as error:
            yield path, f"cannot be read as UTF-8 text: {error}"
    slugs = {page.path: {heading.slug for heading in page.headings} for page in pages.values()}
    for path, page in pages.items():
        yield from ((path, f"line {link.line}: {cause}") for link in page.links() if (cause := _broken(link, slugs)))
    for name in manifest.order:
        english = pages.get(page_path(root, ENGLISH, name))
        for language in manifest.languages:
            if (path := page_path(root, language.code, name)) in pages:
                yield from ((path, cause) for cause in _print_faults(pages[path]))
                if english and language.code != ENGLISH:
                    yield from ((path, cause) for cause in translation_faults(pages[path], english, language))


def _broken(link: Link, slugs: dict[Path, set[str]]) -> str | None:
    image = link.token.type == "image"
    if link.file is None:
        return f"the image {link.url} must be a file, by its relative path" if image else None
    if not (link.file.is_file() if image else link.file.exists()):
        return f"{'the image' if image else 'the link to'} {link.url} leads to no file"
    if link.fragment and link.file in slugs and link.fragment not in slugs[link.file]:
        return f"the link to {link.url} leads to no heading"
    return None


def _print_faults(page: Page) -> Iterator[str]:
    levels = [heading.level for heading in page.headings]
    if levels[:1] != [1] or levels.count(1) > 1:
        yield "needs one `# Title`, before its other headings"
    for line, token in page.find("html_block", "html_inline"):
        # A placeholder such as <hostname> would vanish from the page without a word.
        if tag := re.search(r"<[^>\n]*>?", _COMMENT_OR_PLAIN_TAG.sub("", token.content)):
            yield f"line {line}: {tag[0]} is taken for HTML: put it in backquotes, or use Markdown"
