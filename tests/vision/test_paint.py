import pytest
from PIL import ImageChops

from tests.vision.pictures import blank, with_boxes
from vision.errors import ImageError
from vision.images import decode
from vision.paint import mask, show_point


@pytest.mark.parametrize(
    ("boxes", "painted"),
    [
        ([(10, 20, 30, 5), (60, 60, 1, 1)], [(10, 20, 30, 5), (60, 60, 1, 1)]),
        ([(10.9, 20.1, 29.2, 5)], [(10, 20, 31, 6)]),
        ([(-5, 90, 1e12, 50)], [(0, 90, 100, 10)]),
        ([(200, 0, 10, 10), (5.5, 5.5, 0, 10)], []),
    ],
)
def test_a_mask_covers_exactly_the_pixels_it_touches(boxes, painted):
    assert decode(mask(blank((100, 100)), iter(boxes))) == decode(with_boxes(*painted, size=(100, 100)))


def test_a_box_that_cannot_be_placed_is_an_error_rather_than_left_unmasked():
    with pytest.raises(ImageError, match="finite"):
        mask(blank(), [(float("nan"), 0, 10, 10)])


@pytest.mark.parametrize("background", ["white", "black", (255, 0, 64)])
def test_the_crosshair_is_centred_and_visible_on_any_background(background):
    png = blank(colour=background)
    left, top, right, bottom = ImageChops.difference(decode(show_point(png, 300.4, 200.7)), decode(png)).getbbox()
    assert ((left + right) // 2, (top + bottom) // 2) == (300, 200)
    assert 40 < right - left < 100
