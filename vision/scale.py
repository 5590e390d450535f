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

    min_patches: int = 0
    """The server enlarges an image of fewer patches, and an answer in pixels would then be in its own."""


# Qwen3-VL's convention, and the one to ask of an unknown model: it survives any resizing by the server.
THOUSANDTHS = View(patch=32, max_patches=1280, max_side=2048, span=1000, min_patches=1024)
QWEN_2_5 = View(patch=28, max_patches=1280, max_side=2044, span=None, padded=True, min_patches=1024)
# The limits that every Claude model meets. The newer ones take more.
CLAUDE = View(patch=28, max_patches=1568, max_side=1568, span=None)


@dataclass(frozen=True)
class Scaled:
    png: bytes
    size: tuple[int, int]
    """Of the scaled picture, padding aside."""

    original: tuple[int, int]


def scale(image: Image.Image, view: View) -> Scaled:
    """Shrink or enlarge an image to fit the view, keeping its aspect ratio."""
    original, size = image.size, _fitting(image.size, view)
    image = image.resize(size, Image.Resampling.LANCZOS)
    if view.padded:
        columns, rows = _patches(size, view)
        # A long, thin image reaches the longest side before it has patches enough.
        if columns < rows:
            columns = max(columns, math.ceil(view.min_patches / rows))
        else:
            rows = max(rows, math.ceil(view.min_patches / columns))
        image = image.crop((0, 0, columns * view.patch, rows * view.patch))
    return Scaled(encode(image), size, original)


def _fitting(size: tuple[int, int], view: View) -> tuple[int, int]:
    side = min(max(size), view.max_side)
    while side < view.max_side and _whole_patches(_resized(size, side), view) < view.min_patches:
        side += 1
    while math.prod(_patches(_resized(size, side), view)) > view.max_patches:
        side -= 1
    return _resized(size, side)


def _resized(size: tuple[int, int], longest: int) -> tuple[int, int]:
    return max(round(size[0] * longest / max(size)), 1), max(round(size[1] * longest / max(size)), 1)


def _whole_patches(size: tuple[int, int], view: View) -> int:
    return (size[0] // view.patch) * (size[1] // view.patch)


def _patches(size: tuple[int, int], view: View) -> tuple[int, int]:
    return math.ceil(size[0] / view.patch), math.ceil(size[1] / view.patch)
