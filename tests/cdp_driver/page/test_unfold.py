"""Captures of the whole page and of one element."""

import io

from PIL import Image

from tests.support.command import do, js
from tests.support.site import OTHER_HOST, Response

RED = (255, 0, 0)
CARD = "<div id=card style='width:200px;height:100px;background:red'>{}</div>"
GAP = "<div style='height:3000px'>Gap</div>"


def picture(path):
    return Image.open(path).convert("RGB")


def test_lazy_images_and_skipped_sections_are_drawn_and_numbered(diwall, site):
    Image.new("RGB", (9, 9), RED).save(image := io.BytesIO(), "png")
    for name in ("native", "scripted"):
        site.serve(f"/{name}.png", Response(image.getvalue(), kind="image/png"))
    url = site.page(f"""<style>body {{ margin: 0 }} img {{ display: block; width: 99px; height: 100px }}</style>
        {GAP * 3}<img loading=lazy src=/native.png><img id=late data-src=/scripted.png>
        <section style="content-visibility:auto"><button>Last</button></section><script>
        new IntersectionObserver(([e]) => e.isIntersecting && (late.src = late.dataset.src)).observe(late)</script>""")
    result = diwall.shot(url, "--pleine-page", "--som").ok()
    assert [picture(result["capture"]).getpixel((50, y)) for y in (9050, 9150)] == [RED, RED]
    assert (result.names, result["etat"]["raisons"]) == (["Last"], [])


def test_a_panel_is_unrolled_for_the_capture_only_and_a_menu_stays_open(diwall, site):
    url = site.page(f"""<body style="margin:0;height:100vh;overflow:hidden">
        <main style="height:100%;overflow:auto"><button onclick="menu.hidden = false">Open</button>
        <button id=menu hidden>Export</button>{GAP}<button>Last</button></main>
        <script>onresize = () => menu.hidden = true</script>""")
    steps = {"cible": "Open"}, do("capturer", som=True), js("document.querySelector('main').clientHeight")
    result = diwall.act(url, "--pleine-page", *steps).ok()
    assert [mark["texte"] for mark in result["etapes"][1]["elements_som"]] == ["Open", "Export", "Last"]
    assert (picture(result["etapes"][1]["capture"]).height > 3000, result.values) == (True, [720])


def test_one_element_far_down_with_its_marks_and_the_page_is_left_where_it_was(diwall, site):
    url = site.page(f"<button>Top</button>{GAP}{CARD.format('<button>In</button>')}{GAP}")
    steps = do("capturer", selecteur="#card"), js("scrollY")
    result = diwall.shot(url, "--element", "#card", "--echelle", 2, "--som", *steps).ok()
    assert {picture(path).size for path in (result["capture"], result["etapes"][0]["capture"])} == {(400, 200)}
    assert (result.names, result["elements_som"][0]["boite"][:2], result.values) == (["In"], [0, 0], [0])
    assert picture(result["capture"]).getpixel((399, 199)) == RED


def test_a_control_in_a_frame_of_another_site(diwall, site):
    inner = site.page(
        "<button aria-label=In style='width:80px;height:40px;border:0;background:red'>", "/in", OTHER_HOST
    )
    result = diwall.act(site.page(f"{GAP}<iframe src={inner}></iframe>"), do("capturer", cible="In")).ok()
    assert picture(result["etapes"][0]["capture"]).getcolors() == [(80 * 40, RED)]


def test_an_element_that_is_missing_or_hidden_fails(diwall, site):
    url = site.page("Home<p hidden>Away")
    diwall.shot(url, "--element", "#none", "--timeout", 2000).failed("element_introuvable")
    diwall.shot(url, "--element", "p", "--timeout", 2000).failed("element_masque")
