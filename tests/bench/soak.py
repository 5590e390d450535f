"""Many calls at once, some killed at a random moment: nothing may be left behind, torn, missing or doubled.

Each victim is first frozen, so that what it had reached is read from the kernel and not guessed. A call that had not
begun (no handler for the signal yet; for SIGKILL, no record on disk yet) has started no browser and can leave no line:
those are counted apart, and every other call must have exactly one.
"""

import argparse
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cdp_driver.errors import Failure
from cdp_driver.session.file import load_session
from tests.support.command import Diwall, eventually
from tests.support.processes import catches
from tests.support.site import Site

SIGNALS = (*[signal.SIGKILL] * 3, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
SESSIONS = 4  # Fewer than the jobs, so that calls read and replace the same file at once.
PAGE = """<button onclick="localStorage.filler = 'x'.repeat(200000); document.cookie = 'seen=1'">Save</button>"""
FAULTS = (
    "orphan processes",
    "leftover profiles",
    "leftover records and drafts",
    "torn journal lines",
    "missing journal lines",
    "doubled journal lines",
    "journal lines that contradict the result",
    "damaged session files",
    "wrong results",
)


class Kill(NamedTuple):
    number: signal.Signals
    share: float  # Of a usual call's time.


class Outcome(NamedTuple):
    name: str
    done: subprocess.CompletedProcess
    sent: signal.Signals | None
    begun: bool


class Soak:
    def __init__(self, diwall, url):
        self.diwall, self.url = diwall, url
        self.counts, self.seconds = Counter(), []

    def run(self, kills, jobs):
        """`kills` has one item a call: a Kill, or None."""
        with ThreadPoolExecutor(jobs) as pool:
            outcomes = list(pool.map(self.call, [f"first-{n}" for n in range(max(jobs, SESSIONS))], range(99)))
            outcomes += pool.map(self.call, [f"call-{n}" for n in range(len(kills))], range(len(kills)), kills)
        eventually(lambda: not self.diwall.browsers())
        self.counts["orphan processes"] = len(self.diwall.browsers())
        outcomes.append(self.call("last", 0))  # It sweeps after the last victims.
        eventually(lambda: not self.diwall.browsers())
        self.inspect(outcomes)
        return outcomes

    def call(self, name, index, kill=None):
        session = self.diwall.folder / f"session-{index % SESSIONS}.json"
        words = ["--url", self.url, "--som", "--intention", name, "--timeout", 60_000, "--sauver-session", session]
        words += ["--reprendre-session", session] if session.exists() else []
        words += ["--transport", ("pipe", "websocket")[index // SESSIONS % 2]]
        began = time.monotonic()
        process = self.diwall.start(*self.diwall.words("shot", *words, {"id": 1}, traced=False))
        sent, begun = None, True
        if kill:
            time.sleep(kill.share * statistics.median(self.seconds))
            if _freeze(process.pid):
                sent, begun = kill.number, _has_begun(process.pid, kill.number)
                os.kill(process.pid, kill.number)
                os.kill(process.pid, signal.SIGCONT)
        done = self.diwall.finish(process)
        if not kill:
            self.seconds.append(time.monotonic() - began)
        try:
            load_session(str(session))
        except Failure as failure:
            self.fault("damaged session files", failure.message)
        return Outcome(name, done, sent, begun)

    def inspect(self, outcomes):
        folder, lines = self.diwall.folder, {}
        self.counts["orphan processes"] = max(self.counts["orphan processes"], len(self.diwall.browsers()))
        for path in self.diwall.profiles():
            self.fault("leftover profiles", path)
        for path in (*folder.glob("TMPDIR/*/*.call"), *folder.glob(".*.tmp")):
            self.fault("leftover records and drafts", path)
        for raw in (folder / "journal.jsonl").read_bytes().splitlines():
            try:
                entry = json.loads(raw)
                lines.setdefault(entry["intention"], []).append(entry)
            except ValueError:
                self.fault("torn journal lines", raw)
        for outcome in outcomes:
            self.judge(outcome, lines.get(outcome.name, []))

    def judge(self, outcome, entries):
        name, done, sent, begun = outcome
        if len(entries) > 1:
            self.fault("doubled journal lines", name)
        if begun and not entries:
            self.fault("missing journal lines", name)
        if not begun or (sent == signal.SIGKILL and not done.stdout.endswith("\n")):
            return
        result = json.loads(done.stdout) if done.stdout.count("\n") == 1 else {"erreur": "no line"}
        # A signal may come when the work is done, and SIGKILL after the line is printed.
        allowed = [(None, 0), *([("interrompu", 128 + sent), (None, -signal.SIGKILL)] if sent else [])]
        if (result.get("erreur"), done.returncode) not in allowed:
            self.fault("wrong results", f"{name}: {sent!r}, exit {done.returncode}: {done.stdout}{done.stderr}")
        elif entries and entries[0]["erreur"] != result.get("erreur"):
            self.fault("journal lines that contradict the result", name)

    def fault(self, kind, detail):
        self.counts[kind] += 1
        print(f"{kind}: {detail}", file=sys.stderr)


def _freeze(pid):
    """False if the call had already ended."""
    os.kill(pid, signal.SIGSTOP)
    return os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code == os.CLD_STOPPED


def _has_begun(pid, number):
    if number != signal.SIGKILL:
        # Python catches SIGINT from its first instant; Diwall sets SIGTERM's handler after that of SIGINT.
        return catches(pid, signal.SIGTERM if number == signal.SIGINT else number)
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            # Another call's record may be open too, but for reading: that is a sweep.
            own = os.readlink(descriptor).endswith(".call") and descriptor.lstat().st_mode & 0o200
            if own and descriptor.stat().st_size:
                return True
    # Its record is gone once it has ended, and it has then had a child.
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[8] != "0"


def _tally(numbers):
    return ", ".join(f"{count} {number.name}" for number, count in Counter(numbers).most_common()) or "none"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.soak", description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="how many calls (500)")
    parser.add_argument("--jobs", type=int, default=8, help="how many at a time (8)")
    parser.add_argument("--killed", type=float, default=0.1, help="the share of them that is killed (0.1)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    given = parser.parse_args()
    chance, began = random.Random(given.seed), time.monotonic()
    victims = set(chance.sample(range(given.count), round(given.count * given.killed)))
    kills = [Kill(chance.choice(SIGNALS), chance.random()) if n in victims else None for n in range(given.count)]
    with tempfile.TemporaryDirectory(prefix="soak-") as folder, Site() as site:
        soak = Soak(Diwall(Path(folder)), site.page(PAGE))
        outcomes = soak.run(kills, given.jobs)
    hit = [outcome for outcome in outcomes if outcome.sent]
    kinds = _tally(outcome.sent for outcome in hit)
    print(f"{given.count} calls, {given.jobs} at a time, in {time.monotonic() - began:.0f} s (seed {given.seed})")
    print(f"{len(outcomes) - given.count} more, unharmed, made the session files and swept at the end")
    print(f"{len(hit)} killed ({kinds}); {len(victims) - len(hit)} more had ended before their moment")
    early = [outcome.sent for outcome in hit if not outcome.begun]
    print(f"{len(early)} of the killed had begun nothing, and owe no line: {_tally(early)}")
    for kind in FAULTS:
        print(f"{soak.counts[kind]:5}  {kind}")
    return 1 if soak.counts.total() else 0


if __name__ == "__main__":
    sys.exit(main())
