"""What the rest of the package needs from a model."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from vision.scale import View


class Model(Protocol):
    backend: str
    name: str
    remote: bool
    """Whether images leave this machine. Final once `prepare` has returned."""

    images_sent: int
    """Increased just before a request goes out, so it also counts the images of one that failed."""

    async def prepare(self) -> "View":
        """Check, without sending an image, that the model may be shown one. Say how it sees it."""

    async def ask(self, prompt: str, images: Sequence[bytes], schema: Mapping[str, object]) -> str:
        """The model's complete reply about some PNG images, requested as JSON that fits `schema`."""
