"""Who the browser says it is, in every frame and worker."""

import json

import pytest

from cdp_driver.browser.identity import PRODUCT, flags
from tests.support.chromiums import on_both
from tests.support.site import Response

REPORT = """async function report(who) {
  const hints = await navigator.userAgentData.getHighEntropyValues(['fullVersionList']);
  const { userAgent, webdriver, languages } = navigator;
  await fetch('/report', { method: 'POST', body: JSON.stringify({ who, userAgent, webdriver, languages, hints }) });
}"""
PLACES = {"page", "frame", "worker", "nested", "shared", "service", "popup"}
PAGE = f"""<script>{REPORT}; report('page');
new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js');
open('/popup')</script><iframe src="FRAME"></iframe>"""


def survey(diwall, site, *words):
    """What each place says of itself, once all have spoken."""
    for who in PLACES - {"page", "frame", "popup"}:
        inner = "new Worker('/nested.js');" if who == "worker" else ""
        site.serve(f"/{who}.js", Response(f"{REPORT}; {inner} report('{who}')", kind="text/javascript"))
    site.page(f"<script>{REPORT}; report('popup')</script>", "/popup")
    frame = site.page(f"<script>{REPORT}; report('frame')</script>", "/frame", "localhost")
    site.serve("/report", Response(status=204))
    site.serve("/all", lambda _: site.wait_for("/report", len(PLACES)) or Response())
    diwall.env["LC_ALL"] = "fr_CH.UTF-8"
    wait = {"type": "evaluer", "script": "fetch('/all').then(() => 0)", "timeout_ms": 60_000}
    diwall.act(site.page(PAGE.replace("FRAME", frame)), *words, wait).ok()
    reports = {report["who"]: report for report in (json.loads(request.body) for request in site.seen("/report"))}
    assert set(reports) == PLACES
    assert {who: report["languages"][0] for who, report in reports.items()} == dict.fromkeys(PLACES, "fr-CH")
    assert {request.headers["accept-language"].partition(";")[0] for request in site.requests} == {"fr-CH,fr"}
    return reports


@on_both
def test_diwall_is_declared_everywhere(diwall, site, chromium):
    diwall.env["DIWALL_BROWSER"] = chromium
    reports = survey(diwall, site)
    assert [request.path for request in site.requests if PRODUCT not in request.headers["user-agent"]] == []
    assert [who for who, report in reports.items() if PRODUCT not in report["userAgent"]] == []
    assert [reports[who]["webdriver"] for who in ("page", "frame", "popup")] == [True] * 3
    assert [who for who in ("page", "frame", "popup", "worker") if "Diwall" not in str(reports[who]["hints"])] == []
    assert all("Diwall" in site.seen(path)[0].headers["sec-ch-ua"] for path in ("/", "/frame"))


@on_both
def test_stealth_leaves_no_mark_anywhere(diwall, site, chromium):
    diwall.env["DIWALL_BROWSER"] = chromium
    reports = survey(diwall, site, "--stealth")
    said = [str(report) for report in reports.values()] + [f"{sent.path} {sent.headers}" for sent in site.requests]
    assert [text for text in said if "headless" in text.lower() or "diwall" in text.lower()] == []
    assert all("Chrome/" in text for text in said)
    assert not any(report.get("webdriver") for report in reports.values())


@pytest.mark.parametrize(
    ("locale", "tags"),
    [("de_DE@euro", "de-DE,de"), ("es", "es"), ("C.UTF-8", "en-US,en"), ("fr\r\nX-Header: 1", "en-US,en")],
)
def test_the_languages_come_from_the_locale(monkeypatch, locale, tags):
    monkeypatch.setenv("LC_ALL", locale)
    assert f"--accept-lang={tags}" in flags("chromium", None, stealth=False)
