"""Which elements get a number, and what is said of them."""

import json

from tests.support.command import do, js
from tests.support.site import OTHER_HOST, PAGES, Response

EXPECTED = [
    *("Link", "Button", "Off", "Submit", "Mail", "Password", "Size", "Notes", "More", "Editor", "Veiled tick"),
    *("Monthly", "Switch", "Tab", "Branch", "Leaf", "Greyed", "Card text", "Listener", "Attribute", "Press", "Ticket"),
    *("notes.txt", "Row", "", "Zone", "Dot", "Line", "Area", "Open root", "Closed root", "Slotted", "In panel"),
]
STATES = {
    "Link": {"tag": "A", "role": "link", "href": "/a"},
    "Off": {"inactif": True},
    "Mail": {"type": "email", "valeur": "a@b.c", "lecture_seule": True},
    "Password": {"valeur": None},
    "Size": {"role": "combobox", "valeur": "M", "options": ["S", "M"]},
    "More": {"deplie": False},
    "Editor": {"role": "textbox", "valeur": "Dear Ann"},
    "Veiled tick": {"tag": "LABEL", "role": "checkbox", "coche": True},
    "Monthly": {"role": "radio", "coche": False, "contexte": "Plan"},
    "Switch": {"coche": True},
    "Tab": {"selectionne": True},
    "Branch": {"deplie": True},
    "Greyed": {"inactif": True},
    "Zone": {"role": "combobox", "valeur": "North"},
    "": {"contexte": "act trash · Row"},
}
VANDAL = """<script>Element.prototype.getBoundingClientRect = Element.prototype.getClientRects = () => null;
    Document.prototype.querySelectorAll = EventTarget.prototype.dispatchEvent = Array.prototype.map = () => [];
    window.getComputedStyle = window.Map = window.Event = Array.from = null</script>"""


def test_every_control_and_nothing_else(diwall, site):
    seen = diwall.act(site.fixture("controls.html"), "--som").ok()
    assert seen.names == EXPECTED
    assert [mark["id"] for mark in seen["elements_som"]] == list(range(1, len(EXPECTED) + 1))
    marks = {mark["texte"]: mark for mark in seen["elements_som"]}
    assert {name: {key: marks[name].get(key) for key in keys} for name, keys in STATES.items()} == STATES
    assert seen["boussole"]["som_hors_viewport"] == 2


def test_the_same_in_a_cross_site_frame_that_replaces_built_ins(diwall, site):
    frame = site.page((PAGES / "controls.html").read_text() + VANDAL, "/frame", OTHER_HOST)
    url = site.page(f'<button>Before</button><iframe src="{frame}" width=1200 height=650></iframe><a href=/>After</a>')
    seen = diwall.act(url, "--som", do("numeroter"), {"id": EXPECTED.index("Closed root") + 2}).ok()
    assert seen.names == ["Before", *EXPECTED, "After"]
    assert site.told == ["closed"]


def test_nested_frames_give_boxes_in_the_image_and_hide_what_is_covered(diwall, site):
    place = "position:absolute;border:0;left:{}px;top:{}px;width:{}px;height:{}px".format
    buttons = (
        f'<button style="{place(10, 20, 60, 30)}">Pay</button><button style="{place(100, 20, 60, 30)}">No</button>'
    )
    inner = site.page(buttons, "/inner")
    middle = site.page(f'<iframe src="{inner}" style="{place(30, 40, 200, 90)}"></iframe>', "/middle", OTHER_HOST)
    url = site.page(f"""<iframe src="{middle}"
        style="{place(100, 100, 400, 300)};scale:.5;transform-origin:0 0"></iframe>
        <div style="{place(160, 100, 90, 90)}"></div>
        <iframe srcdoc="<button>Pay</button>" sandbox style="margin:400px">""")
    first, second = diwall.act(url, "--som").ok()["elements_som"]
    assert (first["texte"], first["boite"], second["texte"]) == ("Pay", [120, 130, 30, 15], "Pay")


