"""`cliquer_visuel`, through the command, against stand-ins for the models."""

import threading

import pytest
from PIL import Image, ImageChops

from tests.support.command import do, js
from tests.support.secrets import fill_secret, store
from tests.support.site import Response
from tests.vision.mocks import MockAnthropic, MockOllama
from tests.vision.mocks import Response as Answer

CLICK = do("cliquer_visuel", description="the green square")
CANVAS = """<body style="margin: 0"><input id="p" style="position: fixed; top: 0; width: 300px; color: red">
<canvas id="c" width="3000" height="3000"></canvas><script>
const pen = c.getContext('2d'); pen.fillStyle = '#0f0'; pen.fillRect(700, 900, 30, 30);
onclick = (event) => tell([event.pageX, event.pageY])</script>"""
SCROLL = js("scrollTo(0, 600)")


def green_centre(image):
    red, green, _ = image.convert("RGB").split()
    left, top, right, bottom = ImageChops.subtract(green, red).point(lambda level: level > 128).getbbox()
    return (left + right) / 2, (top + bottom) / 2


def in_pixels(images):
    x, y = green_centre(images[0])
    return {"found": True, "x": x, "y": y}


def in_thousandths(images):
    x, y = green_centre(images[0])
    return {"found": True, "x": round(x * 1000 / images[0].width), "y": round(y * 1000 / images[0].height)}


@pytest.fixture
def ollama(diwall):
    with MockOllama() as server:
        server.answer(in_thousandths)
        diwall.env |= server.env
        yield server


@pytest.fixture
def claude(diwall):
    with MockAnthropic() as server:
        server.answer(in_pixels)
        diwall.env |= server.env
        yield server


@pytest.mark.parametrize(
    ("llm", "name"), [("local", "qwen3-vl:2b-instruct"), ("local", "older"), ("claude", "claude-x")]
)
def test_each_convention_hits_the_target_of_a_scaled_and_scrolled_view(diwall, site, ollama, claude, llm, name):
    ollama.install("older", family="qwen25vl")
    ollama.answer(in_pixels if name == "older" else in_thousandths)
    store(diwall, password="vq7-Lark-92xw")
    words = "--llm", llm, "--llm-modele", name, "--largeur", 2400, "--hauteur", 1000, "--pleine-page"
    result = diwall.act(site.page(CANVAS), *words, fill_secret("#p"), SCROLL, CLICK).ok()
    step = result["etapes"][2]
    assert site.told == [pytest.approx([715, 915], abs=3)]
    assert (step["point"], step["cible"]["selecteur"]) == (pytest.approx([715, 315], abs=3), "canvas#c")
    assert Image.open(step["capture"]).getpixel(tuple(step["point"])) == (255, 0, 64)
    asked, other = (claude, ollama) if llm == "claude" else (ollama, claude)
    [image] = asked.images
    assert (image.width < 2400, other.requests) == (True, [])
    assert image.convert("L").crop((2, 2, 150, 8)).getextrema() == (0, 0), "the secret's field is masked"
    used = [{"llm": llm, "modele": name, "hors_machine": llm == "claude"}]
    assert result["boussole"]["modeles"] == diwall.journal()[-1]["modeles"] == used


def test_an_unusable_reply_clicks_nothing_and_asks_no_other_model(diwall, site, ollama, claude):
    url = site.page(CANVAS)
    for reply, stop, code, words in (
        ({"found": False}, None, "element_introuvable", "did not find"),
        ({"found": True, "x": 1200, "y": 5}, None, "vision_indisponible", "out of bounds"),
        ("Near the middle.", None, "vision_indisponible", "malformed"),
        ('{"found": true, "x": 5', "length", "vision_indisponible", "cut short"),
    ):
        ollama.answer(reply, stop)
        result = diwall.act(url, CLICK).failed(code)
        assert words in result["message"]
        assert diwall.journal()[-1]["modeles"][0]["hors_machine"] is diwall.journal()[-1]["mutatif"] is False
    assert claude.requests == []
    claude.answer("", "refusal")
    assert "refused" in diwall.act(url, "--llm", "claude", CLICK).failed("vision_indisponible")["message"]
    assert (site.told, diwall.journal()[-1]["modeles"][0]["hors_machine"]) == ([], True)


def test_an_unfit_or_missing_model_sees_nothing_and_the_fix_is_given(diwall, site, ollama):
    url = site.page(CANVAS)
    ollama.install("blind", capabilities=["completion"])
    ollama.install("alias", remote_host=site.url())
    ollama.install("big:cloud")
    fixes = {
        "absent": "ollama pull absent",
        "blind": "no vision",
        "alias": "--llm-distant",
        "big:cloud": "--llm-distant",
    }
    for name, words in fixes.items():
        result = diwall.act(url, "--llm-modele", name, CLICK).failed("vision_indisponible")
        assert (words in result["message"], "modeles" in result["boussole"]) == (True, False)
    assert "/api/chat" not in ollama.paths
    result = diwall.act(url, "--llm-modele", "alias", "--llm-distant", SCROLL, CLICK).ok()
    assert result["boussole"]["modeles"][0]["hors_machine"] is True
    with MockOllama() as stopped:
        diwall.env |= stopped.env
    assert "ollama serve" in diwall.act(url, CLICK).failed("vision_indisponible")["message"]


def test_the_image_follows_neither_a_proxy_variable_nor_a_redirect(diwall, site, ollama):
    with MockOllama() as elsewhere:
        diwall.env |= dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), elsewhere.url)
        diwall.env |= {"NO_PROXY": "", "no_proxy": ""}
        ollama.overrides["/api/chat"] = Answer(307, b"", {"Location": f"{elsewhere.url}/api/chat"})
        assert "redirect" in diwall.act(site.page(CANVAS), CLICK).failed("vision_indisponible")["message"]
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("change", "clicked"),
    [
        ("scrollBy(0, 100)", False),
        (
            "document.body.insertAdjacentHTML('beforeend', '<button style=\"position:fixed;inset:0\">Delete</button>')",
            False,
        ),
        ("pen.clearRect(0, 0, 3000, 3000)", True),
    ],
    ids=["scroll", "cover", "canvas"],
)
def test_a_page_that_changes_while_the_model_looks(diwall, site, ollama, change, clicked):
    looking = threading.Event()

    def slowly(images):
        looking.set()
        site.wait_for("/changed")
        return in_thousandths(images)

    ollama.answer(slowly)
    site.serve("/look", lambda _: looking.wait(60) and Response())
    script = f"<script>fetch('/look', {{ method: 'POST' }}).then(() => {{ {change}; fetch('/changed') }})</script>"
    result = diwall.act(site.page(CANVAS + script + "<script>scrollTo(0, 600)</script>"), "--wait-until", "load", CLICK)
    assert (result["succes"], bool(site.told)) == (clicked, clicked)
    assert "while the model looked" in result.stdout
