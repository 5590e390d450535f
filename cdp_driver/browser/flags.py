"""Chromium's command line. Nothing here trades the sandbox or site isolation for speed."""

import os
import shutil
from typing import NamedTuple

from cdp_driver.browser import identity
from cdp_driver.browser.find import is_shell
from cdp_driver.files import write_file

SMALL_SHARED_MEMORY = 512 * 2**20
# Chromium refuses port 1 before it connects, so services that no flag switches off send nothing.
NOWHERE = "http://127.0.0.1:1/"

ALWAYS = (
    "--remote-debugging-pipe",  # The browser ends when this pipe closes, even after SIGKILL.
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--site-per-process",
    "--log-level=2",  # Errors only. Below that it repeats what pages log, secrets too.
)
WINDOW = ("--keep-alive-for-test",)  # The session is read after the person has closed the window.
HEADLESS = (
    "--headless",
    "--disable-gpu",
    "--hide-scrollbars",
    "--mute-audio",
    "--force-color-profile=srgb",
    "--disable-back-forward-cache",
    "--disable-popup-blocking",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    "--allow-pre-commit-input",
    "--js-flags=--min-semi-space-size=4",  # In MB. A smaller young heap is collected many times during one numbering.
    "--enable-features=CDPScreenshotNewSurface",  # A capture waits for one frame, not two.
    # A desktop's pointer, so that `@media (hover)` holds.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)
SILENT = (
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    f"--gaia-url={NOWHERE}",
    f"--gcm-checkin-url={NOWHERE}",
    f"--component-updater=url-source={NOWHERE}",
)
UNUSED_FEATURES = (
    "AimEnabled",
    "AutofillServerCommunication",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    "Translate",
)
# The protocol cannot answer `showOpenFilePicker` and the like. Without them a page uses an input or a download,
# as it must in Firefox and Safari.
FILE_PICKERS = "FileSystemAccessLocal"

# These write by ways of their own, which no interceptor sees. A read-only browser does without them.
WRITING_FEATURES = ("Reporting", "NetworkErrorLogging", "FedCm", "DeviceBoundSessions")
WRITING_APIS = ("BackgroundFetch",)

# No flag stops a full Chromium from fetching a dictionary, or from asking its vendor whether a password has leaked.
# Nor from showing a PDF in a viewer that has no text to read: like the shell, it is to download it.
PREFERENCES = b"""{"browser": {"enable_spellchecking": false}, "spellcheck": {"dictionaries": [], "dictionary": ""},
"credentials_enable_service": false, "profile": {"password_manager_leak_detection": false},
"autofill": {"profile_enabled": false, "credit_card_enabled": false}, "safebrowsing": {"enabled": false},
"plugins": {"always_open_pdf_externally": true},
"alternate_error_pages": {"enabled": false}, "net": {"network_prediction_options": 2}}"""
# "Continue where you left off". Without it, closing the last window deletes the session cookies.
WINDOW_PREFERENCES = b'{"session": {"restore_on_startup": 1}, ' + PREFERENCES[1:]


class Launch(NamedTuple):
    """What must be known before the browser starts."""

    transport: str = "pipe"
    width: int = 1280
    height: int = 720
    stealth: bool = False
    proxy: str | None = None
    ignore_tls_errors: bool = False
    certificate: str | None = None
    still_images: bool = False
    language: str | None = None
    hosts: str | None = None  # The only ones that it may reach, joined by commas.
    window: bool = False  # For a person.
    webgl: bool = False
    read_only: bool = False
    permitted: tuple[str, ...] = ()  # The addresses that a read-only browser may write to.


def command_line(executable: str, profile: str, launch: Launch) -> list[str]:
    """The browser's arguments. This also writes into `profile` the preferences that have no flag."""
    features, apis = [*UNUSED_FEATURES], [FILE_PICKERS, *(["AutomationControlled"] if launch.stealth else ())]
    if launch.read_only:
        features += WRITING_FEATURES
        apis += WRITING_APIS
    flags = [
        *ALWAYS,
        *(WINDOW if launch.window else HEADLESS),
        *SILENT,
        f"--disable-features={','.join(features)}",
        f"--disable-blink-features={','.join(apis)}",
        f"--user-data-dir={profile}",
        f"--window-size={launch.width},{launch.height}",
        *identity.flags(executable, launch.language, stealth=launch.stealth),
    ]
    if is_shell(executable):
        flags.append("--incognito")  # The shell then keeps its profile in memory. Full Chromium would change more.
    else:
        write_file(
            os.path.join(profile, "Default", "Preferences"), WINDOW_PREFERENCES if launch.window else PREFERENCES
        )
    if launch.transport == "websocket":
        flags.append("--remote-debugging-port=0")
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium has no sandbox for root, and refuses to start without this.
    if os.path.isdir("/dev/shm") and shutil.disk_usage("/dev/shm").free < SMALL_SHARED_MEMORY:
        flags.append("--disable-dev-shm-usage")
    if launch.hosts is not None:
        from cdp_driver.browser.fence import fence_flags

        flags += fence_flags(launch.hosts, launch.proxy)
    elif launch.proxy:
        flags += [f"--proxy-server={launch.proxy}", "--proxy-bypass-list=<-loopback>"]
    if launch.proxy or launch.hosts is not None or launch.read_only:
        # WebRTC's UDP would escape all three. Each kind of Chromium has its own name for the switch.
        flags += [f"--{name}-ip-handling-policy=disable_non_proxied_udp" for name in ("webrtc", "force-webrtc")]
    if launch.webgl:
        flags.append("--enable-unsafe-swiftshader")
    if launch.ignore_tls_errors:
        flags.append("--ignore-certificate-errors")
    if launch.still_images:
        flags = [f"{flag},imageAnimationPolicy=2" if flag.startswith("--blink-settings") else flag for flag in flags]
    return [executable, *flags, "about:blank"]


def environment(executable: str, folder: str, launch: Launch) -> dict[str, str]:
    """What the browser would write in the user's folders goes in `folder`."""
    variables = {**os.environ, "CHROME_CONFIG_HOME": folder, "BREAKPAD_DUMP_LOCATION": folder}
    if launch.certificate:
        from cdp_driver.browser.trust import trusting_home

        variables["HOME"] = trusting_home(launch.certificate, folder, executable)
    return variables
