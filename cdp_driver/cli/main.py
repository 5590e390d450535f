"""The `diwall` executable."""

import gc
import os
import sys

TYPE_CHECKING = False  # A call that a warm process takes over imports no `typing`.
if TYPE_CHECKING:
    from typing import NoReturn

BROWSER_COMMANDS = ("do", "shot", "rpa", "batch", "watch", "cdp", "login")


def main() -> "NoReturn":
    if sys.getfilesystemencoding() == "ascii":
        # An ASCII locale would garble arguments and paths, which are UTF-8 in practice. So start again in UTF-8 mode.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A file opened while a standard stream is closed would take its place.
    descriptor = os.open(os.devnull, os.O_RDWR)
    while descriptor <= 2:
        descriptor = os.open(os.devnull, os.O_RDWR)
    os.close(descriptor)
    tool, *arguments = sys.argv[1:] or [""]
    adapt = None
    name = os.path.basename(sys.argv[0])
    if name != "diwall":
        from cdp_driver import original

        if name in original.COMMANDS:
            tool, arguments, adapt = (
                original.COMMANDS[name],
                original.arguments_of(name, sys.argv[1:]),
                original.with_original_keys,
            )
    if tool not in BROWSER_COMMANDS:
        from cdp_driver.cli.group import diwall

        diwall(prog_name="diwall")
    if sys.platform == "linux" and not adapt and (tool == "do" or "--garder-page" in arguments):
        from cdp_driver.cli.warm.client import hand_over

        hand_over()
    gc.disable()  # Start-up makes no garbage worth a collection; `drive` turns it on again.
    from cdp_driver.run.interrupts import Interrupts

    (interrupts := Interrupts()).listen()
    from cdp_driver.cli.invoke import invoke

    # All is written and closed by then: tearing down would only cost time.
    os._exit(invoke(tool, arguments, interrupts, adapt, is_warm=False))
