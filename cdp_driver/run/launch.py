"""Start the browser, and only then load what talks to it: the two take about as long."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from cdp_driver.browser.find import find_browser, snap_folder
from cdp_driver.browser.process import BrowserProcess
from cdp_driver.files import draft_of
from cdp_driver.run.call import Call
from cdp_driver.run.plan import Plan


@contextmanager
def started(call: Call, plan: Plan) -> Iterator[BrowserProcess | None]:
    """None if the browser is the caller's."""
    options = plan.options
    call.compass |= {"transport": plan.launch.transport} | ({"stealth_actif": True} if options.stealth else {})
    executable = None if options.cdp_url else find_browser()
    drafts = [draft_of(options.save_session, os.getpid())] if options.save_session else []
    workspace = call.open_workspace(executable and snap_folder(executable), drafts, mutative=plan.mutative)
    process = BrowserProcess(executable, workspace.folder, plan.launch) if executable else None
    try:
        for named in (options.output, options.output_dir, options.trace, options.save_session, options.resume_session):
            if named:
                workspace.spare(named)
        workspace.sweep()
        yield process
    finally:
        if process:
            process.kill()


def path_for(call: Call, plan: Plan, name: str) -> str:
    """In a folder that the user names, the operation's id keeps one call's files from replacing another's."""
    if plan.options.output_dir:
        return os.path.abspath(os.path.join(plan.options.output_dir, f"{call.id}_{name}"))
    assert call.workspace
    return os.path.join(call.workspace.captures, name)
