"""Click where a model sees something that has no element."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from cdp_driver.actions.click import manner
from cdp_driver.actions.runtime.camera import Camera
from cdp_driver.actions.runtime.selectors import evidence
from cdp_driver.actions.runtime.step import Step
from cdp_driver.errors import Code, Failure
from cdp_driver.files import write_file
from cdp_driver.page.input.pointer import click_at
from vision.diff import change_around
from vision.errors import ImageError, TargetNotFound, VisionError
from vision.locate import locate
from vision.paint import show_point

REPLACED = 0.5  # The share of changed pixels from which a spot no longer shows what the model saw.


@contextmanager
def asking_model() -> Iterator[None]:
    try:
        yield
    except TargetNotFound as error:
        raise Failure(Code.NOT_FOUND, str(error)) from None
    except (VisionError, ImageError) as error:
        raise Failure(Code.NO_VISION, str(error)) from None


async def click_described(step: Step) -> None:
    stage, tab = step.stage, step.stage.tab
    assert stage.model

    async def view() -> object:
        return stage.whereabouts(), await tab.main.call("view.scrolls")

    with step.handling():
        camera = await Camera.point(stage, whole=False)
        camera.png, seen = await camera.picture(), await view()
    with asking_model():
        x, y = await locate(stage.model, camera.png, step.action["description"])
    point = x / camera.scale, y / camera.scale
    stage.captures.append(write_file(stage.path_for(f"step{step.index}_point.png"), show_point(camera.png, x, y)))
    step.account |= {"point": [round(x), round(y)], "capture": stage.captures[-1]}
    with step.handling():
        if await view() != seen:
            raise Failure(Code.NOT_FOUND, "The page navigated or scrolled while the model looked. Nothing was clicked.")
        if under := await tab.main.call("aim.at", *point):
            step.account["cible"] = evidence(under, stage.redactor.text)
        if change_around(camera.png, await camera.picture(), x, y) > REPLACED:
            # A surface that paints itself may never hold still. Anywhere else, something has come over the target.
            if not (under and re.match(r"(canvas|video)\b", under["selector"])):
                message = "The page changed at that point while the model looked. Nothing was clicked."
                raise Failure(Code.NOT_FOUND, message)
            stage.reasons.append(f"The picture changed around the point of action {step.index} while the model looked.")
    async with step.acting():
        await click_at(tab, point, *manner(step))
