"""No image shows a secret."""

from PIL import Image, ImageChops

from tests.support.chromiums import on_both
from tests.support.command import do, js
from tests.support.secrets import fill_secret, store
from tests.support.site import OTHER_HOST

SECRET = "vq7-Lärk-92xw"
FRAME = "<body style='color: #f00'><script>document.write(decodeURIComponent(location.hash.slice(1)))</script>"


def ink(path, band):
    """How many pixels are plainly of that colour."""
    bands = list(Image.open(path).convert("RGB").split())
    own = bands.pop("RGB".index(band))
    return sum(ImageChops.subtract(own, ImageChops.lighter(*bands)).histogram()[150:])


def echoed(site):
    site.page(FRAME, "/frame", OTHER_HOST)
    fills = fill_secret("#key"), fill_secret("#pin", "pin"), fill_secret("#editor", "pin")
    return site.fixture("secret_echoes.html"), *fills, do("cliquer", selecteur="#echo")


@on_both
def test_fields_and_text_are_masked_in_the_viewport_and_in_the_whole_page(diwall, site, chromium):
    diwall.env["DIWALL_BROWSER"] = chromium
    store(diwall, password=SECRET, pin="12")
    steps = do("capturer"), do("defiler", px=300)
    for size in ([], ["--pleine-page"]):
        result = diwall.shot(*echoed(site), *steps, *size).ok()
        images = result["etapes"][4]["capture"], result["capture"]
        assert [ink(image, "R") for image in images] == [0, 0]
        assert ink(images[0], "B") > 300, "the text around a secret stays"


def test_the_same_page_shows_a_value_that_is_no_secret(diwall, site):
    url, *_, echo = echoed(site)
    assert ink(diwall.shot(url, do("remplir", selecteur="#key", valeur=SECRET), echo).ok()["capture"], "R") > 3000


def test_the_numbered_capture_and_that_of_a_failure_are_masked(diwall, site):
    store(diwall, password=SECRET)
    url = site.page('<input id="p" style="font-size: 40px; margin: 50px">')
    result = diwall.shot(url, "--som", fill_secret("#p"), js("missing()")).failed("script_echoue")
    x, y, width, height = result["elements_som"][0]["boite"]
    for key in ("capture", "capture_som"):
        assert Image.open(result[key]).convert("L").crop((x, y, x + width, y + height)).getextrema() == (0, 0)


@on_both
def test_the_browsers_own_complaint_about_a_field_does_not_show_its_value(diwall, site, chromium):
    diwall.env["DIWALL_BROWSER"] = chromium
    store(diwall, password=SECRET)
    url = site.page('<form><input id="p" type="email"></form>')
    result = diwall.shot(url, fill_secret("#p"), do("touche", touche="Enter"), do("pause", ms=500)).ok()
    below = Image.open(result["capture"]).convert("L").crop((0, 45, 1280, 720))
    assert {level for _, level in below.getcolors()} <= {0, 255}
