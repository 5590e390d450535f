"""Check the options that come from Python, as click does those of the command line."""

import os
from typing import get_args, get_type_hints

from cdp_driver.config import limits
from cdp_driver.config.options import BACKENDS, IMAGE_FORMATS, TRANSPORTS, WAIT_MODES, Options
from cdp_driver.errors import Code, Failure

RANGES = {
    "width": limits.VIEWPORT_SIDE,
    "height": limits.VIEWPORT_SIDE,
    "timeout_ms": (1, limits.TIMEOUT_MS),
    "capture_interval": (0, limits.TIMEOUT_MS // 1000),
    "capture_timeout_ms": (1, limits.TIMEOUT_MS),
    "quality": (1, 100),
    "keep_seconds": (1, limits.LONGEST_KEPT_SECONDS),
    "resume_at": (0, limits.SCENARIO_ACTIONS),
    "max_characters": (1, 2**63),
}
CHOICES = {"wait_until": WAIT_MODES, "transport": TRANSPORTS, "llm": BACKENDS, "image_format": IMAGE_FORMATS}


def checked_options(options: object) -> Options:
    """The same options, with each path as text."""
    if not isinstance(options, Options):
        raise Failure(Code.BAD_USAGE, f"The options must be an Options, not a {type(options).__name__}.")
    options = Options._make(os.fspath(value) if isinstance(value, os.PathLike) else value for value in options)
    for name, hint in get_type_hints(Options).items():
        value = getattr(options, name)
        if (value is not None or type(None) not in get_args(hint)) and (wanted := _unmet(name, hint, value)):
            raise Failure(Code.BAD_USAGE, f"The option {name} must be {wanted}.")
    return options


def _unmet(name: str, hint: object, value: object) -> str | None:
    if name in CHOICES:
        return None if value in CHOICES[name] else f"one of {', '.join(CHOICES[name])}"
    if name in RANGES:
        low, high = RANGES[name]
        bounds = f"from {low} to {high}" if high < 2**63 else f"of {low} or more"
        return None if type(value) is int and low <= value <= high else f"a whole number {bounds}"
    if float in get_args(hint):
        return None if type(value) in (int, float) else "a number"
    if hint is bool:
        return None if isinstance(value, bool) else "True or False"
    sound = isinstance(value, str) and "\0" not in value and value.encode(errors="replace").decode() == value
    return None if sound else "text, with no NUL or lone surrogate"
