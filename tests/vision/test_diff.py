import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from tests.vision.pictures import blank, page, with_boxes
from vision.diff import EXCLUDED, compare
from vision.errors import ImageError, SizeMismatch
from vision.images import decode, encode
from vision.regions import MAX_REGIONS

AREA = 1280 * 720


def against_page(image, excluded=()):
    return compare(encode(page()), encode(image), excluded)


def inside(point, box):
    return box[0] <= point[0] < box[0] + box[2] and box[1] <= point[1] < box[1] + box[3]


@pytest.mark.parametrize(
    "noise",
    [
        pytest.param(lambda image: image, id="none"),
        pytest.param(lambda image: image.filter(ImageFilter.GaussianBlur(0.5)), id="softer edges"),
        pytest.param(lambda image: Image.blend(image, ImageChops.offset(image, 1, 0), 0.25), id="quarter pixel"),
        pytest.param(lambda image: image.point(lambda level: level - 3), id="rounding"),
    ],
)
def test_noise_does_not_count(noise):
    comparison = against_page(noise(page()))
    assert (comparison.ratio, comparison.regions) == (0, [])


@pytest.mark.parametrize("status", ["Shipped", "Sending", "Pendant", "Pending.", ""])
def test_a_changed_word_counts(status):
    comparison = against_page(page(status))
    [(x, y, width, height)] = comparison.regions
    assert comparison.ratio > 0
    assert inside((x, y), (700, 130, 70, 20))
    assert inside((x + width, y + height), (700, 130, 70, 20))


@pytest.mark.parametrize("colour", ["black", "#eee"])
@pytest.mark.parametrize("y", [0, 680, 681, 719])
def test_a_thin_line_counts(colour, y):
    image = page()
    ImageDraw.Draw(image).line((100, y, 699, y), colour)
    comparison = against_page(image)
    assert (comparison.ratio, comparison.regions) == (600 / AREA, [(100, y, 600, 1)])


def test_a_faint_tint_of_the_background_counts():
    assert against_page(page(paper="#f8f8f8")).ratio > 0.8


def test_a_new_colour_of_text_counts():
    assert against_page(page(ink="#c00")).ratio > 0.02


def test_a_new_hue_of_equal_brightness_counts():
    assert compare(blank(colour=(255, 0, 0)), blank(colour=(0, 130, 0)), []).ratio == 1


def test_near_changes_merge_and_far_ones_do_not():
    comparison = compare(blank(), with_boxes((900, 500, 40, 30), (10, 10, 20, 20), (38, 12, 20, 20)), [])
    assert comparison.regions == [(10, 10, 48, 22), (900, 500, 40, 30)]
    assert comparison.ratio == 2000 / AREA


@settings(deadline=None, max_examples=25)
@given(st.sets(st.tuples(st.integers(0, 630), st.integers(0, 470)), max_size=120))
def test_regions_are_few_disjoint_and_hold_every_change(points):
    size = (641, 479)
    regions = compare(blank(size), with_boxes(*((*point, 2, 2) for point in points), size=size), []).regions
    assert len(regions) <= MAX_REGIONS
    assert all(sum(inside(point, region) for region in regions) == 1 for point in points)


def test_scattered_changes_merge_down_to_the_bound():
    dots = [(x, y, 2, 2) for x, y in itertools.product(range(0, 1280, 40), range(0, 720, 40))]
    assert compare(blank(), with_boxes(*dots), []).regions == [(0, 0, 1242, 682)]


def test_excluded_zones_count_on_neither_side():
    zones = [(-10, -10, 110, 110), (49.5, 0, 100, 99.5), (5000, 0, 10, 10)]
    comparison = compare(blank(), with_boxes((0, 0, 160, 100)), zones)
    assert comparison.regions == [(150, 0, 10, 100)]
    assert comparison.ratio == 1000 / (AREA - 15000)


def test_excluding_everything_is_no_verdict():
    with pytest.raises(ImageError, match="cover the whole image"):
        compare(blank(), blank(), [(0, 0, 1280, 400), (0, 400, 1280, 400)])


def test_sizes_must_agree():
    with pytest.raises(SizeMismatch, match=r"1280x720.*800x600") as caught:
        compare(blank(), blank((800, 600)), [])
    assert (caught.value.reference, caught.value.current) == ((1280, 720), (800, 600))


@pytest.mark.parametrize("size", [(1, 1), (1280, 16384)])
def test_the_last_pixel_of_the_smallest_and_tallest_images(size):
    corner = (size[0] - 1, size[1] - 1, 1, 1)
    assert compare(blank(size), with_boxes(corner, size=size), []).regions == [corner]


def test_the_picture_tells_changed_excluded_and_unchanged_apart():
    comparison = compare(blank(), with_boxes((100, 100, 50, 50), (500, 100, 50, 50)), [(480, 80, 100, 100)])
    picture = decode(comparison.picture())
    red, green, blue = picture.getpixel((120, 120))
    assert red > 3 * max(green, blue)
    zone = [colour for _, colour in picture.crop((480, 80, 580, 180)).getcolors()]
    assert EXCLUDED in zone
    assert all(blue > red for red, _, blue in zone)
    assert (picture.size, picture.getpixel((900, 600))) == ((1280, 720), (255, 255, 255))


def test_a_change_within_the_given_noise_is_none():
    before, after = (encode(Image.new("RGB", (30, 30), (level, 0, 0))) for level in (100, 120))
    assert [compare(before, after, noise=noise).ratio for noise in (19, 20)] == [1, 0]
