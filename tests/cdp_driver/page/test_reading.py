"""The page as text and as a tree."""

from pathlib import Path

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
