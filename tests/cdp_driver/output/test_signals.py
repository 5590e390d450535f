"""Signals say where a call stands, and never change its outcome."""

import json

from tests.support.command import do, js
from tests.support.site import Response

ARTICLE = "<p>A firewall may say Access denied, or ask to verify you are human, when it doubts a visitor.</p>" * 10
BLOCKS = {
    "forbidden": Response(ARTICLE, 403),
    "empty": Response("", 403),
    "throttled": Response("Slow down", 429),
    "header": Response(ARTICLE, 202, headers={"X-Amzn-Waf-Action": "captcha"}),
    "title": Response(f"<title>Just a moment...</title>{ARTICLE}"),
    "title_and_site": Response(f"<title>Access denied | shop.test used a firewall to restrict it</title>{ARTICLE}"),
    "words": Response("<h1>shop.test</h1><p>Verifying you are human. This may take a few seconds."),
    "rejected": Response("<title>Request Rejected</title>Your support ID is 17"),
}
NO_BLOCKS = {
    "article": Response(f"<title>Notes</title>{ARTICLE}"),
    "headline": Response(f"<title>Fixing Access Denied | Blog</title>{ARTICLE}"),
    "application": Response("<p>Your leave request was rejected.</p>"),
    "vendor": Response("<input><p>Protected by reCAPTCHA. Served by Cloudflare.</p>"),
    "hidden": Response("<p>Welcome</p><p hidden>Access denied</p><script>'just a moment'</script>"),
    "parts": Response('<img src="/forbidden"><iframe src="/forbidden"></iframe>'),
    "missing": Response("Not here", 404),
}


def test_what_counts_as_a_firewalls_block(diwall, site):
    urls = [site.serve(f"/{name}", response) for name, response in (BLOCKS | NO_BLOCKS).items()]
    done = diwall.run(*diwall.words("batch", "--urls", "-", "--no-capture"), stdin="\n".join(urls))
    assert done.returncode == 0, done.stdout
    results = {line["url"].rpartition("/")[2]: line for line in map(json.loads, done.stdout.splitlines())}
    seen = {
        name: (result["boussole"]["respect"].get("waf_bloquants"), result["etat"]["pret_a_agir"])
        for name, result in results.items()
    }
    assert seen == dict.fromkeys(BLOCKS, (1, False)) | dict.fromkeys(NO_BLOCKS, (None, True))
    levels = [results[name]["etat"]["niveau_confiance"] for name in ("forbidden", "missing", "article")]
    assert levels == ["faible", "modere", "eleve"]


def test_a_block_stops_nothing_is_counted_once_a_page_and_can_be_ignored(diwall, site):
    first, second = site.serve("/words", BLOCKS["words"]), site.serve("/forbidden", BLOCKS["forbidden"])
    steps = js("1"), js("2"), do("naviguer", url=second), do("naviguer", url=site.page("Home"))
    result = diwall.act(first, "--ignorer-waf", *steps).ok()
    assert (result.respect["waf_bloquants"], result.respect["actions_executees"]) == (2, 4)
    assert (result["etat"]["pret_a_agir"], len(result["etat"]["raisons"])) == (True, 1)


def test_words_that_give_way_to_the_content_were_no_block(diwall, site):
    result = diwall.act(site.page("Just a moment…"), js("document.body.textContent = 'Orders'")).ok()
    assert result["etat"] == {"pret_a_agir": True, "niveau_confiance": "eleve", "raisons": []}


def test_the_sign_in_indicators_judge_the_last_page(diwall, site):
    url = site.page('<p class="avatar" hidden>Ann</p><form><input></form>')
    indicators = "--auth-indicator", ".avatar", "--auth-indicator-negative", "form"
    show, leave = js("document.querySelector('p').hidden = false"), js("document.forms[0].hidden = true")
    for steps, status in (([leave], "inactive"), ([show], "inactive"), ([show, leave], "active")):
        result = diwall.act(url, *indicators, *steps).ok()
        assert (result["boussole"]["auth_status"], result["etat"]["pret_a_agir"]) == (status, status == "active")
    assert "not a valid selector" in diwall.act(url, "--auth-indicator-negative", "p[").ok()["etat"]["raisons"][0]


def test_a_session_drifts_only_if_it_leads_to_another_page(diwall, site):
    diwall.act(site.page("Orders", "/orders"), "--sauver-session", "s").ok()
    site.page("Orders", "/orders/")
    site.serve("/orders", Response(status=301, headers={"Location": "/orders/#top"}))
    assert diwall.act(None, "--reprendre-session", "s").ok()["etat"]["raisons"] == []
    login = site.page("Sign in", "/login")
    site.page("<script>setTimeout(() => location.replace('/login'))</script>", "/orders")
    result = diwall.act(None, "--reprendre-session", "s", js("1")).ok()
    assert result["boussole"]["session_derive"] == {"url_sauvegardee": site.url("/orders"), "url_reprise": login}
    assert (result["etat"]["pret_a_agir"], result.values) == (False, [1])
