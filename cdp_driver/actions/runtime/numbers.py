"""The latest numbering of each tab, and how ids were resolved against it."""

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from cdp_driver.errors import Json
from cdp_driver.page.tab import Tab
from som import marks
from som.frames import Rect

if TYPE_CHECKING:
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

    @property
    def resolution(self) -> Resolution:
        return Resolution.MARKED if self.numbering.marked else Resolution.RESUMED


class Numbers:
    def __init__(self) -> None:
        self.wanted = False  # Fingerprints take time, so they are taken only for someone who will use a number.
        self.seen_only = False  # A number needs a look at this very document: the page is never numbered afresh for it.
        self.resolution: Resolution | None = None
        self.drifted: list[int] = []
        self._outside: dict[str, int] = {}  # How many controls lay out of view, by document.
        self._references: dict[str, Reference] = {}

    def reference(self, tab: Tab) -> Reference | None:
        reference = self._references.get(tab.id)
        return reference if reference and reference.document == tab.main.document else None

    def outside(self, tab: Tab) -> int:
        return self._outside.get(tab.main.document, 0)

    async def renew(self, tab: Tab, whole: Rect | None, *, mute: bool = False) -> marks.Survey:
        document = tab.main.document
        found = await marks.survey(tab, whole, "identity.survey" if self.wanted else "marks.survey", mute=mute)
        await marks.assign(tab, found)
        self._outside[document] = found.outside
        if self.wanted:
            from som import fingerprints
            from som.numbering import Numbering

            numbering = Numbering(len(found.marks), await fingerprints.take(tab, found), found)
            self._references[tab.id] = Reference(document, numbering, bool(whole))
        return found

    def export(self, tab: Tab) -> Json | None:
        """This call's own numbering of the page, for the next call."""
        reference = self.reference(tab)
        if not reference or not reference.numbering.elements:
            return None
        prints = {str(number): fingerprint for number, fingerprint in reference.numbering.prints.items()}
        return {"count": reference.numbering.total, "whole": reference.whole, "prints": prints}

    def inherit(self, tab: Tab, exported: Json, *, marked: bool) -> None:
        from som.numbering import Numbering

        prints = {int(number): fingerprint for number, fingerprint in exported["prints"].items()}
        numbering = Numbering(exported["count"], prints, marked=marked)
        self._references[tab.id] = Reference(tab.main.document, numbering, exported["whole"])
