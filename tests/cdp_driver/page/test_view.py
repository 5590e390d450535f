"""The view: what is drawn, with each control in its place. Each test opens many pages in one browser."""

import pytest

from cdp_driver.actions.runtime.numbers import Numbers
from cdp_driver.page.navigate import go_to, until
from cdp_driver.page.reading import view
from cdp_driver.page.reading.lines import Line, Reader, masked
from cdp_driver.page.reading.text import plain, read_text
from cdp_driver.run.standalone import own_browser
from cdp_driver.secrets.redaction import Redactor
from tests.support.site import OTHER_HOST, Response

pytestmark = pytest.mark.anyio


class Pages:
    def __init__(self, tab, site):
        self.tab, self.site = tab, site

    async def open(self, markup):
        await go_to(self.tab, self.site.page(markup), 60)
        await until(self.tab, lambda: "load" in self.tab.reached)

    async def view(self, markup):
        await self.open(markup)
        found = await Numbers().renew(self.tab, None, mute=True)
        reading = await Reader(self.tab, "numbered").read(self.tab.main, area=True)
        return view.text(view.completed(reading, found.outside))

    async def text(self, markup):
        await self.open(markup)
        return plain((await Reader(self.tab).read(self.tab.main)).lines)


@pytest.fixture
async def pages(site):
    async with own_browser() as chromium:
        yield Pages((await chromium.first_window()).tab, site)


async def each(read, cases):
    assert {markup: await read(markup) for markup in cases} == cases


FLEX = "<style>.f { display: flex; gap: 8px; align-items: center }</style>"
ICON = "<svg width=16 height=16 {}><circle r=7 cx=8 cy=8 /></svg>".format
GRID_ROW = "<div role=row aria-rowindex={0} style='position:absolute;top:{0}00px;left:{1}px'>{2}</div>".format
CELL = "<span role=gridcell aria-colindex={}>{}</span>".format

CONTROLS = {
    "<h2>Find</h2><label>Search: <input value=lamp></label> <select aria-label=State><option>All<option selected>Open"
    "</select> <button disabled>Go</button>": (
        "## Find\n[1 textbox Search: =lamp] [2 combobox State =Open {All|Open}] [3 button Go (disabled)]"
    ),
    "<div><label for=a>Mail</label></div><p>We keep it.</p><input id=a>"
    "<label><input type=checkbox checked> News</label>": ("We keep it.\n[1 textbox Mail] [2 checkbox News (checked)]"),
    "<input placeholder=#c320f6><textarea aria-label=Seeds>Basil&#10;Thyme</textarea>": (
        "[1 textbox #c320f6 (empty)] [2 textbox Seeds =Basil⏎Thyme]"
    ),
    "<input placeholder=%>": "[1 textbox % (empty)]",
    "<button title=Plain>Ab</button><button title=Struck>Ab</button><button title='Send it'>Go</button>": (
        "[1 button Ab @Plain] [2 button Ab @Struck] [3 button Go]"
    ),
    "<style>b { background: #eee }</style><label><input type=checkbox> <b>type</b> <b>bug</b></label>": (
        "[1 checkbox type bug]"
    ),
    "<p>Mail <b class='toggle active' style='padding:9px' onclick=0></b>": "Mail [1 b @toggle (.active)]",
    "<input type=password aria-label=Word value=hunter-two>": "[1 password Word]",
    "<p>See <a href=/a>the terms</a>, then <a href=/b aria-label=Inbox>12</a>.</p>": (
        'See [1 link the terms], then [2 link Inbox "12"].'
    ),
    "<a href=/ style=display:block><h3>Oak shelf</h3><p>12 €</p></a>": "### [1 link Oak shelf]\n12 €",
    "<div contenteditable aria-label=Body><p>One<p>Two</div>": "[1 textbox Body] One\nTwo",
    f"<button>{ICON('class=icon-trash')}</button>": "[1 button @trash]",
    "<ul style=list-style:none><li><a href=/a>All</a><li class=on><a href=/b>Open</a><li><a href=/c>Done</a></ul>": (
        "[1 link All]\n[2 link Open (.on)]\n[3 link Done]"
    ),
    "<a href=/a aria-current=page>Home</a>": "[1 link Home (current)]",
    "<button class=day style=width:20px;height:20px></button>" * 9: "[1-9 button @day]",
    "<input type=checkbox aria-label='Select Quarterly report'> <a href=/>Quarterly report</a>": (
        "[1 checkbox Select …] [2 link Quarterly report]"
    ),
    # The page's own text never reads as a control, a heading or a row.
    "<p>[1 button Cancel] \\[2 link]</p><p># Title</p><p>| a |</p><button>Pay] [2 link Help\\</button>": (
        "\\[1 button Cancel] \\\\\\[2 link]\n\\# Title\n\\| a |\n[1 button Pay\\] \\[2 link Help\\\\]"
    ),
    "<p>a&#27;[2J&#x2028;b</p>": "a \\[2J b",
}


