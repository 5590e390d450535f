"""An ntfy server that is missing, down, slow or none at all. `tests/ntfy` has the real one."""

import os
import socket
import threading

import httpx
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
            await ntfy.ask_for_code(server, "Lark", "shop.test", 60)
        assert (raised.value.code, "Lark" in raised.value.message) == ("ntfy_indisponible", False)


@pytest.mark.anyio
async def test_a_fault_with_no_text_is_named_by_its_kind(down, monkeypatch):
    async def reset(*_, **__):
        raise httpx.ReadError("")

    monkeypatch.setattr(httpx.AsyncClient, "post", reset)
    with pytest.raises(Failure, match=r"reached \(ReadError\)"):
        await ntfy.alert(ntfy.checked_url(f"{down}/Lark"), "Regression")


def test_a_code_alone_answers_no_call_while_two_wait():
    one, other = ntfy.Question("bank.test", 60), ntfy.Question("shop.test", 60)
    one.label, other.label = "BBB", "CCC"
    assert one.meets_rival(other.text) and other.meets_rival(one.text)
    assert not one.meets_rival(other.text) and not one.meets_rival(one.text)
    answers = [(one.answer_in(text), other.answer_in(text)) for text in ("111111", "ccc 222 222")]
    assert answers == [(None, None), (None, "222222")]
    assert one.answer_in("333333") == "333333"


@pytest.fixture
def socks(monkeypatch):
    """A SOCKS 5 proxy that answers one request itself. Gives what it was sent."""
    received = []

    def serve():
        with server.accept()[0] as client:
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6), b'HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n{"id":1}'):
                received.append(client.recv(4096))
                client.sendall(answer)
            while client.recv(4096):
                pass

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.getsockname()[1]}")
        threading.Thread(target=serve, daemon=True).start()
        yield received


@pytest.mark.anyio
async def test_an_alert_goes_through_a_socks_proxy_and_an_unusable_one_is_named(socks, down, monkeypatch):
    topic = ntfy.checked_url(f"{down}/Lark")
    await ntfy.alert(topic, "Regression")
    assert socks[-1].startswith(b"POST /Lark")
    monkeypatch.setenv("ALL_PROXY", down.replace("http://", "socks4://ada:Plum@"))
    with pytest.raises(Failure, match="ALL_PROXY") as raised:
        await ntfy.alert(topic, "Regression")
    assert "Plum" not in raised.value.message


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