def test_pointer_cells_far_down_a_long_list_are_counted_and_numbered(diwall, site):
    rows = "".join(f"<tr><td>Part {n}<td>Open {n}" for n in range(300))
    style = "body { margin: 0 } table { border-spacing: 0 } tr { height: 60px } td + td { cursor: pointer }"
    seen = diwall.act(site.page(f"<style>{style}</style><table>{rows}</table>"), "--som", js("scrollTo(0, 6000)")).ok()
    assert seen.names == [f"Open {n}" for n in range(100, 112)]
    assert seen["boussole"]["som_hors_viewport"] == 288


def test_unusual_documents(diwall, site):
    fields = "".join(f"<input name={name} aria-label={name}>" for name in ("matches", "parentElement"))
    pages = {
        "/form": f"<!doctype html><form>{fields}<button>Go</button></form><button>Go</button>",
        "/design": "<!doctype html><body onload=\"document.designMode = 'on'\">Draft",
    }
    frames = [site.serve(path, Response(body)) for path, body in pages.items()]
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"><a href="/"><text y="20">Drawn</text></a></svg>'
    frames.append(site.serve("/a.svg", Response(drawing, kind="image/svg+xml")))
    url = site.page(f"<frameset cols='*,*,*'>{''.join(f'<frame src={frame}>' for frame in frames)}</frameset>")
    seen = diwall.act(url, "--som", "--a11y", "--sauver-session", "s.json").ok()
    assert seen.names == ["matches", "parentElement", "Go", "Go", "Draft", "Drawn"]


def test_a_modal_dialog_alone_is_numbered_and_a_popover_covers(diwall, site):
    url = site.page("""<button>Page</button>
        <button style="position:fixed;inset:0;margin:auto;width:9em;height:2em">Under</button>
        <dialog id=d><button>Confirm</button></dialog>
        <div popover id=p style="padding:90px"><button>Rename</button></div>""")
    look = do("capturer", som=True)
    steps = diwall.act(url, js("p.showPopover()"), look, js("d.showModal()"), look).ok()["etapes"]
    assert [[mark["texte"] for mark in step["elements_som"]] for step in steps[1::2]] == [
        ["Page", "Rename"],
        ["Confirm"],
    ]


def test_twins_get_the_text_of_their_row_card_or_section(diwall, site):
    prose = "<p>Some words</p>" * 9
    url = site.page(f"""<style>p, h2, h3 {{ margin: 0 }}</style>
        <table><tr><td>Order 1041<td><button>Delete</button><tr><td>Order 1042<td><button>Delete</button></table>
        <div><h3>Oak</h3><button>Buy</button></div><div><h3>Pine</h3><button>Buy</button></div>
        <div>Ann <button>Call</button><br>Bob <button>Call</button></div>
        <div><h2>Guides</h2>{prose}<a href=/a>All</a></div><div><h2>News</h2>{prose}<a href=/b>All</a></div>""")
    contexts = [mark["contexte"] for mark in diwall.act(url, "--som").ok()["elements_som"]]
    assert contexts == ["Order 1041", "Order 1042", "Oak", "Pine", "Ann", "Bob", "Guides", "News"]


def test_numbering_leaves_only_its_marker_under_a_strict_policy(diwall, site):
    policy = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    url = site.serve("/", Response("<!doctype html><button>Pay</button>", headers=policy))
    seen = diwall.act(url, do("capturer", som=True), js("document.documentElement.outerHTML")).ok()
    assert seen.values == ['<html><head></head><body><button data-dw-som-id="1">Pay</button></body></html>']
    assert "erreurs_console" not in seen


