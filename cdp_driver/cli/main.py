"""The `diwall` executable."""

import gc
import os
import sys
from typing import NoReturn

BROWSER_COMMANDS = ("shot", "rpa", "batch", "watch", "cdp")


def main() -> NoReturn:
    # A file opened while a standard stream is closed would take its place.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    tool, *arguments = sys.argv[1:] or [""]
    if tool not in BROWSER_COMMANDS:
        from cdp_driver.cli.group import diwall

        diwall(prog_name="diwall")
    gc.disable()  # Start-up makes no garbage worth a collection; `drive` turns it on again.
    from cdp_driver.run.interrupts import Interrupts

    (interrupts := Interrupts()).listen()
    from cdp_driver.cli.invoke import invoke

    os._exit(invoke(tool, arguments, interrupts))  # All is written and closed: tearing down would only cost time.
