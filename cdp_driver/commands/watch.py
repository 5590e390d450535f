"""`watch`: save a reference, or compare the page with it."""

import os
from typing import TYPE_CHECKING, Literal

from cdp_driver.addresses import for_journal
from cdp_driver.commands import page_text, references
from cdp_driver.commands.page_text import Word
from cdp_driver.commands.references import Reference
from cdp_driver.config.display import Display
from cdp_driver.config.options import Options
from cdp_driver.config.watch import WatchOptions, Zone
from cdp_driver.errors import Code, Failure
from cdp_driver.output.outcome import Comparison, Outcome
from cdp_driver.output.signals import CAP_SETTINGS
from cdp_driver.run.call import Call
from cdp_driver.run.launch import started
from cdp_driver.run.plan import Needs

if TYPE_CHECKING:
    from cdp_driver.actions.runtime.camera import Camera
    from cdp_driver.actions.runtime.context import Context, Files
    from cdp_driver.page.reading.placed import PlacedWord
    from cdp_driver.run.visit import Visit
    from som.frames import Rect
    from vision.models import Model


def watch(call: Call, options: Options, source: str | None, own: WatchOptions) -> Outcome:
    if own.save + (own.compare_pixels is not None) + own.describe != 1:
        raise Failure(Code.BAD_USAGE, "Give one of --sauver-reference, --comparer-pixel and --comparer.")
    if own.stable_below > own.regression_from:
        stable, regression = own.stable_below, own.regression_from
        raise Failure(Code.BAD_USAGE, f"--seuil-stable ({stable}) is above --seuil-regression ({regression}).")
    if own.question is not None and not (own.describe or own.describe_changed):
        raise Failure(Code.BAD_USAGE, "--prompt is put to a model, so it needs --comparer or --llm-en-complement.")
    if not options.capture:
        raise Failure(Code.BAD_USAGE, "watch needs a capture, so it takes neither --no-capture nor --mode fast.")
    plan = call.plan_scenario(
        options, source, Needs(model=own.describe or (own.describe_changed and not own.save), still_images=True)
    )
    watcher = Watcher(own, options.output, plan.url or (plan.kept.found.url if plan.kept else None))
    with started(call, plan) as browser:
        from cdp_driver.run.drive import visit_page

        outcome = visit_page(call, plan, browser, watcher.run)
    return outcome._replace(comparison=watcher.comparison)


def _display_changes(saved: Display, asked: Display) -> str:
    """The display options that differ, in words. The size is left out: the comparison refuses another size."""
    before, now = (display.complete()._replace(width=None, height=None).written() for display in (saved, asked))
    differing = (key for key in before | now if before.get(key) != now.get(key))
    return ", ".join(f"--{key} was {before.get(key, 'not given')}" for key in differing)


