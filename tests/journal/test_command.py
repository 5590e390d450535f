import codecs
import gzip
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner, Result

from cdp_driver.cli.journal import command
from journal.append import append


@pytest.fixture
def path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    path = tmp_path / "journal.jsonl"
    monkeypatch.setenv("DIWALL_JOURNAL", str(path))
    return path


def entry(operation_id: str, **keys: object) -> dict[str, object]:
    usual = {"format": 1, "ts": "2020-03-01T12:00:00.000+00:00", "outil": "shot", "resultat": "succes"}
    return {"operation_id": operation_id, **usual, "mutatif": False, **keys}


def line(operation_id: str) -> bytes:
    return json.dumps(entry(operation_id)).encode() + b"\n"


def run(*arguments: str) -> Result:
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def ids(*arguments: str) -> list[str]:
    return [json.loads(text)["operation_id"] for text in run("--json", *arguments).stdout.splitlines()]


@pytest.fixture
def calls(path: Path) -> None:
    recently = (datetime.now(UTC) - timedelta(hours=3)).isoformat()
    for call in (
        entry("aa1", cible_url="http://Shop.test/a", intention="Read\nthe orders", captures=["/1.png", "/2.png"]),
        entry("bb2", cible_url="http://wiki.test/", resultat="echec", erreur="delai_depasse", ts="2020-03-05T12:00Z"),
        entry("cc3", cible_url="http://shop.test/b", mutatif=True, ts=recently, duree_ms=612),
        entry("dd4", outil="batch", urls=9, echecs=2, resultat="echec", ts="not a time"),
    ):
        append(str(path), call)


@pytest.mark.usefixtures("calls")
def test_the_table() -> None:
    heading, read, failed, changed, batch = run().stdout.splitlines()
    assert read[heading.index("INTENTION") :] == "Read the orders"
    assert failed[heading.index("RESULT") :].startswith("delai_depasse")
    assert changed.split()[2:] == ["cc3", "shot", "succes", "yes", "612", "http://shop.test/b"]
    assert batch.endswith("9 URLs, 2 failed")


@pytest.mark.usefixtures("calls")
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--cible shop.TEST", "aa1 cc3"),
        ("--erreurs", "bb2 dd4"),
        ("--mutatif", "cc3"),
        ("--depuis 2020-03-03", "bb2 cc3"),
        ("--depuis 2020-03-05T14:00+02:00", "bb2 cc3"),
        ("--depuis 2020-03-05T14:01+02:00", "cc3"),
        ("--depuis 7d", "cc3"),
        ("--depuis 2h", ""),
        ("--limite 2", "cc3 dd4"),
        ("--cible shop --limite 1", "cc3"),
        ("--erreurs --cible wiki", "bb2"),
        ("bb", "bb2"),
    ],
)
def test_filters(arguments: str, expected: str) -> None:
    assert ids(*arguments.split()) == expected.split()


@pytest.mark.usefixtures("calls")
def test_one_operation_in_full() -> None:
    lines = [text.split() for text in run("aa1").stdout.splitlines()]
    assert ["cible_url", "http://Shop.test/a"] in lines
    assert lines[-2:] == [["captures", "/1.png"], ["/2.png"]]


@pytest.mark.usefixtures("calls")
@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("zz", 1, "no operation 'zz'"),
        ("--depuis yesterday", 2, "neither an ISO date"),
        ("--depuis 99999999999w", 2, "too far"),
        ("--limite 0", 2, "--limite"),
    ],
)
def test_bad_requests(arguments: str, status: int, cause: str) -> None:
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


def test_no_journal_yet(path: Path) -> None:
    result = run()
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", f"no entry in {path}\n")


def test_an_unreadable_journal(path: Path) -> None:
    path.mkdir()
    result = run()
    assert result.exit_code == 1
    assert "Is a directory" in result.stderr


@pytest.mark.parametrize(
    "names",
    [
        ["journal.jsonl.10.gz", "journal.jsonl.2.gz", "journal.jsonl.1"],
        ["journal.jsonl-20251231.gz", "journal.jsonl-2026-01-02", "journal.jsonl-20260103-1767400000.gz"],
        ["journal.2.jsonl.gz", "journal.1.jsonl"],
        ["journal.jsonl.1", "journal.jsonl-20260101"],
        ["journal.jsonl-20260101", "journal.jsonl.1"],
    ],
)
def test_rotated_files_come_oldest_first(path: Path, names: list[str]) -> None:
    for age, name in enumerate([*names, path.name, "journal.jsonl.bak", "other.jsonl.1"]):
        path.with_name(name).write_bytes(gzip.compress(line(name)) if name.endswith(".gz") else line(name))
        os.utime(path.with_name(name), (age, age))
    assert ids() == [*names, path.name]


def test_a_file_being_compressed_is_read_once(path: Path) -> None:
    Path(f"{path}.1").write_bytes(line("a"))
    Path(f"{path}.1.gz").write_bytes(gzip.compress(line("a")))
    assert ids() == ["a"]


def test_damage_is_reported_and_skipped(path: Path) -> None:
    Path(f"{path}.2.gz").write_bytes(b"plain")
    Path(f"{path}.1.gz").write_bytes(gzip.compress(line("old"))[:-8])
    path.write_bytes(codecs.BOM_UTF8 + line("a").replace(b"\n", b"\r\n\r\n") + b'[1]\n\xff\n{"operation_id":"to')
    append(str(path), entry("b"))
    assert ids() == ["old", "a", "b"]
    places = [text.removeprefix(str(path)).split(": ")[0] for text in run().stderr.splitlines()]
    assert places == [".2.gz", ".1.gz", ":3", ":4", ":5"]


@pytest.mark.parametrize("arguments", [(), ("a",), ("--json",)])
def test_no_control_reaches_the_terminal(path: Path, arguments: tuple[str, ...]) -> None:
    controls = "\x1b\x07\r\x7f\x9b\u202e\u2066"
    call = entry("a", intention=f"x{controls}[2J", cible_url=controls, actions=[{controls: controls}])
    append(str(path), call)
    output = run(*arguments).stdout_bytes.decode()
    assert "[2J" in output
    assert not set(controls) & set(output)
    assert json.loads(run("--json").stdout) == call


def test_a_closed_stdout_is_quiet(path: Path) -> None:
    path.write_bytes(line("a") * 2000)
    reader, writer = os.pipe()
    os.close(reader)
    code = "from cdp_driver.cli.journal import command; command()"
    done = subprocess.run([sys.executable, "-c", code], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
