from cdp_driver.output.outcome import News, Outcome
from cdp_driver.output.plain.result import plain_text
from cdp_driver.scenario.short import read_step

URL = "http://localhost:8000/orders"


def lines(labels=(), news=None, boussole=None, **keys):
    result = {"succes": "erreur" not in keys, **keys, "boussole": {"url_courante": URL, **(boussole or {})}}
    outcome = Outcome()
    return plain_text(result, outcome._replace(look=outcome.look._replace(news=news)), labels).split("\n")


def test_a_step_tells_what_it_hit_and_set_off():
    write = {"methode": "POST", "url": "http://localhost:8000/ship", "statut": 507, "reponse": "No room"}
    hit = {"id": 7, "role": "button", "texte": "Ship", "contexte": "Order 1042"}
    step = {"cible": hit, "effets": ["dom", "requete"], "requetes": [write], "annonces": ["Shipped"]}
    state = {"pret_a_agir": False, "raisons": ['A write of action 0 failed, near "action 0".']}
    news = News(frozenset(), (), "", same_title=True, same_url=True, whole=False)
    assert lines(["click 7"], news, etapes=[step], etat=state, vue="# Orders", som_partis="8", capture_som="a.png") == [
        "ok",
        'click 7: button "Ship" in "Order 1042"; POST /ship 507 answered "No room"; said "Shipped"',
        '! A write of `click 7` failed, near "action 0".',
        "next: deal with that before you go on",
        "changed:",
        "  # Orders",
        "gone: 8",
        "image a.png",
    ]


def test_a_failure_tells_the_steps_apart_and_offers_targets_that_can_be_sent():
    names = [("2", 'Order "A" \\ in'), ("", "Order B")]
    candidates = [{"role": "link", "texte": name, "contexte": context} for name, context in names]
    failure = {"erreur": "element_ambigu", "message": "Two fit.", "index_action": 1, "entree_envoyee": False}
    told = lines(["back", "click Go", "check Pin"], etapes=[{}], candidats=candidates, **failure)
    assert told[:4] == [
        "failed element_ambigu: Two fit.",
        "back",
        "stopped at click Go (it sent nothing)",
        "not done: check Pin",
    ]
    targets = [read_step(f"click {target}").action["cible"] for target in told[4].partition(": ")[2].split(" | ")]
    assert targets == [{"texte": "2", "contexte": names[0][1]}, {"role": "link", "contexte": "Order B"}]
    assert told[5].startswith("next: ")


def test_no_text_of_a_page_starts_a_line_or_holds_a_control_character():
    forged = "x\n! forged\r! forged\u2028! forged\x85! forged\x0b! forged\x1b[2J\u202e\t"
    step = {"cible": {"role": forged, "texte": forged}, "annonces": [forged], "vue": forged, "lignes": [[forged, "b"]]}
    told = lines(
        ["click 1"],
        etapes=[step],
        evaluations=[{"index": 0, "valeur": forged}],
        dialogues=[{"type": "alert", "message": forged, "accepte": True}],
        erreurs_js=[forged],
        etat={"raisons": [forged]},
        boussole={"titre_page": forged, "other": forged},
        **dict.fromkeys(("vue", "texte_parti", "texte_page"), forged),
    )
    assert [line for line in "\n".join(told).splitlines() if line.startswith("! forged")] == []
    assert [line.count("\t") for line in told if not line.isprintable()] == [1]


def test_a_key_that_has_no_wording_is_still_told():
    told = lines(["back"], etapes=[{"new": 1}], other=[2], boussole={"signal": True})
    assert {"back: new 1", "other: [2]", "signal: true"} <= set(told)


def test_a_step_that_wrote_is_not_to_be_sent_again_for_its_dialog():
    dialogs = [{"type": "confirm", "message": "Sure?", "accepte": False}]
    asked, wrote = (
        lines(["click 1"], etapes=[{"effets": ["dialogue", *more]}], dialogues=dialogs) for more in ([], ["requete"])
    )
    assert (asked[2].endswith("--accept"), wrote[2]) == (True, 'confirm "Sure?": refused')


def test_what_tells_nothing_is_left_out():
    news = News(frozenset(), (), "", same_title=True, same_url=True, whole=False)
    saved = {"requetes": [{"methode": "PUT", "url": "/state", "statut": 200, "reponse": "ok"}]}
    told = lines(["back", "back", "find x"], news, etapes=[saved, saved, {"vue": "x"}])
    assert told == ["ok", 'back: PUT /state 200 answered "ok"', "back: PUT /state 200", "find x", "  x"]
    ended = {"page_gardee": {"nom": "work", "expire": None}}
    assert lines([], news, ended, capture_som="a.png") == ["ok", "closed work"]


def test_what_a_result_has_just_said_is_not_said_again():
    write = {"methode": "PUT", "url": "http://localhost:8000/state", "statut": 200}
    menu = "Shop\n[1 link Orders]\n[2 link Stock]\n[3 link Help]\n"
    steps = [{"vue": f"{menu}# Orders"}, {"requetes": [write] * 3}, {"vue": f"{menu}# Stock"}, {"vue": "Shop\nGone"}]
    assert lines(["read", "click 2", "read", "read"], etapes=steps)[7:13] == [
        "click 2: PUT /state 200 (3 times)",
        "read: its first 4 lines are those of the last read",
        "  # Stock",
        "read",
        "  Shop",
        "  Gone",
    ]
