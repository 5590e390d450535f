"""Compare a capture with its reference, and show what changed."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from PIL import Image, ImageDraw

from vision.errors import ImageError, SizeMismatch
from vision.images import Box, Edges, covering, decode, encode
from vision.pixels import NOISE, changed_pixels
from vision.regions import find_regions

CHANGED = (230, 0, 40)
EXCLUDED = (40, 110, 220)
_FADED = [255 - (255 - level) * 2 // 5 for level in range(256)]
_FRAME_MARGIN = 5
_HATCH_STEP = 12
_SPOT_RADIUS = 12
_HEAT = [level and 64 + level * 3 // 4 for level in range(256)]  # A tile with any change can be seen.


@dataclass(frozen=True)
class Comparison:
    ratio: float
    """Changed pixels over compared pixels. Excluded zones are in neither."""

    regions: list[tuple[int, int, int, int]]
    """x, y, width and height of each group of changed pixels."""

    _current: Image.Image
    _changed: Image.Image
    _zones: list[Edges]

    def picture(self) -> bytes:
        """The capture in pale grey, changes red and framed, excluded zones hatched in blue."""
        grey = self._current.convert("L")
        image = grey.point(_FADED).convert("RGB")
        # A tint rather than a fill, so that what stands on a changed surface can still be read.
        image.paste(Image.blend(grey.convert("RGB"), Image.new("RGB", grey.size, CHANGED), 0.7), mask=self._changed)
        for zone in self._zones:
            image.paste(_hatched(image.crop(zone)), zone)
        draw = ImageDraw.Draw(image)
        for x, y, width, height in self.regions:
            frame = (
                max(x - _FRAME_MARGIN, 0),
                max(y - _FRAME_MARGIN, 0),
                min(x + width + _FRAME_MARGIN, image.width) - 1,
                min(y + height + _FRAME_MARGIN, image.height) - 1,
            )
            draw.rectangle(frame, outline=CHANGED, width=2)
        return encode(image)

    def heatmap(self, tile: int = 32) -> bytes:
        """The capture in pale grey, each tile the redder the more of it has changed."""
        image = self._current.convert("L").point(_FADED).convert("RGB")
        shares = self._changed.convert("F").reduce(tile).point(lambda level: level + 0.99).convert("L")
        tiles = shares.point(_HEAT).resize((shares.width * tile, shares.height * tile), Image.Resampling.NEAREST)
        image.paste(CHANGED, mask=tiles.crop((0, 0, *image.size)))
        return encode(image)


def compare(reference: bytes, current: bytes, excluded: Sequence[Box] = (), noise: int = NOISE) -> Comparison:
    # Decoding is most of the work, and Pillow does it outside the interpreter's lock.
    with ThreadPoolExecutor(2) as pool:
        before, after = pool.map(decode, (reference, current), ("The reference", "The capture"))
    if before.size != after.size:
        raise SizeMismatch(before.size, after.size)
    zones = [edges for box in excluded if (edges := covering(box, after.size))]
    compared = _area_outside(zones, after.size)
    if not compared:
        raise ImageError("The excluded zones cover the whole image, so nothing is left to compare. Exclude less.")
    for zone in zones:
        # Made equal beforehand, a zone cannot sway the verdict on the pixels around it.
        before.paste(after.crop(zone), zone)
    changed = changed_pixels(before, after, noise)
    return Comparison(_count(changed) / compared, find_regions(changed), after, changed, zones)


def change_around(before: bytes, after: bytes, x: float, y: float) -> float:
    """The share of the pixels next to a point that changed."""
    images = decode(before), decode(after)
    spot = covering((x - _SPOT_RADIUS, y - _SPOT_RADIUS, 2 * _SPOT_RADIUS, 2 * _SPOT_RADIUS), images[0].size)
    changed = changed_pixels(images[0].crop(spot), images[1].crop(spot))
    return _count(changed) / (changed.width * changed.height)


def _area_outside(zones: list[Edges], size: tuple[int, int]) -> int:
    kept = Image.new("L", size, 255)
    for zone in zones:
        kept.paste(0, zone)
    return _count(kept)


def _count(mask: Image.Image) -> int:
    return mask.histogram()[255]


def _hatched(patch: Image.Image) -> Image.Image:
    patch = Image.blend(patch, Image.new("RGB", patch.size, EXCLUDED), 0.15)
    draw = ImageDraw.Draw(patch)
    for x in range(0, patch.width + patch.height, _HATCH_STEP):
        draw.line((x, 0, 0, x), fill=EXCLUDED)
    draw.rectangle((0, 0, patch.width - 1, patch.height - 1), outline=EXCLUDED)
    return patch
