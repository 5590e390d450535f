"""What this package needs of a page: frames that run its scripts, and the geometry between them."""

import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

SCRIPTS = os.path.dirname(__file__)

T = TypeVar("T")
R = TypeVar("R")


class Frame(Protocol):
    @property
    def document(self) -> str:
        """It changes with each navigation."""

    def lineage(self) -> Iterable["Frame"]:
        """This frame, then those around it."""

    async def call(self, function: str, *arguments: object) -> Any:
        """Run `module.function` of the scripts in this frame's isolated world."""

    async def inspect(self, function: str, *arguments: object) -> Any:
        """The same, once the scripts know what only the protocol sees: closed shadow roots, frames, listeners."""


class Page(Protocol):
    @property
    def main(self) -> Frame: ...

    @property
    def frames(self) -> Mapping[str, Frame]: ...

    async def ask_each(self, function: Callable[[T], Awaitable[R]], items: Iterable[T]) -> list[R | None]:
        """Apply `function` to all items at once. A child frame that vanishes or hangs gives None."""


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlap(self, other: "Rect") -> "Rect":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    @property
    def is_empty(self) -> bool:
        return self.right - self.left < 1 or self.bottom - self.top < 1

    def box(self, origin: "Rect", scale: float) -> list[int]:
        """x, y, width and height in an image of `origin`."""
        sides = self.left - origin.left, self.top - origin.top, self.right - self.left, self.bottom - self.top
        return [round(side * scale) for side in sides]


class View(NamedTuple):
    """Maps a frame's coordinates onto those of its parent."""

    x: float
    y: float
    sx: float
    sy: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.sx, self.y + y * self.sy

    def rect(self, rect: Rect) -> Rect:
        return Rect(*self.point(rect.left, rect.top), *self.point(rect.right, rect.bottom))
