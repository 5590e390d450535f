"""JSON or YAML to plain data, with unquoted scalars kept as they were written."""

import json
import os
import re
from collections.abc import Iterable
from typing import Any

from cdp_driver.config import limits
from cdp_driver.errors import Json

# Values in which ` #word` is more often meant than a comment.
HASH_KEYS = ("selecteur", "iframe_selecteur", "valeur", "texte", "contient", "attendu", "script")


class Unquoted(str):
    """A scalar written without quotes. Its key decides what it means, so `007` and `no` can stay text."""


def is_yaml(name: str, content: bytes) -> bool:
    suffix = os.path.splitext(name)[1].lower()
    return suffix in (".yaml", ".yml") or (suffix != ".json" and not re.match(rb"[^!-~]*[\[{]", content))


def parse(content: bytes, *, yaml: bool) -> Any:
    """Raises ValueError, with the line where there is one."""
    try:
        text = content.decode(json.detect_encoding(content))
        if not text.strip():
            raise ValueError("it is empty")
        if text.lstrip().startswith("```"):
            raise ValueError("it starts with a Markdown fence: remove the ``` lines")
        return _parse_yaml(text) if yaml else _parse_json(text)
    except json.JSONDecodeError as error:
        near = " ".join(error.doc[max(0, error.pos - 1) : error.pos + 1].split())
        hint = " (JSON has no comments, trailing commas or curly quotes)" if re.search("[]}/#“”']", near) else ""
        raise ValueError(f"it is not JSON: {error.msg} at line {error.lineno}, column {error.colno}{hint}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply, or holds itself") from None
    except UnicodeDecodeError as error:
        raise ValueError(f"it is not UTF-8 (byte {error.start}): save it as UTF-8") from None


def _mapping(pairs: Iterable[tuple[str, Any]]) -> Json:
    mapping: Json = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"the key {key} is given twice in one object")
        mapping[key] = value
    return mapping


def _parse_json(text: str) -> Any:
    return json.loads(
        text, parse_float=Unquoted, parse_int=Unquoted, parse_constant=Unquoted, object_pairs_hook=_mapping
    )


def _parse_yaml(text: str) -> Any:
    import yaml

    budget = 2 * limits.SCENARIO_BYTES

    def convert(node: yaml.Node) -> Any:
        nonlocal budget
        budget -= len(node.value) + 2
        if budget < 0:
            raise ValueError(f"its aliases expand past the limit of {limits.SCENARIO_BYTES // 2**20} MB")
        if isinstance(node, yaml.SequenceNode):
            return [convert(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value in HASH_KEYS and _is_cut_by_comment(value, text):
                    line = value.end_mark.line + 1
                    raise ValueError(f"a # cuts {key.value} short (line {line}): quote it, or put a space after the #")
                if key.value in HASH_KEYS and (sign := _swallowed_sign(value, text)):
                    raise ValueError(f"{key.value} starts with {sign} (line {value.start_mark.line + 1}): quote it")
            own = _mapping((str(convert(key)), convert(value)) for key, value in node.value)
            merged = own.pop("<<", [])
            for base in merged if isinstance(merged, list) else [merged]:
                if not isinstance(base, dict):
                    raise ValueError(f"<< merges mappings only (line {node.start_mark.line + 1})")
                own = base | own
            return own
        assert isinstance(node, yaml.ScalarNode)
        if node.tag.endswith(":null"):
            return None
        return node.value if node.style else Unquoted(node.value)

    try:
        root = _compose(text)
    except yaml.YAMLError as error:
        reason = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        hint = "indent with spaces, and quote a value that holds a colon or starts with a sign"
        if odd := re.search(r"(?m)^[\w -]*:?\xa0", text):
            line = text.count("\n", 0, odd.end()) + 1
            hint = f"line {line} holds a no-break space"
        raise ValueError(f"it is not YAML: {reason} ({hint})") from None
    return None if root is None else convert(root)


def _compose(text: str) -> Any:
    import yaml

    if not hasattr(yaml, "CSafeLoader"):  # PyYAML may be built without libyaml.
        return yaml.compose(text, yaml.SafeLoader)

    class Reader(yaml.composer.Composer, yaml.CSafeLoader):
        """libyaml's quick parser with Python's composer: the one in C would crash on deep nesting."""

        def __init__(self) -> None:
            yaml.CSafeLoader.__init__(self, text)
            yaml.composer.Composer.__init__(self)

    return Reader().get_single_node()


def _is_cut_by_comment(node: Any, text: str) -> bool:
    end = node.end_mark.index
    return node.id == "scalar" and node.value and not node.style and bool(re.match(r" #\w", text[end : end + 3]))


def _swallowed_sign(node: Any, text: str) -> str | None:
    """YAML takes a first word that starts with ! for a tag, and one with & for an anchor, even if nothing uses it."""
    found = re.compile(r"!(?!!str )|&([\w-]+)").match(text, node.start_mark.index)
    return found[0][0] if found and not (found[1] and f"*{found[1]}" in text) else None
