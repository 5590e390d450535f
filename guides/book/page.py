"""One Markdown page, parsed: its headings, links and code."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    slug: str
    token: Token


@dataclass(frozen=True)
class Link:
    """A link or an image."""

    url: str
    file: Path | None
    """None if the URL is not that of a local file."""
    fragment: str
    line: int
    token: Token


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.source = read_source(path)
        self.tokens = MARKDOWN.parse(self.source)

    @cached_property
    def headings(self) -> list[Heading]:
        """With the slugs that GitHub gives them, so that a link works both there and in the PDF."""
        headings = []
        seen: Counter[str] = Counter()
        for token, inline in pairwise(self.tokens):
            if token.type == "heading_open":
                text = _plain(inline)
                slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
                headings.append(Heading(int(token.tag[1]), text, f"{slug}-{seen[slug]}" if seen[slug] else slug, token))
                seen[slug] += 1
        return headings

    @property
    def prose(self) -> str:
        """What a reader sees outside code blocks, on one line."""
        return " ".join(word for token in self.tokens for word in _plain(token).split())

    def find(self, *types: str) -> Iterator[tuple[int, Token]]:
        """The tokens of those types, each with the line on which its block starts."""
        line = 1
        for block in self.tokens:
            line = block.map[0] + 1 if block.map else line
            yield from ((line, token) for token in (block, *(block.children or ())) if token.type in types)

    def links(self) -> Iterator[Link]:
        for line, token in self.find("link_open", "image"):
            url = str(token.attrs["src" if token.type == "image" else "href"])
            parts = urlsplit(url)
            file = None
            if not parts.scheme and not parts.netloc:
                file = (self.path.parent / unquote(parts.path)).resolve() if parts.path else self.path
            yield Link(unquote(url), file, unquote(parts.fragment), line, token)


def read_source(path: Path) -> str:
    """The text, with neither BOM nor carriage returns."""
    return path.read_text(encoding="utf-8-sig")


def _plain(inline: Token) -> str:
    return "".join(
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type != "html_inline"
    )
