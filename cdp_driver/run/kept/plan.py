"""`--garder-page`, before the browser: take the page or make room for it, and fit the plan to what was found."""

import os
import time

from cdp_driver.browser.find import find_browser, snap_folder
from cdp_driver.browser.flags import Launch
from cdp_driver.browser.kept import registry
from cdp_driver.browser.kept.page import KeptPage, launch_of
from cdp_driver.browser.kept.record import Record
from cdp_driver.config import limits
from cdp_driver.config.display import Display
from cdp_driver.config.settings import journal_path
from cdp_driver.errors import Code, Failure
from cdp_driver.files import writing
from cdp_driver.run.kept.requests import kept_rules
from cdp_driver.run.plan import Plan
from cdp_driver.run.workspace import root_folder
from cdp_driver.secrets.redaction import Redactor
from cdp_driver.version import VERSION

# A running browser takes these on, or does without them. Any other field of `Launch` must stay what it was.
ADAPTABLE = ("width", "height", "still_images", "language")


def take_turn(plan: Plan, operation: str, redactor: Redactor) -> KeptPage:
    """Take the page that is kept under the plan's name, or make a new one. The caller must release it."""
    name, root = plan.options.keep_page or "", root_folder()
    deadline = time.monotonic() + plan.options.timeout_ms / 1000
    while True:
        with registry.living_pages(root) as pages:
            if name not in pages:
                if not plan.url:
                    raise _lost(name, sorted(pages), killed=name in registry.killed_pages(root))
                _check_room(sorted(pages))
                registry.forget_killed(root, name)
                return _create(name, plan, os.path.join(root, registry.PREFIX + operation))
        try:
            taken = KeptPage.take(pages[name], deadline)
        except TimeoutError:
            waited = f"Another call still had the page {name} after {plan.options.timeout_ms} ms, so nothing was done."
            raise Failure(Code.PAGE_BUSY, f"{waited} Wait for that call, or raise --timeout.") from None
        if taken:
            page, secrets = taken
            redactor.relearn(secrets)
            return page


def fit(plan: Plan, asked: Display, page: KeptPage, redactor: Redactor) -> Plan:
    """A page that is taken over keeps its browser's settings and its display, and needs no session."""
    options = plan.options
    if page.resumed:
        _check_same_browser(_with_own_hosts(plan, page.record), page.record)
        display = asked.over(Display.read(page.record.display, Code.INTERNAL))
        plan = plan._replace(
            options=options._replace(**display._asdict()),
            launch=launch_of(page.record),
            url=plan.url if options.url is not None else None,
            session=None,
        )
    seconds = 0 if options.close_page else options.keep_seconds or limits.KEPT_SECONDS
    page.amend(seconds=seconds, display=plan.options.display.written(), journal=journal_path())
    page.amend(acted=page.record.acted or plan.later_steps or any(not action.passive for action in plan.actions))
    redactor.share(page.secrets.add)
    return plan._replace(kept=page, requests=kept_rules(plan, page, redactor))


def _lost(name: str, others: list[str], *, killed: bool) -> Failure:
    if killed:
        cause = (
            f"All the processes of the page {name} were killed after its last call, as in a sandbox that ends them "
            "with each command. No page can be kept there, so use a session: open the URL again, add --sauver-session "
            "s.json --fermer-page to every call, and --reprendre-session s.json from the second on."
        )
    else:
        kept = f" (those kept: {', '.join(others)})" if others else ""
        cause = f"No page is kept as {name}{kept}: it has expired, was closed, or was never opened. Open it by its URL."
    return Failure(Code.PAGE_LOST, f"{cause} Nothing was done.")


def _check_room(others: list[str]) -> None:
    if len(others) >= limits.KEPT_PAGES:
        cause = f"{limits.KEPT_PAGES} pages are kept already, which is the limit: {', '.join(others)}."
        raise Failure(Code.BAD_USAGE, f"{cause} End one with: diwall pages --fermer NAME")


def _create(name: str, plan: Plan, folder: str) -> KeptPage:
    executable = find_browser()
    with writing(folder):
        if confined := snap_folder(executable):
            os.symlink(os.path.join(root_folder(confined), os.path.basename(folder)), folder)
        os.mkdir(os.path.realpath(folder), 0o700)
    launch = _comparable(plan.launch)._replace(still_images=False)
    return KeptPage.create(folder, Record(name, launch._asdict(), {}), executable)


def _with_own_hosts(plan: Plan, record: Record) -> Launch:
    """A call without --hotes keeps the page's own hosts, provided that the setting allows each of them."""
    allowed, own = plan.launch.hosts, launch_of(record).hosts
    if plan.options.hosts is not None or allowed is None or own is None:
        return plan.launch
    from cdp_driver.config.hosts import AllowedHosts

    fits = all(map(AllowedHosts.of(allowed).covers, AllowedHosts.of(own).patterns))
    return plan.launch._replace(hosts=own) if fits else plan.launch


def _check_same_browser(asked: Launch, record: Record) -> None:
    """Refuse a launch option that the running browser does not have. One that is left at its default asks nothing."""
    anew = f"The page is untouched. To start anew: diwall pages --fermer {record.name}"
    if record.version != VERSION:
        raise Failure(Code.BAD_USAGE, f"The page {record.name} is kept by Diwall {record.version}. {anew}")
    if not registry.can_signal(record):
        cause = f"The page {record.name} was opened in another PID namespace, and only calls there can wake it"
        raise Failure(Code.BAD_USAGE, f"{cause}. {anew}")
    running = launch_of(record)
    for field, value in _comparable(asked)._asdict().items():
        own = getattr(running, field)
        if field not in ADAPTABLE and value not in (getattr(Launch(), field), own):
            cause = f"The browser of the page {record.name} runs with {field.replace('_', ' ')} {own!r}"
            raise Failure(Code.BAD_USAGE, f"{cause}, and cannot take on {value!r}. {anew}")


def _comparable(launch: Launch) -> Launch:
    """The next call may come from another folder."""
    return launch._replace(certificate=launch.certificate and os.path.abspath(launch.certificate))
