"""What a caller can ask of one call. The command line and the Python API both come down to this."""

import os
from typing import Literal, NamedTuple

from cdp_driver.config.display import KEYS, Display
from cdp_driver.errors import Code

TRANSPORTS = ("websocket", "pipe")
WAIT_MODES = ("auto", "load", "domcontentloaded", "networkidle")
BACKENDS = ("local", "claude")
IMAGE_FORMATS = ("png", "jpeg", "webp")
SUFFIXES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}


class Options(NamedTuple):
    url: str | None = None
    intention: str | None = None
    # Perceive
    som: bool = False
    a11y: bool = False
    text: bool = False
    capture: bool = True
    full_page: bool = False
    width: int | None = None
    height: int | None = None
    output: str | None = None
    output_dir: str | None = None
    compact: bool = False
    max_characters: int = 20_000
    scope: str | None = None
    raw_numbers: bool = False
    # Wait
    timeout_ms: int = 10_000
    wait_until: str | None = None
    wait_for: str | None = None
    # State
    save_session: str | None = None
    resume_session: str | None = None
    auth_indicator: str | None = None
    auth_indicator_negative: str | None = None
    # Identity
    stealth: bool = False
    ignore_waf: bool = False
    ignore_tls_errors: bool = False
    certificate: str | None = None
    proxy: str | None = None
    # Secrets
    secrets: str | None = None
    http_credentials: bool = False
    no_scripts: bool = False
    # Vision
    llm: Literal["local", "claude"] = "local"
    llm_model: str | None = None
    llm_remote: bool = False
    # Debug
    trace: str | None = None
    complete_trace: bool = False
    transport: str | None = None
    cdp_url: str | None = None
    # Display
    device: str | None = None
    pixel_ratio: float | None = None
    theme: str | None = None
    language: str | None = None
    timezone: str | None = None
    # Formats
    element: str | None = None
    image_format: str | None = None
    quality: int | None = None
    pdf: str | None = None
    # Inspect
    network: bool = False
    console: bool = False
    har: str | None = None
    # A kept page
    keep_page: str | None = None
    keep_seconds: int | None = None
    close_page: bool = False
    brief: bool = False
    # Recording and replay
    record: str | None = None
    checkpoint: str | None = None
    resume_at: int | None = None
    save_baseline: str | None = None
    baseline: str | None = None
    dom_stats: bool = False
    # Operators
    hosts: str | None = None
    alert_url: str | None = None
    capture_interval: int | None = None
    capture_timeout_ms: int | None = None

    @property
    def encoding(self) -> str:
        """One of IMAGE_FORMATS."""
        return self.image_format or SUFFIXES.get(os.path.splitext(self.output or "")[1].lower(), "png")

    @property
    def image_suffix(self) -> str:
        return next(suffix for suffix, encoding in SUFFIXES.items() if encoding == self.encoding)

    def with_default_display(self, default: Display) -> "Options":
        """With that display, where these options say nothing of it."""
        return self._replace(**self.display.over(default)._asdict())

    @property
    def display(self) -> Display:
        """What these options ask for, checked. A scenario or a session may add to it."""
        given = (getattr(self, name) for name in Display._fields)
        return Display.read(dict(zip(KEYS, given, strict=True)), Code.BAD_USAGE, "--")

    @property
    def viewport(self) -> tuple[int, int]:
        return self.display.viewport
