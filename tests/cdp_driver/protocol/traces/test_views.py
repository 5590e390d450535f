import json
import stat
import tracemalloc
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from click.testing import CliRunner, Result

from cdp_driver.cli.trace import command
from cdp_driver.protocol.traces.read import messages
from cdp_driver.protocol.traces.selection import Selection
from cdp_driver.protocol.traces.summary import summarise
from cdp_driver.protocol.traces.timeline import timeline

TAB = "B7A1F00D12345678"


def send(t_ms: float, number: int, method: str, phase: str | None = None, session: str = TAB, **params: object) -> str:
    message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
    return json.dumps({"t_ms": t_ms, "dir": "send", "msg": message} | ({"phase": phase} if phase else {})) + "\n"


def recv(t_ms: float, **message: object) -> str:
    return json.dumps({"t_ms": t_ms, "dir": "recv", "msg": {"sessionId": TAB, **message}}) + "\n"


CALL = [
    send(100, 1, "Target.setAutoAttach", "launch", session=""),
    recv(150, id=1, result={}),
    send(200, 2, "Page.navigate", "navigate", url="http://shop.test/"),
    send(201, 3, "Network.nope"),
    recv(205, id=3, error={"code": -32601, "message": "not found"}),
    recv(300, method="Page.loadEventFired", params={}),
    recv(400, id=2, result={"frameId": "F"}),
    send(500, 4, "Runtime.evaluate", "step 0 pause"),
    recv(501, id=4, result={}),
    send(1700, 5, "Runtime.evaluate", "step 1 evaluer"),
    recv(1710, id=5, result={"exceptionDetails": {"text": "Uncaught", "exception": {"description": "Error: boom"}}}),
    send(1800, 6, "Page.captureScreenshot", "observe"),
    recv(2000, method="Inspector.targetCrashed", params={}),
]


@pytest.fixture
def trace(tmp_path: Path) -> Path:
    path = tmp_path / "trace.jsonl"
    path.write_text("".join(CALL))
    return path


