"""Drop files on the page, as from a file manager."""

from contextlib import suppress

from cdp_driver.errors import Gone
from cdp_driver.page import scripts
from cdp_driver.page.frame import Frame, value_of
from cdp_driver.page.input.events import Point
from cdp_driver.page.tab import Tab
from cdp_driver.protocol.connection import Reply

COPY = 1  # The protocol's bit for that drag operation.
HOVERS = 3  # A page may answer the first by drawing the layer that takes the drop.


async def drop_files(tab: Tab, frame: Frame, point: Point, paths: list[str]) -> bool:
    """Whether a script of `frame` took the files. If the page does not accept the `dragover`, nothing is dropped."""

    def drag(kind: str) -> Reply:
        data = {"items": [], "files": paths, "dragOperationsMask": COPY}
        return tab.session.send("Input.dispatchDragEvent", {"type": kind, "x": point[0], "y": point[1], "data": data})

    world, page = await frame.world(), frame.page_world
    if not page:
        return False
    world.start("uploads.expectDrop")
    try:
        await drag("dragEnter")
        for _ in range(HOVERS):
            await frame.call("activity.nextFrame")
            await drag("dragOver")
        if not await frame.call("uploads.isWelcome"):
            # Cancelled in place, the drag would not tell the page that it has left.
            point = (-1, -1)
            await drag("dragOver")
            await drag("dragCancel")
            return False
        spy = await page.session.send(
            "Runtime.evaluate", {"expression": scripts.source("dropspy"), "uniqueContextId": page.unique_id}
        )
        await drag("drop")
        with suppress(Gone):  # The page may send the files in a form at once.
            await tab.unless_navigating(frame.call("activity.nextFrame"), None)
            answer = page.run("function (end) { return end() }", [{"objectId": spy["result"]["objectId"]}])
            return bool(value_of(await tab.unless_navigating(answer, {"result": {"value": True}})))
        return True
    finally:
        world.start("uploads.end")
