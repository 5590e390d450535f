"""--bref: the fewest bytes, and on a kept page only what has changed."""

from functools import partial

import pytest

from tests.support.command import do, js

KEEP = "--garder-page", "work"
ROW = "<tr><td>Order {0}<td><button onclick='tell({0})'>Delete</button>"
PAGE = f"""<title>Orders</title><button onclick="menu.hidden = !menu.hidden">More</button>
    <div id=menu hidden>Danger zone <button>Export</button></div>
    <section><h2>Orders</h2><table id=rows>{ROW.format(41)}{ROW.format(42)}</table></section>"""


@pytest.fixture
def brief(diwall):
    yield partial(diwall.call, "shot", *KEEP, "--bref")
    diwall.run("pages", "--fermer", "work")


def test_it_writes_one_image_and_leaves_out_what_is_ordinary(diwall, site):
    result = diwall.shot(site.page(PAGE), "--bref", {"cible": "More"}).ok()
    assert set(result) == {"succes", "capture_som", "som_texte", "etapes", "boussole"}
    assert result["etapes"] == [{"cible": {"role": "button", "texte": "More"}, "effets": ["dom"]}]
    assert [str(path) for path in diwall.folder.glob("**/*.png")] == [result["capture_som"]]
    missing = diwall.shot(site.page("Gone", status=404), "--bref").ok()
    assert (missing["http_status"], len(missing["etat"]["raisons"])) == (404, 1)


def test_a_control_keeps_its_number_and_only_changes_are_listed(site, brief):
    assert brief("--url", site.page(PAGE)).ok()["som_texte"].count("\n") == 2
    opened = brief({"id": 1}).ok()
    assert (opened["som_texte"], opened["texte_nouveau"]) == ("4 button Export", "Danger zone Export")
    closed = brief({"id": 1}).ok()
    assert (closed["som_partis"], "som_texte" in closed, list(closed["boussole"])) == ("4", False, ["url_courante"])
    assert brief({"id": 1}, {"id": 3}).ok()["som_texte"] == "4 button Export"
    assert site.told == [42]


def test_a_row_that_is_drawn_anew_keeps_its_number_and_one_that_shows_another_record_does_not(site, brief):
    brief("--url", site.page(PAGE)).ok()
    redrawn = brief(js(f'rows.innerHTML = "{ROW.format(42)}{ROW.format(41)}"')).ok()
    assert not {"som_texte", "som_partis"} & set(redrawn)
    reused = brief(js("rows.rows[0].cells[0].textContent = 'Order 43'")).ok()
    assert (reused["som_texte"], reused["som_partis"]) == ("4 button Delete @Order 43", "3")
    brief({"id": 2}, {"id": 3}).failed("som_introuvable")
    assert site.told == [41]


def test_a_scope_limits_the_lines_and_a_new_document_starts_again(site, brief):
    first = brief("--url", site.page(PAGE), "--portee", "#rows").ok()
    assert [line[0] for line in first["som_texte"].splitlines()] == ["2", "3"]
    assert brief().ok()["som_texte"] == "1 button More"
    assert "som_partis" not in brief("--portee", "#rows").ok()
    assert brief(do("naviguer", url=site.page("<a href=/>Back</a>", "/next"))).ok()["som_texte"] == "1 link Back"


@pytest.mark.parametrize("text", ["Hello", "7"])
def test_a_late_autosave_is_made_and_the_look_shows_the_page_after_it(site, brief, text):
    """A loop of the page's own watches the form, as in Wagtail."""
    site.page("", "/draft")
    url = site.page("""<nav><a href=/home>Home</a></nav><form id=form action=/add><input id=field aria-label=Title>
        <button type=button onclick="tell(form.getAttribute('action'))">Publish</button></form><script>let known = '';
        async function save() { await fetch('/draft', {method: 'POST', body: known});
          form.action = '/edit/7'; history.replaceState(0, '', '/edit/7') }
        setInterval(() => { if (known != field.value) known = field.value, setTimeout(save, 2500) }, 2e3)</script>""")
    brief("--url", url).ok()
    filled = brief({"id": 2, "valeur": text}).ok()
    assert [request["url"] for request in filled["etapes"][0]["requetes"]] == [site.url("/draft")]
    assert (filled["boussole"]["url_courante"], filled["som_partis"]) == (site.url("/edit/7"), "2-3")
    brief({"id": 5}).ok()
    assert site.told == ["/edit/7"]
