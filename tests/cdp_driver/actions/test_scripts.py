"""`evaluer`: its values and its assertions."""

import pytest

from tests.support.command import js

VALUES = {
    "{a: 1}": {"a": 1},
    "const n = 2; n * 2": 4,
    "await Promise.resolve(1)": 1,
    "async function () { return [undefined, NaN] }": [None, None],
    "undefined": None,
    "({at: new Date(0), tags: new Set('a'), big: 1n})": {"at": "1970-01-01T00:00:00.000Z", "tags": ["a"], "big": "1n"},
    "({list: new Proxy([1], {})})": {"list": [1]},
    "document.querySelectorAll('p')": ["p#one"],
    "one.classList": ["a", "b"],
    r"['\ud83d', '\\ud83d']": ["\ufffd", "\\ud83d"],
}


def test_values_come_back_as_json(diwall, site):
    passing = js("[1, {a: true}]", attendu=[1.0, {"a": True}]), js("['ab']", contient="ab"), js("42", motif=r"^\d+$")
    result = diwall.act(site.page('<p id=one class="a b">'), *map(js, VALUES), *passing).ok()
    assert result.values[: len(VALUES)] == list(VALUES.values())


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        (js("true", attendu=1), "assertion_echouee", "gave true"),
        (js("null", contient="null"), "assertion_echouee", "does not contain"),
        (js("Promise.reject(new Error('No stock'))"), "script_echoue", "No stock"),
        (js("window"), "script_echoue", "no JSON"),
        (js("while (true);", timeout_ms=300), "delai_depasse", "the script"),
    ],
)
def test_failures_name_their_cause(diwall, site, step, error, words):
    assert words in diwall.act(site.page(""), step).failed(error)["message"]
