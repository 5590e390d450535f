"""Group the set pixels of a mask into a few boxes that do not overlap."""

import re

from PIL import Image

from vision.images import Edges

MAX_REGIONS = 32
_GRAIN = 4  # Grouping runs on a mask this many times smaller.
_FIRST_GAP = 4  # In grains: wider than the space between two words.


def find_regions(mask: Image.Image) -> list[tuple[int, int, int, int]]:
    """x, y, width and height of each group, top to bottom. Groups merge until at most MAX_REGIONS remain."""
    coarse = mask.reduce(_GRAIN)
    gap = _FIRST_GAP
    while (groups := _cut(coarse, gap)) is None:
        gap *= 2
    regions = []
    for group in sorted(groups, key=lambda edges: (edges[1], edges[0])):
        x, y, right, bottom = (edge * _GRAIN for edge in group)
        if tight := mask.crop((x, y, right, bottom)).getbbox():
            regions.append((x + tight[0], y + tight[1], tight[2] - tight[0], tight[3] - tight[1]))
    return regions


def _cut(mask: Image.Image, gap: int) -> list[Edges] | None:
    """Split along every blank band wider than `gap`, again and again. None if that gives too many pieces."""
    run = re.compile(rb"\x01+(?:\x00{1,%d}\x01+)*" % gap)
    pending: list[Edges] = [(0, 0, *mask.size)]
    whole: list[Edges] = []
    while pending:
        left, top, right, bottom = piece = pending.pop()
        columns, rows = (
            [found.span() for found in run.finditer(bytes(projection))]
            for projection in mask.crop(piece).getprojection()
        )
        if len(rows) > 1:
            pending += [(left, top + start, right, top + end) for start, end in rows]
        elif len(columns) > 1:
            pending += [(left + start, top, left + end, bottom) for start, end in columns]
        elif rows:
            whole.append((left + columns[0][0], top + rows[0][0], left + columns[0][1], top + rows[0][1]))
        if len(whole) + len(pending) > MAX_REGIONS:
            return None
    return whole
