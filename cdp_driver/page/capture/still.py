"""Make a page look the same in every capture."""

import trio

from cdp_driver.page.frame import Frame
from cdp_driver.page.tab import Tab

VIDEO_SECONDS = 4
DRAWING_SECONDS = 2


async def stop_motion(tab: Tab) -> bool:
    """False if a video did not show its first picture in time."""

    async def stop(frame: Frame) -> bool:
        if not await _is_shown(frame):
            return True
        await frame.prepare()
        with trio.move_on_after(VIDEO_SECONDS) as waiting:
            await frame.call("still.stop")
        return not waiting.cancelled_caught

    return False not in await tab.ask_each(stop, list(tab.frames.values()), 2 * VIDEO_SECONDS)


async def until_drawn(tab: Tab) -> None:
    """A capture waits for the top frame's next drawing, but not for that of a frame in another process."""

    async def drawn(frame: Frame) -> None:
        with trio.move_on_after(DRAWING_SECONDS):
            if await _is_shown(frame):
                await frame.call("still.drawn")

    await tab.ask_each(drawn, list(tab.frames.values()))


async def _is_shown(frame: Frame) -> bool:
    """A hidden frame of another site is given no animation frames, so it would be waited for in vain."""
    return not frame.parent or (await (await frame.owner()).call("still.isShown") and await _is_shown(frame.parent))
