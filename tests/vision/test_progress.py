import io

import pytest
import trio
import trio.testing

from vision.progress import waiting_for


def stderr_after(monkeypatch, seconds, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stream)

    async def wait():
        async with waiting_for("a {model}"):
            await trio.sleep(seconds)

    trio.run(wait, clock=trio.testing.MockClock(autojump_threshold=0))
    return stream.getvalue()


def test_a_long_wait_shows_on_a_terminal_and_is_wiped(monkeypatch):
    shown = stderr_after(monkeypatch, 30, terminal=True)
    assert "Waiting for a {model}: 2 s" in shown
    assert shown.endswith(" \r")


@pytest.mark.parametrize(("seconds", "terminal"), [(1, True), (30, False)])
def test_a_short_wait_or_a_pipe_stays_silent(monkeypatch, seconds, terminal):
    assert stderr_after(monkeypatch, seconds, terminal) == ""
