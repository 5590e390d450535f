"""A call leaves no process behind, not even a dead one for init to reap."""

import subprocess
import sys

from tests.support.chromiums import on_both
from tests.support.command import EXECUTABLE

# Stands where init does in a container: it inherits every orphan, and reaps none.
IDLE_INIT = """
import os, subprocess, sys
from cdp_driver.browser.orphans import adopt
adopt()
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(code, open(f"/proc/self/task/{os.getpid()}/children").read().split())
"""


@on_both
def test_every_process_of_the_browser_is_reaped(diwall, site, chromium):
    words = diwall.words("shot", "--url", site.page("<h1>Home</h1>"), "--no-capture", traced=False)
    command = [sys.executable, "-c", IDLE_INIT, EXECUTABLE, *words]
    done = subprocess.run(command, env=diwall.env | {"DIWALL_BROWSER": chromium}, capture_output=True, text=True)
    assert done.stdout == "0 []\n", done.stderr
