import struct
import zlib

import pytest
from PIL import Image

from tests.vision.pictures import blank, page
from vision.errors import ImageError
from vision.images import decode, encode


def claiming(width, height):
    """A small file whose header announces that size."""
    png = blank((1, 1))
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize("side", [9_000, 100_000])
def test_a_huge_image_is_refused_from_its_header(side):
    with pytest.raises(ImageError, match="past the limit"):
        decode(claiming(side, side))


@pytest.mark.parametrize("content", [b"", b"<html>"])
def test_another_kind_of_file(content):
    with pytest.raises(ImageError, match="The reference is not a PNG"):
        decode(content, "The reference")


def test_a_truncated_file():
    with pytest.raises(ImageError, match="damaged"):
        decode(encode(page())[:5000])


@pytest.mark.parametrize(("mode", "colour"), [("RGBA", (0, 0, 0, 0)), ("L", 255), ("1", 1), ("P", (255, 255, 255))])
def test_other_modes_read_as_on_screen(mode, colour):
    assert decode(encode(Image.new(mode, (2, 2), colour))).getpixel((0, 0)) == (255, 255, 255)