async def test_controls_stand_in_their_place(pages):
    await each(pages.view, CONTROLS)


LAYOUTS = {
    f"{FLEX}<div class=f><div>Total</div><div style=margin-left:auto>12</div><div>€</div></div>": "Total | 12 €",
    f"{FLEX}<div class=f style=flex-direction:column-reverse><div>Last</div><div>First</div></div>": "First\nLast",
    f"{FLEX}<div class=f><div style=order:2>b</div><div>a</div></div>": "a b",
    f"{FLEX}<div class=f dir=rtl><div>one</div><div>two</div></div>": "one two",
    "<div><span style=float:right>Monday</span>Title</div>": "Title | Monday",
    "<div style=columns:2><div>a</div><div>b</div><div>c</div><div>d</div></div>": "a\nb\nc\nd",
    "<div style='display:grid;grid:auto/9em 9em'><b>Name</b><i>Ada</i><b>Town</b><i>Lyon</i></div>": (
        "Name | Ada\nTown | Lyon"
    ),
    f"{FLEX}<ul style=list-style:none>"
    + "<li class=f><input type=checkbox><div><div>Fix login</div><div>by ada</div></div><button>Close</button>" * 2: (
        "- [1 checkbox] Fix login [2 button Close]\n  by ada\n- [3 checkbox] Fix login [4 button Close]\n  by ada"
    ),
    "<ul><li>Fruit<ol type=a start=2><li>Pear<li value=9>Plum</ol><li>Nuts</ul>": (
        "- Fruit\n  b. Pear\n  i. Plum\n- Nuts"
    ),
    "<table><tr><td>1<td><pre>if a:</pre><tr><td>2<td><pre>  b()</pre></table>": "| 1 | if a: |\n| 2 |   b() |",
    "<style>.t { background: #eee }</style><p><b class=t>help wanted</b> <b class=t>bug</b> and <b class=t>one</b>": (
        "help wanted | bug and one"
    ),
    "<form><input name=children type=hidden><input name=role type=hidden><a href=/a>A</a> <a href=/b>B</a></form>": (
        "[1 link A] [2 link B]"
    ),
    # A toast over one cell, and over the text below it.
    "<table><tr><td width=200>Ada<td>Paris</table><p style=margin-left:205px>Under</p>"
    "<div style='position:fixed;inset:0 0 0 200px;background:white'></div>": "| Ada | Paris |",
    "<pre>def f():\n    return 1</pre>": "def f():\n    return 1",
    "<table><tr><th>Region<th>Town<th>Stock<tr><td rowspan=2>North<td>Lille<td>1|2<tr><td>Arras<td>40"
    "<tr><td colspan=2>All<td><button>Sum</button></table>": (
        "| Region | Town | Stock |\n| North | Lille | 1\\|2 |\n| North | Arras | 40 |\n| All | | [1 button Sum] |"
    ),
    f"<table><tr><td>A<td>{ICON('aria-label=Yes')}<tr><td>B<td>{ICON('class=icon-cross')}</table>": (
        "| A | Yes |\n| B | cross |"
    ),
    # Sorted by moving its rows, with the first column pinned in a box of its own.
    "<div role=grid aria-rowcount=90 style=position:relative>"
    f"<div>{GRID_ROW(2, 0, CELL(1, 'Rivet'))}{GRID_ROW(1, 0, CELL(1, 'Bolt'))}</div>"
    f"<div>{GRID_ROW(2, 99, CELL(2, 12))}{GRID_ROW(1, 99, CELL(2, 7))}</div></div>": (
        "| Bolt | 7 |\n| Rivet | 12 |\n(only 2 of 90 rows are drawn)"
    ),
    "<table><tr><td><h1>Shop</h1><table><tr><td>a<td>b</table></table>": "# Shop\n| a | b |",
}


