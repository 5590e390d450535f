"""An action sees through what it set off, and nothing that never ends can hold it."""

import json
import queue

import pytest

from tests.support.command import do, js
from tests.support.site import OTHER_HOST, Response

SHOWN = js("out.textContent")
PATIENT = "--timeout", "600000"  # Longer than a test may last: only giving up can end these waits.


def click(selector, **keys):
    return do("cliquer", selecteur=selector, **keys)


def slow(site, seconds, body="", **more):
    return lambda _: site.closing.wait(seconds) or Response(body, **more)


def frames_waited(diwall, phase):
    lines = map(json.loads, diwall.traces[0].read_text().splitlines())
    calls = [line["msg"]["params"].get("arguments", ()) for line in lines if line.get("phase") == phase]
    return sum({"value": "passFrame"} in arguments for arguments in calls)


def test_debounces_requests_and_transitions(diwall, site):
    site.serve("/slow", slow(site, 0.3, "fetched"))
    url = site.page("""<p id=out></p><input id=typed><input id=stream><button id=chain>1</button>
        <button id=fade>2</button><button id=frames>3</button><button id=sliced>4</button>
        <div id=box style="transition:opacity .4s" ontransitionend="show('faded')">Box</div><script>
        const show = (text) => out.textContent = text, get = async () => (await fetch('/slow')).text();
        let timer;
        typed.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => show(await get()), 800) };
        stream.oninput = () => { clearInterval(timer);
          timer = setInterval(() => { clearInterval(timer); show(stream.value) }, 300) };
        chain.onclick = async () => { await get(); await get(); setTimeout(show, '200', 'chained') };
        fade.onclick = () => box.style.opacity = 0;
        const count = (n) => { show(n); if (n < 9) requestAnimationFrame(() => count(n + 1)) };
        document.querySelector('#frames').onclick = () => count(0);
        sliced.onclick = () => { const {port1, port2} = new MessageChannel(), end = performance.now() + 120;
          port1.onmessage = () => performance.now() < end ? port2.postMessage(0) : show('sliced');
          port2.postMessage(0) }</script>""")
    fills = [do("remplir", selecteur=field, valeur="abc") for field in ("#typed", "#stream")]
    steps = *fills, *map(click, ("#chain", "#fade", "#frames", "#sliced"))
    result = diwall.act(url, *(part for step in steps for part in (step, SHOWN))).ok()
    assert result.values == ["fetched", "abc", "chained", "faded", "9", "sliced"]
    assert result["etat"]["raisons"] == []


def test_a_change_of_colour_ends_before_the_next_step_but_overtakes_no_timer(diwall, site):
    url = site.page("""<style>p { transition: color .45s }</style><button id=alone>1</button><button id=timed>2</button>
        <p id=out></p><p id=tinted>Tinted</p><script>
        const say = (word) => out.append(word + ' ');
        ontransitionend = () => say(getComputedStyle(tinted).color.replaceAll(' ', ''));
        alone.onclick = () => tinted.style.color = 'red';
        timed.onclick = () => { tinted.style.color = 'blue'; setTimeout(say, 100, 'timer') }</script>""")
    result = diwall.act(url, click("#alone"), click("#timed"), SHOWN).ok()
    assert result.values[0].split() == ["rgb(255,0,0)", "timer", "rgb(0,0,255)"]


def test_a_slide_takes_its_real_time_since_the_page_may_ignore_clicks_meanwhile(diwall, site):
    url = site.page("""<button>Next</button><p id=out style="transition:translate .45s">0</p><script>
        let last = 0;
        document.querySelector('button').onclick = () => { if (Date.now() - last < 400) return;
          last = Date.now(); out.style.translate = `${++out.textContent}px` }</script>""")
    assert diwall.act(url, *[click("button")] * 3, SHOWN).ok().values == ["3"]


def test_a_slow_write_is_not_cut_short(diwall, site):
    site.serve("/save", slow(site, 5.5, "saved"))
    url = site.page("""<button id=out
        onclick="fetch('/save', {method: 'POST'}).then(async (reply) => out.textContent = await reply.text())">Save""")
    assert diwall.act(url, click("#out"), SHOWN, *PATIENT).ok().values == ["saved"]


def test_a_page_that_never_rests_holds_up_no_step_and_gives_no_reason(diwall, site):
    site.serve("/poll", slow(site, 0.1))
    url = site.page("""<style>@keyframes spin { to { rotate: 1turn } }</style><p id=out></p><button>Go</button>
        <p style="animation:spin 1s infinite;width:9px">/</p><script>
        (function draw() { out.textContent = performance.now(); requestAnimationFrame(draw) })();
        (function tick() { setTimeout(tick, 50) })(); setInterval(() => fetch('/poll'), 80)</script>""")
    result = diwall.act(url, click("button"), click("button"), *PATIENT).ok()
    assert result["etat"]["raisons"] == []
    assert result.effects == [["aucun"]] * 2
    assert not [step for step in result["etapes"] if step.get("attente_abandonnee", "").startswith("it kept")]


