"""Parsing only: nothing here opens a connection."""

import pytest

from vision.errors import VisionError
from vision.host import parse_host


@pytest.mark.parametrize(
    ("value", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("[::]:9000", "http://[::1]:9000"),
        ("::1", "http://[::1]:11434"),
        (' "LocalHost" ', "http://localhost:11434"),
        ("localhost:80", "http://localhost"),
        ("http://localhost", "http://localhost"),
        ("https://user:secret@127.0.0.2:8443/ollama/", "https://127.0.0.2:8443/ollama"),
    ],
)
def test_loopback(value, address):
    host = parse_host(value)
    assert (str(host), host.loopback) == (address, True)


@pytest.mark.parametrize(
    "value",
    ["192.0.2.1", "[2001:db8::1]:80", "gpu.invalid", "localhost.invalid", "127.0.0.1.invalid", "localhost@gpu.invalid"],
)
def test_elsewhere(value):
    assert not parse_host(value).loopback


@pytest.mark.parametrize("value", ["ftp://localhost", "localhost:port", "localhost:99999", "a:b:c", "local\nhost"])
def test_invalid(value):
    with pytest.raises(VisionError, match="OLLAMA_HOST is not a valid address"):
        parse_host(value)