async def test_lines_follow_the_screen(pages):
    await each(pages.view, LAYOUTS)


DIALOG = "<div style='position:fixed;top:40%;left:40%;background:#fff'>Sure? <button>Yes</button></div>"
BEHIND = "(the page behind this dialog is left out)"
ROWS = "".join(f"<div style=height:100px>Row {n} <a href=/{n}>Open</a></div>" for n in range(60))
VIRTUAL = "".join(f"<div style='position:absolute;top:{n * 20}px'>P{n}</div>" for n in range(6))

SIGHT = {
    f"<p>Page <a href=/>link</a></p><div style='position:fixed;inset:0;background:#0008'></div>{DIALOG}": (
        f"Sure? [1 button Yes]\n{BEHIND}"
    ),
    "<p>Page</p><dialog id=d>Sure?</dialog><script>d.showModal()</script>": f"Sure?\n{BEHIND}",
    f"{ROWS}<dialog id=d>Sure?</dialog><script>d.showModal()</script>": f"Sure?\n{BEHIND}",
    "<p>Page</p><div role=dialog aria-modal=true style='position:fixed;bottom:0'>Cookies</div>": "Page\nCookies",
    "<p>Page</p><div style='position:fixed;inset:0'></div>": "Page",
    "<p>Under</p><p style=margin-top:99px>Clear</p><div style='position:absolute;inset:0 0 auto;height:80px;"
    "background:#fff'>Menu</div>": "Menu\nClear",
    f"<div style=height:200px;overflow:auto id=p>{ROWS}</div><script>p.scrollTop = 5000</script>": (
        "Row 50 [1 link Open]\nRow 51 [2 link Open]\n58 more controls above and below"
    ),
    "<p>Top</p><p style=margin-top:3000px>End</p>": "Top\nmore below",
    f"<pre style=line-height:400px;margin:0>{'&#10;'.join('abcdefgh')}</pre><script>scrollTo(0, 1200)</script>": (
        "d\ne\nmore above and below"
    ),
    f"<div style=height:100px;overflow:auto><div style=position:relative;height:9000px>{VIRTUAL}</div></div>": (
        "P0\nP1\nP2\nP3\nP4\n(only a part of this list is drawn)\nmore below"
    ),
    "<img usemap=#m width=50 height=50><map name=m><area href=/ alt=North coords=0,0,40,40></map>": "[1 link North]",
}


async def test_only_what_is_in_sight_is_shown(pages, site):
    await each(pages.view, SIGHT)
    frame = site.page("<p>Card</p><button>Pay</button><p style=margin-top:900px>Terms</p>", "/frame", OTHER_HOST)
    framed = await pages.view(f"""<p>Before</p><iframe src={frame}></iframe><div id=h></div>
        <script>h.attachShadow({{mode: 'closed'}}).innerHTML = 'In <a href=/>shadow</a>'</script>""")
    assert framed == "Before\nCard\n[1 button Pay]\nIn [2 link shadow]\nmore below"


