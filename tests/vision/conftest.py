import os
import socket

import pytest

from tests.vision.mocks import MockAnthropic, MockOllama


@pytest.fixture
def closed_port():
    """Bound but not listening, so that it refuses connections and nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch, tmp_path, closed_port):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OLLAMA_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in ("HOME", "XDG_CONFIG_HOME"):  # Where the Anthropic client keeps its profiles.
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{closed_port}")
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{closed_port}")


@pytest.fixture
def ollama(no_real_service, monkeypatch):
    with MockOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield server


@pytest.fixture
def claude(no_real_service, monkeypatch):
    with MockAnthropic() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
