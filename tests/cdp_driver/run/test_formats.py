"""JPEG, WebP and PDF; the requests, the console and a HAR."""

import json

from PIL import Image
from pypdf import PdfReader

from tests.support.chromiums import on_both
from tests.support.command import do, js
from tests.support.secrets import fill_secret, leaks, store
from tests.support.site import Response

SECRET = "vq7-Lark-92xw"
ECHO = "<h1>Invoice</h1><input oninput='out.textContent = document.title = value'><p id=out></p>"


def test_jpeg_and_webp_are_masked_and_the_numbered_image_follows(diwall, site):
    store(diwall, password=SECRET)
    for name, kind in (("a.JPG", "JPEG"), ("a.webp", "WEBP")):
        result = diwall.shot(site.page(ECHO), "--som", "--output", name, "--qualite", 90, fill_secret("input")).ok()
        assert {Image.open(result[key]).format for key in ("capture", "capture_som")} == {kind}
        x, y, width, height = result["elements_som"][0]["boite"]
        assert Image.open(result["capture"]).convert("L").getpixel((x + width // 2, y + height // 2)) < 20


def test_a_pdf_holds_the_text_but_no_secret_or_is_refused(diwall, site):
    store(diwall, password=SECRET)
    result = diwall.act(site.page(ECHO), "--pdf", "a.pdf", fill_secret("input")).ok()
    pdf = PdfReader(result["pdf"])
    text = pdf.pages[0].extract_text()
    assert ("Invoice" in text, "Lark" in text, pdf.metadata.title) == (True, False, "***")
    late = "<script>onbeforeprint = () => document.body.append(out.textContent)</script>"
    diwall.act(site.page(ECHO + late), "--pdf", "b.pdf", fill_secret("input")).failed("ecriture_impossible")
    assert not (diwall.folder / "b.pdf").exists()


@on_both
def test_requests_and_messages_are_listed_with_their_bodies(diwall, site, chromium):
    diwall.env["DIWALL_BROWSER"] = chromium
    site.serve("/cart", Response('{"error": "no price"}', 500, "application/json"))
    site.serve("/fine.css", Response("", kind="text/css"))
    url = site.page("""Home<link rel=stylesheet href=/fine.css><img src=/lost.png><script>
        console.info('%s has %d items', 'Cart', 2)
        onload = () => fetch('/cart', {method: 'POST', body: 'sku=7'})</script>""")
    result = diwall.act(url, "--reseau", "--console").ok()
    listed = [(one["url"], one["statut"], one.get("corps")) for one in result["reseau"]]
    assert listed == [(url, 200, None), (site.url("/lost.png"), 404, None), (site.url("/cart"), 500, "sku=7")]
    assert result["reseau"][-1]["reponse"] == '{"error": "no price"}'
    assert {"niveau": "info", "texte": "Cart has 2 items"} in result["console"]


def test_past_the_budget_errors_are_kept_and_a_file_has_all(diwall, site):
    url = site.page("Home<script>console.error('First'); for (let n = 0; n < 200; n++) console.log(n)</script>")
    result = diwall.act(url, "--console", "--max-caracteres", 300).ok()
    assert (result["console"][0]["texte"], result["console"][-1]["texte"]) == ("First", "199")
    with open(result["console_fichier"]) as whole:
        assert (len(json.dumps(result["console"], separators=",:")) <= 300, len(json.load(whole))) == (True, 201)


def test_a_har_has_each_hop_and_no_credential_also_after_a_failure(diwall, site):
    store(diwall, password=SECRET)
    site.page(f"Welcome {SECRET}", "/home")
    site.serve("/login", Response(status=303, headers={"Location": "/home", "Set-Cookie": "sid=Wren4471x"}))
    url = site.page("<link rel=icon href=data:,><form method=post action=/login><input name=p><button>Go</button>")
    steps = (
        fill_secret("input"),
        do("cliquer", selecteur="button"),
        js("console.log(document.body.innerText)", attendu=1),
    )
    result = diwall.act(url, "--har", "a.har", "--reseau", "--console", *steps).failed("assertion_echouee")
    har = diwall.folder / "a.har"
    entries = [one for one in json.loads(har.read_text())["log"]["entries"] if "favicon" not in one["request"]["url"]]
    assert [(one["request"]["method"], one["response"]["status"]) for one in entries] == [
        ("GET", 200),
        ("POST", 303),
        ("GET", 200),
    ]
    assert entries[-1]["response"]["content"]["text"].endswith("Welcome ***")
    assert leaks([SECRET, "Wren4471x"], har, result.stdout) == []
