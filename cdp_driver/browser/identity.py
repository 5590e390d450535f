"""Who the browser says it is: Diwall by default, a plain Chromium only on request."""

import os
import re
import sys

from cdp_driver.errors import Code, Failure, Json
from cdp_driver.version import VERSION

PRODUCT = f"Diwall/{VERSION}"
MAC = sys.platform == "darwin"
PLATFORM = "Macintosh; Intel Mac OS X 10_15_7" if MAC else "X11; Linux x86_64"
ENGINE = f"Mozilla/5.0 ({PLATFORM}) AppleWebKit/537.36 (KHTML, like Gecko)"


def languages() -> str:
    """The user's locale as a list of language tags, without weights: Chromium adds those."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    parts = re.match(r"([a-z]{2,3})(?:[_-]([A-Z]{2}))?(?:$|[.@])", locale)
    if not parts:
        return "en-US,en"
    return f"{parts[1]}-{parts[2]},{parts[1]}" if parts[2] else parts[1]


def flags(executable: str, *, stealth: bool) -> list[str]:
    """The identity of the few requests that no session sees, such as a service worker's script."""
    common = f"--accept-lang={languages()}"
    if not stealth:
        return [common, f"--user-agent={ENGINE} {PRODUCT}", "--enable-automation"]
    agent = _plain_agent(_ask_version(executable))
    return [common, f"--user-agent={agent}"]


def override(product: str, *, stealth: bool) -> Json:
    """The parameters of `setUserAgentOverride`, given the browser's product, such as Chrome/156.0.8078.1."""
    version = product.rpartition("/")[2]
    brands = {"Chromium": version, "Not.A/Brand": "99.0.0.0"} | ({} if stealth else {"Diwall": VERSION})
    return {
        "userAgent": _plain_agent(version) + ("" if stealth else f" {PRODUCT}"),
        "acceptLanguage": languages(),
        "userAgentMetadata": {
            "brands": [{"brand": name, "version": full.partition(".")[0]} for name, full in brands.items()],
            "fullVersionList": [{"brand": name, "version": full} for name, full in brands.items()],
            "platform": "macOS" if MAC else "Linux",
            "platformVersion": "",
            "architecture": "arm" if os.uname().machine in ("arm64", "aarch64") else "x86",
            "bitness": "64",
            "model": "",
            "mobile": False,
        },
    }


def _plain_agent(version: str) -> str:
    return f"{ENGINE} Chrome/{version.partition('.')[0]}.0.0.0 Safari/537.36"


def _ask_version(executable: str) -> str:
    import subprocess

    told = subprocess.run([executable, "--version"], capture_output=True, text=True, timeout=30, check=False)
    if found := re.search(r"\d+(\.\d+){3}", told.stdout):
        return found[0]
    raise Failure(Code.BROWSER_LOST, f"{executable} --version gave no version: {told.stderr[-500:]}")
