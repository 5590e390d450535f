"""`watch`: save a reference, or compare the page with it."""

import os
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from cdp_driver.addresses import for_journal
from cdp_driver.commands import references
from cdp_driver.commands.references import Reference, Zone
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import write_file
from cdp_driver.run.call import Call
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Plan

if TYPE_CHECKING:
    from cdp_driver.run.visit import Visit


class Watching(NamedTuple):
    name: str | None
    save: bool
    compare_pixels: str | None  # The reference's PNG; empty for the saved one.
    describe: bool
    zones: tuple[Zone, ...]
    selectors: tuple[str, ...]
    stable_below: float
    regression_from: float


def watch(call: Call, options: Options, source: str | None, watching: Watching) -> None:
    if watching.save + (watching.compare_pixels is not None) + watching.describe != 1:
        raise Failure(Code.BAD_USAGE, "Give one of --sauver-reference, --comparer-pixel and --comparer.")
    if watching.stable_below > watching.regression_from:
        stable, regression = watching.stable_below, watching.regression_from
        raise Failure(Code.BAD_USAGE, f"--seuil-stable ({stable}) is above --seuil-regression ({regression}).")
    if not options.capture:
        raise Failure(Code.BAD_USAGE, "watch needs a capture, so it takes neither --no-capture nor --mode fast.")
    plan = Plan.of(call, options, source)
    plan.launch = plan.launch._replace(still_images=True)
    path = (
        os.path.abspath(watching.compare_pixels)
        if watching.compare_pixels
        else references.path_of(watching.name, plan.url)
    )
    if options.output and os.path.realpath(options.output) == os.path.realpath(path) and not watching.save:
        raise Failure(Code.BAD_USAGE, "--output names the reference, which would be overwritten.")
    reference = None if watching.save else references.load(path, saved=not watching.compare_pixels)
    if watching.describe:
        plan.open_model()
    with started(call, plan) as process:
        from cdp_driver.run.drive import drive, visit_page

        drive(call, plan, process, partial(visit_page, call, plan, run=partial(_watch, watching, path, reference)))


async def _watch(watching: Watching, path: str, reference: Reference | None, visit: "Visit") -> None:
    from som.frames import Rect

    stage, rects = visit.stage, list[Rect]()

    async def hold_still() -> None:
        from cdp_driver.actions.runtime.selectors import matches

        tab = stage.tab
        if visit.options.cdp_url:
            stage.reasons.append("The page is the caller's, so its animations were not stilled.")
        else:
            await tab.spare(lambda frame: frame.inspect("view.still", listeners=False), list(tab.frames.values()))
        rects.clear()
        for selector in watching.selectors:
            if not (await matches(tab.main, selector))["shown"]:
                stage.reasons.append(f"--exclure {selector} fits nothing visible.")
            rects.extend(Rect(**rect) for rect in await tab.main.call("cover.boxes", selector))

    visit.before_look = hold_still
    await visit.run(visit.plan.url)
    visit.require_all_steps()
    if stage.is_blank:
        raise Failure(Code.NAVIGATION_FAILED, "No page was opened, so there is none to watch: is the URL a download?")
    assert visit.camera
    boxes = map(visit.camera.box, rects)
    zones: list[Zone] = [(x - 1, y - 1, width + 2, height + 2) for x, y, width, height in boxes]
    visit.seen["reference"] = path
    if reference is None:
        references.save(path, visit.camera.png, visit.call.url or "", zones)
        return
    if reference.url not in (None, for_journal(visit.call.url or "")):
        visit.signals.reasons.append(f"The reference was saved from another address, {reference.url}.")
    # An excluded element may have stood elsewhere in the reference.
    zones += [*watching.zones, *(reference.zones if watching.selectors else ())]
    visit.seen |= _compare(visit, watching, reference.png, visit.camera.png, zones)
    visit.call.facts["verdict"] = visit.seen["verdict"]
    visit.call.exit_code = 1 if visit.seen["verdict"] == "regression" else 0
    if watching.describe:
        visit.seen["analyse"] = await _describe(visit, reference.png, visit.camera.png, zones)


def _compare(visit: "Visit", watching: Watching, before: bytes, after: bytes, zones: list[Zone]) -> Json:
    from vision.diff import compare
    from vision.errors import ImageError, SizeMismatch

    try:
        comparison = compare(before, after, zones)
    except SizeMismatch as error:
        visit.call.facts["verdict"] = "viewport_mismatch"
        raise Failure(Code.BAD_USAGE, str(error), verdict="viewport_mismatch") from None
    except ImageError as error:
        raise Failure(Code.BAD_USAGE, str(error)) from None
    ratio = comparison.ratio
    verdict = "stable" if ratio < watching.stable_below or not ratio else "drift"
    picture = write_file(visit.stage.path_for("diff.png"), comparison.picture())
    visit.stage.captures.append(picture)
    return {
        "verdict": "regression" if ratio and ratio >= watching.regression_from else verdict,
        "taux_diff": round(ratio, 8),
        "image_diff": picture,
        "zones_diff": comparison.regions,
    }


async def _describe(visit: "Visit", before: bytes, after: bytes, zones: list[Zone]) -> Json:
    from cdp_driver.actions.visual_click import asking_model
    from vision.describe import describe_change
    from vision.paint import mask

    assert visit.stage.model
    with asking_model():
        change = await describe_change(visit.stage.model, mask(before, zones), mask(after, zones))
    return {"changement": change.changed, "description": change.description}
