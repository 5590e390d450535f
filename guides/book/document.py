"""One language's pages as a single HTML document."""

from collections.abc import Mapping
from html import escape
from importlib.metadata import version
from pathlib import Path

from guides.book.manifest import Language, page_path
from guides.book.page import MARKDOWN, Heading, Page

_STYLE = Path(__file__).with_name("print.css")
_CONTENTS_DEPTH = 2
_SHORT_CODE = 30


class Document:
    """Takes pages that have passed the check."""

    def __init__(self, root: Path, language: Language, order: list[str]) -> None:
        self._language = language
        pages = [Page(page_path(root, language.code, name)) for name in order]
        self.contents: dict[str, Heading] = {}
        """The headings in the table of contents, by anchor."""
        self._anchors: dict[tuple[Path, str], str] = {}
        for number, page in enumerate(pages):
            self._anchor_headings(page, number)
        self._body = "".join(map(self._section, pages))

    def html(self, page_numbers: Mapping[str, int]) -> str:
        language = self._language
        entries = "".join(
            f'<li class="level-{heading.level}"><a href="#{anchor}"><span class="name">{escape(heading.text)}</span>'
            f'<span class="number">{page_numbers.get(anchor, "")}</span></a></li>\n'
            for anchor, heading in self.contents.items()
        )
        return f"""<!doctype html>
<html lang="{escape(language.code)}">
<head><meta charset="utf-8"><title>{escape(language.title)}</title>
<style>{_STYLE.read_text(encoding="utf-8")}</style></head>
<body>
<header><p class="title">{escape(language.title)}</p>
<p class="version">diwall {version("diwall-cdp")}</p><p>{escape(language.notice)}</p></header>
<nav><h1>{escape(language.contents)}</h1>
<ol>
{entries}</ol></nav>
{self._body}</body>
</html>
"""

    def _anchor_headings(self, page: Page, number: int) -> None:
        for index, heading in enumerate(page.headings):
            # Slugs repeat from page to page, and those outside ASCII would come back from the PDF escaped.
            anchor = heading.token.attrs["id"] = f"p{number}-h{index}"
            self._anchors[page.path, heading.slug] = anchor
            self._anchors.setdefault((page.path, ""), anchor)
            if heading.level <= _CONTENTS_DEPTH:
                self.contents[anchor] = heading

    def _section(self, page: Page) -> str:
        for _, code in page.find("code_inline"):
            if len(code.content) <= _SHORT_CODE:
                code.attrs["class"] = "short"
        for link in page.links():
            if link.file is None:
                continue
            if link.token.type == "image":
                link.token.attrs["src"] = link.file.as_uri()
            elif anchor := self._anchors.get((link.file, link.fragment)):
                link.token.attrs["href"] = f"#{anchor}"
            else:
                # A link to a file outside the book would point into the builder's disk.
                link.token.attrs = {"data-file": link.url.lstrip("./")}
        return f"<section>\n{MARKDOWN.renderer.render(page.tokens, MARKDOWN.options, {})}</section>\n"
