"""Draw on a capture: hide secrets, show where a click went."""

from collections.abc import Iterable

from PIL import ImageDraw

from vision.images import Box, covering, decode, encode

_MARK = (255, 0, 64)
_GAP, _RING, _ARM = 5, 16, 30


def mask(png: bytes, boxes: Iterable[Box]) -> bytes:
    """Black out every pixel that one of the boxes touches."""
    image = decode(png)
    for box in boxes:
        if edges := covering(box, image.size):
            image.paste("black", edges)
    return encode(image)


def show_point(png: bytes, x: float, y: float) -> bytes:
    """Draw a crosshair on the point, open around its centre so that the target stays visible."""
    image = decode(png)
    draw = ImageDraw.Draw(image)
    x, y = int(x), int(y)
    # The white outline keeps the mark visible on any background, its own colour included.
    for colour, margin in (("white", 2), (_MARK, 0)):
        width, ring = 3 + 2 * margin, _RING + margin
        draw.ellipse((x - ring, y - ring, x + ring, y + ring), outline=colour, width=width)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            near, far = _GAP + 2 - margin, _ARM + margin
            draw.line((x + dx * near, y + dy * near, x + dx * far, y + dy * far), fill=colour, width=width)
    draw.rectangle((x - 1, y - 1, x + 1, y + 1), fill=_MARK)
    return encode(image)
