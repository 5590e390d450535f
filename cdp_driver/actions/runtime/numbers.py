"""The latest numbering of each tab, and how ids were resolved against it."""

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from cdp_driver.errors import Json
from cdp_driver.page.frame import Element
from cdp_driver.page.tab import Tab
from som import marks
from som.frames import Rect

if TYPE_CHECKING:
    from som.format1 import Print
    from som.history import History
    from som.numbering import Numbering


class Resolution(Enum):
    """Which numbering an id was taken to mean."""

    MARKED = auto()  # One of this very document.
    RESUMED = auto()  # That of a resumed session.
    UNSEEN = auto()  # A fresh one, since there was no other.
    RAW = auto()  # A fresh one, on request.


class Reference(NamedTuple):
    document: str
    numbering: "Numbering"
    whole: bool  # It covers the page, not the viewport.
    prints: "dict[int, Print] | None" = None  # From a session of format 1. Each joins the numbering once it has fitted.

    @property
    def resolution(self) -> Resolution:
        return Resolution.MARKED if self.numbering.marked else Resolution.RESUMED


class Numbers:
    def __init__(self) -> None:
        self.wanted = False  # Evidence takes time, so it is taken only for someone who will use a number.
        self.seen_only = False  # A number needs a look at this very document: the page is never numbered afresh for it.
        self.lasting = False  # A control keeps its number from one look to the next.
        self.resolution: Resolution | None = None
        self.drifted: list[int] = []
        self.opening: tuple[str, marks.Survey | None] | None = None  # The document before the first step, numbered.
        self._outside: dict[str, int] = {}  # How many controls lay out of view, by document.
        self._references: dict[str, Reference] = {}
        self._reached: list[tuple[History, set[str]]] = []  # The parts that the step under way is aimed at.

    def reference(self, tab: Tab) -> Reference | None:
        reference = self._references.get(tab.id)
        return reference if reference and reference.document == tab.main.document else None

    def outside(self, tab: Tab) -> int:
        return self._outside.get(tab.main.document, 0)

    async def renew(self, tab: Tab, whole: Rect | None, *, mute: bool = False) -> marks.Survey:
        document = tab.main.document
        earlier = reference.numbering if (reference := self.reference(tab)) and reference.numbering.marked else None
        script, carried = "evidence.survey" if self.wanted else "marks.survey", self.lasting and earlier
        found = await marks.survey(tab, whole, script, mute=mute, unmarked=bool(carried))
        self._outside[document] = found.outside
        if self.wanted:
            from som.numbering import take

            numbering = take(tab, found)
            if carried:
                from som.lasting import carry_over

                borne = {place: mark.borne for place, mark in found.numbered().items() if mark.borne}
                found = found._replace(numbers=carry_over(carried, numbering, borne, len(found.marks)))
            numbering.highest = max(numbering.highest, earlier.highest if earlier else 0)
            self._references[tab.id] = Reference(document, numbering, bool(whole))
        await marks.assign(tab, found)
        return found

    # A record may change by the caller's own action, so each action is noted under the parts that it reaches.

    async def approach(self, tab: Tab, element: Element, known: set[str]) -> None:
        """`known`: the handles that the element's parts had at the look, if it was found by its number."""
        if self.wanted and (reference := self.reference(tab)):
            from som.sightings import handles_around

            history = reference.numbering.history
            self._reached.append((history, known | await handles_around(element.frame, element.key, history)))

    def note_contact(self) -> None:
        """The pointer or the focus has come to the step's targets."""
        for history, handles in self._reached:
            history.approached |= handles

    def note_use(self) -> None:
        for history, handles in self._reached:
            history.used |= handles

    def end_step(self, *, used: bool) -> None:
        self.note_contact()
        if used:
            self.note_use()
        self._reached.clear()

    # Between calls

    def export(self, tab: Tab) -> Json | None:
        """The numbering of this very document, for the next call."""
        reference = self.reference(tab)
        if not reference or not reference.numbering.marked:
            return None
        from som import stored

        return stored.export(reference.numbering) | {"whole": reference.whole}

    def inherit(self, tab: Tab, exported: Json, *, marked: bool) -> None:
        from som import stored

        numbering, prints = stored.load(exported, marked=marked)
        self._references[tab.id] = Reference(tab.main.document, numbering, exported["whole"], prints)
