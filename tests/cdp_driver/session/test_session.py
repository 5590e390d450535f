"""What a session carries from one call to the next."""

import json
import stat

from tests.support.command import js
from tests.support.site import OTHER_HOST, Response

SAVE, RESUME = ("--sauver-session", "s.json"), ("--reprendre-session", "s.json")
DATABASE = """<script>
const done = (request) => new Promise((resolve) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result) });
async function store() {
  const request = indexedDB.open('app', 3);
  request.onupgradeneeded = () => request.result.createObjectStore('items').createIndex('by', 'tag');
  return (await done(request)).transaction('items', 'readwrite').objectStore('items');
}
async function put(records) {
  const items = await store();
  for (const key in records) items.put(records[key], key);
  await done(items.transaction);
}
const get = async (key) => done((await store()).get(key));
const newKey = (extractable) => crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, extractable, ['encrypt']);
</script>"""
REPORTER = """<script>if (location.search) {
  localStorage.setItem('l', location.hostname + location.search); sessionStorage.setItem('s', location.search) }
tell([location.pathname, localStorage.getItem('l'), sessionStorage.getItem('s')])</script>"""


def test_cookies_and_the_storage_of_every_origin_come_back_unseen(diwall, site):
    site.serve("/in", Response("in", headers={"Set-Cookie": "sid=7; HttpOnly; Path=/"}))
    home, away = site.page(REPORTER, "/home"), site.page(REPORTER, "/away", OTHER_HOST)
    frame = site.page(REPORTER, "/frame", OTHER_HOST)
    framing = site.page(f"<script>document.write(`<iframe src='{frame}${{location.search}}'></iframe>`)</script>", "/f")
    partitioned = js("void (document.cookie = 'part=1; Secure; Partitioned; SameSite=None')")
    visits = [{"type": "naviguer", "url": url} for url in (f"{away}?away", f"{framing}?framed", f"{home}?home")]
    saved = diwall.act(site.url("/in"), *SAVE, partitioned, *visits).ok()
    assert "session_incomplete" not in saved["boussole"]
    assert stat.S_IMODE((diwall.folder / "s.json").stat().st_mode) == 0o600
    assert not site.seen("/")

    site.requests.clear()
    before = (diwall.folder / "s.json").read_bytes()
    diwall.act(home, *RESUME, *({"type": "naviguer", "url": url} for url in (away, framing))).ok()
    assert site.told == [
        ["/home", "127.0.0.1?home", "?home"],
        ["/away", "localhost?away", "?away"],
        ["/frame", "localhost?framed", "?framed"],
    ]
    paths = [request.path for request in site.requests if request.path not in ("/tell", "/favicon.ico")]
    assert paths == ["/home", "/away", "/f", "/frame"]
    assert sorted(site.seen("/home")[0].headers["cookie"].split("; ")) == ["part=1", "sid=7"]
    assert (diwall.folder / "s.json").read_bytes() == before


def test_stored_values_keep_their_kind_and_what_cannot_be_saved_is_reported(diwall, site):
    write = """async () => {
      localStorage.setItem('length', 'x'); localStorage.setItem('packed', 'a\\ud800b');
      const loop = {}; loop.a = loop.b = loop;
      await put({loop, sealed: await newKey(false), key: await newKey(true),
        rich: {tag: 't', at: new Date(5), big: 2n ** 70n,
        bytes: new Uint16Array([1, 300]), map: new Map([[1, new Set([NaN])]]),
        file: new File(['hi'], 'a.txt'), odd: '\\udc00'}});
      await (await navigator.storage.getDirectory()).getFileHandle('db', {create: true}) }"""
    read = """async () => { const r = await get('rich');
      return [localStorage.getItem('length'), localStorage.packed.charCodeAt(1), +r.at, `${r.big}`, [...r.bytes],
        r.map.get(1).has(NaN), r.file.name, await r.file.text(), r.odd.charCodeAt(0), (await get('key')).algorithm.name,
        (await store()).indexNames[0], await get('sealed') === undefined] }"""
    saved = diwall.act(site.page(DATABASE), *SAVE, js(write)).ok()
    missed = " / ".join(saved["boussole"]["session_incomplete"])
    assert "CryptoKey" in missed and "holds itself" in missed and "private file system" in missed
    assert any("could not be saved" in reason for reason in saved["etat"]["raisons"])
    assert diwall.act(None, *RESUME, js(read)).ok().values == [
        ["x", 0xD800, 5, str(2**70), [1, 300], True, "a.txt", "hi", 0xDC00, "AES-GCM", "by", True]
    ]


