"""Show a page under the identity, on the device, and in the theme, language and time zone, that the call asks for."""

from cdp_driver.browser import identity
from cdp_driver.config.display import DARK, Display
from cdp_driver.errors import Code, Failure, Gone, ProtocolError
from cdp_driver.protocol.connection import Reply, Session

TOUCH_POINTS = 5


class Emulator:
    """One for each browser. What was not asked for is not sent."""

    def __init__(self, display: Display, product: str, *, sized: bool, stealth: bool) -> None:
        """`sized`: the viewport is ours to set. A browser of the caller's keeps its own, unless another is asked."""
        self._display, self._agent = display, identity.override(product, display, stealth=stealth)
        self._sized = sized or bool(display.width or display.height or display.device)
        language = identity.language(display.language)
        self._locale = language if display.language or language != identity.DEFAULT_LANGUAGE else None
        self._localized: list[Session] = []
        self._zone_set: Reply | None = None

    def set_up_tab(self, session: Session) -> None:
        display = self._display
        if self._sized or display.pixel_ratio:
            width, height = display.viewport if self._sized else (0, 0)
            metrics = {"width": width, "height": height, "screenWidth": width, "screenHeight": height}
            session.send(
                "Emulation.setDeviceMetricsOverride",
                metrics | {"deviceScaleFactor": display.ratio, "mobile": display.mobile},
            )

    def set_up_frame(self, session: Session) -> None:
        """For a tab too, as its main frame."""
        display = self._display
        if display.device:
            touch = {"enabled": display.mobile, "maxTouchPoints": TOUCH_POINTS}
            session.send("Emulation.setTouchEmulationEnabled", touch)
        if display.theme:
            scheme = {"name": "prefers-color-scheme", "value": "dark" if display.theme == DARK else "light"}
            session.send("Emulation.setEmulatedMedia", {"features": [scheme]})
        session.send("Emulation.setUserAgentOverride", self._agent)
        self._follow_locale(session)

    def release_worker(self, session: Session) -> None:
        session.send("Network.enable")
        session.send("Network.setUserAgentOverride", self._agent)
        self._follow_locale(session)
        session.send("Runtime.runIfWaitingForDebugger")

    def _follow_locale(self, session: Session) -> None:
        if self._locale or self._display.timezone:
            self._localized.append(session)
            session.on_end(lambda: self._hand_over(session))
            self._localize(session)

    async def confirm(self) -> None:
        """The system's list of zones is not the browser's, and a page in the wrong zone would pass unnoticed."""
        try:
            if self._zone_set:
                await self._zone_set
        except ProtocolError as error:
            if not isinstance(error, Gone) and "invalid" in error.reason.lower():
                raise Failure(Code.BAD_USAGE, f"The browser knows no time zone {self._display.timezone}.") from None

    def _localize(self, session: Session) -> None:
        if self._locale:
            session.send("Emulation.setLocaleOverride", {"locale": self._locale})
        if self._display.timezone:
            self._zone_set = session.send("Emulation.setTimezoneOverride", {"timezoneId": self._display.timezone})

    def _hand_over(self, ended: Session) -> None:
        """Locale and zone belong to a process, and end with the first session that set them, whoever shares it."""
        self._localized.remove(ended)
        for session in self._localized:
            self._localize(session)
