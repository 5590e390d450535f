"""The page as text and as a tree."""

from pathlib import Path

from tests.support.command import do
from tests.support.site import OTHER_HOST


def test_text_and_tree_go_through_frames_and_shadow_roots(diwall, site):
    frame = site.page("<button>Pay</button>", "/frame", OTHER_HOST)
    url = site.page(f"""<h1>Basket</h1><p>Two <b>items</b><span hidden>, unseen</span></p><div id=h></div>
        <iframe src="{frame}" title=Card></iframe><input aria-label=Code value=X1><input type=submit value=Send>
        <script>h.attachShadow({{mode: 'closed'}}).innerHTML = '<a href=/>Shop</a>'</script>""")
    seen = diwall.act(url, "--som", "--a11y", "--texte").ok()
    assert seen["texte_page"] == "Basket\nTwo items\nShop\nPay\nSend"
    assert seen["a11y_tree"].splitlines() == [
        '- heading "Basket" [level=1]',
        "- paragraph: Two items",
        '- link "Shop" [1]',
        '- iframe "Card"',
        '  - button "Pay" [2]',
        '- textbox "Code" [3]: "X1"',
        '- button "Send" [4]',
    ]


def test_a_table_keeps_its_columns(diwall, site):
    rows = "<tr><th>Name<th>Staff<th>Note<tr><td>Ann<td><img alt=True><td>x"
    rows += "<tr><td>Bob<td><td>y<tr><td><td><div>No</div><td>z"
    text = diwall.act(site.page(f"<table>{rows}</table><p>End"), "--texte").ok()["texte_page"]
    assert text == "Name\tStaff\tNote\nAnn\tTrue\tx\nBob\t\ty\n\tNo\tz\nEnd"


def test_the_scope_and_the_budget_bound_both(diwall, site):
    url = site.page(f"<p>Outside</p><main>{''.join(f'<p>Line {n} é😀</p>' for n in range(100))}</main>")
    seen = diwall.act(url, "--a11y", "--texte", "--portee", "main", "--max-caracteres", 200).ok()
    for key in ("a11y_tree", "texte_page"):
        whole = Path(seen[f"{key}_fichier"]).read_text()
        assert len(seen[key]) == 200 and whole.startswith(seen[key][:-1])
        assert "Line 99" in whole and "Outside" not in whole
    diwall.act(url, "--texte", "--portee", "aside").failed("element_introuvable")


TYPESET = {
    "$12<sup>99</sup>": "$12^99",
    "<b>$12</b><span style='font-size:60%;vertical-align:top'>99</span>": "$12^99",
    "$12<i style='font-size:70%;position:relative;top:-.5em'><b>99</b></i>": "$12^99",
    "$12<small>99</small>": "$12 99",
    "10<sup>-3</sup> and 10<sub>2</sub>": "10^-3 and 10_2",
    "<sup>$</sup>1<b>2</b><!-- -->5, H<sub>2</sub>O, 1<sup>st</sup>": "$125, H2O, 1st",
    "<b>x =&nbsp;</b><b>1</b>": "x = 1",
    "<del>80 <b>€</b></del> 95 €": "~~80 €~~ 95 €",
    "<s>$9<sup>50</sup></s>$8": "~~$9^50~~$8",
    "<span style='text-decoration:line-through'>Milk <i style='display:inline-block'>new</i></span>": "~~Milk~~ new",
}


def test_raised_and_struck_text_keeps_its_meaning(diwall, site):
    body = "".join(f"<p>{markup}</p>" for markup in TYPESET) + "<a href=/>Mug <s>$15</s> $12<sup>99</sup></a>"
    seen = diwall.act(site.page(body), "--som", "--a11y", "--texte").ok()
    assert seen["texte_page"].splitlines() == [*TYPESET.values(), "Mug ~~$15~~ $12^99"]
    paragraphs = [f"- paragraph: {text}" for text in TYPESET.values()]
    assert seen["a11y_tree"].splitlines() == [*paragraphs, '- link "Mug ~~$15~~ $12^99" [1]']
    assert seen.names == ["Mug $15 $12^99"]


def test_what_is_not_drawn_is_not_read(diwall, site):
    url = site.page("""<p>Shown</p><div hidden=until-found>Folded <b>away</b></div>
        <div style="content-visibility:hidden">Skipped</div><video>Fallback <a href=/>link</a></video>
        <canvas><p>Fallback</p></canvas><audio>Fallback</audio><div style="max-height:0;overflow:hidden">Collapsed</div>
        <div style="font-size:0">Tiny</div><div style="transform:scale(0)">Shrunk</div>
        <svg height=20>Loose<symbol><text>Unused</text></symbol><text y=15>Chart</text></svg>
        <div style="height:0;overflow:hidden"><p style="position:fixed;right:0">Pop-up</p></div>
        <p style="margin-top:5000px;content-visibility:auto">Far <span style="display:contents">below</span></p>""")
    seen = diwall.act(url, "--a11y", "--texte").ok()
    assert seen["texte_page"].splitlines() == ["Shown", "Chart", "Pop-up", "Far below"]
    unseen = "Folded", "away", "Skipped", "Fallback", "link", "Collapsed", "Tiny", "Shrunk", "Loose", "Unused"
    assert [word for word in unseen if word in seen["a11y_tree"]] == []
    diwall.act(url, do("attendre_texte", texte="Folded", timeout_ms=300)).failed("delai_depasse")


def test_a_lazy_frame_is_read_and_acted_in(diwall, site):
    inner = site.page("<button onclick=tell(location.search)>Book</button>", "/widget", OTHER_HOST)
    url = site.page(f"""<style>iframe {{ display: block; margin-top: 9000px }}</style><h1>Inn</h1>
        <iframe id=native loading=lazy src={inner}?native></iframe><iframe id=scripted></iframe><script>
        new IntersectionObserver(([entry]) => entry.isIntersecting && (scripted.src ||= '{inner}?scripted'))
          .observe(scripted)</script>""")
    assert diwall.act(url, "--texte").ok()["texte_page"] == "Inn\nBook"
    clicks = [do("cliquer_iframe", iframe_selecteur=frame, selecteur="button") for frame in ("#native", "#scripted")]
    diwall.act(url, *clicks).ok()
    assert site.told == ["?native", "?scripted"]
