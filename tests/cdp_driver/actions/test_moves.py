"""Navigation, history, tabs and dialogs."""

from tests.support.command import do, js
from tests.support.site import OTHER_HOST, Response

WHERE = js("location.pathname + location.hash")


def click(selector, **keys):
    return do("cliquer", selecteur=selector, **keys)


def test_tabs_open_switch_and_close(diwall, site):
    other = site.page("<button onclick=window.close()>Close</button>", "/other", OTHER_HOST)
    url = site.page(f"""<a href="{other}" target=_blank>Link</a><b><a href=/other#middle>Plain</a></b>
        <button onclick="window.open().document.write('<title>Blank</title>')">Write</button>""")
    first = do("onglet", index=0)
    result = diwall.act(
        url,
        *(click("text=Link"), WHERE, first, WHERE, do("onglet", index=1), click("button"), WHERE),
        *(click("button"), js("document.title"), first, click("text=Plain", bouton="milieu"), WHERE),
        do("onglet", index=3),
    ).failed("navigation_echouee")
    assert result.values == ["/other", "/", "/", "Blank", "/other#middle"]
    assert [n for n, effects in enumerate(result.effects) if effects == ["onglet"]] == [0, 2, 4, 5, 7, 9, 10]
    assert [tab["courant"] for tab in result["boussole"]["onglets"]] == [False, False, True]


def test_a_pop_up_of_the_page_s_own_is_not_followed(diwall, site):
    site.page("Offer", "/advert")
    result = diwall.act(site.page("<script>open('/advert')</script>"), WHERE).ok()
    assert (result.values, len(result["boussole"]["onglets"])) == (["/"], 2)


def test_history_routes_and_pages_that_ask_before_leaving(diwall, site):
    site.serve("/moved", Response(status=302, headers={"Location": "/b"}))
    site.page("<button onclick=history.back()>Back</button>", "/b")
    url = site.page("""<a id=hash href=#x>X</a><a id=away href=/moved>B</a>
        <button onclick="history.pushState(0, '', '/routed')">Route</button>
        <script>onbeforeunload = (event) => event.preventDefault()</script>""")
    back = do("retour")
    steps = click("#hash"), click("button"), back, back, click("#away"), click("button"), do("naviguer", url="b"), back
    result = diwall.act(url, *(part for step in steps for part in (step, WHERE)), back).failed("navigation_echouee")
    assert result.values == ["/#x", "/routed", "/#x", "/", "/b", "/", "/b", "/"]
    assert all("navigation" in effects for effects in result.effects[::2])
    assert {(dialog["type"], dialog["accepte"]) for dialog in result["dialogues"]} == {("beforeunload", True)}


def test_navigations_that_lead_nowhere(diwall, site):
    site.serve("/empty", Response(status=204))
    url = site.page("""<a id=empty href=/empty>1</a><a id=script href="javascript:void 0">2</a>
        <a id=stopped href=/ onclick="navigation.onnavigate = (event) => event.preventDefault()">3</a>""")
    steps = click("#empty"), do("naviguer", url="/empty"), click("#script"), click("#stopped")
    result = diwall.act(url, *steps, "--timeout", "600000").ok()
    assert (result.effects, result["etapes"][1]["http_status"]) == ([["aucun"]] * 4, 204)
    assert "answered 204" in diwall.act(site.url("/empty")).failed("navigation_echouee")["message"]


def test_a_click_whose_server_never_answers_says_that_it_was_sent(diwall, site):
    site.serve("/pay", lambda _: site.closing.wait() and Response())
    url = site.page("<title>Basket</title><form method=post action=/pay><button>Pay</button></form>")
    result = diwall.act(url, click("button", timeout_ms=1500)).failed("delai_depasse")
    assert (result["entree_envoyee"], len(site.seen("/pay")), result["boussole"]["titre_page"]) == (True, 1, "Basket")


def test_each_step_tells_its_own_effects(diwall, site):
    site.page("Sent", "/sent")
    url = site.page("""<button id=none>1</button><button id=dom onclick="this.className = 'on'">2</button>
        <button id=ask onclick="tell(prompt('Name?', 'Bob'))">3</button><input id=box type=checkbox><input id=text>
        <form action=/sent target=frame><button id=send>4</button></form><iframe name=frame></iframe>""")
    result = diwall.act(
        url,
        *(click("#dom"), click("#none"), click("#ask"), click("#ask", dialogue="accepter"), click("#box")),
        *(do("remplir", selecteur="#text", valeur="x"), click("#send"), js("frame.document.body.innerText")),
    ).ok()
    assert [effects[0] for effects in result.effects[:7]] == [
        *("dom", "aucun", "dialogue", "dialogue", "dom", "aucun", "navigation")
    ]
    assert (site.told, result.values) == ([None, "Bob"], ["Sent"])


def test_leaving_a_page_can_be_refused(diwall, site):
    url = site.page("<a href=/b>B</a><script>onbeforeunload = (event) => event.preventDefault()</script>")
    result = diwall.act(url, do("cliquer", selecteur="a", dialogue="refuser")).ok()
    assert (result["url_finale"], result["dialogues"][0]["accepte"]) == (url, False)
