"""Pages that never stop, crash or say too much."""

import struct
from pathlib import Path

import pytest

from cdp_driver.config import limits
from tests.support.command import do, js

TRANSPORTS = ("pipe", "websocket")


@pytest.mark.parametrize("script", ["for (;;);", "for (;;) alert('again')", "for (;;) console.log(Math.random())"])
def test_a_script_without_end_times_out(diwall, site, script):
    page = site.page(f"<p>Before<script>{script}</script>")
    result = diwall.shot(page, "--timeout", 3000, traced=False).failed("delai_depasse")
    assert "a script keeps it busy" in result["message"]
    assert len(result.get("dialogues", ())) <= limits.LIST_ITEMS


@pytest.mark.parametrize(("count", "length"), [(5000, 10), (60, 200_000)])
def test_a_flooded_console_is_muted(diwall, site, count, length):
    flood = f"setInterval(() => {{ for (let n = 0; n < {count}; n++) console.error(n + 'x'.repeat({length})) }})"
    page = site.page(f"<button>Go</button><script>{flood}</script>")
    result = diwall.shot(page, "--som", "--timeout", 60_000, js("new Promise(setTimeout)"), traced=False).ok()
    assert (result.names, len(result["erreurs_console"])) == (["Go"], limits.LIST_ITEMS)
    assert ("flooded its console" in str(result["etat"]["raisons"]), len(result.stdout) < 40_000) == (True, True)


def test_pop_ups_without_end_are_closed(diwall, site):
    blank = site.page("", "/blank")
    page = site.page(f"<title>Opener</title><script>for (let n = 0; n < 25; n++) open('{blank}')</script>")
    result = diwall.shot(page, "--timeout", 60_000).ok()
    assert (result["boussole"]["titre_page"], len(result["boussole"]["onglets"])) == ("Opener", limits.TABS)
    assert f"more than {limits.TABS} tabs" in str(result["etat"]["raisons"])


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_crash_names_what_crashed_and_keeps_the_steps(diwall, site, transport):
    for method, cause in (("Page.crash", "The tab crashed"), ("Browser.crash", "The browser was lost")):
        steps = js("1 + 1"), do("cdp", methode=method)
        result = diwall.shot(site.page(""), "--transport", transport, *steps).failed("navigateur_interrompu")
        assert (result["message"].startswith(cause), result.values, result["index_action"]) == (True, [2], 1)
        assert ("sandbox" in result["message"], result["etat"]["pret_a_agir"]) == (False, False)
    assert [entry["erreur"] for entry in diwall.journal()] == ["navigateur_interrompu"] * 2


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_reply_of_30_mb_with_a_lone_surrogate(diwall, site, transport):
    page = site.page(
        "<button></button><script>document.title = document.body.firstChild.textContent = 'a\\ud800'</script>"
    )
    script = js("'x'.repeat(30e6) + '\\udc00'")
    result = diwall.act(page, "--transport", transport, "--timeout", 100_000, "--som", script, traced=False).ok()
    assert Path(result["evaluations"][0]["valeur_fichier"]).read_text() == "x" * 30_000_000 + "\ufffd"
    assert (result.names, result["boussole"]["titre_page"]) == (["a\ufffd"], "a\ufffd")


def test_a_page_of_20000_px(diwall, site):
    page = site.page("<body style='margin: 0; height: 20000px'><button style='position: absolute; top: 19900px'>End")
    result = diwall.shot(page, "--som", "--pleine-page", "--largeur", 400).ok()
    assert struct.unpack(">II", Path(result["capture_som"]).read_bytes()[16:24]) == (400, 20_000)
    assert result["elements_som"][0]["boite"][1] == 19_900
