"""Work that an input started is finished, or it is named."""

import json

from tests.support.command import do, js
from tests.support.secrets import fill_secret, leaks, store
from tests.support.site import Response

CLICK = do("cliquer", selecteur="button")
JSON = "application/json"


def button(script, more=""):
    helpers = "const post = (url, body) => fetch(url, {method: 'POST', body})"
    return f'{more}<p id=out role=status></p><button onclick="{script}">Save</button><script>{helpers}</script>'


def test_a_write_is_listed_and_one_that_fails_is_an_obstacle_whatever_the_page_says(diwall, site):
    site.serve("/good", Response("{}", kind=JSON))
    site.serve("/bad", Response("Disk full", status=500))
    url = site.page(button("post(this.value || '/good').then(() => out.textContent = 'Saved'); this.value = '/bad'"))
    result = diwall.act(url, CLICK, CLICK).ok()
    good, bad = (step["requetes"] for step in result["etapes"])
    assert good == [{"methode": "POST", "url": site.url("/good"), "statut": 200}]
    assert bad == [{"methode": "POST", "url": site.url("/bad"), "statut": 500, "reponse": "Disk full"}]
    assert [(step["annonces"], "requete" in step["effets"]) for step in result["etapes"]] == [(["Saved"], True)] * 2
    assert (result["boussole"]["ecritures_echouees"], result["etat"]["pret_a_agir"]) == (1, False)
    assert len(result["etat"]["raisons"]) == 1


def test_a_good_status_whose_answer_lists_errors_is_named(diwall, site):
    site.serve("/graphql", Response('{"errors": [{"message": "Not allowed"}]}', kind=JSON))
    result = diwall.act(site.page(button("post('/graphql')")), CLICK).ok()
    assert "Not allowed" in result["etapes"][0]["requetes"][0]["reponse"]
    assert "lists errors" in result["etat"]["raisons"][0]


def test_a_beacon_that_fails_and_a_write_that_is_made_good_need_no_attention(diwall, site):
    answers = iter((401, 200))
    site.serve("/save", lambda _: Response(status=next(answers)))
    script = "navigator.sendBeacon('/nowhere'); post('/save', 'a').then(() => post('/save', 'a'))"
    result = diwall.act(site.page(button(script)), CLICK).ok()
    assert (result["etat"]["raisons"], len(site.seen("/save"))) == ([], 2)


def test_a_save_that_ends_at_a_read_with_no_answer_is_named_but_a_404_is_not(diwall, site):
    def hang_up(_):
        raise ConnectionResetError

    site.serve("/version", hang_up)
    url = site.page(button("fetch(this.value || '/absent').then(() => post('/')); this.value = '/version'"))
    [reason] = diwall.act(url, CLICK, CLICK).ok()["etat"]["raisons"]
    assert reason == f"A request of action 1 failed with net::ERR_EMPTY_RESPONSE: GET {site.url('/version')}."


def test_a_beacon_whose_page_is_left_has_no_error(diwall, site):
    site.serve("/release", lambda _: site.wait_for("/arrived") or Response())
    site.serve("/arrived", Response())
    other = site.page("<img src=/arrived>", "/other")
    result = diwall.act(site.page(button(f"navigator.sendBeacon('/release'); location = '{other}'")), CLICK).ok()
    assert [request.get("erreur") for request in result["etapes"][0]["requetes"]] == [None]


def test_an_autosave_is_made_before_the_browser_ends_and_before_the_page_is_left(diwall, site):
    site.serve("/draft", Response())
    field = "<input oninput=\"clearTimeout(this.due); this.due = setTimeout(() => post('/draft', value), 2500)\">"
    url = site.page(button("", field))
    fills = [do("remplir", selecteur="input", valeur=text) for text in ("first", "second")]
    result = diwall.act(url, fills[0], do("naviguer", url="/"), fills[1]).ok()
    assert [request.body for request in site.seen("/draft")] == [b"first", b"second"]
    assert ([len(step.get("requetes", ())) for step in result["etapes"]], result["etat"]["raisons"]) == ([1, 0, 1], [])


