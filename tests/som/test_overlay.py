"""Labels can be read, and told apart."""

from itertools import combinations

import pytest
from PIL import Image, ImageChops

from som.frames import Rect

pytestmark = pytest.mark.anyio

ROW = "<tr><td><a href=/>Order {0}</a><td>Customer {0}<td><input value={0}><td><button>Delete</button>"
ARRANGE = """(boxes) => dw.overlay.arrange(boxes, dw.reach.viewport()).map(({label}) => label)"""
TEXTS = """() => [...document.querySelectorAll('td, a, button')].filter((el) => el.firstChild.data).map((el) => {
    const range = new Range(); range.selectNode(el.firstChild);
    const {left, top, right, bottom} = range.getBoundingClientRect(); return {left, top, right, bottom} })"""


def depth(a, b):
    """How far two boxes reach into each other; negative if they are apart."""
    return min(min(a.right, b.right) - max(a.left, b.left), min(a.bottom, b.bottom) - max(a.top, b.top))


async def test_on_a_dense_table_each_label_is_level_with_its_control_and_hides_nothing(desk, site):
    await desk.open(site.page(f"<table style='font:16px serif'>{''.join(map(ROW.format, range(1000, 1024)))}</table>"))
    marks = (await desk.numbers.renew(desk.tab, None)).marks
    await desk.tab.main.call("overlay.erase")
    boxes = [(number, mark.key, *mark.rect) for number, mark in enumerate(marks, 1)]
    labels = [Rect(**label) for label in await desk.run(ARRANGE, boxes, own=True)]
    texts = [Rect(**text) for text in await desk.run(TEXTS)]
    assert len(labels) == 72
    assert all(depth(a, b) <= 0 for a, b in combinations(labels, 2))
    assert all(depth(label, text) <= 2 for label in labels for text in texts)
    for label, mark in list(zip(labels, marks, strict=True))[3:-3]:
        assert depth(label, mark.rect) >= -1
        assert mark.rect.top - 1 <= label.top and label.bottom <= mark.rect.bottom + 1


def test_marks_are_drawn_above_a_modal_dialog_whatever_the_pages_styles(diwall, site):
    url = site.page("""<style>div, [popover] { display: none !important }</style>
        <dialog id=d style="padding:90px"><button style="outline:0">Confirm</button></dialog>
        <script>d.showModal()</script>""")
    seen = diwall.shot(url, "--som").ok()
    plain, marked = (Image.open(seen[key]).convert("RGB") for key in ("capture", "capture_som"))
    x, y, width, height = seen["elements_som"][0]["boite"]
    drawn = ImageChops.difference(plain, marked).getbbox()
    assert drawn == pytest.approx((x, y - 13, x + width, y + height), abs=2)
