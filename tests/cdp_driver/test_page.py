import asyncio
import io
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
import trio
from PIL import Image

from cdp_driver import Failure, Name, Options, Selector, StepFailure, open_page, open_page_async
from tests.support.secrets import store
from tests.support.site import Response

SECRET = "vq7-Lark-92xw"
ROWS = "".join(f"<tr><td>Order {n}<td><button onclick='tell({n})'>Ship</button>" for n in (1041, 1042))
SHOP = f"""<title>Shop</title><table><tr><th>Order<th>Action{ROWS}</table>
<label>Title <input></label> <label><input type=checkbox> Pin</label> <label>File <input type=file></label>
<button onclick="tell(prompt('Why?')); fetch('/save', {{method: 'POST'}})">Save</button>
<div id=box style="width: 80px; height: 2000px"></div>"""
DESK = """<style>#tip { display: none } button:hover + #tip { display: inline } div { padding: 20px }</style>
<label>Note <input></label> <label><input type=checkbox checked> Pin</label>
<button>Hours</button><span id=tip>Closes at six</span>
<div id=todo><p id=card draggable=true>Card</p></div>
<div id=done ondragover="event.preventDefault()" ondrop="this.append(card)">Done</div>"""


@pytest.fixture(autouse=True)
def environment(diwall, monkeypatch):
    monkeypatch.setattr(os, "environ", diwall.env)


def test_a_program_looks_and_acts_in_one_browser(diwall, site):
    store(diwall, password=SECRET)
    site.serve("/save", Response("No room", 507))
    options = Options(save_session=diwall.folder / "s.json", impatient=True)
    with open_page(site.page(SHOP), guide_version=diwall.version, options=options) as page:
        with pytest.raises(StepFailure, match="look") as unseen:
            page.click(1)
        assert (unseen.value.code, unseen.value.input_sent) == ("som_introuvable", False)
        look = page.look(diwall.folder / "look.png")
        ship = next(mark for mark in look.marks if "1042" in mark.context)
        assert (look.title, f"[{ship.number} button Ship]" in look.text) == ("Shop", True)
        assert page.click(ship.number).hit.name == page.click("Ship", within="Order 1041").hit.name == "Ship"

        page.fill("Title", secret="password")
        page.check(Name("Pin", role="checkbox"))
        page.upload("File", diwall.write("a.txt", "a"))
        assert page.eval("field => field.value", "Title") == "***"
        marks = {mark.name: mark for mark in page.look().marks}
        assert (SECRET in repr(marks), marks["Pin"].states, marks["Ship"].number) == (False, ("checked",), ship.number)
        with pytest.raises(StepFailure) as thrown:
            page.eval("() => { throw document.querySelector('input').value }")
        assert SECRET not in repr(thrown.value) + repr(thrown.value.evidence)

        saved = page.click("Save", accept="because")
        assert (saved.ready, saved.requests[-1].status, saved.dialogs[0].accepted) == (False, 507, True)
        assert (page.press("Tab").dialogs, page.scroll(100).ready) == ((), True)
        assert page.rows().rows == [["Order 1041", "Ship"], ["Order 1042", "Ship"]]
        assert "1042" in page.find("order 1042") and "1041" in page.read()
        assert page.cdp("Runtime.evaluate", {"expression": "scrollY"})["result"]["value"] > 0

        sizes = [Image.open(io.BytesIO(png)).size for png in (page.screenshot(), page.screenshot(of=Selector("#box")))]
        assert sizes == [(1280, 720), (80, 2000)]
        page.screenshot(diwall.folder / "a.jpg")
        assert [Image.open(diwall.folder / name).format for name in ("a.jpg", "look.png")] == ["JPEG", "PNG"]

        other = site.page("Other", "/other")
        urls = [
            step.url for step in (page.open("/other"), page.back(), page.forward(), page.new_tab("/"), page.close_tab())
        ]
        assert urls == [other, site.url(), other, site.url(), other]
        with pytest.raises(Failure, match="fois"):
            page.click("Ship", times=0)
    assert site.told == [1042, 1041, "because"]
    (line,) = diwall.journal()
    assert (line["resultat"], line["mutatif"], line["actions"][2]) == ("succes", True, "cliquer")
    assert (diwall.folder / "s.json").exists()
    with pytest.raises(Failure, match="has ended"):
        page.look()


