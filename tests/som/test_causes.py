"""The same change is judged by who made it, and by how near it is to the control."""

import pytest

from tests.support.command import do, js
from tests.support.site import Response

pytestmark = pytest.mark.anyio

ACTS, REASON, REFUSES = ("it", False), ("it", True), (None, False)
IT, STEP = "<button truth=it>Approve</button>", "<button truth=step>Go</button>"
FORM = f"<main><h1>Request</h1><p>{{}}</p><input aria-label=Note truth=field>{STEP}{IT}</main>"
TITLED = f"<main><h1>{{}}</h1><input aria-label=Note truth=field>{STEP}{IT}</main>"
PANE = f"<main><h1>Inbox</h1><p>Today {STEP}{IT}<section><h2>Mail</h2><p {{}}>{{}}</p></section></main>"
SERVERS = f"<main><h1>Servers</h1>{STEP}{IT}<table><tr class='{{}}'><td>web-1<tr class='{{}}'><td>web-2</table></main>"
ROW = "<tr {}><td>{}<td>{}<td><button truth={}>Delete</button>"
ROWS = f"<table>{ROW.format('{0}', 'Ada', '{1}', 'it')}{ROW.format('', 'Bo', 'Open', 'step')}</table>"
LINK = "<main><h1>{}</h1><a href=/inbox truth=it>Inbox {}</a></main>"
LONG = f"<main><h1>Log</h1>{STEP}{IT}<ul>{{}}</ul></main>"


def listed(*names, notice=""):
    rows = (ROW.format("", name, "", {"Ada": "step", "Bo": "it"}.get(name, name)) for name in names)
    return f"<main><h1>Members ({len(names)})</h1><table>{''.join(rows)}</table><p>{notice}</p></main>"


def entries(first):
    return LONG.format("".join(f"<li>Entry {'x' * (n % 7)}{n}" for n in range(first, first + 300)))


def both(page, before, after):
    return page.format(*before), page.format(*after)


# The cause, the page before and after, and what becomes of the control `it`.
CASES = {
    "an entry rewords a hint": ("entry", *both(FORM, ["Required"], ["Looks good"]), ACTS),
    "an entry that writes does so": ("entry wrote", *both(FORM, ["Ada"], ["Bo"]), REASON),
    "an entry replaces a heading": ("entry", *both(TITLED, ["Ada"], ["Bo"]), REASON),
    "a click brings the next record": ("click", *both(FORM, ["Ada"], ["Bo"]), REFUSES),
    "a click picks what then shows": ("click", *both(FORM, ["Choose"], ["Go"]), ACTS),
    "a click counts": ("click", *both(FORM, ["1"], ["2"]), REASON),
    "a click counts and writes": ("click wrote", *both(FORM, ["1 / 3"], ["2 / 3"]), REFUSES),
    "a click counts in a heading": ("click", *both(TITLED, ["Request 41"], ["Request 42"]), REFUSES),
    "a click only adds text": ("click wrote", *both(FORM, [""], ["Saved"]), ACTS),
    "a click fills another pane": ("click", *both(PANE, ["", "Ada"], ["", "Bo"]), REFUSES),
    "a click changes a status": ("click", *both(PANE, ["role=status", "Sent"], ["role=status", "Saved"]), REASON),
    "a click moves a class": ("click", *both(SERVERS, ["active", ""], ["", "active"]), REFUSES),
    "a click removes another row": (
        "click wrote",
        listed("Ada", "Bo", notice="Hi"),
        listed("Bo", notice="Gone"),
        REASON,
    ),
    "a click brings another list": ("click", listed("Ada", "Bo", notice="A"), listed("Bo", "Cy", notice="B"), REFUSES),
    "a pane changes by itself": ("", *both(PANE, ["", "Ada"], ["", "Bo"]), REASON),
    "a figure in it does": ("", *both(PANE, ["", "41 %"], ["", "43 %"]), ACTS),
    "a toast goes": ("", *both(FORM, ["Tag removed"], [""]), ACTS),
    "a row gains a word": ("", *both(ROWS, ["", ""], ["", "Paid"]), REFUSES),
    "a row with an id does": ("", *both(ROWS, ["data-id=17", ""], ["data-id=17", "Paid"]), REASON),
    "a row's time moves on": ("", *both(ROWS, ["", "<time>09:00</time>"], ["", "<time>09:01</time>"]), REASON),
    "a link counts under another heading": ("", *both(LINK, ["Ada", 3], ["Bo", 4]), ACTS),
    "a long list moves by one": ("click", entries(1), entries(0), ACTS),
    "the page's footer has another time": (
        "",
        *both(FORM.format("Ada") + "<footer>{}</footer>", ["6 ms"], ["9 ms"]),
        ACTS,
    ),
}


@pytest.mark.parametrize("manner", ["reuse", "rebuild"])
async def test_each_cause_at_each_distance(desk, site, manner):
    await desk.open(site.fixture("rows.html"))
    outcomes = {}
    for name, (cause, before, after, _) in CASES.items():
        await desk.draw("")
        numbers = {truth: number for number, truth in (await desk.begin(before)).items()}
        if kind := cause.partition(" ")[0]:
            used = numbers["field" if kind == "entry" else "step"]
            await desk.step(used, kind, after, manner, wrote="wrote" in cause)
        else:
            await desk.draw(after, manner)
        desk.resume(marked=True)
        outcomes[name] = await desk.use(numbers["it"])
    assert outcomes == {name: case[-1] for name, case in CASES.items()}


