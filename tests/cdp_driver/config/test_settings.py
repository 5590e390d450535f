"""DIWALL_CONF: its paths, the delay between actions, and the caps."""

import codecs
import json

import pytest

from cdp_driver.config.settings import Settings, references_folder, settings
from cdp_driver.errors import Failure
from tests.support.command import do, js


def configure(diwall, **navigation):
    diwall.env["DIWALL_CONF"] = str(diwall.write("conf.json", {"navigation": navigation}))


@pytest.fixture
def load(tmp_path, monkeypatch):
    def from_bytes(content):
        (tmp_path / "conf.json").write_bytes(content)
        monkeypatch.setenv("DIWALL_CONF", str(tmp_path / "conf.json"))
        return settings()

    return from_bytes


def test_a_file_from_windows_with_notes_and_relative_paths(load, tmp_path):
    content = {"_note": {"by": "Ann"}, "secrets_dir": "clés", "journal": {"chemin": ""}}
    text = json.dumps(content | {"navigation": {"max_pages_par_run": 3}}, indent=1, ensure_ascii=False)
    assert load(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()) == Settings(f"{tmp_path}/clés", max_pages=3)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"{", "is not JSON"),
        (b"[" * 100_000, "is not JSON"),
        (b"[]", "JSON object"),
        (b'{"navigation": {"max_pages": 1}}', "unknown key navigation.max_pages;"),
        (b'{"navigation": {"max_pages_par_run": "1"}}', "whole number"),
        (b'{"navigation": {"min_action_delay_ms": -1}}', "whole number"),
    ],
    ids=range(6),
)
def test_a_fault_is_named(load, content, words):
    with pytest.raises(Failure, match=words):
        load(content)


def test_the_delay_lies_between_actions_and_the_cap_reports_those_not_run(diwall, site):
    configure(diwall, min_action_delay_ms=400, max_actions_par_run=2)
    result = diwall.act(site.page("Home"), *[js("performance.now()")] * 4).ok()
    first, second = result.values
    assert second - first >= 399
    assert (result.respect["plafond_atteint"], result.respect["actions_non_executees"]) == (
        "max_actions_par_run",
        [2, 3],
    )
    assert "not run" in result["etat"]["raisons"][0]


def test_the_cap_on_pages(diwall, site):
    configure(diwall, max_pages_par_run=2)
    url, click = site.page('<a href="/?next">Next</a>'), do("cliquer", selecteur="a")
    result = diwall.act(url, do("naviguer", url="/?2"), js("1"), do("naviguer", url="/?3"), js("2")).ok()
    assert (result.respect["plafond_atteint"], result.respect["actions_non_executees"]) == ("max_pages_par_run", [2, 3])
    assert len(site.seen("/")) == 2
    assert diwall.act(url, click, click, click).ok().respect["actions_non_executees"] == [2]
    assert "plafond_atteint" not in diwall.act(url, click, js("1")).ok().respect


def test_a_relative_xdg_folder_is_ignored(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    for named, folder in (("here", "/home/ann/.local/share"), ("/data", "/data")):
        monkeypatch.setenv("XDG_DATA_HOME", named)
        assert references_folder() == f"{folder}/diwall/references"