def test_an_origin_that_was_not_visited_is_kept_and_an_emptied_one_is_not(diwall, site):
    home, away = site.page(REPORTER, "/home"), site.page(REPORTER, "/away", OTHER_HOST)
    diwall.act(f"{away}?a", *SAVE, {"type": "naviguer", "url": f"{home}?h"}).ok()
    diwall.act(home, *RESUME, *SAVE, js("localStorage.clear(), sessionStorage.clear()")).ok()
    origins = json.loads((diwall.folder / "s.json").read_text())["origins"]
    assert [state["origin"] for state in origins] == [site.url("", OTHER_HOST)]
    assert [path.name for path in diwall.folder.glob(".s.json*")] == []


def test_the_page_its_panels_and_its_frames_are_scrolled_back(diwall, site):
    tall = "<p style='height:3000px'>"
    answer = "onmessage = (e) => e.data ? scrollTo(0, e.data) : e.source.postMessage(scrollY, '*')"
    frame = site.page(f"{tall}<script>{answer}</script>", "/frame", OTHER_HOST)
    body = f"""<form><input name=children><div class=list style="height:90px;overflow:auto">{tall}</div></form>
        <iframe src="{frame}"></iframe><iframe src="{frame}"></iframe><div id=h></div>{tall}<script>
        const root = h.attachShadow({{mode: 'closed'}});
        root.innerHTML = `<div style="height:90px;overflow:auto">{tall}</div>`;
        const panels = [document.querySelector('.list'), root.firstChild];
        const ask = (n) => new Promise((resolve) => {{
            onmessage = (e) => resolve(e.data); frames[n].postMessage(0, '*') }});
        const where = async () => [scrollY, ...panels.map((p) => p.scrollTop), await ask(0), await ask(1)]</script>"""
    scroll = """scrollTo(0, 40), panels[0].scrollTop = 200, panels[1].scrollTop = 300,
        frames[0].postMessage(400, '*'), frames[1].postMessage(500, '*'), where()"""
    assert diwall.act(site.page(body), *SAVE, js(scroll)).ok().values == [[40, 200, 300, 400, 500]]
    site.page(f"<p>A banner shifts every path.</p>{body}")
    assert diwall.act(None, *RESUME, js("where()")).ok().values == [[40, 200, 300, 400, 500]]


def test_a_lapsed_session_is_signalled(diwall, site):
    diwall.act(site.page("Orders", "/orders"), *SAVE).ok()
    site.serve("/orders", Response(status=302, headers={"Location": site.page("Sign in", "/login")}))
    resumed = diwall.act(None, *RESUME).ok()
    assert resumed["boussole"]["session_derive"]["url_reprise"] == site.url("/login")
    assert resumed["etat"]["pret_a_agir"] is False


def test_the_session_storage_of_a_tab_that_is_no_longer_current_is_kept(diwall, site):
    home = site.page(f"{REPORTER}<a href=/help target=_blank>Help</a>", "/home")
    site.page("<script>sessionStorage.help = 'read'</script>", "/help")
    diwall.act(f"{home}?in", *SAVE, {"id": 1}).ok()
    assert diwall.act(home, *RESUME, js("({...sessionStorage})")).ok().values == [{"s": "?in", "help": "read"}]


def test_a_download_is_no_lapsed_session_and_no_page_to_watch(diwall, site):
    page = site.page("<button onclick='tell(1)'>Go</button>")
    report = site.serve("/report", Response("a,b", headers={"Content-Disposition": "attachment"}))
    diwall.act(page, "--som", *SAVE).ok()
    assert diwall.act(report, *RESUME, *SAVE).ok()["etat"]["pret_a_agir"]
    assert diwall.act(None, *RESUME, {"id": 1}).ok().respect["som_resolution"] == "empreinte"
    diwall.call("watch", "--url", report, "--sauver-reference").failed("navigation_echouee")


def test_what_a_pop_up_deletes_from_its_copy_of_the_session_storage_stays_deleted(diwall, site):
    home = site.page(f"{REPORTER}<button onclick=\"window.open('/out')\">Sign out</button>", "/home")
    site.page("<script>sessionStorage.clear()</script>", "/out")
    diwall.act(f"{home}?in", *SAVE, {"id": 1}).ok()
    assert diwall.act(home, *RESUME, js("sessionStorage.length")).ok().values == [0]
