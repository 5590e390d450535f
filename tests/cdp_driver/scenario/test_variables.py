"""`${NAME}` stands for a value, once, as text."""

import json

import pytest

from cdp_driver.errors import Failure
from cdp_driver.scenario.build import build_action
from cdp_driver.scenario.load import load_scenario
from tests.support.command import do, js


def load(variables, *actions, given=(), **keys):
    return load_scenario(json.dumps({"variables": variables, "actions": actions, **keys}), given)


def test_a_variable_stands_in_values_names_and_awaited_texts_only():
    code = js("`${a}`"), do("cliquer", selecteur="#${a}"), js("1", motif="${a}")
    fill = {"cible": {"texte": "${a}", "contexte": "Order ${n}"}, "valeur": "${a} ${other} ${n}"}
    first, waits, *rest = load(
        {"a": None, "n": 7}, fill, do("attendre_texte", texte="${n}"), *code, given=['a="${n}=\\1']
    )["actions"]
    assert (first["cible"], first["valeur"]) == ({"texte": '"${n}=\\1', "contexte": "Order 7"}, '"${n}=\\1 ${other} 7')
    assert (waits["texte"], rest) == ("7", list(code))


def test_a_value_stays_in_its_part_of_a_url():
    scenario = load({"site": "http://a.example:81", "x": "a/b&c=#?"}, url="${site}/o/${x}?q=${x}")
    assert scenario["url"] == "http://a.example:81/o/a/b%26c%3D%23%3F?q=a%2Fb%26c%3D%23%3F"


@pytest.mark.parametrize("word", ["depuis_secrets_totp", "depuis_vault_totp"])
def test_a_value_never_names_a_secret(word):
    (action,) = load({"a": word}, {"id": 1, "valeur": "${a}"})["actions"]
    assert build_action(action).value == (word,)


def test_an_included_file_has_its_own_defaults_and_its_parents_values(tmp_path):
    part = tmp_path / "part.yaml"
    part.write_text("variables: {a: null, b: 007, c: own}\nactions:\n  - id: 1\n    valeur: ${a} ${b} ${c}\n")
    (action,) = load({"a": "outer"}, do("declencher_scenario", scenario=str(part)), given=["c=given"])["actions"]
    assert action["valeur"] == "outer 007 given"


@pytest.mark.parametrize(
    ("variables", "given", "cause"),
    [
        ({"a": None}, [], "give --var a=VALUE"),
        ({"a": "/"}, ["b=1"], "not among the variables declared: a"),
        ({"a": "/"}, ["a"], "NAME=VALUE"),
        ({"a": "/"}, ["a=1", "a=2"], "two values"),
        ({"a": ["/"]}, [], "names and texts"),
        ({"a b": "/"}, [], "cannot name a variable"),
        ({"a": None}, ["a=javascript:alert(1)"], "http, https or relative"),
    ],
)
def test_what_is_refused(variables, given, cause):
    with pytest.raises(Failure, match=cause):
        load(variables, do("naviguer", url="${a}"), given=given)


def test_a_recording_ships_another_order(diwall, site):
    rows = "".join(f"<tr><td>{key}<td><button onclick=\"tell('{key}')\">Ship</button>" for key in ("A-1042", "A-1043"))
    url = site.page(f"<table>{rows}</table>")
    diwall.act(url, "--enregistrer", "job.json", {"id": 1}).ok()
    job = json.loads((diwall.folder / "job.json").read_text().replace("A-1042", "${order}"))
    path = diwall.write("job.json", job | {"variables": {"order": None}})
    diwall.call("rpa", "--scenario", path, "--var", "order=A-1043", "--no-capture").ok()
    assert site.told == ["A-1042", "A-1043"]