def test_the_commands_of_a_numbering_do_not_grow_with_the_page(diwall, site):
    def commands(rows):
        table = "".join(f"<tr><td>Row {n}<td><a href=/{n}>Open</a><td><button>Delete</button>" for n in range(rows))
        frame = site.page(f"<table>{table}</table>", "/frame", OTHER_HOST)
        url = site.page(f'<iframe src="{frame}"></iframe><table>{table}</table>')
        diwall.act(url, "--sauver-session", "s.json", js("'start'"), do("numeroter"), js("'end'")).ok()
        lines = map(json.loads, diwall.traces[-1].read_text().splitlines())
        sent = [json.dumps(line["msg"]) for line in lines if line.get("dir") == "send"]
        start, end = (next(n for n, text in enumerate(sent) if f"'{word}'" in text) for word in ("start", "end"))
        # How often the page is asked whether it has settled depends on the machine.
        return [text for text in sent[start:end] if not any(word in text for word in ('"pulse"', "diwallTasks["))]

    few, many = commands(3), commands(1000)
    assert len(few) == len(many) <= 30


def test_controls_that_the_pointer_does_not_hit_themselves(diwall, site):
    unseen = "style='position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0'"
    url = site.page(f"""<style>:disabled {{ pointer-events: none }} div {{ width: 120px; height: 20px }}</style>
        <button disabled>Save</button><label>City Paris<input role=combobox readonly {unseen}></label>
        <div><input role=combobox aria-label=Tags {unseen}></div>
        <div><input type=range aria-label=Volume style="position:absolute;clip:rect(0 0 0 0)"></div>
        <div role=row><span role=gridcell tabindex=-1><button>Delete</button></span></div>
        <div style=position:relative><button disabled>Covered</button>
          <div style=position:absolute;inset:0;height:30px></div></div>""")
    marks = diwall.act(url, "--som").ok()["elements_som"]
    assert [(mark["role"], mark["texte"], "inactif" in mark) for mark in marks] == [
        ("button", "Save", True),
        ("combobox", "City Paris", False),
        ("combobox", "Tags", False),
        ("slider", "Volume", False),
        ("button", "Delete", False),
    ]


def test_a_page_with_no_control_and_one_with_no_element(diwall, site):
    look = "--som", "--compact", "--a11y", "--texte", "--sauver-session", "s.json"
    assert diwall.shot(site.page("<p>Thank you"), *look).ok()["texte_page"] == "Thank you"
    emptied = diwall.shot(site.page("<button onclick=document.open()>Go"), *look, {"id": 1}, do("defiler", px=9)).ok()
    assert not {"som_texte", "texte_page"} & emptied.keys()


def test_a_code_editor_has_one_number_and_a_trap_for_robots_has_none(diwall, site):
    url = site.page("""<style>.editor { position: relative; height: 80px } pre { cursor: text; margin: 0 }</style>
        <div class=editor id=narrow><textarea aria-label=Script
          style="position: absolute; width: 1px; height: 1px; padding: 0; border: 0; z-index: -10"></textarea>
          <pre>a()</pre></div>
        <div class=editor id=folded><div style="height: 0; overflow: hidden"><textarea></textarea></div>
          <div onclick=""><pre>b()</pre></div><button>Format</button></div>
        <div class=editor id=modern><div role=textbox aria-label=Query tabindex=0
          style="position: absolute; width: 90px; height: 19px; z-index: -10"></div><pre>c()</pre></div>
        <form><p>Write to us</p><textarea style="opacity: 0; position: absolute"></textarea></form>
        <script>modern.firstChild.editContext = new EditContext()</script>""")
    focused = js("document.activeElement.closest('.editor').id")
    keys = [step for number in (1, 2, 4) for step in (do("touche", id=number, touche="End"), focused)]
    seen = diwall.act(url, "--som", *keys).ok()
    marks = [(mark["role"], mark["texte"], mark["boite"][3] == 80) for mark in seen["elements_som"]]
    assert [mark for mark in marks if mark[0] != "textbox"] == [("button", "Format", False)]
    assert [(name[:3], whole) for role, name, whole in marks if role == "textbox"] == [
        ("Scr", True),
        ("b()", True),
        ("Que", True),
    ]
    assert seen.values == ["narrow", "folded", "modern"]
