"""JSON or YAML to plain data, with unquoted scalars kept as they were written."""

import json
from collections.abc import Iterable
from typing import Any

from cdp_driver import limits
from cdp_driver.errors import Json


class Unquoted(str):
    """A scalar written without quotes. Its key decides what it means, so `007` and `no` can stay text."""


def parse(content: bytes, *, yaml: bool) -> Any:
    """Raises ValueError, with the line where there is one."""
    try:
        return _parse_yaml(content) if yaml else _parse_json(content)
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


def _parse_json(content: bytes) -> Any:
    return json.loads(content, parse_float=Unquoted, parse_int=Unquoted, object_pairs_hook=_mapping)


def _parse_yaml(content: bytes) -> Any:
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
        root = yaml.compose(content, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<byte string>", ', "at ").split())) from None
    return None if root is None else convert(root)
