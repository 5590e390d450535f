"""A real ntfy server on loopback. The user ann may use the topic `private`, and anyone may use the others."""

import json
import os
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest

from tests.support.command import eventually


class Server:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.url_with_login = f"http://ann:Lark-92xw@127.0.0.1:{port}"
        self._client = httpx.Client(base_url=self.url_with_login, trust_env=False)

    def is_up(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/v1/health", trust_env=False).is_success  # Ann has no login yet.

    def post(self, topic, text):
        self._client.post(f"/{topic}", content=text).raise_for_status()

    def messages(self, topic):
        return [json.loads(line) for line in self._client.get(f"/{topic}/json?poll=1").text.splitlines()]


@pytest.fixture(scope="session")
def ntfy(tmp_path_factory):
    program, folder = os.environ["TEST_NTFY_PROGRAM"], tmp_path_factory.mktemp("ntfy")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (config := folder / "server.yml").write_text(
        f"listen-http: 127.0.0.1:{port}\nauth-file: {folder}/users.db\nvisitor-request-limit-exempt-hosts: 127.0.0.1\n"
    )
    env = {"NTFY_CONFIG_FILE": str(config), "NTFY_PASSWORD": "Lark-92xw"}
    with subprocess.Popen([program, "serve"], env=env) as process:
        try:
            server = Server(port)
            assert eventually(server.is_up)
            for words in ("user add ann", "access everyone private deny", "access ann private read-write"):
                subprocess.run([program, *words.split()], env=env, check=True)
            yield server
        finally:
            process.terminate()
