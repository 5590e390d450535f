"""Add actions to a scenario file, one a line, and leave what a person wrote there as it is."""

import json
import os
import sys
from collections.abc import Sequence

import orjson

from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import read_file, replace_file
from cdp_driver.locks import locked
from cdp_driver.scenario.check import check_scenario
from cdp_driver.scenario.parse import Unquoted, is_yaml, parse


def check_appendable(path: str, url: str | None) -> None:
    """Learn before acting that the steps could not be recorded."""
    if content := _read(path):
        _extended(path, content, [*_navigation_to(path, content, url), {"type": "retour"}])


def last_action(path: str) -> Json:
    """Empty if the file has none."""
    content = _read(path)
    last: Json = ((content and _scenario(path, content).get("actions")) or [{}])[-1]
    return last


class Appender:
    """One call's part of a recording, written anew at each step so that a kill loses none."""

    def __init__(self, path: str, *, loaded: bool) -> None:
        """`loaded`: the call opened its URL, and took over no page."""
        self._path, self._loaded = path, loaded
        self._before = b""  # The file without this call's actions.
        self._written: bytes | None = None
        self._count = 0  # How many actions the last write had.
        self._fixed = 0  # How many of them can no longer be rewritten, since another call has appended its own.

    def write(self, head: Json, actions: Sequence[Json]) -> str:
        """`actions` take the place of those of the last write. `head` has the keys of a new file."""
        path = self._path
        with locked(path, wait=True):
            found = _read(path)
            if found != self._written:
                self._before, self._fixed = found, self._count
                self._loaded &= self._written is None
            content, added = self._before, actions[self._fixed :]
            if not content:
                content, added = _yaml_text(head) if is_yaml(path, b"{") else _json_text(head), actions
            elif self._loaded:
                added = [*_navigation_to(path, content, head["url"]), *added]
            content = _extended(path, content, added)
            written = replace_file(path, content)
        self._written, self._count = content, len(actions)
        return written


def _read(path: str) -> bytes:
    """An empty file counts as none, as `mktemp` leaves one."""
    if not os.path.exists(path):
        return b""
    content = read_file(path, limits.SCENARIO_BYTES, Code.BAD_SCENARIO, "the recording")
    return content if content.strip() else b""


def _scenario(path: str, content: bytes) -> Json:
    try:
        return check_scenario(parse(content, yaml=is_yaml(path, content)))
    except ValueError as error:
        raise _refusal(path, error) from None


def _navigation_to(path: str, content: bytes, url: str | None) -> list[Json]:
    """The action that opens `url`, or none if the scenario has just opened it."""
    scenario = _scenario(path, content)
    last = (scenario.get("actions") or [scenario])[-1]
    # naviguer takes no file URL, but from a file a path leads to one.
    if not url or (isinstance(last, dict) and last.get("url") in (url, url.removeprefix("file://"))):
        return []
    if url.startswith("file:") and not scenario.get("url", "").startswith("file:"):
        raise _refusal(path, "a scenario that does not begin on a local file cannot go to one")
    return [{"type": "naviguer", "url": url.removeprefix("file://")}]


def _extended(path: str, content: bytes, actions: Sequence[Json]) -> bytes:
    scenario = _scenario(path, content)
    whole = [*scenario.get("actions", ()), *actions]
    if not is_yaml(path, content):
        content = _json_text(scenario | {"actions": whole})
    elif actions:
        content = _extended_yaml(path, content.decode(json.detect_encoding(content)), actions).encode()
    if len(whole) > limits.SCENARIO_ACTIONS or len(content) > limits.SCENARIO_BYTES:
        raise _refusal(path, "it has reached the limit of a scenario")
    return content


def _json_text(scenario: Json) -> bytes:
    keys = [f"  {_json(key)}: {_json(value)},\n" for key, value in scenario.items() if key != "actions"]
    actions = ",".join(f"\n    {_json(action)}" for action in scenario.get("actions", ()))
    return f'{{\n{"".join(keys)}  "actions": [{actions}\n  ]\n}}\n'.encode()


def _json(value: object) -> str:
    """A number stays as it was written: as a field's value, 1.50 is not 1.5."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(key)}: {_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_json, value)) + "]"
    return value if isinstance(value, Unquoted) else orjson.dumps(value).decode()


def _yaml_text(data: Json, *, one_line: bool = False) -> bytes:
    import yaml

    return yaml.safe_dump(
        data, default_flow_style=one_line, sort_keys=False, allow_unicode=True, width=sys.maxsize
    ).encode()


def _extended_yaml(path: str, text: str, actions: Sequence[Json]) -> str:
    """The lines are spliced into the text, since writing it anew would lose its comments."""
    import yaml

    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").rstrip("\n") + "\n"
    root = listed = yaml.compose(text, yaml.SafeLoader)
    if isinstance(root, yaml.MappingNode) and not root.flow_style:
        listed = next((value for key, value in root.value if key.value == "actions"), None)
    if root and listed is None and not any(key.value in ("type", "id", "cible") for key, _ in root.value):
        before, indent, after = f"{text}actions:\n", 2, ""
    elif isinstance(listed, yaml.SequenceNode) and not listed.value:
        before, indent, after = text[: listed.start_mark.index].rstrip(" ") + "\n", 2, text[listed.end_mark.index :]
        after = after.removeprefix("\n")
    elif isinstance(listed, yaml.SequenceNode) and not listed.flow_style:
        end = listed.end_mark.index - listed.end_mark.column
        before, indent, after = text[:end], listed.start_mark.column, text[end:]
    else:
        raise _refusal(path, 'its actions must be a list with a "-" before each')
    lines = (" " * indent + "- " + _yaml_text(action, one_line=True).decode() for action in actions)
    return (before + "".join(lines) + after).replace("\n", newline)


def _refusal(path: str, reason: object) -> Failure:
    return Failure(Code.BAD_SCENARIO, f"Cannot record in {path}, which is left as it is: {str(reason).rstrip('.')}.")
