"""Scenario files as people save them, and the limits on them."""

import json

import pytest

from cdp_driver.config import limits
from cdp_driver.errors import Failure
from cdp_driver.scenario.load import load_scenario

FILL = {"type": "remplir", "selecteur": "#name", "valeur": "Zoë"}
PAUSE = {"type": "pause", "ms": 1}


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(tmp_path / name)

    return save


def include(name):
    return {"type": "declencher_scenario", "scenario": name}


def refusal(source):
    with pytest.raises(Failure) as raised:
        load_scenario(source)
    assert (raised.value.code, raised.value.exit_code) == ("scenario_invalide", 2)
    return raised.value.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", [True, False])
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("json", json.dumps([FILL], indent=2, ensure_ascii=False)),
        ("yaml", "# Zoë's form\n- type: remplir  # first\n  selecteur: '#name'\n  valeur: Zoë\n"),
    ],
)
def test_encodings_and_line_ends(save, kind, text, suffix, encoding):
    path = save(f"form.{kind}" if suffix else "form", text.replace("\n", "\r\n").encode(encoding))
    assert load_scenario(path)["actions"] == [FILL]


@pytest.mark.parametrize("written", ["007", "1.10", "no", "2031-03-09", "12:30", "0x1F", "1e3", "+33612345678"])
def test_an_unquoted_value_is_typed_as_written(save, written):
    [action] = load_scenario(save("s.yaml", f"- id: 3\n  valeur: {written}\n"))["actions"]
    assert action == {"type": "remplir_som", "id": 3, "valeur": written}


def test_other_keys_give_unquoted_words_their_type(save):
    text = """
        - &press {type: cliquer, selecteur: a, force: yes}
        - {<<: *press, selecteur: b}
        - {type: evaluer, script: x, attendu: [4, true, "4", no, null]}
    """
    first, second, script = load_scenario(save("s.yaml", text))["actions"]
    assert (first["force"], second) == (True, first | {"selecteur": "b"})
    assert script["attendu"] == [4, True, "4", "no", None]
    assert load_scenario('{"id": 3, "valeur": 1.10}')["actions"][0]["valeur"] == "1.10"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("s.json", '[{"id": 1},\n]', "line 2"),
        ("s.json", '[{"id": 1, "id": 2}]', "id is given twice"),
        ("s.json", '[{"id": 1, "valeur": "Zoë"}]'.encode("cp1252"), "save it as UTF-8"),
        ("s.json", '[{"id": 1, "valeur": "\\ud83d"}]', "half a surrogate"),
        ("s.json", "[" * 100_000, "nested too deeply"),
        ("s.yaml", "[" * 900 + "]" * 900, "nested too deeply"),
        ("s.yaml", "# Nothing yet", "must hold an action"),
        ("s.json", "\n", "it is empty"),
        ("s.json", "```json\n[]\n```", "Markdown fence"),
        ("s.yaml", "url:\xa0here\nactions: []", "line 1 holds a no-break space"),
        ("s.yaml", "actions:\n\t- id: 1", "line 2"),
        ("s.yaml", "- type: cliquer\n  selecteur: #go", "quote a value"),
        ("s.yaml", "- type: cliquer\n  selecteur: [name=go]", "quote a value"),
        ("s.yaml", "# é🙂\n- type: cliquer\n  selecteur: form #go", "cuts selecteur short (line 3)"),
        ("s.yaml", "- id: 1\n  valeur: Order #12", "cuts valeur short"),
        ("s.yaml", "# é🙂\n- id: 1\n  valeur: !urgent call", "valeur starts with ! (line 3)"),
        ("s.yaml", "- id: 1\n  valeur: &more text", "valeur starts with &"),
        ("s.yaml", "&a [*a]", "holds itself"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_names_its_cause(save, name, content, words):
    assert words in refusal(save(name, content))


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ({"type": "clicker", "selecteur": "a"}, 'did you mean "cliquer"'),
        ({"type": "cliquer", "selector": "a"}, 'did you mean "selecteur"'),
        ({"typ": "retour"}, 'did you mean "type"'),
        ({"cliquer": "a"}, '{"type": "cliquer"'),
        ({"id": 1, "bouton": "droite"}, 'did you mean "droit"'),
        ({"type": "touche", "touche": "Escpe"}, 'did you mean "Escape"'),
        ({"type": "survoler"}, "needs id or selecteur"),
        ({"id": 0}, "between 1 and"),
        ({"type": "evaluer", "script": "1", "motif": "("}, "not a regular expression"),
        ({"type": "televerser", "id": 1, "fichiers": ["absent.txt"]}, "absent.txt does not exist"),
        (include("absent"), "no scenario file"),
        (include("a\0b"), "no file name"),
    ],
)
def test_a_faulty_action_gives_its_position_and_the_nearest_word(save, action, words):
    save("inner.json", [PAUSE, PAUSE, action])
    message = refusal(save("outer.json", [include("inner.json")]))
    assert "inner.json, action 2" in message
    assert words in message


def test_included_files_lie_beside_the_including_one(save):
    save("parts/last.yaml", "- {type: pause, ms: 1}")
    save("parts/login.json", {"url": "ignored", "actions": [FILL, include("last")]})
    scenario = load_scenario(save("s.json", {"url": "here", "actions": [include("parts/login.json")] * 2}))
    assert scenario == {"url": "here", "actions": [FILL, PAUSE] * 2}


def test_inclusion_is_five_deep_at_most_and_never_circular(save):
    paths = [save(f"{n}.json", [include(str(n + 1)) if n < 6 else PAUSE]) for n in range(7)]
    assert load_scenario(paths[1])["actions"] == [PAUSE]
    assert "more than 5 deep" in refusal(paths[0])
    save("b.json", [include("./a.json")])
    assert "includes itself" in refusal(save("a.json", [include("b.json")]))


def test_size_limits_hold_after_expansion(save):
    assert len(load_scenario(save("full.json", [PAUSE] * limits.SCENARIO_ACTIONS))["actions"]) == 10_000
    assert "10000 actions" in refusal(save("over.json", [include("full.json"), PAUSE]))
    assert "1 MB" in refusal(save("big.json", [FILL | {"valeur": "x" * 2**20}]))
    save("half.json", [FILL | {"valeur": "x" * 2**19}])
    assert "1 MB" in refusal(save("twice.json", [include("half.json")] * 2))


def test_bombs_are_refused_without_being_expanded(save):
    levels = [save(f"{n}.json", [include(str(n + 1)) if n < 5 else PAUSE] * 1000) for n in range(6)]
    assert "10000 actions" in refusal(levels[0])
    aliases = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else 'x'] * 9)}]\n" for n in range(20))
    assert "aliases expand" in refusal(save("bomb.yaml", aliases))
