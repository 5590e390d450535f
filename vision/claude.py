"""Claude, through the optional `anthropic` client. Every image sent here leaves the machine."""

import base64
from collections.abc import Mapping, Sequence

import anthropic
import anyio
from anthropic.types import ImageBlockParam, Message

from vision.errors import VisionError, excerpt
from vision.scale import CLAUDE, View

DEFAULT_MODEL = "claude-sonnet-5-6"
REPLY_SECONDS = 300.0  # For all attempts together: the client retries twice.

_REPLY_TOKENS = 8192  # Thinking counts towards it.
_SET_KEY = "Set ANTHROPIC_API_KEY to a valid key."


class Claude:
    backend = "claude"
    remote = True

    def __init__(self, name: str | None) -> None:
        self.name = name or DEFAULT_MODEL
        self.images_sent = 0

    async def prepare(self) -> View:
        return CLAUDE

    async def ask(self, prompt: str, images: Sequence[bytes], schema: Mapping[str, object]) -> str:
        try:
            with anyio.fail_after(REPLY_SECONDS):
                message = await self._send(prompt, images, schema)
        except (TimeoutError, anthropic.APITimeoutError) as error:
            raise VisionError("The Anthropic API did not answer in time. Try again later.") from error
        except anthropic.APIConnectionError as error:
            raise VisionError(
                f"Cannot reach the Anthropic API ({error.__cause__ or error}). "
                "Check the network, the proxy variables and ANTHROPIC_BASE_URL."
            ) from error
        except anthropic.APIStatusError as error:
            raise VisionError(
                f"The Anthropic API answered HTTP {error.status_code} for {self.name}: "
                f"{excerpt(error.message, 400)}. {_advice(error.status_code)}"
            ) from error
        except (anthropic.AnthropicError, ValueError) as error:
            raise VisionError(
                f"The anthropic client failed: {excerpt(str(error))}. Check the ANTHROPIC_* and proxy variables."
            ) from error
        return self._text(message)

    async def _send(self, prompt: str, images: Sequence[bytes], schema: Mapping[str, object]) -> object:
        async with (
            anthropic.DefaultAsyncHttpxClient(follow_redirects=False) as http,
            anthropic.AsyncAnthropic(http_client=http, timeout=REPLY_SECONDS) as client,
        ):
            if not (client.api_key or client.auth_token or client.credentials):
                raise VisionError(f"--llm claude has no credentials. {_SET_KEY}")
            self.images_sent += len(images)
            return await client.messages.create(
                model=self.name,
                max_tokens=_REPLY_TOKENS,
                messages=[{"role": "user", "content": [*map(_block, images), {"type": "text", "text": prompt}]}],
                output_config={"format": {"type": "json_schema", "schema": dict(schema)}},
            )

    def _text(self, message: object) -> str:
        # The client does not validate what the server sends.
        if not isinstance(message, Message) or not isinstance(message.content, list):
            raise VisionError("The server does not answer as the Anthropic API does. Check ANTHROPIC_BASE_URL.")
        text = "".join(block.text for block in message.content if block.type == "text")
        retry = "Try again, or choose another model with --llm-modele."
        match message.stop_reason:
            case "end_turn":
                return text
            case "refusal":
                raise VisionError(f"{self.name} refused to answer about this capture. Reword it, or use --llm local.")
            case "max_tokens" | "model_context_window_exceeded":
                raise VisionError(f"The reply of {self.name} was cut short: {excerpt(text)}. {retry}")
            case reason:
                raise VisionError(f"The reply of {self.name} is malformed, it ended on {reason}. {retry}")


def _block(png: bytes) -> ImageBlockParam:
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/png", "data": base64.b64encode(png).decode()},
        # Coordinates in an image that the server had silently shrunk would miss their target.
        "transformations": {"oversized_image": "error"},
    }


def _advice(status: int) -> str:
    if status < 400:
        return "A redirect is never followed: check ANTHROPIC_BASE_URL."
    if status in (401, 403):
        return _SET_KEY
    if status == 402:
        return "Check the account's billing."
    if status in (408, 429) or status >= 500:
        return "Try again later."
    return "Check the model named by --llm-modele."
