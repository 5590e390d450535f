"""Check the installation, one topic at a time."""

import os
import shlex
import stat
import time
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import trio

from cdp_driver.browser.find import find_browser, is_shell
from cdp_driver.config.settings import journal_path, references_folder, secrets_folder
from cdp_driver.errors import Code, Failure
from cdp_driver.run.standalone import drawn_window, own_browser
from cdp_driver.run.workspace import root_folder
from cdp_driver.secrets import store
from cdp_driver.tasks import within

Level = Literal["ok", "note", "FAULT"]  # A note is about something optional.
Verdict = tuple[Level, str]


class Finding(NamedTuple):
    level: Level
    topic: str
    text: str


def examine() -> Iterator[Finding]:
    checks: dict[str, Callable[[], Verdict]] = {
        "browser": lambda: ("ok", find_browser()),
        "launch": lambda: trio.run(_launch) if levels["browser"] == "ok" else ("note", "Not tried: no browser."),
        "sandbox": lambda: _sandbox(started="FAULT" not in (levels["browser"], levels["launch"])),
        "temporary": lambda: _private(root_folder()),
        "journal": lambda: _journal(journal_path()),
        "references": lambda: _private(references_folder()),
        "secrets": _secrets,
        "ollama": _ollama,
    }
    levels: dict[str, Level] = {}
    for topic, check in checks.items():
        try:
            levels[topic], text = check()
        except Failure as failure:
            levels[topic], text = "FAULT", failure.message
        except OSError as error:
            levels[topic], text = "FAULT", f"{error}. Check that path's owner and mode."
        yield Finding(levels[topic], topic, text)


async def _launch() -> Verdict:
    began = time.monotonic()
    async with own_browser() as chromium:
        with within(30, "a capture of a blank page"):
            await (await drawn_window(chromium)).tab.session.send("Page.captureScreenshot")
        told = f"{chromium.product} started and captured a page in {(time.monotonic() - began) * 1000:.0f} ms"
    slow = not is_shell(find_browser())
    return ("note", f"{told}. chromium-headless-shell is about twice as quick.") if slow else ("ok", told)


def _sandbox(*, started: bool) -> Verdict:
    if os.geteuid() == 0:
        return "note", "Off, since Chromium has none for root. Run Diwall as another user."
    return ("ok", "On.") if started else ("note", "Not checked, since the browser did not start.")


def _journal(path: str) -> Verdict:
    if os.path.isdir(path):
        return "FAULT", f"{path} is a folder. Give DIWALL_JOURNAL the path of a file."
    if os.path.exists(path) and not os.path.isfile(path):
        return "note", f"{path} is no file, so `diwall journal` has nothing to read."
    return _private(path)


def _private(path: str) -> Verdict:
    existing = path
    while not os.path.exists(existing):
        existing = os.path.dirname(existing)
    if not os.access(existing, os.W_OK) or (existing != path and not os.path.isdir(existing)):
        return "FAULT", f"{path} cannot be written. Check the owner and the mode of {existing}."
    if existing != path:
        return "ok", f"{path} (made when first needed)"
    mode = stat.S_IMODE(os.stat(path).st_mode)
    if mode & 0o077:
        return "FAULT", f"{path} has the mode {mode:04o}, which lets others in. Run: chmod go-rwx {shlex.quote(path)}"
    return "ok", f"{path} ({mode:04o})"


def _secrets() -> Verdict:
    try:
        hosts = store.key_names(None)
    except Failure as failure:
        return "note" if failure.code == Code.NO_SECRETS else "FAULT", failure.message
    folder = secrets_folder()
    verdicts = [_private(path) for path in (folder, *(os.path.join(folder, f"{host}.json") for host in hosts))]
    return next((verdict for verdict in verdicts if "chmod" in verdict[1]), ("ok", f"{folder}: {len(hosts)} host(s)"))


def _ollama() -> Verdict:
    from vision.errors import VisionError
    from vision.ollama import diagnose

    try:
        return "ok", trio.run(diagnose, None)
    except VisionError as error:
        return "note", f"Needed only for cliquer_visuel and watch --comparer. {error}"
