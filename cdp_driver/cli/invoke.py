"""Run a browser command so that, whatever happens, it ends in one result and one journal line."""

import os
import re
import select
import signal
import sys
import threading
from collections.abc import Callable

import click
import orjson

from cdp_driver.cli.group import load_command
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import replace_file, warn, writing
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call
from cdp_driver.run.interrupts import Interrupts, interrupted
from cdp_driver.text import repaired, repaired_data
from journal.append import on_one_line

PRINTING = threading.Lock()  # A batch prints from a thread, which a signal may leave in mid-line.


def invoke(
    tool: str, arguments: list[str], interrupts: Interrupts, adapt: Callable[[Json, int], Json] | None, *, is_warm: bool
) -> int:
    """`adapt` is given the result and the exit code, and gives what is to be printed.

    `is_warm`: this is a fork of a warm process.
    """
    call = Call(tool, interrupts)
    clean = [repaired(argument) for argument in arguments]  # A call that is refused for them is still journalled.
    try:
        command = load_command(tool)
        with command.make_context(f"diwall {tool}", list(clean), obj=call) as context:
            call.note_purpose(context.params.get("url"), context.params["intention"])
            call.unlock(context.params.pop("guide_version"))
            if clean != arguments:
                raise click.UsageError("An argument is not UTF-8.")
            outcome: Outcome = command.invoke(context)
    except click.exceptions.Exit as done:  # After --help.
        return done.exit_code
    except click.UsageError as error:
        cause = re.sub(r"(?<=://)[^/\s]+@", "", error.format_message())  # A stray argument may hold a login.
        outcome = Outcome(Failure(Code.BAD_USAGE, f"{cause} See: diwall {tool} --help"))
    except Exception as error:
        outcome = call.cut_short(interrupts.explain(error))

    def report(result: Json) -> None:
        if tool == "do" and "--json" not in arguments:  # Not from the parsed options, which may have been refused.
            from cdp_driver.output.plain.result import plain_text

            _print(plain_text(repaired_data(result), outcome, call.step_labels).encode())
        elif outcome.is_printed:
            print_line(adapt(result, outcome.exit_code) if adapt else result, call.result_file)

    try:
        call.finish(outcome, report)
    except Failure as unprinted:
        if unprinted.code != Code.INTERRUPTED:
            warn(f"{unprinted.message} See: diwall journal {call.id}")
        return outcome.exit_code or unprinted.exit_code
    if sys.platform == "linux" and not is_warm and call.kept_folder:
        from cdp_driver.cli.warm.start import start_beside

        start_beside(call.kept_folder)
    return outcome.exit_code


def print_line(result: Json, file: str | None = None) -> None:
    """The result is repaired first: a path from the environment or the working folder need not be UTF-8."""
    line = on_one_line(orjson.dumps(repaired_data(result)))
    if file:
        replace_file(file, line + b"\n")
    else:
        _print(line)


def _print(text: bytes) -> None:
    rest = memoryview(text + b"\n")
    with PRINTING, writing("the standard output"):
        while rest:
            try:
                rest = rest[os.write(1, rest) :]
            except BlockingIOError:
                select.select([], [1], [])
            except ConnectionError:
                raise interrupted(signal.SIGPIPE) from None
