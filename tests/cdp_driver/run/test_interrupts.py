"""Signals and a lost stdout: one line, one journal line, nothing left."""

import fcntl
import os
import signal

import pytest

from tests.support.command import Result, do, eventually, js
from tests.support.processes import catches
from tests.support.site import Response

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
FOR_EVER = do("pause", ms=600_000)


def stopped(diwall, process, number):
    process.send_signal(number)
    process.wait(60)  # With its standard input still open.
    result = Result(diwall.finish(process)).failed("interrompu", 128 + number)
    assert number.name in result["message"]
    (entry,) = diwall.journal()
    assert (entry["operation_id"], entry["erreur"]) == (result["boussole"]["operation_id"], "interrompu")
    return result


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_keeps_the_steps_done_and_the_old_session(diwall, site, number):
    session = diwall.write("session.json", "as it was")
    page = site.page("<button onclick='setTimeout(tell, 1500)'>Go</button>")
    process = diwall.start(*diwall.words("shot", "--url", page, "--sauver-session", session, {"id": 1}, FOR_EVER))
    site.wait_for("/tell")
    assert eventually(lambda: b"step 1 pause" in diwall.traces[0].read_bytes())
    result = stopped(diwall, process, number)
    assert (result["index_action"], len(result["etapes"]), diwall.journal()[0]["mutatif"]) == (1, 1, True)
    assert session.read_text() == "as it was"


@pytest.mark.parametrize("moment", ["imports", "workspace", "browser", "navigation"])
def test_a_signal_during_start_up(diwall, site, moment):
    page = site.serve("/", lambda _: site.closing.wait() and Response())
    process = diwall.start(*diwall.words("shot", "--url", page, "--timeout", 600_000))
    reached = {
        "imports": lambda: catches(process.pid, signal.SIGTERM),
        "workspace": diwall.profiles,
        "browser": lambda: len(diwall.browsers()) > 2,
        "navigation": lambda: site.seen("/"),
    }
    assert eventually(reached[moment], 60)
    stopped(diwall, process, signal.SIGTERM)


@pytest.mark.parametrize("words", [("shot", "--actions", "-"), ("batch", "--urls", "-")])
def test_a_signal_while_input_never_comes(diwall, words):
    process = diwall.start(*diwall.words(*words))
    assert eventually(lambda: catches(process.pid, signal.SIGTERM))
    stopped(diwall, process, signal.SIGINT)


def test_a_signal_while_nobody_opens_the_trace(diwall, site):
    os.mkfifo(diwall.folder / "fifo")
    process = diwall.start(*diwall.words("shot", "--url", site.page(""), "--trace", "fifo"))
    assert eventually(lambda: len(diwall.browsers()) > 2, 60)
    stopped(diwall, process, signal.SIGTERM)


def test_a_signal_while_nobody_reads_the_result(diwall, site):
    words = diwall.words("shot", "--url", site.page(""), "--max-caracteres", 10**7, js("'x'.repeat(2e6)"))
    process = diwall.start(*words)
    assert process.stdout.read(1) == "{"
    process.terminate()
    assert process.wait(60) == 128 + signal.SIGTERM
    assert len(diwall.journal()) == 1


def test_a_signal_while_the_journal_is_locked(diwall):
    with diwall.write("journal.jsonl", "").open() as journal:
        fcntl.flock(journal, fcntl.LOCK_EX)
        process = diwall.start("shot")
        assert eventually(lambda: catches(process.pid, signal.SIGTERM))
        process.terminate()
        assert "holds its lock" in Result(diwall.finish(process))["boussole"]["journal_erreur"]


def test_nohup_is_honoured(diwall, site):
    words = diwall.words("shot", "--url", site.page(""), "--actions", "-")
    process = diwall.start(*words, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert eventually(lambda: catches(process.pid, signal.SIGTERM))
    process.send_signal(signal.SIGHUP)
    Result(diwall.finish(process, '{"type": "pause", "ms": 1}')).ok()


def test_a_stdout_that_takes_nothing(diwall, site):
    words = diwall.words("shot", "--url", site.page("<p>Hello"), "--no-capture", traced=False)
    reader, writer = os.pipe()
    os.close(reader)
    broken = diwall.finish(diwall.start(*words, stdout=writer))
    os.close(writer)
    assert (broken.returncode, broken.stderr) == (128 + signal.SIGPIPE, "")
    with open("/dev/full", "w") as device:
        full = diwall.finish(diwall.start(*words, stdout=device))
    assert (full.returncode, "standard output: No space left" in full.stderr) == (1, True)
    assert diwall.finish(diwall.start(*words, preexec_fn=lambda: os.closerange(0, 3))).returncode == 0
    assert [entry["resultat"] for entry in diwall.journal()] == ["succes"] * 3