async def test_a_step_excuses_no_earlier_change_and_no_text_that_comes_where_one_had_gone(desk, site):
    await desk.open(site.fixture("rows.html"))
    await desk.begin(PANE.format("", "") + FORM.format("Ada"))
    await desk.draw(PANE.format("", "") + FORM.format("Bo"), "reuse")
    await desk.step(1, "entry", PANE.format("", "") + FORM.format("Bo"))
    assert await desk.reach(5) is None

    await desk.begin(FORM.format("Ada"))
    await desk.step(2, "click", FORM.format(""))
    assert await desk.reach(3) == "it"
    await desk.draw(FORM.format("Bo"), "reuse")
    assert await desk.reach(3) is None


@pytest.mark.parametrize("manner", ["reuse", "rebuild"])
async def test_a_lasting_number_never_passes_to_another_nameless_control(desk, site, manner):
    field = "<p><label>{0}</label><input id={1} truth='{0}'></p>".format
    switch = "<p class=s>{0} <i id={1}-{0} truth={1}{0} onclick=0 style=padding:9px;cursor:pointer></i></p>".format
    panels = {
        name: f"<div class=p><b>{name}</b>{switch('Due', name)}{switch('Sent', name)}</div>"
        for name in ("mail", "chat")
    }
    pages = [
        field("Name", "style-name") + field("Note", "style-note"),
        "<p>Saved</p>" + field("Name", "style-name") + field("Note", "style-note"),
        field("Height", "f1"),
        field("Indent", "f2"),
        panels["mail"],
        panels["mail"] + panels["chat"],
    ]
    await desk.open(site.fixture("rows.html"))
    desk.numbers.lasting, pairs = True, set()
    for page in pages:
        await desk.draw(page, manner)
        pairs |= set((await desk.look()).items())
    assert len(pairs) == len(dict(pairs)) == len({truth for _, truth in pairs}) == 8


def test_a_refusal_quotes_both_texts_and_then_the_number_acts_even_out_of_view(diwall, site):
    keep = ("--garder-page", "work", "--bref")
    url = site.page("""<section><h2>Review</h2><p id=who>Ada</p><button onclick=tell(who.textContent)>Approve</button>
        </section><section style=height:3000px><h2>Tips</h2><p id=tip>Try the keys</section>""")
    diwall.act(url, *keep).ok()
    refused = diwall.act(None, *keep, js("who.textContent = 'Bo', scrollTo(0, 999)"), {"id": 1})
    assert 'has "Bo" in place of "Ada"' in refused.failed("som_introuvable")["message"]
    done = diwall.act(None, *keep, "--fermer-page", js("tip.textContent = 'Try the mouse'"), {"id": 1}, {"id": 1}).ok()
    assert site.told == ["Bo", "Bo"]
    assert ['"Try the mouse" in place of "Try the keys"' in reason for reason in done["etat"]["raisons"]] == [True]


def test_real_steps_are_told_apart_as_entries_clicks_and_writes(diwall, site):
    site.serve("/save", Response("ok"))
    url = site.page("""<main><h1>Order</h1><p id=hint>Required</p><p id=count>1</p>
        <input aria-label=Name value=Old oninput="hint.textContent = 'Looks good'">
        <label><input type=checkbox onchange="hint.textContent = 'A gift'"> Gift</label>
        <button onclick=count.textContent++>More</button>
        <button onclick="count.textContent++, fetch('/save', {method: 'POST'})">Next</button>
        <button onclick=tell(count.textContent)>Send</button></main>""")
    steps = {"id": 1, "valeur": "Ada"}, {"id": 2}, {"id": 3}, {"id": 5}, {"id": 4}, {"id": 5}
    done = diwall.act(url, do("numeroter"), *steps).failed("som_introuvable")
    assert (site.told, done["index_action"]) == (["2"], 6)
    assert ['"2" in place of "1"' in reason for reason in done["etat"]["raisons"]] == [True]


def test_a_row_that_shows_buttons_in_place_of_its_date_keeps_its_numbers(diwall, site):
    row = """<div class=mail onclick="tell('{0}')"><button onclick="tell('star {0}'), event.stopPropagation()">Star
        </button> <b>{0}</b> <span>Feb 2</span> <button class=extra data-id={1}>Archive</button></div>"""
    style = "<style>.extra, .mail:hover span { display: none } .mail:hover .extra { display: inline }</style>"
    url = site.page(style + row.format("Ada", 17) + row.format("Bo", 18))
    done = diwall.act(url, do("numeroter"), {"id": 2}, {"id": 3}, {"id": 1}).ok()
    assert (site.told, done["etat"]["raisons"]) == (["star Ada", "Bo", "Ada"], [])


def test_numbers_with_no_look_add_one_reason_to_their_call(diwall, site):
    done = diwall.act(site.page("<button>Save</button><button>Print</button>"), {"id": 1}, {"id": 2}).ok()
    assert ["brut_sans_reference" in reason for reason in done["etat"]["raisons"]] == [True]


def test_a_row_that_stands_alone_keeps_its_number_under_the_pointer(diwall, site):
    url = site.page("""<style>.row:hover .date, .row:not(:hover) .tools { display: none }</style><h1>Results</h1>
        <p>1 found</p><div class=row style=cursor:pointer onclick="tell('opened')"><button>Star</button> <b>Retro</b>
        <span class=date>Feb 13</span><span class=tools><button>Archive</button></span></div>""")
    diwall.act(url, do("numeroter"), {"id": 1}).ok()
    assert site.told == ["opened"]
