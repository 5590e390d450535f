"""PNG bytes in and out, and boxes on the pixel grid."""

import io
import math

from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from vision.errors import ImageError

Box = tuple[float, float, float, float]
"""x, y, width, height."""

Edges = tuple[int, int, int, int]
"""Left, top, right, bottom, as Pillow takes them: the last two are exclusive."""

MAX_PIXELS = 80_000_000
DEFAULT_QUALITY = 85
_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def decode(png: bytes, label: str = "The image") -> Image.Image:
    """Read a PNG as RGB. `label` says which image is at fault in an error."""
    if not png.startswith(_SIGNATURE):
        raise ImageError(f"{label} is not a PNG file.")
    try:
        image = PngImageFile(io.BytesIO(png))
        if image.width * image.height > MAX_PIXELS:
            raise ImageError(
                f"{label} is {image.width}x{image.height}, past the limit of {MAX_PIXELS // 1_000_000} million pixels. "
                "Capture a smaller area."
            )
        image.load()
    except (OSError, SyntaxError, ValueError) as error:
        raise ImageError(f"{label} is a damaged PNG file: {error}.") from error
    if image.has_transparency_data:
        # A browser shows a transparent page on white.
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode == "RGB" else image.convert("RGB")


def encode(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def convert(png: bytes, encoding: str, quality: int | None) -> bytes:
    """`encoding` is jpeg or webp."""
    buffer = io.BytesIO()
    try:
        decode(png).save(buffer, encoding, quality=quality or DEFAULT_QUALITY)
    except (OSError, ValueError) as error:
        raise ImageError(f"it cannot be encoded as {encoding} ({error}). Ask for a PNG.") from error
    return buffer.getvalue()


def covering(box: Box, size: tuple[int, int]) -> Edges | None:
    """The pixels that a box touches in an image of that size, or None if there are none."""
    if not all(map(math.isfinite, box)):
        raise ImageError(f"The box {box} is not made of finite numbers.")
    x, y, width, height = box
    left, top, right, bottom = max(x, 0), max(y, 0), min(x + width, size[0]), min(y + height, size[1])
    if left >= right or top >= bottom:
        return None
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
