"""Which record a context means, and by which words a recording names one."""

import pytest

from cdp_driver.actions.runtime.names import lasting_name, matches
from cdp_driver.scenario.locators import Name
from tests.support.command import do

pytestmark = pytest.mark.anyio


def table(*rows):
    """Cells are parted by `|`."""
    cells = (f"<tr><td>{row.replace('|', '<td>')}<td><button truth='{row}'>Delete</button>" for row in rows)
    return f"<table>{''.join(cells)}</table>"


def delete(context):
    return Name("Delete", None, context)


SIDEBAR = "".join(f"<div><div>{name} <button>Edit</button></div><div>None</div></div>" for name in ("Labels", "Epic"))
ISSUE = f"<main><div><h1>Keys</h1><button truth=title>Edit</button></div><p>Soon.</p><div>{SIDEBAR}</div></main>"
FIELDS = "<div role=region aria-label=Editor><p><input truth=bare><p><input placeholder=Tag></div>"
TICK = "<li><input type=checkbox name=pick truth='{0}'> <b>{0}</b>"
MENU = "<nav><p>Plan</p><button>Issues</button><p>Later<p>Soon<p>Now</p><button truth=epics>Epics</button>"
CARD = "<div onclick=0 style=cursor:pointer truth=row><p><{0}>Zhao, Helen</a></b><p>1953</div>"
CAPTIONED = """<div><span>Spacing</span><div><input id=list-gap truth=spacing> px</div></div>
    <div><label>URL</label><input placeholder=https:// truth=url></div>"""
