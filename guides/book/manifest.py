"""Read manifest.toml: the languages, the order of the pages, and what is left out."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from guides.book.errors import BookError

FILE = "manifest.toml"
ENGLISH = "en"


@dataclass(frozen=True)
class Language:
    code: str
    title: str
    contents: str
    notice: str
    """What each translated page must say; empty for English."""


@dataclass(frozen=True)
class Manifest:
    languages: list[Language]
    order: list[str]
    guide: list[str]
    exclusions: list[str]


def page_path(root: Path, language: str, name: str) -> Path:
    return root / "manual" / language / name


def load_manifest(root: Path) -> Manifest:
    try:
        data = tomllib.loads((root / FILE).read_text(encoding="utf-8-sig"))
        _table(data, "the manifest", "order", "guide", "languages", "exclusions")
        return Manifest(
            _languages(data.get("languages")),
            _names(data.get("order"), "order"),
            _names(data.get("guide"), "guide"),
            _exclusions(data.get("exclusions", [])),
        )
    except (OSError, ValueError) as error:
        raise BookError(f"{FILE}: {error}") from error


def _languages(value: object) -> list[Language]:
    if not isinstance(value, dict) or ENGLISH not in value:
        raise ValueError(f"[languages.{ENGLISH}] is missing")
    languages = []
    for code, keys in value.items():
        place = f"[languages.{code}]"
        table = _table(keys, place, "title", "contents", "notice")
        notice = "" if code == ENGLISH else _text(table, "notice", place)
        languages.append(Language(code, _text(table, "title", place), _text(table, "contents", place), notice))
    return languages


def _names(value: object, key: str) -> list[str]:
    if not isinstance(value, list):
        raise ValueError(f"`{key}` must be a list of file names")
    for name in value:
        if not isinstance(name, str) or "/" in name or not name.endswith(".md"):
            raise ValueError(f"`{key}` holds {name!r}, which is not a bare file name ending in .md")
        if value.count(name) > 1:
            raise ValueError(f"`{key}` holds {name} twice")
    return value


def _exclusions(value: object) -> list[str]:
    if not isinstance(value, list):
        raise ValueError("`exclusions` must be [[exclusions]] tables")
    paths = []
    for item in value:
        path = _text(_table(item, "an exclusion", "path", "reason"), "path", "an exclusion")
        _text(item, "reason", f"the exclusion of {path}")
        if path.startswith("/"):
            raise ValueError(f"the exclusion of {path} must be relative to the manifest")
        paths.append(path)
    return paths


def _table(value: object, place: str, *keys: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{place} must be a table")
    if unknown := sorted(value.keys() - keys):
        raise ValueError(f"{place} has the unknown key `{unknown[0]}`; its keys are {', '.join(keys)}")
    return value


def _text(table: dict[str, Any], key: str, place: str) -> str:
    value = table.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{place} needs a `{key}`")
    return value
