"""The plan of a call: everything that can be read and checked before the browser starts."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cdp_driver.addresses import host_of, login_of, same_page, to_url
from cdp_driver.browser.flags import Launch
from cdp_driver.browser.proxy import split_proxy
from cdp_driver.config.combinations import check_combination
from cdp_driver.config.options import Options
from cdp_driver.config.requests import RequestRules
from cdp_driver.config.settings import Settings, ntfy_server, settings
from cdp_driver.errors import Code, Failure
from cdp_driver.files import check_writable
from cdp_driver.secrets.redaction import Redactor

if TYPE_CHECKING:
    from cdp_driver.browser.kept.page import KeptPage
    from cdp_driver.scenario.actions import Action
    from cdp_driver.secrets.vault import Vault
    from cdp_driver.session.file import SavedSession
    from vision.models import Model


class Needs(NamedTuple):
    """What a command asks of its plan, beyond the options."""

    url: bool = True
    model: bool = False
    still_images: bool = False
    page_cap: bool = True
    window: bool = False  # For a person.
    other_urls: Sequence[str] = ()  # It opens these too.
    later_steps: bool = False  # Its actions come one at a time, once the page is open.


class Plan(NamedTuple):
    options: Options
    actions: "tuple[Action, ...]"
    url: str | None
    settings: Settings
    launch: Launch
    session: "SavedSession | None"
    vault: "Vault | None"
    model: "Model | None"
    proxy_login: tuple[str, str] | None
    kept: "KeptPage | None" = None
    first_action: int = 0  # Those before it were done by an earlier call.
    shares_context: bool = False  # With other visits, whose storage must stay.
    repeated: tuple[int, ...] = ()  # Actions before `first_action` that must be done again first.
    later_steps: bool = False
    requests: RequestRules = RequestRules()

    @property
    def mutative(self) -> bool:
        return self.later_steps or any(action.mutative for action in self.actions)

    @property
    def resumes_page(self) -> bool:
        return bool(self.session and self.session.url and self.url and same_page(self.session.url, self.url))

    def answer_challenge(self, origin: str, proxy: bool) -> tuple[str, str] | None:
        if proxy:
            return self.proxy_login
        if not (self.vault and self.options.http_credentials):
            return None
        try:
            if (self.url or "").lower().startswith("https"):  # A redirect must not bring the login into the open.
                self.vault.refuse_cleartext(origin)
            return self.vault.for_challenge(origin)
        except Failure:
            return None  # Another host's challenge. If it is the page's own, that is signalled.


class Demands(NamedTuple):
    """What the actions need to be ready before the first of them runs."""

    urls: Sequence[str] = ()
    secret_keys: Sequence[str] = ()
    model: bool = False


def make_plan(
    options: Options, actions: "tuple[Action, ...]", source: str | None, needs: Needs, redactor: Redactor
) -> Plan:
    """`source` is the file that the scenario, or a batch's URLs, came from."""
    chosen = settings() if needs.page_cap else settings()._replace(max_pages=0)
    url = to_url(options.url) if options.url is not None else None
    demands = _demands(actions, options) if actions else Demands()
    if options.brief or options.view:
        options = options._replace(brief=True, som=True, compact=True)
    if session := _session(options):
        options = options.with_default_display(session.display)
    check_combination(options, source)
    url = url or (session.url if session else None)
    if needs.url and not (url or options.cdp_url or options.keep_page):
        where = "The session file names no page" if session else "There is no page to open"
        raise Failure(Code.BAD_USAGE, f"{where}: give --url.")
    vault = _vault(options, url, demands, session, redactor, always=needs.later_steps)
    model = _model(options) if needs.model or demands.model else None
    proxy, proxy_login = split_proxy(options.proxy) if options.proxy is not None else (None, None)
    urls = url or "", options.cdp_url or "", *demands.urls, *needs.other_urls
    for login in filter(None, (proxy_login, *map(login_of, urls))):
        redactor.learn_login(*login)
    launch = Launch(
        transport="websocket" if options.cdp_url else options.transport or "pipe",
        width=options.viewport[0],
        height=options.viewport[1],
        stealth=options.stealth,
        proxy=proxy,
        ignore_tls_errors=options.ignore_tls_errors,
        certificate=options.certificate,
        still_images=needs.still_images,
        language=options.display.language,
        hosts=_hosts(options, chosen),
        window=needs.window,
        read_only=options.read_only,
        permitted=tuple(sorted(set(options.permitted))),
        webgl=options.webgl,
    )
    for path in options.written_files:
        check_writable(os.path.dirname(path) or ".", path)
    if options.output_dir:
        check_writable(options.output_dir)
    plan = Plan(
        options, actions, url, chosen, launch, session, vault, model, proxy_login, later_steps=needs.later_steps
    )
    if not (options.read_only or options.mocks or options.headers):
        return plan
    from cdp_driver.run.request_rules import check_guard, request_rules

    rules = request_rules(options, filter(None, (url, *needs.other_urls)), vault, redactor)
    check_guard(rules, options, actions)
    return plan._replace(requests=rules)


