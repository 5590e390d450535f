"""What the figures were measured on."""

import os
import platform
import re
import subprocess
from pathlib import Path

from cdp_driver.browser.find import find_browser
from cdp_driver.version import VERSION


def describe():
    # An ARM kernel names no model.
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    hardware = f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB"
    user = "root, so no contender has a sandbox" if os.geteuid() == 0 else "not root"
    return (
        f"machine  {hardware}; {load()}\n"
        f"system   {platform.freedesktop_os_release()['PRETTY_NAME']}, Linux {platform.release()}; {user}\n"
        f"browser  {version_of(find_browser())} ({find_browser()})\n"
        f"diwall   {VERSION} on Python {platform.python_version()}\n"
        "Figures are medians, with the range in brackets. A ratio is the median of the ratios within each round."
    )


def load():
    return f"load {os.getloadavg()[0]:.1f}"


def version_of(*command):
    return subprocess.run([*command, "--version"], capture_output=True, text=True, check=True).stdout.strip()
