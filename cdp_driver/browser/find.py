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

# An older Chromium does not show closed shadow roots, so a secret in one would not be blacked out.
MINIMUM_VERSION = 140
MINIMUM_PLAYWRIGHT_BUILD = 1187  # Playwright's own number for Chromium 140, which ends the name of its folder.


def find_browser(*, window: bool = False) -> str:
    """`window`: it must be able to open one, which the headless shell is not."""
    found = _first_browser(window=window)
    if window and is_shell(found):
        fix = "Install a full Chromium (sudo apt-get install chromium), or name one with DIWALL_BROWSER."
        raise Failure(Code.NO_BROWSER, f"{found} is the headless shell, which opens no window. {fix}")
    return found


def is_shell(executable: str) -> bool:
    return "headless" in os.path.basename(executable)


def _first_browser(*, window: bool) -> str:
    if named := os.environ.get("DIWALL_BROWSER"):
        if found := shutil.which(os.path.expanduser(named)):
            return os.path.abspath(found)
        raise Failure(Code.NO_BROWSER, f"DIWALL_BROWSER names {named}, which is not an executable file.")
    for candidate in sorted(_candidates(), key=is_shell) if window else _candidates():
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    raise Failure(Code.NO_BROWSER, f"No Chromium was found. Set DIWALL_BROWSER, or run: {INSTALL}")


def check_version(product: str) -> None:
    """Refuse a browser that is too old, given its product, such as Chrome/156.0.8078.1."""
    if (found := re.search(r"/(\d+)\.", product)) and int(found[1]) < MINIMUM_VERSION:
        fix = f"Update it, name another with DIWALL_BROWSER, or run: {INSTALL}"
        raise Failure(Code.NO_BROWSER, f"{product} is too old: Diwall needs Chromium {MINIMUM_VERSION} or later. {fix}")


def _candidates() -> Iterator[str]:
    for names, patterns in ((SHELLS, PLAYWRIGHT_SHELLS), (BROWSERS, PLAYWRIGHT_BROWSERS)):
        yield from names
        yield from (os.path.join(folder, name) for folder in FOLDERS for name in names)
        yield from (path for build, path in _in_playwright_cache(patterns) if build >= MINIMUM_PLAYWRIGHT_BUILD)
    for folder in ("/Applications", os.path.expanduser("~/Applications")):
        yield from (f"{folder}/{name}.app/Contents/MacOS/{name}" for name in APPLICATIONS)
    yield "/snap/bin/chromium"
    # Last, so that the error says that it is too old rather than that there is none.
    yield from (path for _, path in _in_playwright_cache(PLAYWRIGHT_SHELLS + PLAYWRIGHT_BROWSERS))


def _in_playwright_cache(patterns: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """Each browser with the number of its build, the newest of a cache first."""
    import glob

    for cache in filter(None, (os.environ.get("PLAYWRIGHT_BROWSERS_PATH"), *PLAYWRIGHT_CACHES)):
        for pattern in patterns:
            folder = os.path.expanduser(cache)
            found = filter(None, (re.match(r"\w+-(\d+)/.*", path) for path in glob.glob(pattern, root_dir=folder)))
            yield from sorted(((int(path[1]), os.path.join(folder, path[0])) for path in found), reverse=True)


def snap_folder(executable: str) -> str | None:
    """A snap has a /tmp of its own: this is the folder that both it and the caller can see."""
    name = os.path.basename(executable).removesuffix("-browser")
    launcher = os.path.realpath(os.path.join("/snap/bin", name) if executable.endswith("-browser") else executable)
    return os.path.expanduser(f"~/snap/{name}/common") if os.path.basename(launcher) == "snap" else None
