import os
import subprocess
import sys
from pathlib import Path
from types import MappingProxyType

import cdp
import pytest
import trio

from cdp_driver import Failure, Options, attach, launch, run_scenario
from tests.support.command import js
from tests.support.protocol import ask, running_browser


@pytest.fixture(autouse=True)
def environment(diwall, monkeypatch):
    monkeypatch.setattr(os, "environ", diwall.env)


@pytest.mark.anyio
@pytest.mark.parametrize("transport", ["pipe", "websocket"])
async def test_raw_and_typed_commands_and_every_event(site, transport):
    async with launch(width=640, transport=transport) as browser:
        assert (await browser.page.send("Page.captureScreenshot"))["data"]
        await browser.navigate(site.page("<title>Hello</title>"), timeout=60)
        value, _ = await browser.page.execute(cdp.runtime.evaluate("document.title + innerWidth"))
        assert value.value == "Hello640"
        await browser.page.send("Runtime.addBinding", {"name": "count"})
        with browser.page.events("Runtime.bindingCalled") as events:
            await browser.page.send("Runtime.evaluate", {"expression": "for (let n = 0; n < 3000; n++) count(`${n}`)"})
            assert [int((await events.receive()).params["payload"]) for _ in range(3000)] == list(range(3000))
        with pytest.raises(Failure, match=r"No\.such"):
            await browser.root.send("No.such")
        with pytest.raises(Failure, match="Could not open"):
            await browser.navigate("http://127.0.0.1:1/")
    with pytest.raises(Failure, match="the connection was closed"):
        await browser.root.send("Browser.getVersion")


@pytest.mark.anyio
async def test_an_error_or_a_cancellation_ends_the_browser(diwall):
    with pytest.raises(ZeroDivisionError):
        async with launch():
            raise ZeroDivisionError
    with trio.CancelScope() as scope:
        async with launch():
            assert len(diwall.profiles()) == 1
            scope.cancel()
            await trio.sleep_forever()
    assert diwall.profiles() == []


@pytest.mark.anyio
async def test_attach_leaves_the_browser_running(site):
    with running_browser() as endpoint:
        async with attach(endpoint) as browser:
            await browser.navigate(page := site.page(""), timeout=60)
        assert [tab["url"] for tab in ask(endpoint, "list") if tab["type"] == "page"] == [page]


@pytest.mark.anyio
async def test_scenarios_run_side_by_side_in_threads(diwall, site):
    def run(name):
        scenario = MappingProxyType({"url": site.page("<button>Go</button>"), "actions": (js(f"'{name}'"),)})
        options = Options(som=True, output=diwall.folder / f"{name}.png")
        results[name] = run_scenario(scenario, options, guide_version=diwall.version)

    results = {}
    async with trio.open_nursery() as nursery:
        for name in "ab":
            nursery.start_soon(trio.to_thread.run_sync, run, name)
    for name in "ab":
        assert (results[name]["evaluations"][0]["valeur"], Path(results[name]["capture"]).stem) == (name, name)
    assert [(entry["outil"], entry["resultat"]) for entry in diwall.journal()] == [("api", "succes")] * 2
    run("c")
    assert "to_thread" in results["c"]["message"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (Options(width=5), "width must be a whole number from 100 to 8192"),
        (Options(timeout_ms="5"), "timeout_ms"),
        (Options(timeout_ms=None), "timeout_ms"),
        (Options(max_characters=0), "1 or more"),
        (Options(wait_until="never"), "networkidle"),
        (Options(transport="tcp"), "pipe, websocket"),
        (Options(som="no"), "True or False"),
        (Options(url=5), "url must be text"),
        (Options(intention="\ud800"), "intention"),
        ({"som": True}, "must be an Options"),
    ],
)
def test_bad_options_are_a_failure_that_names_them(diwall, options, cause):
    result = run_scenario({"url": "localhost:1", "actions": []}, options, guide_version=diwall.version)
    assert (result["erreur"], cause in result["message"], len(diwall.journal())) == ("usage_invalide", True, 1)


@pytest.mark.parametrize("name", ["widht", "viewport"])  # The second is a property, which cannot be given.
def test_an_option_that_does_not_exist_is_refused_at_once(name):
    with pytest.raises(TypeError, match=f"no field {name}"):
        Options(**{name: (800, 600)})


def test_a_bad_scenario_and_the_lock(diwall):
    for scenario in ({"actions": [object()]}, [{"type": "dance"}], diwall.folder / "absent.json", None):
        assert run_scenario(scenario, guide_version=diwall.version)["erreur"] == "scenario_invalide"
    assert run_scenario([], guide_version="guessed")["erreur"] == "guide_non_lu"


@pytest.mark.anyio
async def test_launch_refuses_a_viewport_past_the_limit():
    with pytest.raises(Failure, match="height must be"):
        async with launch(height=0):
            pass


@pytest.mark.parametrize("package", ["journal", "guides"])
def test_a_file_that_hides_one_of_our_packages_is_named(diwall, package):
    hiding = diwall.write(f"{package}.py", "")
    code = "from cdp_driver import run_scenario; exit(run_scenario([], guide_version='')['message'])"
    done = subprocess.run(
        [sys.executable, diwall.write("job.py", code)], env=diwall.env, capture_output=True, text=True
    )
    assert f"{hiding} hides Diwall's own package" in done.stderr.splitlines()[-1]
