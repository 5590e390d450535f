"""Ollama over plain HTTP, since its own client hides which models are cloud-backed."""

import base64
import os
import shlex
import time
from collections.abc import Mapping, Sequence
from typing import Any

import anyio
import httpx
import orjson
from PIL import Image

from vision.errors import VisionError, excerpt
from vision.host import parse_host
from vision.images import encode
from vision.locate import locate
from vision.scale import QWEN_2_5, THOUSANDTHS, View

DEFAULT_MODEL = "qwen3-vl:2b-instruct"  # Without -instruct, the tag names the variant that thinks.
LOOKUP_SECONDS = 30.0
CHAT_SECONDS = 600.0  # Loading a model and reading an image takes minutes on a small CPU.

_VIEWS = {"qwen25vl": QWEN_2_5}  # By the family that the server reports, which a renamed model keeps.
_CONTEXT_TOKENS = 8192  # Two images and the longest reply.
_REPLY_TOKENS = 512
_THINKING_REPLY_TOKENS = 4096  # Some models think although told not to.
_TEST_BOX = (840, 440, 1120, 600)  # Off the centre, where a guess would land.


class Ollama:
    backend = "local"

    def __init__(self, name: str | None, *, allow_remote: bool) -> None:
        self.name = name or DEFAULT_MODEL
        self.remote = False
        self.images_sent = 0
        self._allow_remote = allow_remote
        self._host = parse_host(os.environ.get("OLLAMA_HOST", ""))
        self._view: View | None = None
        self._thinks = False
        if not self._host.loopback:
            self._go_remote(f"OLLAMA_HOST ({self._host}) is not a loopback address", "Unset it")
        # Judged by name first, because the server goes to the cloud even to describe such a model.
        if _has_cloud_tag(self.name):
            self._go_remote(f"{self.name} is a cloud model", "Choose a local one with --llm-modele")

    async def version(self) -> str:
        return str((await self._request("/api/version")).get("version", "of unknown version"))

    async def prepare(self) -> View:
        if self._view is None:
            for entry in self._field(await self._request("/api/tags"), "models", list):
                if isinstance(entry, dict) and _is_listed_as(self.name, str(entry.get("name"))):
                    self._check_origin(entry)
            card = await self._request("/api/show", {"model": self.name})
            self._check_origin(card)
            capabilities = self._field(card, "capabilities", list)
            if not capabilities:
                raise VisionError(f"Ollama does not say whether {self.name} has vision. Upgrade Ollama.")
            if "vision" not in capabilities:
                raise VisionError(
                    f"{self.name} has no vision, so Ollama would drop the image. Choose another model with "
                    f"--llm-modele, or leave that option out and run: ollama pull {DEFAULT_MODEL}"
                )
            self._thinks = "thinking" in capabilities
            self._view = _VIEWS.get(str(self._field(card, "details", dict).get("family")), THOUSANDTHS)
        return self._view

    async def ask(self, prompt: str, images: Sequence[bytes], schema: Mapping[str, object]) -> str:
        await self.prepare()
        limit = _THINKING_REPLY_TOKENS if self._thinks else _REPLY_TOKENS
        body = {
            "model": self.name,
            "messages": [{"role": "user", "content": prompt, "images": [base64.b64encode(i).decode() for i in images]}],
            "format": schema,
            "stream": False,
            "think": False,
            "options": {"temperature": 0, "num_predict": limit, "num_ctx": _CONTEXT_TOKENS},
        }
        self.images_sent += len(images)
        reply = await self._request("/api/chat", body, CHAT_SECONDS)
        message = self._field(reply, "message", dict)
        content: str = self._field(message, "content", str)
        complete = reply.get("done_reason") != "length" and reply.get("done") is not False
        if not content.strip() and (thinking := self._field(message, "thinking", str)):
            # The parser of a thinking variant ignores `think: false`, and files the whole reply as thought.
            if complete and _is_json_object(thinking):
                return str(thinking)
            raise VisionError(
                f"{self.name} only thought, and gave no answer. "
                "Choose a variant that does not think (an -instruct tag) with --llm-modele."
            )
        if not complete:
            raise VisionError(
                f"The reply of {self.name} was cut short: {excerpt(content)}. "
                "Try again, or choose another model with --llm-modele."
            )
        return content

    def _check_origin(self, card: Mapping[str, object]) -> None:
        if origin := card.get("remote_host") or card.get("remote_model"):
            self._go_remote(
                f"{self.name} is a cloud model, served by {excerpt(str(origin))}",
                "Choose a local one with --llm-modele",
            )

    def _go_remote(self, cause: str, fix: str) -> None:
        if not self._allow_remote:
            raise VisionError(
                f"{cause}, so the capture would leave this machine. {fix}, or pass --llm-distant to allow that."
            )
        self.remote = True

    async def _request(self, path: str, body: object = None, seconds: float | None = None) -> dict[str, Any]:
        seconds = seconds or LOOKUP_SECONDS
        try:
            # A proxy variable or a redirect would send the capture where nobody asked.
            async with httpx.AsyncClient(
                base_url=self._host.url, trust_env=False, follow_redirects=False, timeout=None
            ) as client:
                with anyio.fail_after(seconds):
                    response = await client.request("GET" if body is None else "POST", path, json=body)
        except TimeoutError as error:
            raise VisionError(
                f"Ollama at {self._host} did not answer {path} within {seconds:g} s. "
                "See what it is busy with (ollama ps), or choose a smaller model with --llm-modele."
            ) from error
        except httpx.ConnectError as error:
            raise VisionError(
                f"Cannot reach Ollama at {self._host} ({error}). Install it if need be, then run: ollama serve"
            ) from error
        except httpx.HTTPError as error:
            raise VisionError(
                f"The connection to Ollama at {self._host} broke ({error!r}). See its log, then run: ollama serve"
            ) from error
        return self._read(path, response)

    def _read(self, path: str, response: httpx.Response) -> dict[str, Any]:
        status = response.status_code
        if 300 <= status < 400:
            raise VisionError(
                f"{self._host} answered with a redirect (HTTP {status}), which is never followed. "
                "Set OLLAMA_HOST to the address of Ollama itself."
            )
        try:
            reply = orjson.loads(response.content)
        except orjson.JSONDecodeError:
            reply = None
        if not isinstance(reply, dict):
            raise self._not_ollama(f"{path} gave HTTP {status}, {excerpt(response.text)}")
        if status == 404 and path in ("/api/show", "/api/chat"):
            raise VisionError(f"Ollama does not have the model {self.name}. Run: ollama pull {shlex.quote(self.name)}")
        if status != 200 or "error" in reply:
            raise VisionError(
                f"Ollama failed on {self.name} (HTTP {status}): {excerpt(str(reply.get('error', reply)))}. "
                "See its log, or choose another model with --llm-modele."
            )
        return reply

    def _field(self, reply: Mapping[str, object], key: str, kind: type) -> Any:
        """A part of a reply, which is empty where Ollama leaves it out."""
        value = reply.get(key) or kind()
        if not isinstance(value, kind):
            raise self._not_ollama(f'"{key}" is {excerpt(str(value))}')
        return value

    def _not_ollama(self, evidence: str) -> VisionError:
        return VisionError(f"{self._host} does not answer as Ollama does: {evidence}. Check OLLAMA_HOST.")


