"""The sweep after SIGKILL, retention, and the safety of the temporary folder."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from cdp_driver.config import limits
from cdp_driver.errors import Failure
from cdp_driver.run.workspace import Workspace, root_folder
from tests.support.command import Result, do, eventually, js
from tests.support.site import Response


@pytest.fixture
def root(diwall, monkeypatch):
    monkeypatch.setenv("TMPDIR", diwall.env["TMPDIR"])
    return Path(root_folder())


@contextmanager
def workspace(operation="0" * 12):
    own = Workspace(operation)
    own.enter(None, {}, [])
    yield own
    own.clear()
    own.leave()


def sweep():
    with workspace() as own:
        own.sweep()


def old_capture(root, name, days):
    (folder := root / "captures" / name).mkdir(parents=True)
    (folder / "capture.png").touch()
    os.utime(folder, (time.time() - days * 86400,) * 2)
    return folder


@pytest.mark.parametrize(("browser", "transport"), [("chromium-headless-shell", "websocket"), ("chromium", "pipe")])
def test_the_next_call_buries_a_killed_one(diwall, site, root, browser, transport):
    diwall.env["DIWALL_BROWSER"] = browser
    page = site.page("<p>Hello")
    words = "--url", page, "--transport", transport, "--intention", "doomed", "--timeout", 600_000
    shot = do("capturer", nom="kept")
    process = diwall.start(*diwall.words("shot", *words, "--output-dir", "named", shot, js("tell(); for (;;);")))
    site.wait_for("/tell")
    process.kill()
    diwall.finish(process)
    assert eventually(lambda: not diwall.browsers())
    assert b"for (;;)" in diwall.traces[0].read_bytes()
    assert len(diwall.profiles()) == 1
    del diwall.env["DIWALL_BROWSER"]
    diwall.act(page).ok()
    sweep()
    dead, later = diwall.journal()
    assert (dead["erreur"], dead["intention"], dead["mutatif"], later["erreur"]) == ("interrompu", "doomed", True, None)
    assert (len(list(diwall.folder.glob("named/*.png"))), list(root.glob("*.call"))) == (1, [])


def test_a_living_call_is_left_alone_even_when_stopped(diwall, site, root):
    page = site.serve("/", lambda _: site.closing.wait() and Response("<title>Late</title>"))
    process = diwall.start(*diwall.words("shot", "--url", page, "--timeout", 600_000))
    site.wait_for("/")
    process.send_signal(signal.SIGSTOP)
    sweep()
    profiles = diwall.profiles()
    process.send_signal(signal.SIGCONT)
    site.closing.set()
    assert Result(diwall.finish(process)).ok()["boussole"]["titre_page"] == "Late"
    assert (len(profiles), len(diwall.journal())) == (1, 1)


def test_a_profile_is_removed_only_once_its_browser_has_ended(diwall, root):
    os.mkfifo(gate := diwall.folder / "gate")
    script = '#!/bin/sh\nfolder=$PWD\nread word < "$GATE"\nmkdir -p "$folder/profile"\n'
    diwall.write("slow-browser", script).chmod(0o700)
    diwall.env |= {"DIWALL_BROWSER": str(diwall.folder / "slow-browser"), "GATE": str(gate)}
    process = diwall.start(*diwall.words("shot", "--url", "localhost:1"))
    with workspace() as own:
        with gate.open("w"):
            process.kill()
            process.wait()
            own.sweep()
        assert eventually(lambda: not diwall.browsers())
    assert ([entry["erreur"] for entry in diwall.journal()], list(root.iterdir())) == (["interrompu"], [])


def test_a_record_that_cannot_be_read_stops_no_call(root):
    for name, content in {"empty": "", "torn": '{"journal', "other": '{"format": 9}', "list": "[]"}.items():
        (root / f"{name}.call").write_text(content)
    sweep()
    assert list(root.iterdir()) == []


def test_old_captures_go_but_not_those_that_were_named(diwall, site, root):
    days = limits.RETENTION_DAYS
    old, recent = old_capture(root, "a" * 12, days + 1), old_capture(root, "b" * 12, days - 1)
    named, foreign = old_capture(root, "c" * 12, days + 1), old_capture(root, "mine", days + 1)
    diwall.shot(site.page("<p>Hello"), "--output", named / "mine.png").ok()
    os.utime(named, (0, 0))
    sweep()
    assert [path.exists() for path in (old, recent, named / "mine.png", foreign)] == [False, True, True, True]


def test_only_so_many_captures_are_kept(root, monkeypatch):
    monkeypatch.setattr(limits, "RETENTION_RUNS", 3)
    folders = [old_capture(root, str(age) * 12, age / 24) for age in range(1, 6)]
    with workspace("5" * 12):
        sweep()
    assert [folder.exists() for folder in folders] == [True, True, False, False, True]


def test_a_linked_temporary_folder_is_refused(diwall):
    (elsewhere := diwall.folder / "elsewhere").mkdir()
    Path(diwall.env["TMPDIR"], f"diwall-{os.geteuid()}").symlink_to(elsewhere)
    assert "is a link" in diwall.act("localhost:1").failed("ecriture_impossible")["message"]
    assert (list(elsewhere.iterdir()), len(diwall.journal())) == ([], 1)


def test_another_users_temporary_folder_is_refused(tmp_path, monkeypatch):
    stranger = os.geteuid() + 1
    (tmp_path / f"diwall-{stranger}").mkdir()
    monkeypatch.setattr(os, "geteuid", lambda: stranger)
    with pytest.raises(Failure, match="not a folder that you own"):
        root_folder(str(tmp_path))


def test_an_open_temporary_folder_is_closed(root):
    root.chmod(0o777)
    assert Path(root_folder()).stat().st_mode & 0o777 == 0o700
