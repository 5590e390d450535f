"""What the rest of the package needs from a model, and the one place where a backend is chosen."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from vision.errors import VisionError

if TYPE_CHECKING:
    from vision.scale import View


class Model(Protocol):
    backend: str
    name: str
    remote: bool
    """Whether images leave this machine. Final once `prepare` has returned."""

    images_sent: int
    """Raised just before a request goes out, so it also counts the images of one that failed."""

    async def prepare(self) -> "View":
        """Check, without sending an image, that the model may be shown one. Say how it sees it."""

    async def ask(self, prompt: str, images: Sequence[bytes], schema: Mapping[str, object]) -> str:
        """The model's complete reply about some PNG images, requested as JSON that fits `schema`."""


def open_model(backend: Literal["local", "claude"], name: str | None, *, allow_remote: bool) -> Model:
    """Choose a model without touching the network. `allow_remote` lets Ollama, or its model, be elsewhere."""
    if name is not None and not (name.strip() and name.isprintable()):
        raise VisionError(f"{name!r} is not a model name. Give one with --llm-modele, or leave that option out.")
    if backend == "local":
        from vision.ollama import Ollama

        return Ollama(name, allow_remote=allow_remote)
    if backend == "claude":
        try:
            from vision.claude import Claude
        except ImportError as error:
            raise VisionError(
                f"--llm claude needs the anthropic client ({error}). Run: pip install 'diwall-cdp[claude]'"
            ) from error
        return Claude(name)
    raise VisionError(f"Unknown vision backend {backend!r}. Use --llm local or --llm claude.")
