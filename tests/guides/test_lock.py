import re

import pytest

from cdp_driver.errors import EXIT_CODES, Failure
from cdp_driver.output import wire
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call
from guides import lock
from tests.support.command import Result

BROWSER_COMMANDS = ("shot", "rpa", "batch", "watch", "cdp")


def test_the_version_follows_the_text():
    assert lock.current_version() == lock.due_version(), "the guide has changed: run `python -m guides.lock`"


def test_an_edit_of_any_page_calls_for_another_version(monkeypatch):
    read, versions = lock.read, {lock.due_version()}
    for edited in lock.pages():
        monkeypatch.setattr(lock, "read", lambda page, edited=edited: read(page) + "." * (page == edited))
        versions.add(lock.due_version())
    assert len(versions) == len(lock.pages()) + 1


def test_the_entry_page_is_short_opens_with_the_rules_and_covers_every_error():
    text = lock.read(lock.ENTRY)
    assert len(text.split()) <= 1200
    assert re.findall(r"^## (.*)", text, re.MULTILINE)[0] == "Rules"
    assert [code for code in EXIT_CODES if f"`{code}`" not in text] == []
    assert [page for page in lock.pages() if page != lock.ENTRY and f"`diwall guide {page}`" not in text] == []


def test_every_page_is_printed(diwall):
    assert diwall.run("guide").stdout == lock.read(lock.ENTRY)
    for page in lock.pages():
        assert diwall.run("guide", page).stdout == lock.read(page)
    unknown = diwall.run("guide", "../lock")
    assert unknown.returncode == 2
    assert "actions" in unknown.stderr


@pytest.mark.parametrize("tool", BROWSER_COMMANDS)
def test_a_refused_call_starts_no_browser_and_gives_nothing_away(diwall, tool):
    browser = diwall.write("browser", f"#!/bin/sh\ntouch {diwall.folder}/started\n")
    browser.chmod(0o700)
    diwall.env["DIWALL_BROWSER"] = str(browser)
    refusals = [Result(diwall.run(tool, *version)) for version in ((), ("--guide-version", lock.EDITION))]
    texts = [diwall.run(tool, "--help").stdout, *(refusal.failed("guide_non_lu").stdout for refusal in refusals)]
    assert not any(re.search(rf"\b{diwall.version[-4:]}\b", text) for text in texts)
    assert not (diwall.folder / "started").exists()
    assert [line["erreur"] for line in diwall.journal()] == ["guide_non_lu"] * 2


def test_an_earlier_version_passes_and_says_so(monkeypatch):
    monkeypatch.setattr(lock, "EARLIER", ("0.9-abcd",))
    call = Call("shot")
    call.unlock(lock.current_version())
    assert not call.receipt.stale_guide
    call.unlock("0.9-abcd")
    assert wire.result(Outcome(), call.receipt, call.redactor)["boussole"]["guide_perime"] is True
    with pytest.raises(Failure, match="diwall guide"):
        call.unlock("0.9-abce")