TOOLTIPS = "<p><button title=Plain>Ab</button><button title=Underline truth=under>Ab</button>"
FAR = "<p style=height:2000px></p>"
# The page, a name, and the controls that it means. A "?" marks one whose record only mentions the words.
MEANINGS = {
    "a title beats a mention": (
        table("Order 7|Replaces Order 42", "Order 42|Lamp"),
        delete("Order 42"),
        ["Order 42|Lamp"],
    ),
    "a mention alone": (table("Order 6|Lamp", "Order 7|For Order 42"), delete("Order 42"), ["Order 7|For Order 42?"]),
    "a title after a link and an id": (table("edit|1|Ada|Bo", "edit|2|Bo|Cy"), delete("Bo"), ["edit|2|Bo|Cy"]),
    "a title after initials": (
        "<ul><li><i>A</i><p>Acme</p><button>Delete</button><li><i>S</i><p>Side</p><button truth=side>Delete</button>",
        delete("Side"),
        ["side"],
    ),
    "a title and more": (table("Ada|Paris", "Ada|Lyon"), delete("Ada · Lyon"), ["Ada|Lyon"]),
    "the listed context": (table("Ada", "Ada Lee"), delete("Ada"), ["Ada"]),
    "two titles": (table("Ada Kim", "Ada Lee"), delete("Ada"), ["Ada Kim", "Ada Lee"]),
    "a like row out of view": (f"<h2>A</h2>{table('Ada')}{FAR}<h2>B</h2>{table('Ada')}", delete("Ada"), ["Ada", "Ada"]),
    "a heading over all": (ISSUE, Name("Edit", None, "Keys"), ["title"]),
    "a nameless control first": (FIELDS, Name(None, "textbox", "Editor"), ["bare"]),
    "a shortened line": (
        f"<ul>{TICK.format('Ada Lee')}{TICK.format('Bo')}</ul>",
        Name("", None, "pi…Ada L…"),
        ["Ada Lee"],
    ),
    "a title beats a heading": (ISSUE.replace("Keys", "Keys of old"), Name("Edit", None, "Keys"), ["title"]),
    "the words over a menu": (MENU, Name("Epics", None, "Plan"), ["epics"]),
    "a row by its first text": (CARD.format("b"), Name("Zhao, Helen"), ["row"]),
    "a row's own link": (CARD.format("a href=/ truth=link"), Name("Zhao…"), ["link"]),
    "no name by its first word": ("<a href=/>Order 17</a><button><b>Order</b> <b>all</b></button>", Name("Order"), []),
    "a required mark": ("<label>Name * <input truth=name></label>", Name("Name"), ["name"]),
    "the whole name first": ("<button>Name:</button><button truth=whole>Name</button>", Name("Name"), ["whole"]),
    "no name without its sign": ("<button>Admin ×</button>", Name("Admin"), []),
    "no caption among several texts": ("<div><p>Email</p><p>ada@x.org</p><p>Phone</p><input></div>", Name("Email"), []),
    "a short name is no badge": (
        "<ul><li><b>张三</b><p>李四</p><button truth=a>Delete</button><li><b>王五</b><p>赵</p><button>Delete</button>",
        delete("李四"),
        ["a?"],
    ),
    "a row after its badge": (CARD.format("i>ZH</i> <b"), Name("Zhao, Helen"), ["row"]),
    "no row by a later text": (CARD.format("b"), Name("1953"), []),
    "a field by its caption": (CAPTIONED, Name("Spacing"), ["spacing"]),
    "a caption beside a placeholder": (CAPTIONED, Name("URL"), ["url"]),
    "no field by what follows it": (CAPTIONED, Name("px"), []),
    "no field by its neighbour's caption": ("<p><input><b>Name</b><br><input><b>City</b>", Name("Name"), []),
    "a box by the words beside it": ("<p><input type=checkbox truth=box> Urgent<p>Other", Name("Urgent"), ["box"]),
    "no box of two": ("<p><input type=checkbox> Urgent <input type=checkbox>", Name("Urgent"), []),
    "no button by its caption": ("<p><b>Report</b> <button class=fa-trash></button>", Name("Report"), []),
    "a label beats a caption": (CAPTIONED + "<label>URL <input truth=own></label>", Name("URL"), ["own"]),
    "a twin by its tooltip": (TOOLTIPS, Name("Ab", None, "Underline"), ["under"]),
    "a tooltip as it is printed": (TOOLTIPS, Name("@Underline"), ["under"]),
    "a hint as it is printed": (CAPTIONED, Name("@list gap"), ["spacing"]),
    "a nameless control by its role": (
        f"<ul>{TICK.format('Ada')}{TICK.format('Bo')}",
        Name("checkbox", None, "Bo"),
        ["Bo"],
    ),
    "one address twice": (f"<a href=/a truth=top>Help</a>{FAR}<a href=/a>Help</a>", Name("Help"), ["top"]),
}
# The rows at the recording, of which the last is used; the context that is kept; other rows; what a replay reaches.
RECORDINGS = [
    (["1|Ada", "2|Bo"], "Bo", ["1|Zed", "2|Ada", "3|Bo"], ["3|Bo"]),
    (["a|Lyon", "billing|Paris"], "billing · Paris", ["billing prod|Paris", "a|Lyon"], []),
    (["Ann|open", "Bo|open", "Cy|paid"], "Cy", ["Cy|open", "Di|paid"], ["Cy|open"]),
    (["Bo|Cy", "Ada|"], "Ada", ["Bo|Ada", "Cy|Di"], []),
    (["Ada|Bo"], "Ada · Bo", ["Bo|Ada"], []),
    (["Ann|09:00", "Bo|10:30"], "Bo", ["Bo|11:00", "Cy|10:30"], ["Bo|11:00"]),
    (["Backup|1041", "Backup|1042"], "Backup · 1042", ["Backup|1042", "Backup|1043"], ["Backup|1042"]),
    (["Backup|OK", "Backup|OK", "Backup|Failed"], None, [], []),
]


async def meant(desk, name):
    found = await matches(desk.tab, name)
    truths = await desk.truths([match.key for match in found])
    return [truth + "?" * match.mentioned for truth, match in zip(truths, found, strict=True)]


