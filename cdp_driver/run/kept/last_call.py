"""End a kept page from outside a call: by `pages --fermer`, or at its expiry. Its last writes are made first.

It is an ordinary call with `--fermer-page` and no step. The keeper runs this module, with the page's folder.
"""

import os
import sys
import time

from cdp_driver.browser.kept import registry
from cdp_driver.browser.kept.page import KeptPage
from cdp_driver.browser.kept.record import read_record
from cdp_driver.config.options import Options
from cdp_driver.errors import Failure
from cdp_driver.output import work_signals
from cdp_driver.page.settle.bounds import LAST_MINUTE, MOMENT
from cdp_driver.run.call import Call
from cdp_driver.run.kept.plan import fit
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Needs, make_plan


def end_page(entry: registry.Entry, *, expired: bool = False) -> list[str]:
    """Gives the reasons that its last writes raise. `expired`: the keeper has the turn, and nobody is waiting."""
    try:
        if not entry.record.acted:
            return []
        taken = KeptPage.take(entry, None if expired else time.monotonic() + MOMENT)
        if not taken:
            return []
        page, secrets = taken
        call = Call("pages")
        call.redactor.relearn(secrets)
        try:
            return _last_call(call, page, expired=expired)
        finally:
            page.release()
    except TimeoutError:
        return ["A call had it, so its last writes were not made."]
    except Failure as failure:
        return [f"Its last writes could not be made: {failure.message}"]
    finally:
        registry.end(entry)


def _last_call(call: Call, page: KeptPage, *, expired: bool) -> list[str]:
    from cdp_driver.run.drive import visit_page

    options = Options(keep_page=page.record.name, close_page=True, capture=False)
    if expired:
        options = options._replace(timeout_ms=int(LAST_MINUTE * 1000))
    plan = fit(make_plan(options, (), None, Needs(), call.redactor), options.display, page, call.redactor)
    with started(call, plan) as source:
        outcome = visit_page(call, plan, source)
    if outcome.mutated:
        call.finish(outcome)
    else:
        call.end_as_part()  # Nothing happened that the journal should hold.
    if outcome.failure:
        raise outcome.failure
    return list(work_signals.of_ended_page(outcome, call.redactor.text))


if __name__ == "__main__":
    if record := read_record(sys.argv[1]):
        os.environ["DIWALL_JOURNAL"] = record.journal
        end_page(registry.Entry(sys.argv[1], record), expired=True)
