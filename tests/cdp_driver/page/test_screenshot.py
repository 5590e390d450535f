"""With --pleine-page, a mark's box is where its control is in the image."""

import pytest
from PIL import Image, ImageChops

from cdp_driver.browser.find import find_browser
from tests.support.command import js

GREEN = (0, 200, 0)
STYLE = f"position:absolute;width:120px;height:60px;border:0;background:rgb{GREEN}"
BUTTON = f'<button aria-label=Pay style="{STYLE};{{}}"></button>'
PAGES = {
    "tall": (f"<p style='height:20000px'></p>{BUTTON.format('left:500px;top:19000px')}", "scrollTo(0, 1000)"),
    "wide": (f"<p style='width:3000px;height:900px'></p>{BUTTON.format('left:2500px;top:800px')}", "scrollTo(300, 90)"),
    "right to left": (
        f"<html dir=rtl><p style='width:3000px;height:2000px'></p>{BUTTON.format('right:2500px;top:1500px')}",
        "scrollTo(-400, 200)",
    ),
    "sized by the viewport": (f"<div style='height:100vh'></div><div style='height:900px'>{BUTTON.format('')}", "0"),
    "fixed": (f"<p style='height:3000px'></p>{BUTTON.format('position:fixed;left:50px;bottom:0')}", "scrollTo(0, 500)"),
}


def check(seen):
    plain, marked = (Image.open(seen[key]).convert("RGB") for key in ("capture", "capture_som"))
    (mark,) = seen["elements_som"]
    x, y, width, height = mark["boite"]
    green = ImageChops.difference(plain, Image.new("RGB", plain.size, GREEN)).convert("L").point([255] + [0] * 255)
    assert green.getbbox() == pytest.approx((x, y, x + width, y + height), abs=2)
    assert ImageChops.difference(plain, marked).getbbox() == pytest.approx((x, y, x + width, y + height), abs=4)


@pytest.mark.parametrize("kind", PAGES)
def test_boxes_fit_the_image(diwall, site, kind):
    body, scroll = PAGES[kind]
    check(diwall.shot(site.page(body), "--som", "--pleine-page", js(scroll)).ok())


def test_boxes_fit_the_image_on_a_dense_screen(diwall, site):
    wrapper = diwall.write("dense", f'#!/bin/sh\nexec "{find_browser()}" --force-device-scale-factor=2 "$@"\n')
    wrapper.chmod(0o700)
    diwall.env["DIWALL_BROWSER"] = str(wrapper)
    body, scroll = PAGES["right to left"]
    check(diwall.shot(site.page(body), "--som", "--pleine-page", js(scroll)).ok())
