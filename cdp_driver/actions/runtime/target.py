"""The target of an action, by number or by selector, and the point at which it can be hit."""

from cdp_driver.actions.runtime.selectors import enter_frames, evidence, select
from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.page.frame import Element, Frame
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import Point
from cdp_driver.page.screenshot import extent
from som.wording import cut, to_wire

LOOK_AGAIN = "Nothing was done. Look again with --som, and use the new number."


class Target:
    def __init__(self, step: Step, spec: Json | None = None, account_key: str = "cible") -> None:
        self._step, self._spec, self._account_key = step, spec or step.action, account_key
        self._redact = step.stage.redactor.text
        # A number belongs to the document of this moment, however long the retries take.
        self._tab = tab = step.stage.tab
        self._document = tab.main.document
        self._reference = None if step.stage.options.raw_numbers else step.stage.numbers.reference(tab)
        self._pinned: Element | None = None

    @classmethod
    def of(cls, step: Step) -> "Target | None":
        """For an action whose target is optional."""
        return cls(step) if "id" in step.action or "selecteur" in step.action else None

    def __str__(self) -> str:
        return f"Number {self._spec['id']}" if "id" in self._spec else str(self._spec["selecteur"])

    async def find(self) -> Element:
        spec = self._spec
        if "id" in spec:
            element = await self._by_number(spec["id"])
        else:
            path = spec.get("iframe_chemin") or ([spec["iframe_selecteur"]] if "iframe_selecteur" in spec else [])
            frame = await enter_frames(self._step.stage.tab.main, path, self._redact)
            element = await select(frame, spec["selecteur"], self._redact)
        # Not waited for: its reply comes before that of whatever is next asked of the element.
        element.world.start("aim.describe", element.key).then(self._name)
        return element

    def _name(self, reply: Json) -> None:
        if "exceptionDetails" not in reply:
            mark = to_wire(reply["result"]["value"], self._redact)
            named = {key: self._spec[key] for key in ("id", "selecteur") if key in self._spec}
            self._step.account[self._account_key] = named | {"role": mark["role"], "texte": mark["texte"]}

    async def aim(self, element: Element, **options: bool) -> Point:
        found = await pointer.aim(element, **options)
        if found.state != "ready":
            raise self.obstacle(found)
        return found.point

    async def reach(self, **options: bool) -> tuple[Element, Point]:
        async def attempt() -> tuple[Element, Point]:
            element = await self.find()
            return element, await self.aim(element, **options)

        return await self._step.retry(attempt)

    def obstacle(self, found: pointer.Aim) -> Failure:
        if found.state == "gone" and "id" in self._spec:
            return (Failure if self._pinned else NotYet)(Code.NUMBER_LOST, f"{self} has left the page. {LOOK_AGAIN}")
        if found.state == "gone":
            return NotYet(Code.NOT_FOUND, f"{self} keeps leaving the page.")
        if found.state == "disabled":
            return NotYet(Code.DISABLED, f"{self} is disabled. Do first what the page needs to enable it.")
        if found.cover:
            cover = evidence(found.cover, self._redact)
            name = cover["selecteur"] + (f' "{cover["texte"]}"' if "texte" in cover else "")
            message = f"{self} is covered by {name}. Close that, or hide it with nettoyer_overlay."
            return NotYet(Code.HIDDEN, message, couvert_par=cover)
        state = "keeps moving" if found.state == "moving" else "is not visible. Open what holds it first"
        return NotYet(Code.HIDDEN, f"{self} {state}.")

    async def _by_number(self, number: int) -> Element:
        from som.numbering import Lost, resolve

        stage, tab, reference = self._step.stage, self._tab, self._reference
        fresh = "brut" if stage.options.raw_numbers else "brut_sans_reference"
        stage.numbers.resolution = reference.resolution if reference else fresh
        if stage.tab is not tab or tab.main.document != self._document:
            raise Failure(Code.NUMBER_LOST, f"The page was replaced before number {number} could be used. {LOOK_AGAIN}")
        if self._pinned:
            return self._pinned
        whole = reference.whole if reference else stage.options.full_page
        area = (await extent(tab, whole=True)).area if whole else None
        try:
            found = await resolve(tab, reference and reference.numbering, number, area)
        except Lost as lost:
            candidates = [{"texte": cut(self._redact(text), 160)} for text in lost.candidates[:10]]
            kind = Failure if lost.final else NotYet
            raise kind(Code.NUMBER_LOST, f"{self}: {lost}. {LOOK_AGAIN}", candidats=candidates) from None
        if found.drifted and number not in stage.numbers.drifted:
            stage.numbers.drifted.append(number)
        assert isinstance(found.frame, Frame)
        element = await found.frame.element(found.key)
        if not reference:
            self._pinned = element  # Numbered again after a scroll, it would be another.
        return element