def admit(plan: Plan, action: "Action", url: str, redactor: Redactor) -> None:
    """What `make_plan` does for each action, for one that comes when the page at `url` is open."""
    if plan.requests.read_only:
        from cdp_driver.run.request_rules import check_guard

        check_guard(plan.requests, plan.options, [action])
    demands = _demands((action,), plan.options, first=len(plan.actions))
    for login in filter(None, map(login_of, demands.urls)):
        redactor.learn_login(*login)
    if plan.vault and demands.secret_keys:
        plan.vault.check()
        plan.vault.expect([(url, key) for key in demands.secret_keys if host_of(url)])


def _demands(actions: "tuple[Action, ...]", options: Options, first: int = 0) -> Demands:
    from cdp_driver.scenario.actions import Fill, FillRelayedCode, Navigate, Secret, VisualClick

    for index, action in enumerate(actions, first):
        if options.no_scripts and action.scripted_by:
            raise Failure(Code.BAD_SCENARIO, f"Action {index} uses {action.scripted_by}, which --no-evaluer forbids.")
        if isinstance(action, FillRelayedCode):
            from cdp_driver.ntfy import checked_url

            checked_url(ntfy_server())
    values = (action.value for action in actions if isinstance(action, Fill))
    return Demands(
        urls=[action.url for action in actions if isinstance(action, Navigate)],
        secret_keys=[value.key for value in values if isinstance(value, Secret)],
        model=any(isinstance(action, VisualClick) for action in actions),
    )


def _hosts(options: Options, chosen: Settings) -> str | None:
    if options.hosts is None and chosen.hosts is None:
        return None
    if options.cdp_url:
        cause = "--hotes and navigation.hotes_autorises are set when a browser starts"
        raise Failure(Code.BAD_USAGE, f"{cause}, so they cannot hold with --cdp-url.")
    from cdp_driver.config.hosts import allowed_hosts

    return str(allowed_hosts(options.hosts, chosen.hosts))


def _session(options: Options) -> "SavedSession | None":
    if not options.resume_session:
        return None
    from cdp_driver.session.file import load_session

    return load_session(options.resume_session)


def _vault(
    options: Options,
    url: str | None,
    demands: Demands,
    session: "SavedSession | None",
    redactor: Redactor,
    *,
    always: bool,
) -> "Vault | None":
    """Learn the secrets now. A page may show one before it is typed, or one that an earlier call typed."""
    keys, earlier = demands.secret_keys, session.secrets if session else []
    needed = keys or options.http_credentials or any("depuis_secrets" in header for header in options.headers)
    if not (always or needed or earlier or options.cdp_url):
        return None
    from cdp_driver.secrets.vault import Vault

    vault = Vault(redactor, options.secrets, proxied=options.proxy is not None)
    if needed:
        vault.check()
    places = {*filter(host_of, (url or "", *demands.urls)), *(vault.listed_hosts() if keys else ())}
    vault.expect([*earlier, *((place, key) for key in keys for place in places)])
    if options.http_credentials and url:
        vault.for_challenge(url)
    return vault


def _model(options: Options) -> "Model":
    from vision.backends import open_model
    from vision.errors import VisionError

    try:
        return open_model(options.llm, options.llm_model, allow_remote=options.llm_remote)
    except VisionError as error:
        raise Failure(Code.NO_VISION, str(error)) from None
