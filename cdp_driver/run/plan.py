"""Everything that can be checked before the browser starts."""

import os
import re
from typing import TYPE_CHECKING

from cdp_driver.addresses import host_of, login_of, same_page, to_url
from cdp_driver.browser.flags import Launch
from cdp_driver.config.options import Options
from cdp_driver.config.settings import settings
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import check_writable
from cdp_driver.run.call import Call
from cdp_driver.scenario.language import SCRIPTED, SECRET, TOTP, VERBS

if TYPE_CHECKING:
    from cdp_driver.secrets.vault import Vault
    from cdp_driver.session.file import Session
    from vision.models import Model

FROM_SCENARIO = {
    "url": "url",
    "intention": "intention",
    "auth_indicator": "auth_indicator",
    "auth_indicator_negative": "auth_indicator_negative",
    "wait_until": "wait_until",
    "som_brut": "raw_numbers",
    "http_credentials": "http_credentials",
}
OTHER_FORMATS = (".jpg", ".jpeg", ".webp", ".gif", ".pdf")


class Plan:
    def __init__(
        self, call: Call, options: Options, scenario: Json, source: str | None = None, *, needs_url: bool = True
    ) -> None:
        """`source` is the file that the scenario, or a batch's URLs, came from."""
        given = {name: scenario[key] for key, name in FROM_SCENARIO.items() if key in scenario}
        self.options = options = options._replace(**{k: v for k, v in given.items() if not getattr(options, k)})
        self.actions: list[Json] = scenario.get("actions", [])
        call.url = options.url
        call.facts |= {"intention": options.intention, "actions": [action["type"] for action in self.actions]}
        self.settings = settings()
        self.url = to_url(options.url) if options.url is not None else None
        self.session: Session | None = None
        self.vault: Vault | None = None
        self.model: Model | None = None
        self.proxy_login: tuple[str, str] | None = None
        self._check_options(source)
        self._resume()
        if needs_url and not (self.url or options.cdp_url):
            where = "The session file names no page" if self.session else "There is no page to open"
            raise Failure(Code.BAD_USAGE, f"{where}: give --url.")
        call.url = self.url
        self._open_vault(call)
        if any(action["type"] == "cliquer_visuel" for action in self.actions):
            self.open_model()
        self.launch = self._launch(call)
        for path in filter(None, (options.output, options.save_session, options.trace)):
            check_writable(os.path.dirname(path) or ".", path)
        if options.output_dir:
            check_writable(options.output_dir)

    @classmethod
    def of(cls, call: Call, options: Options, source: str | None) -> "Plan":
        """`source` is a scenario's file, `-`, or its JSON."""
        with call.interrupts.stopping_by(call.interrupts.check):  # Reading may block for ever.
            if source is None:
                return cls(call, options, {})
            from cdp_driver.scenario.load import load_scenario

            return cls(call, options, load_scenario(source), source)

    @property
    def mutative(self) -> bool:
        return any(VERBS[action["type"]].mutative for action in self.actions)

    @property
    def resumes_page(self) -> bool:
        return bool(self.session and self.session.url and self.url and same_page(self.session.url, self.url))

    def open_model(self) -> None:
        from vision.errors import VisionError
        from vision.models import open_model

        try:
            self.model = open_model(self.options.llm, self.options.llm_model, allow_remote=self.options.llm_remote)
        except VisionError as error:
            raise Failure(Code.NO_VISION, str(error)) from None

    def vault_for(self, call: Call) -> "Vault":
        from cdp_driver.secrets.vault import Vault

        self.vault = self.vault or Vault(call.redactor, self.options.secrets)
        return self.vault

    def answer_challenge(self, origin: str, proxy: bool) -> tuple[str, str] | None:
        if proxy:
            return self.proxy_login
        try:
            return self.vault.for_challenge(origin) if self.vault and self.options.http_credentials else None
        except Failure:
            return None  # Another host's challenge. If it is the page's own, that is signalled.

    def _check_options(self, source: str | None) -> None:
        options, image = self.options, self.options.output or ""
        for index, action in enumerate(self.actions):
            if options.no_scripts and action["type"] in SCRIPTED:
                raise Failure(Code.BAD_SCENARIO, f"Action {index} is {action['type']}, which --no-evaluer forbids.")
        at_launch = options.proxy or options.certificate or options.ignore_tls_errors or options.transport == "pipe"
        # The one file that may be both read and written is a session.
        files = [os.path.realpath(path) for path in (options.output, options.trace, options.save_session) if path]
        kept = {os.path.realpath(path) for path in (options.secrets, options.certificate, source) if path}
        if options.resume_session:
            kept |= {os.path.realpath(options.resume_session)} - {os.path.realpath(options.save_session or os.devnull)}
        named = options.output, options.output_dir, options.trace, options.save_session, options.resume_session
        named_too = options.secrets, options.certificate, options.cdp_url
        clashes = {
            "An option that names a file or a browser is empty, as an unset variable is": "" in (*named, *named_too),
            "--proxy, --certificat, --ignore-tls-errors and the pipe are set when a browser starts, so --cdp-url "
            "cannot take them": options.cdp_url and at_launch,
            "--output asks for an image, and --no-capture for none": options.output and not options.capture,
            "A capture is a PNG, and --output names another format": image.lower().endswith(OTHER_FORMATS),
            "--trace-complet needs --trace FILE": options.complete_trace and not options.trace,
            "One file is named for two purposes, and would be overwritten": len({*files} - kept) < len(files),
        }
        for clash, found in clashes.items():
            if found:
                raise Failure(Code.BAD_USAGE, f"{clash}.")

    def _resume(self) -> None:
        if self.options.resume_session:
            from cdp_driver.session.file import load_session

            self.session = load_session(self.options.resume_session)
            self.url = self.url or self.session.url

    def _open_vault(self, call: Call) -> None:
        fills = [action for action in self.actions if action.get("valeur") in (SECRET, TOTP)]
        earlier = self.session.secrets if self.session else []
        if not (fills or earlier or self.options.http_credentials):
            return
        from cdp_driver.secrets.vault import key_of

        vault = self.vault_for(call)
        if fills or self.options.http_credentials:
            vault.check()
        hosts = {host_of(url) for url in (self.url or "", *(action.get("url", "") for action in self.actions))}
        hosts.update(vault.listed_hosts() if fills else ())
        vault.expect([*earlier, *((host, key_of(action)) for action in fills for host in hosts if host)])
        if self.options.http_credentials and self.url:
            vault.for_challenge(self.url)

    def _launch(self, call: Call) -> Launch:
        options, proxy = self.options, None
        if options.proxy is not None:
            proxy, self.proxy_login = _split_proxy(options.proxy)
        urls = self.url or "", *(action.get("url", "") for action in self.actions)
        logins = [login for login in (self.proxy_login, *map(login_of, urls)) if login]
        for login in logins:
            call.redactor.learn_login(*login)
        private = self.vault or self.session or logins or options.secrets or options.save_session
        transport = "websocket" if options.cdp_url else options.transport or ("pipe" if private else "websocket")
        width, height = options.viewport
        return Launch(transport, width, height, options.stealth, proxy, options.ignore_tls_errors, options.certificate)


def _split_proxy(given: str) -> tuple[str, tuple[str, str] | None]:
    """The server for the browser's command line, which any user can read, apart from its login."""
    from urllib.parse import urlsplit

    url = given if "://" in given else f"http://{given}"
    try:
        parts = urlsplit(url)
        server = parts.netloc.rpartition("@")[2]
        if parts.scheme not in ("http", "https", "socks4", "socks5") or not parts.hostname or parts.port == 0:
            raise ValueError
        if not re.fullmatch(r"[\w.:\[\]-]+", server) or parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError
    except ValueError:
        shapes = "http://host:3128, http://user:password@host:3128 (percent-encoded) or socks5://host:1080"
        raise Failure(Code.BAD_USAGE, f"--proxy takes a URL such as {shapes}.") from None
    if parts.password and parts.scheme.startswith("socks"):
        raise Failure(Code.BAD_USAGE, "Chromium cannot log in to a SOCKS proxy. Use an HTTP one.")
    return f"{parts.scheme}://{server}", login_of(url)