class Watcher:
    def __init__(self, own: WatchOptions, output: str | None, url: str | None) -> None:
        """`url` is None if only the caller's browser knows it."""
        self._own, self._output = own, output
        self._folder = "" if own.compare_pixels else references.folder_of(own.name, url)
        self._found = self._find(url) if url or own.compare_pixels else None
        self._excluded: dict[str, list[Rect]] = {}  # By selector.
        self._words: list[list[PlacedWord]] = []
        self.comparison = Comparison()  # It grows part by part, so that a failure keeps what was found before it.

    def _find(self, url: str | None) -> tuple[str, Reference] | None:
        if self._own.save:
            return None
        if given := self._own.compare_pixels:
            path, reference = os.path.abspath(given), references.load(given)
        else:
            path, reference = references.find(self._folder, url or "")
        if self._output and os.path.realpath(self._output) == os.path.realpath(path):
            raise Failure(Code.BAD_USAGE, "--output names the reference, which would be overwritten.")
        return path, reference

    async def run(self, visit: "Visit") -> None:
        url = visit.plan.url or visit.window.tab.main.url
        found = self._found or self._find(url)
        await visit.run(lambda: self._prepare(visit))
        if visit.cutoff:
            cap = CAP_SETTINGS[visit.cutoff.cap]
            raise Failure(Code.BAD_USAGE, f"The cap {cap} stopped the actions, so this is not the page that was meant.")
        if visit.window.is_blank:
            message = "No page was opened, so there is none to watch: is the URL a download?"
            raise Failure(Code.NAVIGATION_FAILED, message)
        camera = visit.observer.camera
        assert camera
        boxes = {selector: _zones(camera, rects) for selector, rects in self._excluded.items()}
        page = visit.outcome().page
        now = Reference(
            camera.png,
            zones=tuple(zone for zones in boxes.values() for zone in zones),
            display=visit.plan.options.display,
            status=page.response.status if page and page.response else None,
            text=[[_word(camera, word) for word in line] for line in self._words],
            selectors=self._own.selectors,
        )
        if not found:
            self.comparison = self.comparison._replace(reference=references.save(self._folder, now, url))
            return
        path, reference = found
        self.comparison = self.comparison._replace(reference=path)
        if reference.url not in (None, for_journal(url)):
            self._caution(f"The reference was saved from another address, {reference.url}.")
        if reference.display and (changes := _display_changes(reference.display, visit.plan.options.display)):
            self._caution(f"The reference was saved with another display: {changes}.")
        self._compare_text(reference, now, boxes, visit.context)
        # An excluded element may have stood elsewhere in the reference.
        zones = [*now.zones, *self._own.zones, *(reference.zones if self._own.selectors else ())]
        self._compare_images(reference, now, zones, visit.context.files)
        asked = self._own.describe or (self._own.describe_changed and self.comparison.verdict != "stable")
        if asked and visit.plan.model and self.comparison.ratio is not None:
            await self._describe(reference.png, camera.png, zones, visit.plan.model)

    def _caution(self, reason: str) -> None:
        self.comparison = self.comparison._replace(reasons=(*self.comparison.reasons, reason))

    async def _prepare(self, visit: "Visit") -> None:
        """Stop the page's motion, and note its words and excluded elements, once it is laid out for the capture."""
        from cdp_driver.actions.runtime.selectors import matches, select
        from cdp_driver.page.capture import still
        from cdp_driver.page.reading.placed import read_words
        from som.frames import Rect

        tab, options = visit.window.tab, visit.plan.options
        if visit.outlives_call:
            self._caution("The page outlives the call, so its animations were not stilled.")
        elif not await still.stop_motion(tab):
            self._caution("A video did not come to its first picture in time. If it differs, exclude it.")
        await still.until_drawn(tab)
        for selector in self._own.selectors:
            if not (await matches(tab.main, selector))["shown"]:
                self._caution(f"--exclure {selector} fits nothing visible.")
            self._excluded[selector] = [Rect(**rect) for rect in await tab.main.call("cover.boxes", selector)]
        part = options.element or options.scope
        scope = (await select(tab.main, part)).key if part else None
        self._words = await read_words(tab, scope, self._own.selectors, visit.context.redactor)

    def _compare_text(
        self, reference: Reference, now: Reference, boxes: dict[str, list[Zone]], context: "Context"
    ) -> None:
        from cdp_driver.run.excerpt import excerpt

        if reference.text is None:
            if reference.url:
                self._caution("The reference holds no text, so only its pixels were compared. Save it again.")
            return
        # Of an element that the reference did not exclude, only today's place is known.
        unmarked = [zone for selector, zones in boxes.items() if selector not in reference.selectors for zone in zones]
        before = page_text.without(reference.text, self._own.selectors, [*self._own.zones, *unmarked])
        after = page_text.without(now.text or [], self._own.selectors, [*self._own.zones, *unmarked])
        if changes := page_text.difference(before, after):
            self.comparison = self.comparison._replace(changed_text=excerpt(context, changes, "texte_diff"))

    def _compare_images(self, reference: Reference, now: Reference, zones: list[Zone], files: "Files") -> None:
        from vision.diff import compare
        from vision.errors import ImageError, SizeMismatch

        own, new_error = self._own, (now.status or 0) >= 400 and now.status != reference.status
        try:
            difference = compare(reference.png, now.png, zones, own.noise)
        except SizeMismatch as error:
            # An error page is seldom as long as the page that it stands for.
            self.comparison = self.comparison._replace(verdict="regression" if new_error else "viewport_mismatch")
            if new_error:
                return
            raise Failure(Code.BAD_USAGE, str(error)) from None
        except ImageError as error:
            raise Failure(Code.BAD_USAGE, str(error)) from None
        # A reference with no status may show this same error page. Then the status counts only if pixels differ.
        self.comparison = self.comparison._replace(
            verdict=self._verdict(difference.ratio, new_error=new_error and bool(reference.status or difference.ratio)),
            ratio=round(difference.ratio, 8),
            picture=files.save_capture(files.path_for("diff.png"), difference.picture()),
            regions=difference.regions,
        )
        if own.heatmap:
            heatmap = files.save_capture(files.path_for("heatmap.png"), difference.heatmap(own.tile))
            self.comparison = self.comparison._replace(heatmap=heatmap)

    def _verdict(self, ratio: float, *, new_error: bool) -> Literal["stable", "drift", "regression"]:
        if new_error or (ratio and ratio >= self._own.regression_from):
            return "regression"
        return "drift" if self.comparison.changed_text or (ratio and ratio >= self._own.stable_below) else "stable"

    async def _describe(self, before: bytes, after: bytes, zones: list[Zone], model: "Model") -> None:
        from cdp_driver.actions.visual_click import asking_model
        from vision.describe import describe_change
        from vision.paint import mask

        with asking_model():
            change = await describe_change(model, mask(before, zones), mask(after, zones), self._own.question)
        self.comparison = self.comparison._replace(description=(change.changed, change.description))


def _zones(camera: "Camera", rects: "list[Rect]") -> list[Zone]:
    return [(x - 1, y - 1, width + 2, height + 2) for x, y, width, height in map(camera.box, rects)]


def _word(camera: "Camera", word: "PlacedWord") -> Word:
    x, y, width, height = camera.box(word.rect)
    return Word(word.text, x + width // 2, y + height // 2, word.within)