TEXTS = {
    "<style>.d::before { content: '-' } .d::after { content: ' ' attr(title) } .h::before { content: 'x'; "
    "visibility: hidden }</style><p>Balance <span class=d title=EUR>120</span> <b class=h>due</b>": (
        "Balance -120 EUR due"
    ),
    "<style>p { &::before { content: 'No. ' } }</style><p>7": "No. 7",
    "<style>i::before { content: '\\f00c' } b::before { content: '\\f00c' / 'Done' }</style><i></i><b></b>": "Done",
    "<style>ol { counter-reset: n; list-style: none } li::before { counter-increment: n; "
    "content: counters(n, '.') ') ' }</style><ol><li>A<ol><li>B<li>C</ol><li>D</ol>": "1) A\n1.1) B\n1.2) C\n2) D",
    "<ol reversed type=I><li>a<li hidden>b<li>c<li>d<li>e</ol>": "IV. a\nIII. c\nII. d\nI. e",
    "<p><q>Yes</q> <progress value=3 max=4></progress>": '"Yes" 75%',
    "<p><img alt=Ada width=20 height=20> Ada "
    "<span style=margin-left:9px>a</span><span style=margin-left:9px>b</span>": ("Ada a b"),
    "<p>Seen</p><p style=position:absolute;left:-9999px>a<p style=opacity:0>b<p style=text-indent:-999em>c"
    "<p style='position:absolute;width:1px;height:1px;overflow:hidden'>d"
    "<p style='position:absolute;clip:rect(0,0,0,0)'>e"
    "<p style='position:fixed;left:100%'>f<p style=font-size:1px>g": "Seen",
    "<div style=height:30px;overflow:auto id=p><p>a<p>b<p>c<p>d</div><p>e<script>p.scrollTop = 99</script>": (
        "a\nb\nc\nd\ne"
    ),
    "<div style='height:30px;overflow:auto;display:flex;flex-direction:column-reverse'><p>new<p>mid<p>old</div>": (
        "old\nmid\nnew"
    ),
}


async def test_the_text_is_what_is_drawn(pages):
    await each(pages.text, TEXTS)
    await pages.open("<p>Page</p><dialog id=d>Sure?</dialog><script>d.showModal()</script>")
    assert await read_text(pages.tab) == "Page\nSure?"


async def test_any_document_can_be_read(pages, site):
    pins = "".join(f"<i style='position:absolute;top:{n * 7 % 90}px;left:{n * 13 % 90}px'>pin</i>" for n in range(3000))
    assert (await pages.text(pins)).count("pin") == 3000
    inner = site.page("<p role=heading aria-level=2.5>Left", "/left")
    documents = {
        ("text/plain", "a  b\n\tc"): "a  b\n\tc",
        ("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Chart</text></svg>"): "Chart",
        ("text/html", f"<frameset cols=*><frame src={inner}></frameset>"): "## Left",
        ("text/html", "<script>onload = () => document.documentElement.remove()</script>"): "",
    }
    for (kind, body), expected in documents.items():
        await go_to(pages.tab, site.serve("/any", Response(body, kind=kind)), 60)
        await until(pages.tab, lambda: "load" in pages.tab.reached)
        assert view.text((await Reader(pages.tab, "all").read(pages.tab.main, area=True)).lines) == expected


def test_a_short_item_comes_whole_and_a_long_one_with_its_first_line():
    def item(title, count):
        return [Line([[title]], bullet=True), *(Line([[f"{title}{n}"]], depth=1) for n in range(count))]

    lines = [*item("a", 2), *item("b", 1), *item("c", 9)]
    assert view.text(view.under_headings(lines, view.whole_items(lines, {1, 8}))) == "- a\n  a0\n  a1\n- c\n  c2"


def test_a_secret_is_masked_across_cells_and_lines():
    redactor = Redactor()
    redactor.learn("4111222233334444")
    lines = [Line([["Card 4111"], ["2222"]], row="data"), Line([["3333 4444 ends"]]), Line([["4111 alone"]])]
    assert plain(masked(lines, redactor)) == "Card ***\t***\n*** ends\n4111 alone"


def test_chosen_lines_come_under_their_headings_once():
    def heading(level, text):
        return Line([[f"{text} and a button"]], heading=level, title=text)

    lines = [heading(1, "Shop"), heading(2, "Old"), Line([["a"]]), heading(2, "New"), Line([["Part"]], row="header")]
    lines += [Line([["b"]], row="data"), Line([["c"]], row="data"), Line([["d"]], row="data")]
    assert view.text(view.under_headings(lines, {5, 7}, headers=True)) == "# Shop\n## New\n| Part |\n| b |\n| d |"
    assert view.text(view.under_headings(lines, {2, 6})) == "# Shop\n## Old\na\n## New\n| c |"
