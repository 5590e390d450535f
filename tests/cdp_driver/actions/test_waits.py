"""The waits that a scenario asks for by name."""

from tests.support.command import do, js
from tests.support.site import Response

# Past every debounce, so that only the named wait can see it through.
LATER = "<script>const later = (change) => void setTimeout(change, 600)</script>"


def test_selectors_and_texts(diwall, site):
    url = site.page(f"{LATER}<p id=p>Working</p><p hidden>Done</p><iframe id=f></iframe>")
    result = diwall.act(
        url,
        js("later(() => p.insertAdjacentHTML('afterend', '<b id=b hidden>Ready</b>'))"),
        *(do("attendre", selecteur="b"), js("later(() => b.hidden = false), b.id")),
        *(do("attendre_selecteur_present", selecteur="text=Ready"), js("later(() => p.remove()), b.hidden")),
        do("attendre_absence", selecteur="#p"),
        js("later(() => f.contentDocument.body.append('All  done')), 'p' in window"),
        do("attendre_texte", texte="All done"),
        do("attendre_texte", texte="Done", timeout_ms=200),
    ).failed("delai_depasse")
    assert (result.values, result["index_action"], result["entree_envoyee"]) == ([None, "b", False, False], 8, False)


def test_navigations_past_and_to_come(diwall, site):
    site.page(f"{LATER}<h1>B</h1>", "/b")
    site.page("<script>onload = () => document.title = 'Loaded'</script>", "/caf%C3%A9")
    arrived = do("attendre_navigation")
    result = diwall.act(
        site.page("<a href=/b>B</a>"),
        *(do("cliquer", selecteur="a"), arrived, js("later(() => location.search = 'x')"), arrived),
        js("later(() => location = '/café'), location.search"),
        *(do("attendre_url", motif="café", attendre_changement=True), js("document.title")),
        arrived | {"timeout_ms": 200},
    ).failed("delai_depasse")
    assert (result.values, result["index_action"]) == ([None, "?x", "Loaded"], 7)


def test_a_quiet_network_ignores_streams_and_names_what_is_stuck(diwall, site):
    def stream():
        yield b"data: 1\n\n"
        site.closing.wait()

    site.serve("/events", lambda _: Response(stream(), kind="text/event-stream"))
    site.serve("/unread", lambda _: Response(stream(), kind="application/json"))
    site.serve("/stuck", lambda _: site.closing.wait() and Response())
    url = site.page("<script>new EventSource('/events'); fetch('/unread')</script>")
    quiet = do("attendre_reseau_calme")
    result = diwall.act(url, quiet, js("void fetch('/stuck')", timeout_ms=500), quiet | {"timeout_ms": 700})
    assert result.failed("delai_depasse")["index_action"] == 2
    assert "/stuck had not ended" in result["message"]


def test_a_tab_that_opens_late_becomes_current(diwall, site):
    site.page("Report", "/report")
    steps = js("later(() => open('/report'))"), do("attendre_url", motif="/report"), js("document.body.innerText")
    assert diwall.act(site.page(LATER), *steps).ok().values == [None, "Report"]


def test_what_is_faded_out_is_not_visible_unless_it_awaits_a_scroll(diwall, site):
    url = site.page(
        "<p id=toast style=opacity:0>Saved<p style=opacity:0;margin-top:2000px>Further down</p>"
        "<button style=opacity:0;position:fixed;top:0>Edit</button>"
    )
    passing = do("attendre_selecteur_present", selecteur="button"), do("attendre_texte", texte="Further down")
    for wait in do("attendre_texte", texte="Saved"), do("attendre_selecteur_present", selecteur="#toast"):
        assert diwall.act(url, *passing, wait | {"timeout_ms": 200}).failed("delai_depasse")["index_action"] == 2
