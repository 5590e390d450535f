"""Keys, hover, drag and scroll."""

from tests.support.command import do, js

BOXES = "<style>div { width: 150px; height: 60px; margin: 20px; border: solid }</style>"
CARD = '<div id=card draggable=true ondragstart="event.dataTransfer.setData(`text/plain`, `T-9`)">Task</div>'
TAKES = 'ondragover="return false" ondrop="tell([this.id, event.dataTransfer.getData(`text/plain`)]); return false"'


def key(chord, **keys):
    return do("touche", touche=chord, **keys)


def drag(source, goal, **keys):
    return do("glisser", selecteur=source, vers={"selecteur": goal}, **keys)


def test_keys_edit_move_the_focus_and_carry_their_modifiers(diwall, site):
    url = site.page("""<input id=a value=copy onclick="tell('clicked')"><input id=b><input id=c type=checkbox>
        <p id=p>Text</p><script>onkeydown = (e) => { if (e.altKey) tell([e.key, e.code, e.shiftKey]) }</script>""")
    chords = "Control+c", "Tab", "Control+v", "Home", "Shift+x", "é", "Tab", "Space", "Shift+Tab", "Alt+Shift+k"
    steps = key("Control+a", selecteur="#a"), *map(key, chords), js("[b.value, c.checked, document.activeElement.id]")
    result = diwall.act(url, *steps, key("Enter", selecteur="#p", timeout_ms=200)).failed("element_inactif")
    assert result.values == [["Xécopy", True, "b"]]
    assert site.told == [["Alt", "AltLeft", False], ["Shift", "ShiftLeft", True], ["K", "KeyK", True]]


def test_hover_waits_for_its_tooltip_and_passes_under_its_own_overlay(diwall, site):
    url = site.page("""<style>#veil { display: none; position: absolute; inset: 0 } p:hover #veil { display: block }
        </style><p style="position:relative"><b id=photo>Photo</b><span id=veil></span></p><p style="height:2000px">
        </p><i id=help onmouseenter="setTimeout(() => this.title = 'Tip', 700)">Help</i>""")
    steps = do("survoler", selecteur="#photo"), js("veil.checkVisibility()"), do("survoler", selecteur="#help")
    assert diwall.act(url, *steps, js("help.title")).ok().values == [True, "Tip"]


def test_html_drags_reach_zones_that_are_far_or_not_yet_drawn(diwall, site):
    url = site.page(f"""{BOXES}{CARD}<div id=bin hidden {TAKES}></div><p style="height:3000px"></p>
        <div id=far {TAKES}></div><script>ondragstart = () => setTimeout(() => bin.hidden = false)</script>""")
    diwall.act(url, drag("#card", "#bin"), drag("#card", "#far")).ok()
    assert site.told == [["bin", "T-9"], ["far", "T-9"]]


def test_a_drop_that_is_not_taken_fails(diwall, site):
    url = site.page(
        f"""{BOXES}{CARD}<div id=sorts ondragenter="this.after(card)"></div><div></div><div id=shut></div>"""
    )
    result = diwall.act(url, drag("#card", "#sorts"), drag("#card", "#shut")).failed("valeur_refusee")
    assert (result["index_action"], result["entree_envoyee"]) == (1, True)


def test_a_drop_in_another_frame_is_checked_too(diwall, site):
    inner = site.page(f"<button id=open {TAKES}>Open</button><button>Shut</button>", "/inner")
    url = site.page(f"""{BOXES}{CARD}<iframe src="{inner}"></iframe>""")
    taken, refused = (do("glisser", selecteur="#card", vers={"id": number}) for number in (2, 3))
    assert diwall.act(url, taken, refused).failed("valeur_refusee")["index_action"] == 1
    assert site.told == [["open", "T-9"]]


def test_pointer_drags_and_those_that_nothing_heard(diwall, site):
    url = site.page(f"""{BOXES}<div id=a></div><div id=b></div><div id=c></div><script>
        a.onpointerdown = () => onpointerup = (event) => {{ onpointerup = null; event.target.after(a) }}</script>""")
    order = js("[...document.querySelectorAll('div')].map((box) => box.id)")
    result = diwall.act(url, drag("#a", "#c"), order, drag("#b", "#c")).ok()
    assert (result.values, result.effects[::2]) == ([["b", "c", "a"]], [["dom"], ["aucun"]])
    assert result["etat"]["raisons"] == ["The drag of action 2 changed nothing in the page."]


def test_scrolling_tells_how_far_it_went_and_sees_what_it_loads(diwall, site):
    site.page("", "/more")
    url = site.page("""<body style="margin:0"><main style="height:100vh;overflow:auto">
        <p style="height:1700px;margin:0"></p><p id=last style="height:20px;margin:0"></p></main><script>
        new IntersectionObserver(async ([{isIntersecting}]) => {
          if (isIntersecting) last.textContent = (await fetch('/more')).status }).observe(last)</script>""")
    steps = do("defiler", px=400), do("defiler", px=5000), js("last.textContent"), do("defiler", px=-50)
    result = diwall.act(url, *steps).ok()
    assert ([step.get("px") for step in result["etapes"]], result.values) == ([400, 600, None, -50], ["200"])
