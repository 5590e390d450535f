"""`batch`: many URLs in one browser, each in a context of its own."""

import os
import re
from collections.abc import Callable

from cdp_driver.addresses import login_of
from cdp_driver.config import limits
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import read_file
from cdp_driver.run.call import Call
from cdp_driver.run.launch import path_for, started
from cdp_driver.run.plan import Plan

COMMENT = re.compile(r"(?:^|\s)#")  # Within a URL, # starts a fragment.


def capture_all(call: Call, options: Options, source: str, jobs: int, emit: Callable[[Json], None]) -> None:
    with call.interrupts.stopping_by(call.interrupts.check):
        urls = read_urls(source)
        plan = Plan(call, options, {}, source, needs_url=False)
    for login in filter(None, map(login_of, urls)):
        call.redactor.learn_login(*login)
        if not (options.transport or options.cdp_url):
            plan.launch = plan.launch._replace(transport="pipe")
    call.url = urls[0]
    if 0 < (cap := plan.settings.max_pages) < len(urls):
        message = f"{source} lists {len(urls)} URLs, and navigation.max_pages_par_run (DIWALL_CONF) allows {cap}."
        raise Failure(Code.BAD_USAGE, message)
    call.facts |= {"urls": len(urls), "echecs": 0}
    with started(call, plan) as process:
        from cdp_driver.commands.batch_workers import Crew
        from cdp_driver.run.drive import drive

        if options.capture:
            call.facts["captures"] = [os.path.dirname(path_for(call, plan, "capture.png"))]
        crew = Crew(call, plan, urls, jobs, emit)
        with crew.bar:
            drive(call, plan, process, crew.run)
    call.result, call.exit_code = None, 1 if call.facts["echecs"] else 0


def read_urls(source: str) -> list[str]:
    try:
        text = read_file(source, limits.BATCH_BYTES, Code.BAD_USAGE, "the list of URLs").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Failure(Code.BAD_USAGE, f"{source} is not UTF-8 (byte {error.start}): save it as UTF-8.") from None
    urls = [url for line in text.splitlines() if (url := COMMENT.split(line, maxsplit=1)[0].strip())]
    if not 0 < len(urls) <= limits.BATCH_URLS:
        raise Failure(Code.BAD_USAGE, f"{source} lists {len(urls)} URLs; a batch takes 1 to {limits.BATCH_URLS}.")
    return urls