def test_the_next_round_of_a_long_poll_is_not_waited_for(diwall, site):
    news = queue.Queue()
    site.serve("/news", lambda _: Response(news.get(timeout=100)))
    site.serve("/post", lambda _: news.put("hello") or site.wait_for("/news", 2) or Response())
    url = site.page("""<p id=out></p><button onclick="fetch('/post', {method: 'POST'})">Post</button><script>
        (async () => { for (;;) out.textContent = await (await fetch('/news')).text() })()</script>""")
    result = diwall.act(url, click("button"), SHOWN, *PATIENT).ok()
    news.put("")
    assert (result.values, "attente_abandonnee" in result["etapes"][0]) == (["hello"], False)


def test_the_long_poll_and_the_clock_of_each_new_page_and_a_class_named_loading_are_no_news(diwall, site):
    site.serve("/news", slow(site, None))
    url = site.page("""<p class=loading-icon>Mail</p><a href=?next>Next</a>
        <script>fetch('/news'); (function tick() { setTimeout(tick, 1000) })()</script>""")
    result = diwall.act(url, do("touche", touche="Enter", selecteur="a"), *PATIENT).ok()
    assert (result["etat"]["raisons"], "attente_abandonnee" in result["etapes"][0]) == ([], False)
    # Waiting for the second poll would have taken a look at the page for each twentieth of a second.
    assert frames_waited(diwall, "step 0 touche") < 20


def test_a_frame_that_hangs_holds_up_one_wait(diwall, site):
    inner = site.page("<script>onmessage = () => { for (;;); }</script>", "/inner", OTHER_HOST)
    url = site.page(f"""<button onclick="frames[0].postMessage(0, '*'); setTimeout(() => tell('clicked'), 300)">Go
        </button><iframe src="{inner}"></iframe>""")
    first, second = diwall.act(url, click("button"), click("button"), *PATIENT).ok()["etapes"]
    assert (first["attente_abandonnee"], second.get("attente_abandonnee")) == ("a frame did not answer", None)
    assert site.told == ["clicked"] * 2


def test_a_wait_that_gives_up_says_so_in_its_step(diwall, site):
    site.serve("/stalled.png", slow(site, None))
    url = site.page("""<button onclick="this.append(Object.assign(new Image(), {src: '/stalled.png'}))">Go</button>""")
    assert "/stalled.png" in diwall.act(url, click("button"), *PATIENT).ok()["etapes"][0]["attente_abandonnee"]


@pytest.mark.parametrize(
    ("mode", "held", "reached"),
    [
        ("domcontentloaded", "/image", "parsed"),
        ("load", "/data", "loaded"),
        ("auto", None, "fetched"),
        ("networkidle", None, "fetched"),
    ],
)
def test_each_mode_waits_for_its_own_moment(diwall, site, mode, held, reached):
    for path in "/script", "/image", "/data":
        site.serve(path, slow(site, None if path == held else 0.3, kind="text/javascript"))
    url = site.page("""<script src=/script></script><title>parsed</title><img src=/image><script>onload = async () => {
        document.title = 'loaded'; await fetch('/data'); document.title = 'fetched' }</script>""")
    assert diwall.act(url, "--wait-until", mode, *PATIENT).ok()["boussole"]["titre_page"] == reached


def test_a_named_mode_that_is_never_reached_fails(diwall, site):
    site.serve("/image", slow(site, None))
    result = diwall.act(site.page("<img src=/image>"), "--wait-until", "load", "--timeout", "2000")
    assert "--wait-until auto" in result.failed("delai_depasse")["message"]


def test_a_quiet_page_and_an_idle_click_cost_one_frame_each(diwall, site):
    diwall.act(site.page("<link rel=icon href=data:,><button>Go</button>"), click("button")).ok()
    assert [frames_waited(diwall, phase) for phase in ("navigate", "step 0 cliquer", "finish")] == [1, 1, 0]


def test_the_slow_fading_of_a_ripple_is_not_waited_for(diwall, site):
    url = site.page("""<button onclick="ripple.style.opacity = 0">Save</button>
        <div id=ripple style="pointer-events:none;height:9px;background:blue;transition:opacity 2s"></div>""")
    result = diwall.act(url, click("button")).ok()
    assert result["etat"]["raisons"] == []