async def test_what_a_name_means(desk, site):
    await desk.open(site.fixture("rows.html"))
    reached = {}
    for case, (markup, name, _) in MEANINGS.items():
        await desk.draw(markup)
        reached[case] = await meant(desk, name)
    assert reached == {case: meaning[-1] for case, meaning in MEANINGS.items()}


async def test_a_recording_keeps_the_texts_that_set_its_row_apart(desk, site):
    await desk.open(site.fixture("rows.html"))
    for recorded, context, replayed, reached in RECORDINGS:
        await desk.draw(table(*recorded))
        mark = (await desk.numbers.renew(desk.tab, None)).marks[-1]
        name = await lasting_name(desk.tab, await mark.frame.element(mark.key), str)
        assert (name and name.context) == context
        await desk.draw(table(*replayed))
        assert not name or await meant(desk, name) == reached, recorded


async def test_a_line_says_where_its_control_is_if_a_namesake_lies_out_of_view(desk, site):
    await desk.open(site.fixture("rows.html"))
    copy = "<style>b::before { content: attr(data-text); visibility: hidden; display: block; height: 0 }</style>"
    await desk.draw(
        f"{copy}<a href=/><b data-text=Code>Code</b></a><h2>A</h2>{table('Ada')}{FAR}<h2>B</h2>{table('Ada')}"
    )
    marks = (await desk.numbers.renew(desk.tab, None)).marks
    assert [(mark.facts["name"], mark.facts.get("context")) for mark in marks] == [
        ("Code", None),
        ("Delete", "A · Ada"),
    ]


def test_a_row_is_hovered_for_its_control_and_a_mention_is_a_reason(diwall, site):
    styled = "<p class=row><b>{0}</b> <button onclick=\"tell('{0}')\">Remove</button></p>".format
    scripted = """<li onmouseenter="innerHTML += '<button onclick=tell(`{0}`)>Open</button>'"><b>{0}</b>""".format
    url = site.page(f"""<style>.row:not(:hover) button {{ display: none }}</style>{styled("Mail")}{styled("Chat")}
        <ul>{scripted("Plans")}{scripted("Notes")}</ul>{table("Order 6|Lamp", "Order 7|Replaces Order 42")}""")
    names = ("Remove", "Chat"), ("Open", "Notes"), ("Delete", "Order 42")
    steps = [{"cible": {"texte": text, "contexte": context}} for text, context in names]
    # An hour's wait would end the test: a name that fits several controls fails once the page is calm.
    done = diwall.act(url, *steps, do("cliquer", cible="Delete", timeout_ms=3_600_000)).failed("element_ambigu")
    assert site.told == ["Chat", "Notes"]
    assert ['only mentions "Order 42"' in reason for reason in done["etat"]["raisons"]] == [True]


def test_plain_text_is_a_target_for_a_step_that_needs_no_control(diwall, site):
    url = site.page(f"""<p onmouseenter="tell('tip')">Details</p><p>Totals<b>2</b></p>{FAR}<h2>Totals</h2>{FAR}""")
    in_view = do("evaluer", script="document.querySelector('h2').getBoundingClientRect().top < innerHeight")
    steps = do("survoler", cible="Details"), do("defiler", cible="Totals"), in_view
    done = diwall.act(url, *steps, do("cliquer", cible="Totals", timeout_ms=1)).failed("element_introuvable")
    assert (site.told[0], done.values, done["index_action"]) == ("tip", [True], 3)


def test_a_whole_name_that_shows_on_hover_beats_an_alias(diwall, site):
    url = site.page("""<style>li:not(:hover) button { display: none }</style>
        <div onclick="tell('project')"><b>Delete</b> <i>the project</i></div>
        <ul><li><b>Ada</b> <button onclick="tell('row')">Delete</button></ul>""")
    diwall.act(url, {"cible": "Delete"}).ok()
    assert site.told == ["row"]