def run(*arguments: object, stdin: str | None = None) -> Result:
    return CliRunner().invoke(command, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def rows(*arguments: object) -> list[Any]:
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


def test_the_summary(trace: Path) -> None:
    [summary] = rows(trace)
    assert [(phase["phase"], phase["duree_ms"], phase["part"]) for phase in summary["phases"]] == [
        ("start-up", 100, 0.05),
        ("launch", 100, 0.05),
        ("navigate", 300, 0.15),
        ("step 0 pause", 1200, 0.6),
        ("step 1 evaluer", 100, 0.05),
        ("observe", 200, 0.1),
    ]
    assert [(row["id"], row["duree_ms"], row["phase"]) for row in summary["commandes_lentes"][:2]] == [
        (2, 200, "navigate"),
        (1, 50, "launch"),
    ]
    assert {"methode": "Runtime.evaluate", "nombre": 2, "duree_ms": 11} in summary["methodes"]
    pause, crash = summary["silences"][:2]
    assert pause == {"t_ms": 501, "duree_ms": 1199, "phase": "step 0 pause", "apres": "reply to Runtime.evaluate"}
    assert crash["en_attente"] == "Page.captureScreenshot"
    assert [(row["methode"], row["message"]) for row in summary["erreurs"]] == [
        ("Network.nope", "not found (-32601)"),
        ("Runtime.evaluate", "Error: boom"),
        ("Inspector.targetCrashed", "the tab crashed"),
    ]
    assert [row["id"] for row in summary["sans_reponse"]] == [6]
    assert summary["evenements"] == {"Page.loadEventFired": 1, "Inspector.targetCrashed": 1}


def test_the_text_names_the_slow_step_first() -> None:
    output = run("-", stdin="".join(CALL)).stdout
    assert output.splitlines()[:2] == [
        "2000.0 ms; commands: 6, events: 2, errors: 3, never answered: 1",
        "Longest phase: step 0 pause, 1200.0 ms (60%)",
    ]
    assert "Page.captureScreenshot" in output.partition("Never answered")[2]


def test_a_phase_that_returns_is_added_up(trace: Path) -> None:
    trace.write_text(send(0, 1, "A.a", "x") + send(10, 2, "A.a", "y") + send(15, 3, "A.a", "x") + recv(17, id=3))
    assert {phase["phase"]: phase["duree_ms"] for phase in rows(trace)[0]["phases"]} == {"start-up": 0, "x": 12, "y": 5}


def test_long_lists_say_that_they_are_cut(trace: Path) -> None:
    trace.write_text("".join(send(0, number, "A.a") for number in range(70)))
    assert "Never answered (the first 50 of 70)" in run(trace).stdout


@pytest.mark.parametrize(
    ("arguments", "commands", "events"),
    [
        ("--methode runtime.evaluate", [4, 5], 0),
        ("--method *.nav* --method Network.nope", [2, 3], 0),
        ("--domaine Page", [2, 6], 1),
        ("--domain Page --methode *Screenshot", [6], 0),
        ("--session b", [2, 3, 4, 5, 6], 2),
        ("--session browser", [1], 0),
        ("--domaine Pag", [], 0),
    ],
)
def test_filters(trace: Path, arguments: str, commands: list[int], events: int) -> None:
    assert [row["id"] for row in rows(trace, "--timeline", *arguments.split()) if "id" in row] == commands
    [summary] = rows(trace, *arguments.split())
    assert (summary["totaux"]["commandes"], summary["totaux"]["evenements"]) == (len(commands), events)
    assert summary["phases"] == rows(trace)[0]["phases"]


def test_the_timeline_pairs_replies_in_the_order_sent(trace: Path) -> None:
    lines = [" ".join(line.split()) for line in run(trace, "--chronologie").stdout.splitlines()]
    assert lines[3:7] == [
        "-- navigate",
        '200.0 200.0 B7A1F00D -> Page.navigate #2 {"url":"http://shop.test/"} = {"frameId":"F"}',
        "201.0 4.0 B7A1F00D -> Network.nope #3 = ERROR not found (-32601)",
        "300.0 B7A1F00D * Page.loadEventFired",
    ]
    assert lines[-2].endswith("Page.captureScreenshot #6 = NEVER ANSWERED")
    navigation = rows(trace, "--chronologie")[1]
    assert (navigation["params"], navigation["resultat"]) == ({"url": "http://shop.test/"}, {"frameId": "F"})


def test_a_reply_beyond_the_window_has_its_own_row() -> None:
    lines = [send(1, 1, "A.slow"), *[recv(2, method="A.event")] * 10, recv(9, id=1, result={})]
    first, *_, last = timeline(messages(map(str.encode, lines), "trace", pytest.fail), Selection(), window=1000)
    assert (first.kind, first.duration_ms, first.unanswered) == ("commande", None, False)
    assert (last.kind, last.method, last.duration_ms) == ("reponse", "A.slow", 8)


def test_the_perfetto_export(trace: Path, tmp_path: Path) -> None:
    out = tmp_path / "out.json"
    out.write_text("x" * 100_000)
    out.chmod(0o644)
    [report] = rows(trace, "--perfetto", out)
    events = json.loads(out.read_text())["traceEvents"]
    named = {event["name"]: event for event in events}
    assert (stat.S_IMODE(out.stat().st_mode), report["evenements"]) == (0o600, len(events))
    assert (named["step 0 pause"]["ts"], named["step 0 pause"]["dur"]) == (500_000, 1_200_000)
    assert (named["Page.navigate"]["ph"], named["Page.navigate"]["dur"]) == ("X", 200_000)
    assert named["Page.navigate"]["tid"] != named["Network.nope"]["tid"]
    assert named["Page.captureScreenshot"]["args"]["error"] == "never answered"
    assert named["Page.loadEventFired"]["ph"] == "i"


def test_a_refused_export_spoils_no_file(trace: Path, tmp_path: Path) -> None:
    assert "the trace itself" in run(trace, "--perfetto", trace).stderr
    assert "cannot write" in run(trace, "--perfetto", tmp_path / "absent" / "out.json").stderr
    (tmp_path / "notes").write_text("hello")
    assert "not a trace" in run(tmp_path / "notes", "--perfetto", trace).stderr
    assert run(trace, "--perfetto", tmp_path / "out.json", "--timeline").exit_code == 2
    assert trace.read_text() == "".join(CALL)


def test_a_torn_last_line_a_bom_and_crlf(trace: Path) -> None:
    whole = rows(trace)
    trace.write_text("\ufeff" + "".join(CALL).replace("\n", "\r\n") + "\n" + CALL[0][:30])
    assert rows(trace) == whole
    assert run(trace).stderr == f"{trace}:15: torn line skipped\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n", "not a trace"),
        (b"[1]\n", "not a trace"),
        (b'{"operation_id": "a"}\n', "not a trace"),
        (b'{"t_ms": NaN, "dir": "send", "msg": {}}\n', "not a trace"),
        (b'{"t_ms": 1, "dir": "send", "msg": {"id": []}}\n', "not a trace"),
    ],
)
def test_what_is_no_trace_is_refused(trace: Path, content: bytes, cause: str) -> None:
    trace.write_bytes(content)
    result = run(trace)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize("arguments", [(), ("--json",), ("--timeline",), ("--timeline", "--json")])
def test_no_control_reaches_the_terminal(trace: Path, arguments: tuple[str, ...]) -> None:
    controls = "\x1b\x07\x9b\u202e"
    thrown = {"exceptionDetails": {"text": f"{controls}[2J\ud800"}}
    trace.write_text(send(1, 1, "A.a", text=controls) + recv(2, id=1, result=thrown))
    output = run(trace, *arguments).stdout_bytes.decode()
    assert "[2J" in output
    assert not set(controls) & set(output)


def test_memory_does_not_grow_with_the_trace() -> None:
    def lines() -> Iterator[bytes]:
        yield send(0, 0, "A.never").encode()
        for number in range(1, 2000):
            yield send(number, number, "A.a", text="x" * 5000).encode()
            yield recv(number, id=number, result={"data": "y" * 5000}).encode()

    tracemalloc.start()
    summary = summarise(messages(lines(), "trace", pytest.fail), Selection())
    [last] = deque(timeline(messages(lines(), "trace", pytest.fail), Selection(), window=100_000), 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (summary["totaux"]["commandes"], last.id) == (2000, 1999)
    assert peak < 2_000_000
