"""Help, completion, and the commands for debugging, on real calls."""

import json
import socket

import pytest
from click.testing import CliRunner

from cdp_driver.cli import group
from cdp_driver.version import VERSION
from tests.support.command import do, js


@pytest.mark.parametrize("words", ["", *group.COMMANDS, "secrets set", "secrets list"])
def test_help_has_examples_and_keeps_the_lock(diwall, words):
    text = CliRunner().invoke(group.diwall, [*words.split(), "--help"]).output
    assert f"diwall {words}" in text.partition("Examples")[2]
    assert diwall.version not in text


def test_the_version_and_completion(diwall):
    assert VERSION in diwall.run("--version").stdout
    for typed, offered in (("ba", "plain,batch"), ("shot --pl", "plain,--pleine-page"), ("rpa --scenario x", "file,x")):
        words = {"COMP_WORDS": f"diwall {typed}", "COMP_CWORD": str(len(typed.split()))}
        diwall.env |= {"_DIWALL_COMPLETE": "bash_complete", **words}
        assert diwall.run().stdout.split() == [offered]


def test_one_raw_command(diwall, site):
    page = site.page("<title>Hello</title>")
    result = diwall.call("cdp", "Runtime.evaluate", '{"expression": "document.title"}', "--url", page).ok()
    assert (result["resultat"]["result"]["value"], "capture" in result) == ("Hello", False)
    assert "No.such" in diwall.call("cdp", "No.such", traced=False).failed("script_echoue")["message"]
    for params in ("{", "[]"):
        assert "PARAMS" in diwall.call("cdp", "Page.enable", params).failed("usage_invalide", 2)["message"]


def test_the_summary_of_a_real_trace_shows_the_step_that_never_ended(diwall, site):
    steps = js("1"), do("pause", ms=1), js("new Promise(() => {})")
    diwall.act(site.page(""), "--timeout", 3000, *steps).failed("delai_depasse")
    summary = json.loads(diwall.run("trace", diwall.traces[0], "--json").stdout)
    assert {"launch", "navigate", "step 1 pause"} < {phase["phase"] for phase in summary["phases"]}
    unanswered = [(command["methode"], command["phase"]) for command in summary["sans_reponse"]]
    assert ("Runtime.awaitPromise", "step 2 evaluer") in unanswered


@pytest.fixture
def doctor(diwall):
    def examine():
        done = diwall.run("doctor")
        return done.returncode, {line.split()[1]: line for line in done.stdout.splitlines()}

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        diwall.env["OLLAMA_HOST"] = f"127.0.0.1:{closed.getsockname()[1]}"
        yield examine


def test_the_doctor_on_a_sound_installation(doctor):
    code, lines = doctor()
    assert (code, " ".join(lines)) == (0, "browser launch sandbox temporary journal references secrets ollama")
    assert ("Chrome/" in lines["launch"], " ms" in lines["launch"], lines["ollama"][:4]) == (True, True, "note")


def test_the_doctor_gives_each_fault_its_fix(diwall, doctor):
    diwall.env |= {"DIWALL_BROWSER": "absent", "DIWALL_JOURNAL": str(diwall.write("my journal", ""))}
    diwall.write("secrets/shop.test.json", {"password": "hush"}).chmod(0o644)
    (diwall.folder / "my journal").chmod(0o644)
    code, lines = doctor()
    assert (code, [topic for topic in lines if lines[topic][:5] == "FAULT"]) == (1, ["browser", "journal", "secrets"])
    assert f"chmod go-rwx '{diwall.folder}/my journal'" in lines["journal"]
    assert ("DIWALL_BROWSER" in lines["browser"], "chmod" in lines["secrets"]) == (True, True)