async def diagnose(name: str | None) -> str:
    """One line on a local set-up that works: the model is asked to find a box. Contacts nothing but loopback."""
    model = Ollama(name, allow_remote=False)
    version = await model.version()
    picture = Image.new("RGB", (1280, 720), "white")
    picture.paste("red", _TEST_BOX)
    began = time.monotonic()
    x, y = await locate(model, encode(picture), "the red box")
    left, top, right, bottom = _TEST_BOX
    if not (left <= x < right and top <= y < bottom):
        raise VisionError(f"{model.name} answers, but it missed the only box in a test picture. Choose another model.")
    return f"Ollama {version}, {model.name} found the box in a test picture in {time.monotonic() - began:.0f} s"


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(orjson.loads(text), dict)
    except orjson.JSONDecodeError:
        return False


def _has_cloud_tag(name: str) -> bool:
    tags = name.lower().rpartition("/")[2].split(":")[1:]
    return any(tag.strip() == "cloud" or tag.strip().endswith("-cloud") for tag in tags)


def _is_listed_as(name: str, listed: str) -> bool:
    """Ollama ignores case, and lists a model with its tag but without the default host and namespace."""
    if ":" not in name.rpartition("/")[2]:
        name += ":latest"
    return f"/{name}".lower().endswith(f"/{listed}".lower())
