"""For the tests of what differs between the headless shell and a full Chromium."""

import shutil

import pytest

from cdp_driver.browser.find import BROWSERS, SHELLS


def _first(names):
    """A missing one is named all the same, so that the test fails."""
    return next(filter(None, map(shutil.which, names)), names[0])


FULL = _first(BROWSERS)
on_both = pytest.mark.parametrize("chromium", [_first(SHELLS), FULL], ids=["shell", "full"])
