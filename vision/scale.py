"""What each family of models takes, and how it counts coordinates."""

import math
from dataclasses import dataclass

from PIL import Image

from vision.images import encode


@dataclass(frozen=True)
class View:
    """How a model sees an image: as square patches, of which it takes only so many."""

    patch: int
    max_patches: int
    max_side: int
    span: int | None
    """Coordinates run from 0 to this on both axes. None means pixels of the image sent."""

    padded: bool = False
    """Whether to pad to whole patches, lest the server stretch the image and answer in pixels of its own."""


# Qwen3-VL's convention, and the one to ask of an unknown model: it survives any resizing by the server.
THOUSANDTHS = View(patch=32, max_patches=1280, max_side=2048, span=1000)
QWEN_2_5 = View(patch=28, max_patches=1280, max_side=2044, span=None, padded=True)
# The limits that every Claude model meets. The newer ones take more.
CLAUDE = View(patch=28, max_patches=1568, max_side=1568, span=None)


@dataclass(frozen=True)
class Scaled:
    png: bytes
    size: tuple[int, int]
    """Of the scaled picture, padding aside."""

    original: tuple[int, int]


def scale(image: Image.Image, view: View) -> Scaled:
    """Shrink an image to fit the view, keeping its aspect ratio. It is never enlarged."""
    original, size = image.size, _fitting(image.size, view)
    image = image.resize(size, Image.Resampling.LANCZOS)
    if view.padded:
        columns, rows = _patches(size, view)
        image = image.crop((0, 0, columns * view.patch, rows * view.patch))
    return Scaled(encode(image), size, original)


def _fitting(size: tuple[int, int], view: View) -> tuple[int, int]:
    longest = max(size)
    side = min(longest, view.max_side)
    while True:
        fitted = max(round(size[0] * side / longest), 1), max(round(size[1] * side / longest), 1)
        if math.prod(_patches(fitted, view)) <= view.max_patches:
            return fitted
        side -= 1


def _patches(size: tuple[int, int], view: View) -> tuple[int, int]:
    return math.ceil(size[0] / view.patch), math.ceil(size[1] / view.patch)
