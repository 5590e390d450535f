"""How a page is shown. Options, scenarios, sessions, references and kept pages all hold this one value."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from cdp_driver.config import limits
from cdp_driver.errors import Failure, Json

DESKTOP, PHONE, TABLET = "bureau", "telephone", "tablette"
DEVICES = {DESKTOP: (1280, 720), PHONE: (390, 844), TABLET: (820, 1180)}
LIGHT, DARK = "clair", "sombre"
THEMES = (LIGHT, DARK)
# The key of each field of Display in a file, and its option's name.
KEYS = ("largeur", "hauteur", "appareil", "echelle", "theme", "langue", "fuseau")
# Language, script, region, variants, and Unicode extensions such as -u-nu-latn.
LANGUAGE_TAG = r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?((?:-[a-z\d]{5,8}|-\d[a-z\d]{3})*(?:-u(?:-[a-z\d]{2,8})+)?)"


class Display(NamedTuple):
    """None stands for what was not asked for."""

    width: int | None = None
    height: int | None = None
    device: str | None = None
    pixel_ratio: float | None = None
    theme: str | None = None
    language: str | None = None
    timezone: str | None = None

    @classmethod
    def read(cls, document: Mapping[str, object], code: str, where: str = "") -> "Display":
        """From a mapping that may hold KEYS, among others. A bad value fails with `code`: "{where}echelle must be…"."""
        values = []
        for key, reader in zip(KEYS, _READERS, strict=True):
            try:
                values.append(None if document.get(key) is None else reader(document[key]))
            except ValueError as wanted:
                raise Failure(code, f"{where}{key} must be {wanted}, not {document[key]!r:.80}.") from None
        return cls(*values)

    def written(self) -> Json:
        """What `read` reads: the keys that were asked for."""
        return {key: value for key, value in zip(KEYS, self, strict=True) if value is not None}

    def over(self, weaker: "Display") -> "Display":
        """This one, completed by `weaker`. A device brings its own size, so a phone does not inherit a width."""
        if self.device:
            weaker = weaker._replace(width=None, height=None)
        return Display._make(theirs if own is None else own for own, theirs in zip(self, weaker, strict=True))

    def complete(self) -> "Display":
        """With the defaults that are the same on every machine, so that two displays can be compared."""
        return self.over(Display(device=DESKTOP, theme=LIGHT))._replace(
            width=self.viewport[0], height=self.viewport[1], pixel_ratio=self.ratio
        )

    @property
    def viewport(self) -> tuple[int, int]:
        width, height = DEVICES[self.device or DESKTOP]
        return self.width or width, self.height or height

    @property
    def ratio(self) -> float:
        return self.pixel_ratio or 1

    @property
    def mobile(self) -> bool:
        return self.device in (PHONE, TABLET)


def _side(value: object) -> int:
    low, high = limits.VIEWPORT_SIDE
    if type(value) is not int or not low <= value <= high:
        raise ValueError(f"a whole number from {low} to {high}")
    return value


def _ratio(value: object) -> float:
    low, high = limits.PIXEL_RATIO
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f"a number from {low} to {high}")
    return int(value) if value == int(value) else value


def _one_of(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if value not in words:
            raise ValueError(f"one of {', '.join(words)}")
        return str(value)

    return read


def _language(value: object) -> str:
    """In its usual spelling: de_de gives de-DE."""
    parts = isinstance(value, str) and re.fullmatch(LANGUAGE_TAG, value.lower().replace("_", "-"), re.ASCII)
    if not parts:
        raise ValueError("a language tag, such as de or pt-BR")
    language, script, region, rest = parts.groups("")
    return language + script.title() + region.upper() + rest


def _timezone(value: object) -> str:
    import zoneinfo

    # Where the system has no list of zones, only the browser can tell.
    if isinstance(value, str) and re.fullmatch(r"[A-Z][\w+-]{0,30}(/[\w+-]{1,30}){0,2}", value, re.ASCII):
        try:
            return zoneinfo.ZoneInfo(value).key
        except (zoneinfo.ZoneInfoNotFoundError, OSError, ValueError):
            if not zoneinfo.available_timezones():
                return value
    places = sorted(zone for zone in zoneinfo.available_timezones() if "/" in zone)
    alike = [zone for zone in places if f"/{zone}".lower().endswith(f"/{value}".lower())]
    raise ValueError(f"an IANA time zone, such as {alike[0] if alike else 'Europe/Paris or UTC'}")


_READERS: tuple[Callable[[object], Any], ...] = (
    _side,
    _side,
    _one_of(*DEVICES),
    _ratio,
    _one_of(*THEMES),
    _language,
    _timezone,
)
