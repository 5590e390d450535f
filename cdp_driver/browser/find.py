"""Find a Chromium. The headless shell comes first: it starts in half the time."""

import os
import re
import shutil
from collections.abc import Iterator

from cdp_driver.errors import Code, Failure

SHELLS = ("chromium-headless-shell", "chrome-headless-shell", "headless_shell")
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
FOLDERS = ("/usr/bin", "/usr/lib/chromium", "/usr/lib64/chromium-browser", "/opt/google/chrome", "/opt/homebrew/bin")
PLAYWRIGHT_CACHES = ("~/.cache/ms-playwright", "~/Library/Caches/ms-playwright")
PLAYWRIGHT_SHELLS = ("chromium_headless_shell-*/*/chrome-headless-shell", "chromium_headless_shell-*/*/headless_shell")
PLAYWRIGHT_BROWSERS = ("chromium-*/*/chrome", "chromium-*/*/*.app/Contents/MacOS/*")
APPLICATIONS = ("Chromium", "Google Chrome", "Microsoft Edge")
INSTALL = "sudo apt-get install chromium-headless-shell (macOS: brew install --cask google-chrome)"


def find_browser() -> str:
    if named := os.environ.get("DIWALL_BROWSER"):
        if found := shutil.which(os.path.expanduser(named)):
            return os.path.abspath(found)
        raise Failure(Code.NO_BROWSER, f"DIWALL_BROWSER names {named}, which is not an executable file.")
    for candidate in _candidates():
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    raise Failure(Code.NO_BROWSER, f"No Chromium was found. Set DIWALL_BROWSER, or run: {INSTALL}")


def _candidates() -> Iterator[str]:
    for names, patterns in ((SHELLS, PLAYWRIGHT_SHELLS), (BROWSERS, PLAYWRIGHT_BROWSERS)):
        yield from names
        yield from (os.path.join(folder, name) for folder in FOLDERS for name in names)
        yield from _in_playwright_cache(patterns)
    for folder in ("/Applications", os.path.expanduser("~/Applications")):
        yield from (f"{folder}/{name}.app/Contents/MacOS/{name}" for name in APPLICATIONS)
    yield "/snap/bin/chromium"


def _in_playwright_cache(patterns: tuple[str, ...]) -> Iterator[str]:
    import glob

    for cache in filter(None, (os.environ.get("PLAYWRIGHT_BROWSERS_PATH"), *PLAYWRIGHT_CACHES)):
        for pattern in patterns:
            found = glob.glob(os.path.join(glob.escape(os.path.expanduser(cache)), pattern))
            yield from sorted(found, key=lambda path: [int(run) for run in re.findall(r"\d+", path)], reverse=True)


def snap_folder(executable: str) -> str | None:
    """A snap has a /tmp of its own: this is the folder that both it and the caller can see."""
    name = os.path.basename(executable).removesuffix("-browser")
    launcher = os.path.realpath(os.path.join("/snap/bin", name) if executable.endswith("-browser") else executable)
    return os.path.expanduser(f"~/snap/{name}/common") if os.path.basename(launcher) == "snap" else None
