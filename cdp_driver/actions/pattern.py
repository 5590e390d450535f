"""Search for a regular expression in a process of its own: nothing else can stop one that backtracks for ever."""

import math
import sys

import orjson
import trio

from cdp_driver.errors import Code, Failure

# The alarm ends it even if the call is killed.
SEARCH = """import json, re, signal, sys
signal.alarm(int(sys.argv[1]))
print(int(bool(re.search(*json.load(sys.stdin.buffer)))))"""
START_SECONDS = 1


async def is_found(pattern: str, text: str, seconds: float) -> bool:
    command = [sys.executable, "-I", "-S", "-W", "ignore", "-c", SEARCH, str(math.ceil(seconds + START_SECONDS) + 1)]
    with trio.move_on_after(seconds + START_SECONDS):
        done = await trio.run_process(command, stdin=orjson.dumps([pattern, text]), capture_stdout=True)
        return bool(int(done.stdout))
    cause = "a repetition inside another, as in (a+)+, can take for ever"
    raise Failure(Code.TIMED_OUT, f"The pattern was still searching after {seconds * 1000:.0f} ms: {cause}.")