def test_a_toast_is_told_and_captured_but_not_waited_out(diwall, site):
    url = site.page(button("out.textContent = 'Quota exceeded'; setTimeout(() => out.textContent = '', 4000)"))
    result = diwall.act(url, "--texte", CLICK).ok()
    assert (result["etapes"][0]["annonces"], result["etat"]["raisons"]) == (["Quota exceeded"], [])
    assert "Quota exceeded" in result["texte_page"]


def test_a_toast_that_is_gone_again_satisfies_the_next_wait(diwall, site):
    url = site.page(button("out.textContent = 'Saved'; setTimeout(() => out.textContent = '', 50)"))
    result = diwall.act(url, CLICK, js("out.textContent"), CLICK, do("attendre_texte", texte="Saved")).ok()
    assert result.values == [""]


def test_a_form_that_the_browser_holds_back(diwall, site):
    url = site.page("<form><label>Email <input type=email required></label><button>Go</button></form>")
    result = diwall.act(url, do("remplir", selecteur="input", valeur="ada"), CLICK).ok()
    filled, clicked = result["etapes"]
    assert ("champs_invalides" in filled, clicked["champs_invalides"][0]["texte"]) == (False, "Email")
    assert "held back" in result["etat"]["raisons"][0]


def test_a_field_that_a_later_step_empties_is_named_unless_it_was_sent(diwall, site):
    site.serve("/send", Response())
    fill = do("remplir", selecteur="input", valeur="Lyon")
    for script, reasons in (("city.value = ''", 1), ("post('/send', city.value); city.value = ''", 0)):
        result = diwall.act(site.page(button(script, "<input id=city aria-label=City>")), fill, CLICK).ok()
        assert len(result["etat"]["raisons"]) == reasons


def test_a_page_that_is_still_blank_is_not_ready_and_one_that_draws_late_is_waited_for(diwall, site):
    late = site.page("<body><script>setTimeout(() => document.body.append('Ready'), 1500)</script>", "/late")
    assert diwall.act(late, "--texte").ok()["texte_page"] == "Ready"
    state = diwall.act(site.page("<body>")).ok()["etat"]
    assert (state["pret_a_agir"], "blank" in state["raisons"][0]) == (False, True)


def test_a_refresh_is_followed_if_it_is_near_and_named_if_it_is_not(diwall, site):
    site.page("Arrived", "/next")
    near, far = (site.page("Wait", f"/{n}", headers={"Refresh": f"{n}; url=/next"}) for n in (1, 20))
    assert diwall.act(near).ok()["url_finale"] == site.url("/next")
    assert "/next" in diwall.act(far).ok()["etat"]["raisons"][0]


def test_what_a_step_set_off_holds_no_secret(diwall, site):
    store(diwall, password=(secret := "vq7-Lark-92xw"))
    site.serve("/login", lambda request: Response(json.dumps({"wrong": request.body.decode()}), 400, JSON))
    script = "out.textContent = 'Bad: ' + p.value; post('/login?p=' + p.value, p.value)"
    result = diwall.act(site.page(button(script, "<input id=p type=password>")), fill_secret("#p"), CLICK).ok()
    assert (result["etapes"][1]["annonces"], leaks([secret], result.stdout, *diwall.traces)) == (["Bad: ***"], [])


def test_the_check_for_errors_counts_the_sites_own_failed_requests(diwall, site):
    check, other = do("verifier_sans_erreur"), site.url("/tracker.js", "localhost")
    url = site.page(button("fetch('/missing')", f"<script src={other}></script>"))
    result = diwall.act(url, check, CLICK, check).failed("assertion_echouee")
    assert (result["index_action"], "/missing" in result["message"]) == (2, True)
