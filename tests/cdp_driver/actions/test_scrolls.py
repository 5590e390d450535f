"""A scroll moves what a wheel would move."""

from tests.support.command import do, js
from tests.support.site import OTHER_HOST

LONG = "<p style='height:3000px;margin:0'>Long</p>"
PANEL = f"<div id=panel style='height:200px;overflow:auto'>{LONG}</div>"
SHADE = "position:fixed;inset:0;background:#0008"
LOCKED = f"<style>body {{ overflow: hidden }}</style>{LONG}"
WHERE = js("[scrollY, window.panel?.scrollTop]")


def scroll(selector=None, px=300):
    return do("defiler", px=px, **({"selecteur": selector} if selector else {}))


def moves(result):
    return [step.get("px") for step in result["etapes"] if step["type"] == "defiler"]


def test_an_open_dialog_scrolls_and_not_the_page_behind_it(diwall, site):
    pages = [
        f"{LOCKED}<div style='{SHADE}'><div style='margin:260px'>{PANEL}</div></div>",
        f"{LOCKED}<div style='{SHADE}'><aside style='width:200px'>{PANEL}</aside></div>",
        f"{LONG}<dialog id=d style='margin-top:0'><h2>Terms</h2>{PANEL}</dialog><script>d.showModal()</script>",
        f"{LONG}<div id=panel style='{SHADE};overflow:auto'><div role=dialog aria-modal=true>{LONG}</div></div>",
    ]
    urls = [site.page(page, f"/{n}") for n, page in enumerate(pages)]
    steps = [step for url in urls for step in (do("naviguer", url=url), scroll(), WHERE)]
    result = diwall.act(urls[0], *steps, do("naviguer", url="/2"), scroll("h2"), WHERE).ok()
    assert (result.values, moves(result)) == ([[0, 300]] * 5, [300] * 5)


def test_a_locked_page_scrolls_only_once_its_cover_is_gone(diwall, site):
    url = site.page(f"{LOCKED}<div id=wall style='{SHADE}'>Cookies?</div>")
    steps = do("nettoyer_overlay", selecteur="#wall"), scroll(), js("scrollY"), do("naviguer", url="/?again"), scroll()
    result = diwall.act(url, *steps).failed("element_masque")
    assert (result.values, result["index_action"], result["couvert_par"]["selecteur"]) == ([300], 4, "div#wall")


def test_a_scroll_goes_into_a_frame_and_out_of_one(diwall, site):
    inner = site.page(f"{LONG}<script>onscroll = () => tell(scrollY)</script>", "/inner", OTHER_HOST)
    site.page(f"<iframe src={inner} style='position:fixed;inset:0;width:100%;height:100%;border:0'></iframe>", "/whole")
    site.page(
        f"<body style='margin:0 0 20px'><iframe src={inner} style='display:block;border:0;width:100%;height:100vh'>",
        "/m",
    )
    url = site.page(
        f"<iframe id=long src={inner}></iframe><iframe id=short srcdoc='<button>Go</button>'></iframe>{LONG}"
    )
    steps = do("numeroter"), do("defiler", id=1, px=10), scroll("#short", 10), scroll("#long"), js("scrollY")
    more = (
        do("naviguer", url="/whole"),
        scroll(px=500),
        do("naviguer", url="/m"),
        scroll(),
        do("evaluer", script="scrollY"),
    )
    result = diwall.act(url, *steps, *more).ok()
    assert (moves(result), result.values) == ([10, 10, 300, 500, 300], [20, 20])
    site.wait_for("/tell", 2)
    assert site.told[:2] == [300, 500]


def test_a_view_that_follows_the_wheel(diwall, site):
    url = site.page(f"""<body style="margin:0">
        <div id=view style="height:600px;overflow:hidden"><div id=sheet>{LONG}</div></div>
        <canvas id=map height=50></canvas><h2>Plain</h2><script>let top_ = 0;
        view.onwheel = (event) => {{ event.preventDefault(); sheet.style.translate = `0 ${{top_ -= event.deltaY}}px` }};
        map.onwheel = (event) => {{ event.preventDefault(); tell(event.deltaY) }}</script>""")
    grow = js("void (document.body.style.height = '5000px')")
    steps = scroll(), scroll("#view", -100), scroll("#map", 40), grow, scroll("h2", 70), js("[top_, scrollY]")
    result = diwall.act(url, *steps).ok()
    assert (moves(result), result.values[-1], site.told) == ([300, -100, None, 70], [-200, 70], [40])
