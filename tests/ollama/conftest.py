"""A real Ollama on a free loopback port, cloud features off, with models that see and one that does not."""

import os
import socket
import subprocess
import tempfile
from pathlib import Path

import anyio
import httpx
import pytest

TEMPLATE = '''TEMPLATE """<|im_start|>{{ range .Messages }}User:{{ .Content }}<end_of_utterance>
{{ end }}Assistant:"""'''
MODELS = {"seeing": ["language.gguf", "projector.gguf"], "blind": ["language.gguf"]}
# The small model's weights behind the reply parsers of the default model and of its thinking variant.
PARSERS = ("qwen3-vl-instruct", "qwen3-vl-thinking")
MODELS |= dict.fromkeys(PARSERS, MODELS["seeing"])


async def wait_until_up(server, address, log):
    async with httpx.AsyncClient(trust_env=False) as client:
        with anyio.fail_after(60):
            while True:
                assert server.poll() is None, log.read_text()
                try:
                    return (await client.get(f"http://{address}/api/version")).raise_for_status()
                except httpx.TransportError:
                    await anyio.sleep(0.05)


@pytest.fixture(scope="session")
def server_address():
    if "TEST_OLLAMA_PROGRAM" not in os.environ:
        pytest.fail("These tests need the server and the model that tests/ollama/run prepares. Run that.")
    program, cache = os.environ["TEST_OLLAMA_PROGRAM"], Path(os.environ["TEST_OLLAMA_CACHE"])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = cache / "server.log"
    with tempfile.TemporaryDirectory(dir=cache) as home, log.open("w") as output:
        # Nothing is inherited, so the developer's own models, keys and settings stay out of it.
        env = {"HOME": home, "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
        with subprocess.Popen([program, "serve"], env=env, stdout=output, stderr=output) as server:
            try:
                anyio.run(wait_until_up, server, address, log, backend="trio")
                for name, files in MODELS.items():
                    recipe = Path(home, name)
                    sources = "".join(f'FROM "{cache / "gguf" / file}"\n' for file in files)
                    recipe.write_text(sources + (f"PARSER {name}\n" if name in PARSERS else "") + TEMPLATE)
                    subprocess.run([program, "create", name, "-f", recipe], env=env, check=True, timeout=300)
                yield address
            finally:
                server.terminate()


@pytest.fixture(autouse=True)
def ollama_host(server_address, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server_address)
