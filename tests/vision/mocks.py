"""Loopback stand-ins for Ollama and the Anthropic API.

with MockOllama() as server:
    server.answer({"found": True, "x": 500, "y": 250})
    ...  # run something with server.env in its environment
    assert len(server.images) == 1
"""

import base64
import io
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

HANG = "hang"
"""As a response: say nothing until the server closes."""

DROP = "drop"
"""As a response: close the connection without a word."""


@dataclass
class Request:
    path: str
    headers: dict
    body: object


@dataclass
class Response:
    status: int
    body: object
    """Bytes are sent as they are, anything else as JSON."""

    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        mock = self.server.mock
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, json.loads(body) if body else None)
        mock.requests.append(request)
        response = mock.overrides.get(request.path) or mock.respond(request)
        if response == HANG:
            mock.closing.wait()
        if response in (HANG, DROP):
            return
        raw = isinstance(response.body, bytes)
        payload = response.body if raw else json.dumps(response.body).encode()
        self.send_response(response.status)
        kind = "text/plain" if raw else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": len(payload), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = respond

    def log_message(self, *arguments):
        pass


class MockServer:
    """Records every request. `overrides` maps a path to a Response, HANG or DROP."""

    def __init__(self):
        self.requests = []
        self.overrides = {}
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request):
        return Response(404, b"404 page not found")

    @property
    def paths(self):
        return [request.path for request in self.requests]


class _MockModel(MockServer):
    def __init__(self):
        super().__init__()
        self.images = []
        """Every image that was answered, as a Pillow image."""

        self.prompts = []
        self.answer({"found": False, "x": 0, "y": 0})

    def answer(self, reply, stop=None):
        """Set what the model says: text, an object, or a function from the request's images to either.

        `stop` replaces the reason given for a normal end.
        """
        self._reply, self._stop = reply, stop

    def _say(self, prompt, encoded):
        images = [Image.open(io.BytesIO(base64.b64decode(data, validate=True))) for data in encoded]
        self.images += images
        self.prompts.append(prompt)
        reply = self._reply(images) if callable(self._reply) else self._reply
        return reply if isinstance(reply, str) else json.dumps(reply)


class MockOllama(_MockModel):
    """Has the default model, which counts from 0 to 1000; `install` adds others."""

    def __init__(self):
        super().__init__()
        self.env = {"OLLAMA_HOST": self.url}
        self.models = {}
        self.install("qwen3-vl:2b-instruct")

    def install(self, name, family="qwen3vl", capabilities=("completion", "vision"), remote_host=None):
        origin = {"remote_host": remote_host, "remote_model": "large"} if remote_host else {}
        self.models[_tagged(name)] = {"details": {"family": family}, "capabilities": list(capabilities), **origin}

    def respond(self, request):
        if request.path == "/api/version":
            return Response(200, {"version": "0.24.0"})
        if request.path == "/api/tags":
            return Response(200, {"models": [{"name": name, **card} for name, card in self.models.items()]})
        if request.path not in ("/api/show", "/api/chat"):
            return super().respond(request)
        name = request.body["model"]
        if _tagged(name) not in self.models:
            return Response(404, {"error": f"model '{name}' not found"})
        if request.path == "/api/show":
            return Response(200, self.models[_tagged(name)])
        [question] = request.body["messages"]
        message = {"role": "assistant", "content": self._say(question["content"], question["images"])}
        return Response(200, {"model": name, "message": message, "done": True, "done_reason": self._stop or "stop"})


class MockAnthropic(_MockModel):
    """Counts in pixels of the image that it receives."""

    def __init__(self):
        super().__init__()
        self.env = {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "test-key",
            # This client honours proxy variables, and a developer's proxy must not see the tests.
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def fail(self, status, message):
        error = {"type": "error", "error": {"type": "api_error", "message": message}}
        self.overrides["/v1/messages"] = Response(status, error, {"retry-after-ms": 1})

    def respond(self, request):
        if request.path != "/v1/messages":
            return super().respond(request)
        *images, question = request.body["messages"][0]["content"]
        text = self._say(question["text"], [image["source"]["data"] for image in images])
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": [{"type": "thinking", "thinking": "Looking.", "signature": ""}, {"type": "text", "text": text}],
            "stop_reason": self._stop or "end_turn",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }
        return Response(200, message)


def _tagged(name):
    return (name if ":" in name else f"{name}:latest").lower()
