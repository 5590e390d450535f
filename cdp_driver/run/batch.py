"""`batch`: many URLs in one browser, each in a context of its own."""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cdp_driver import limits
from cdp_driver.errors import Failure, Json, as_failure
from cdp_driver.files import read_file
from cdp_driver.options import Options
from cdp_driver.run.addresses import to_url
from cdp_driver.run.call import Call
from cdp_driver.run.launch import path_for, started
from cdp_driver.run.plan import Plan

if TYPE_CHECKING:
    from cdp_driver.page.desktop import Desktop


def capture_all(call: Call, options: Options, source: str, jobs: int, emit: Callable[[Json], None]) -> None:
    with call.interrupts.stopping_by(call.interrupts.check):
        urls = read_urls(source)
        plan = Plan(call, options, {}, needs_url=False)
    call.url = urls[0]
    call.facts |= {"urls": len(urls), "echecs": 0}
    with started(call, plan) as process:
        from cdp_driver.run.drive import drive

        if options.capture:
            call.facts["captures"] = [os.path.dirname(path_for(call, plan, "capture.png"))]
        drive(call, plan, process, Batch(call, plan, urls, jobs, emit).run)
    call.result, call.exit_code = None, 1 if call.facts["echecs"] else 0


def read_urls(source: str) -> list[str]:
    try:
        text = read_file(source, limits.BATCH_BYTES, "usage_invalide", "the list of URLs").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Failure("usage_invalide", f"{source} is not UTF-8 (byte {error.start}): save it as UTF-8.") from None
    urls = [url for line in text.splitlines() if (url := line.partition(" #")[0].strip()) and not url.startswith("#")]
    if not 0 < len(urls) <= limits.BATCH_URLS:
        raise Failure("usage_invalide", f"{source} lists {len(urls)} URLs; a batch takes 1 to {limits.BATCH_URLS}.")
    return urls


class Batch:
    def __init__(self, call: Call, plan: Plan, urls: list[str], jobs: int, emit: Callable[[Json], None]) -> None:
        self._call, self._plan, self._urls, self._jobs, self._emit = call, plan, urls, jobs, emit

    async def run(self, desktop: "Desktop") -> None:
        from tqdm import tqdm

        from cdp_driver.tasks import gather

        call, queue = self._call, enumerate(self._urls)

        async def work(_: int) -> None:
            for index, url in queue:
                began = time.monotonic()
                result, failure = await self._visit(desktop, index, url)
                if failure:
                    call.facts["echecs"] += 1
                    call.facts.setdefault("erreur", failure.code)
                line = call.present(
                    {"index": index, "url": url, **result}, failure, round((time.monotonic() - began) * 1000)
                )
                with tqdm.external_write_mode():
                    self._emit(line)
                bar.update()

        with tqdm(total=len(self._urls), unit="page", disable=None, leave=False) as bar:
            await gather(work, range(self._jobs))

    async def _visit(self, desktop: "Desktop", index: int, url: str) -> tuple[Json, Failure | None]:
        from cdp_driver.run.visit import Visit

        visit, failure = None, None
        try:
            address = to_url(url)
            async with desktop.isolated_window() as window:
                visit = Visit(self._call, self._plan, window, partial(self._path_for, index))
                await visit.run(address)
        except Exception as error:
            failure = as_failure(error)
        return visit.result(failed=bool(failure)) if visit else {}, failure

    def _path_for(self, index: int, name: str) -> str:
        return path_for(self._call, self._plan, f"{index}_{name}")