def test_each_remaining_verb_has_its_effect_on_the_page(diwall, site):
    store(diwall, totp_cle="JBSWY3DPEHPK3PXP")
    url, other = site.page(DESK), site.page("<title>Other</title>", "/other")
    with open_page(url, guide_version=diwall.version) as page:
        assert "Closes at six" not in page.read()
        page.hover("Hours")
        assert "Closes at six" in page.read()

        page.drag(Selector("#card"), Selector("#done"))
        assert page.eval("card.parentElement.id") == "done"

        page.uncheck("Pin")
        page.uncheck("Pin")  # It sets a state: a second one must not tick the box again.
        assert page.eval("box => box.checked", "Pin") is False

        page.fill("Note", "depuis_secrets_totp")  # Only totp=True asks for the one-time code.
        page.type(" and more")
        assert page.eval("field => field.value", "Note") == "depuis_secrets_totp and more"

        page.new_tab(other)
        assert (page.tab(0).url, page.eval("card.parentElement.id")) == (url, "done")
        page.reload()
        assert (len(site.seen("/")), page.eval("card.parentElement.id")) == (2, "todo")
        assert (page.tab(1).url, page.look().title) == (other, "Other")


def test_a_write_that_fails_after_its_step_is_not_lost_in_silence(diwall, site):
    site.serve("/save", Response(status=500))
    url = site.page("""<button onclick="setTimeout(() => fetch('/save', {method: 'POST'}), 8000)">Save</button>""")
    with (
        pytest.warns(RuntimeWarning, match="failed"),
        pytest.raises(ZeroDivisionError),
        open_page(url, guide_version=diwall.version) as page,
    ):
        assert page.click("Save").ready
        raise ZeroDivisionError
    assert [line["erreur"] for line in diwall.journal()] == ["interrompu"]


def test_a_block_that_is_refused_is_journalled(diwall):
    for version, options in (("old", None), (diwall.version, Options(record="a.yaml"))):
        with pytest.raises(Failure), open_page("localhost:1", guide_version=version, options=options):
            pass
    assert [line["erreur"] for line in diwall.journal()] == ["guide_non_lu", "usage_invalide"]


def test_under_asyncio_a_cancelled_step_leaves_the_page_open(diwall, site):
    async def main():
        async with open_page_async(site.page(SHOP), guide_version=diwall.version) as page:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(page.wait("Never", timeout_ms=3_600_000), 0.3)
            await asyncio.gather(*(page.click("Ship", within=f"Order {n}") for n in (1042, 1041)))

    asyncio.run(main())
    assert site.told == [1042, 1041]


@pytest.mark.anyio
async def test_under_trio_a_cancelled_block_ends_its_browser(diwall, site):
    with trio.CancelScope() as scope:
        async with open_page_async(site.page(SHOP), guide_version=diwall.version) as page:
            scope.deadline = trio.current_time() + 0.3
            await page.wait("Never", timeout_ms=3_600_000)
    assert (diwall.profiles(), [line["erreur"] for line in diwall.journal()]) == ([], ["interrompu"])


def test_control_c_ends_the_browser_and_writes_the_journal(diwall, site):
    program = """import signal, sys; from cdp_driver import open_page
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it as ignored.
with open_page(sys.argv[1], guide_version=sys.argv[2]) as page:
    page.eval("new Promise(() => tell(1))")"""
    command = [sys.executable, "-c", program, site.page("Hello"), diwall.version]
    process = subprocess.Popen(command, env=diwall.env, stderr=subprocess.PIPE, text=True)
    site.wait_for("/tell")
    process.send_signal(signal.SIGINT)
    assert diwall.finish(process).stderr.endswith("KeyboardInterrupt\n")
    assert [(line["erreur"], line["mutatif"]) for line in diwall.journal()] == [("interrompu", True)]


def test_a_browser_that_dies_fails_the_step_and_the_block(diwall, site):
    with pytest.raises(Failure) as ended, open_page(site.page(SHOP), guide_version=diwall.version) as page:
        for pid in diwall.browsers():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        with pytest.raises(Failure) as step:
            page.click("Save")
    assert [step.value.code, ended.value.code, diwall.journal()[0]["erreur"]] == ["navigateur_interrompu"] * 3
