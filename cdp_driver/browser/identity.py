"""Who the browser says it is: Diwall by default, a plain Chromium only on request."""

import os
import re
import sys

from cdp_driver.config.display import PHONE, TABLET, Display
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.version import VERSION

PRODUCT = f"Diwall/{VERSION}"
DEFAULT_LANGUAGE = "en-US"
MOBILE_ENGINE = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)"
MOBILE_PLATFORM = "Linux armv81"  # What Chrome on Android gives as navigator.platform, whatever the processor.
MAC = sys.platform == "darwin"
PLATFORM = "Macintosh; Intel Mac OS X 10_15_7" if MAC else "X11; Linux x86_64"
ENGINE = f"Mozilla/5.0 ({PLATFORM}) AppleWebKit/537.36 (KHTML, like Gecko)"


def language(asked: str | None) -> str:
    """The tag that was asked for, else that of the user's locale."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    parts = re.match(r"([a-z]{2,3})(?:[_-]([A-Z]{2}))?(?:$|[.@])", locale)
    return asked or ("-".join(filter(None, parts.groups())) if parts else DEFAULT_LANGUAGE)


def _languages(asked: str | None) -> str:
    """The list for Accept-Language: `de-CH,de`. Chromium adds the weights."""
    tag = language(asked).partition("-u-")[0]
    return ",".join(dict.fromkeys((tag, tag.partition("-")[0])))


def flags(executable: str, asked_language: str | None, *, stealth: bool) -> list[str]:
    """The identity of the few requests that no session sees, such as a service worker's script."""
    common = f"--accept-lang={_languages(asked_language)}"
    if not stealth:
        return [common, f"--user-agent={ENGINE} {PRODUCT}", "--enable-automation"]
    agent = _plain_agent(_ask_version(executable))
    return [common, f"--user-agent={agent}"]


def override(product: str, display: Display, *, stealth: bool) -> Json:
    """The parameters of `setUserAgentOverride`, given the browser's product, such as Chrome/156.0.8078.1."""
    version = product.rpartition("/")[2]
    brands = {"Chromium": version, "Not.A/Brand": "99.0.0.0"} | ({} if stealth else {"Diwall": VERSION})
    desktop = "macOS" if MAC else "Linux"
    processor = "arm" if os.uname().machine in ("arm64", "aarch64") else "x86"
    return {
        "userAgent": _plain_agent(version, display.device) + ("" if stealth else f" {PRODUCT}"),
        **({"platform": MOBILE_PLATFORM} if display.mobile else {}),
        "acceptLanguage": _languages(display.language),
        "userAgentMetadata": {
            "brands": [{"brand": name, "version": full.partition(".")[0]} for name, full in brands.items()],
            "fullVersionList": [{"brand": name, "version": full} for name, full in brands.items()],
            "platform": "Android" if display.mobile else desktop,
            "platformVersion": "",
            "architecture": "" if display.mobile else processor,
            "bitness": "" if display.mobile else "64",
            "model": "",
            "mobile": display.device == PHONE,
        },
    }


def _plain_agent(version: str, device: str | None = None) -> str:
    engine, mobile = (MOBILE_ENGINE, "Mobile ") if device in (PHONE, TABLET) else (ENGINE, "")
    return f"{engine} Chrome/{version.partition('.')[0]}.0.0.0 {mobile}Safari/537.36"


def _ask_version(executable: str) -> str:
    import subprocess

    told = subprocess.run([executable, "--version"], capture_output=True, text=True, timeout=30, check=False)
    if found := re.search(r"\d+(\.\d+){3}", told.stdout):
        return found[0]
    raise Failure(Code.BROWSER_LOST, f"{executable} --version gave no version: {told.stderr[-500:]}")
