"""The small process that sleeps beside a kept browser, and ends it at its expiry.

It runs as a script, in the browser's session and folder, and imports only the standard library.
Its standard output is the browser's command pipe. That is the lifeline: if the keeper dies, the browser exits.
"""

import fcntl
import os
import select
import signal
import sys
import time
from collections.abc import Iterable, Mapping

# The files in a kept page's folder.
RECORD = "record.json"
TURN = "turn"  # Locked by the call that has the page.
COMMANDS, REPLIES = "commands", "replies"  # Chromium's debugging pipes.
SECRETS = "secrets"  # A pipe that the keeper only holds open, so that its content lasts.
BELL = "bell"  # A call writes here, so that the keeper looks at the record again once that call has ended.

# Ends the half message that a killed call may have left. The letter spoils one that lacks only its last byte.
BREAK = b"x\0"
LIFELINE = 1
LONGEST_SLEEP = 30  # A sleep does not count the time that the machine is suspended.
ANSWER_SECONDS = 10
LAST_CALL, LAST_CALL_SECONDS = "cdp_driver.run.kept.last_call", 120


def hold_still(processes: Iterable[Mapping[str, object]], group: int) -> None:
    """Stop the renderers, which run all scripts. The network process goes on, so websockets still answer pings."""
    for process in processes:
        if process["type"] == "renderer" and isinstance(pid := process["id"], int):
            try:
                if os.getpgid(pid) == group:
                    os.kill(pid, signal.SIGSTOP)
            except ProcessLookupError:
                continue


def replace(path: str, content: bytes) -> None:
    """Write a file atomically; the caller holds the lock. No fsync, since a kept page does not survive a reboot."""
    with open(os.open(f"{path}.new", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
    os.replace(f"{path}.new", path)


def _hold_after_a_kill(group: int) -> None:
    """Ask the browser for its renderers and stop them, as the killed call would have done."""
    import json

    replies, unread = os.open(REPLIES, os.O_RDONLY | os.O_NONBLOCK), b""
    os.write(LIFELINE, BREAK + b'{"id":0,"method":"SystemInfo.getProcessInfo"}\0')
    deadline = time.monotonic() + ANSWER_SECONDS
    try:
        while select.select([replies], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (block := os.read(replies, 2**16)) or time.monotonic() > deadline:
                return
            *messages, unread = (unread + block).split(b"\0")
            for message in messages:
                if message.startswith(b'{"id":0,"result"'):
                    hold_still(json.loads(message)["result"]["processInfo"], group)
                    return
            unread = unread[: 2**16]  # The answer is short, so a long message need not be kept whole.
    finally:
        os.close(replies)


def _expiry(group: int) -> float:
    """When the page expires. A call sets that as it ends; if it was killed first, the wait starts now."""
    import json  # Not before the first call has ended: until then the browser needs the processor.

    with open(RECORD, "rb") as file:
        record = json.load(file)
    if record["expires"] is None:
        record["expires"] = time.time() + record["seconds"]
        replace(RECORD, json.dumps(record).encode())
        _hold_after_a_kill(group)
    return float(record["expires"])


def _make_last_writes(folder: str) -> None:
    """Let the page send what it still owes, such as an autosave.

    That takes a whole call, since the page may open a dialog or send a request that waits for an answer.
    """
    import json
    import subprocess
    from contextlib import suppress

    with open(RECORD, "rb") as file:
        if not json.load(file)["acted"]:
            return
    with suppress(subprocess.TimeoutExpired):
        command = [sys.executable, "-P", "-m", LAST_CALL, folder]
        subprocess.run(command, stdout=subprocess.DEVNULL, timeout=LAST_CALL_SECONDS, check=False)


def _watch(group: int) -> bool:
    """Returns True at the expiry, with the turn in hand, or False when the browser has ended."""
    turn, bell = os.open(TURN, os.O_RDONLY), os.open(BELL, os.O_RDWR)
    events = select.poll()
    events.register(bell, select.POLLIN)
    events.register(LIFELINE, select.POLLERR)
    while True:
        fcntl.flock(turn, fcntl.LOCK_EX)
        left = _expiry(group) - time.time()
        if left <= 0:
            return True
        fcntl.flock(turn, fcntl.LOCK_UN)
        woken = dict(events.poll(1000 * min(left, LONGEST_SLEEP)))
        if LIFELINE in woken:
            return False
        if bell in woken:
            os.read(bell, 4096)


def remove(folder: str) -> None:
    import shutil

    # A dying process may still add a file behind the removal.
    for _ in range(50):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            return
        time.sleep(0.01)


def _leave_anchor(group: int, folder: str) -> None:
    """Leave a child in the browser's group, which kills it when the keeper ends.

    It holds the lifeline too: a browser that saw it close would let out the requests that a read-only page had paused.
    And if all the others are killed, its own end orphans the group, so the kernel wakes the stopped renderers.
    """
    read_end, write_end = os.pipe()
    if os.fork() == 0:
        try:
            os.close(write_end)
            os.read(read_end, 1)
            os.setpgid(0, 0)
            _end(group, folder)
        finally:
            os._exit(0)


def _end(group: int, folder: str) -> None:
    try:
        os.killpg(group, signal.SIGKILL)
    finally:
        remove(folder)


def _main(folder: str) -> None:
    # The browser's group has the session's id, which the kernel gives to no other while the keeper is in the session.
    group = os.getsid(0)
    _leave_anchor(group, folder)
    os.setpgid(0, 0)
    try:
        if _watch(group):
            _make_last_writes(folder)
    finally:
        _end(group, folder)


if __name__ == "__main__":
    _main(sys.argv[1])
