"""An ntfy server that is missing, down, slow or none at all. `tests/ntfy` has the real one."""

import pytest

from cdp_driver import ntfy
from cdp_driver.errors import Failure
from tests.support.command import do
from tests.support.secrets import store
from tests.support.site import Response, Site

ASK = do("attendre_mfa_ntfy", selecteur="input")


@pytest.fixture
def down():
    with Site() as server:
        return server.url("")


@pytest.mark.parametrize(
    ("message", "code"),
    [("482913", "482913"), (" 482 913\r\n", "482913"), ("A7K-29Q", "A7K-29Q"), ("wait", None), ("in 1200 s", None)],
)
def test_what_counts_as_a_code(message, code):
    assert ntfy.code_in(message) == code


@pytest.mark.anyio
async def test_each_fault_of_the_server_is_named_and_the_topic_is_not(site, down, monkeypatch):
    site.serve("/page/Lark/json", Response("<html>"))
    site.serve("/slow/Lark/json", lambda _: site.closing.wait() and Response())
    faults = {down: "cannot be reached", site.url(): "404", site.url("/page"): "as ntfy", site.url("/slow"): "within"}
    for server, fault in faults.items():
        if fault == "within":
            monkeypatch.setattr(ntfy, "ANSWER_SECONDS", 0.1)
        with pytest.raises(Failure, match=fault) as raised:
            await ntfy.ask_for_code(server, "Lark", "A code?", 60)
        assert (raised.value.code, "Lark" in raised.value.message) == ("ntfy_indisponible", False)


def test_there_is_no_default_server(diwall, site):
    store(diwall, ntfy_topic="codes")
    assert "DIWALL_NTFY_URL" in diwall.act(site.page("<input>"), ASK).failed("usage_invalide", 2)["message"]
    assert site.requests == []


def test_an_alert_that_fails_is_a_reason_beside_the_verdict(diwall, site, down):
    words = "--url", site.page("Calm"), "--ntfy-url", f"{down}/Lark"
    diwall.call("watch", *words, "--sauver-reference").ok()
    site.page('<body style="background: red">Alarm')
    result = diwall.call("watch", *words, "--comparer-pixel")
    assert (result.code, result["succes"], result["verdict"]) == (1, True, "regression")
    assert "alert was not sent" in result["etat"]["raisons"][0] and "Lark" not in result.stdout
