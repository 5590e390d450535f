"""From a number to its element, or to the reason why it has none."""

from cdp_driver.actions.runtime.numbers import Reference, Resolution, area_of
from cdp_driver.actions.runtime.patience import SECONDS, Patience
from cdp_driver.actions.runtime.step import NotYet, Step
from cdp_driver.errors import Code, Failure
from cdp_driver.page.frame import Element, Frame
from cdp_driver.text import cut
from som import marks
from som.changes import Change
from som.evidence import Evidence
from som.match import Seen, identities
from som.numbering import Lost, Numbering, adopt, has_drifted, recall_texts, resolve
from som.sightings import Node

LOOK_AGAIN = "This action was not done. Look again, and use the numbers of that look."
UNCHECKED = (
    "Number {} was checked against no look (brut_sans_reference): it reached whichever control has it now."
    " Check what it reached, or act by name."
)
TICKING_SECONDS = 2.4  # The patience where only digits differ: a clock of seconds must be seen to tick twice.


class NumberFinder:
    """Serves one step. The number belongs to the document of the step's start, however long the retries take."""

    def __init__(self, step: Step, number: int) -> None:
        self._step, self._number, self._numbers = step, number, step.context.numbers
        self._tab, self._document = step.tab, step.tab.main.document
        self._reference = None if step.options.raw_numbers else self._numbers.reference(step.tab)
        fresh = Resolution.RAW if step.options.raw_numbers else Resolution.UNSEEN
        self._resolution = self._reference.resolution if self._reference else fresh
        self._patience = Patience(step.tab)
        self._last_refused: Evidence | None = None

    @property
    def may_count(self) -> bool:
        """Whether the check at the press lets digits differ. A fast clock would otherwise fail it every time."""
        assert self._reference
        numbering = self._reference.numbering
        return bool(numbering.history.beats or numbering.seen[self._number].evidence.id)

    async def find(self) -> Element:
        self._numbers.resolution = self._resolution
        if self._step.tab is not self._tab or self._tab.main.document != self._document:
            raise self._refusal("the page was replaced before it could be used")
        if not self._reference:
            node = await self._number_afresh()
        elif self._number in self._reference.numbering.seen:
            node = await self._resolve(self._reference)
        else:
            node = await self._match_print(self._reference)
        assert isinstance(node.frame, Frame)
        return await node.frame.element(node.key)

    async def _resolve(self, reference: Reference) -> Node:
        numbering = reference.numbering
        found = await resolve(self._tab, numbering, self._number)
        if isinstance(found, Lost):
            raise await self._lost(found, numbering)
        if found.untold:
            await self._tell(found.untold, numbering)
        is_remembered = self._resolution in (Resolution.MARKED, Resolution.RESUMED) and not numbering.lasting
        if is_remembered and self._number not in self._numbers.drifted:
            area = await area_of(self._tab, whole=reference.whole)
            if await has_drifted(self._tab, found.node, self._number, area):
                self._numbers.drifted.append(self._number)
        return found.node

    async def _tell(self, change: Change, numbering: Numbering) -> None:
        """Once a call, however many numbers stand near it."""
        from som.refusal import spelled

        if (change.went, change.came) not in self._numbers.told:
            await self._recall(change, numbering)
            what = spelled(change, numbering.history.texts, self._shown)
            self._numbers.told.add((change.went, change.came))
            self._step.reasons.append(
                f"Number {self._number}, of action {self._step.position}: since the look, {what}."
            )

    async def _recall(self, change: Change | None, numbering: Numbering) -> None:
        texts = numbering.history.texts
        if numbering.marked and not (change and change.went.text in texts and change.came.text in texts):
            await recall_texts(self._tab, numbering.history)

    async def _number_afresh(self) -> Node:
        if self._numbers.seen_only and self._resolution is Resolution.UNSEEN:
            raise self._refusal("no look has numbered this document, so it means nothing here")
        whole = self._step.options.full_page
        fresh = await marks.locate(self._tab, await area_of(self._tab, whole=whole))
        if self._number > len(fresh.marks):
            raise self._out_of_range(len(fresh.marks))
        mark = fresh.marks[self._number - 1]
        if self._resolution is Resolution.UNSEEN and not self._numbers.unchecked:
            self._numbers.unchecked = True
            self._step.reasons.append(UNCHECKED.format(self._number))
        # From here on the number means this control: numbered again after a scroll, it would be another.
        node, numbering = Node.of(mark.frame, mark.key), Numbering(marked=False)
        await adopt(self._tab, numbering, {self._number: node})
        self._reference = Reference(self._document, numbering, whole)
        return node

    async def _match_print(self, reference: Reference) -> Node:
        if reference.numbering.lasting:
            raise self._refusal("no control has it")
        if not reference.prints or self._number not in reference.prints.numbers:
            highest = max(reference.prints.numbers if reference.prints else reference.numbering.seen, default=0)
            raise self._out_of_range(highest)
        await self._numbers.upgrade(self._tab, {self._number})
        if not (node := reference.numbering.nodes.get(self._number)):
            cause = "its session is of an older format, whose numbers act only on an unchanged page"
            raise self._refusal(cause, NotYet if self._patience.lasts() else Failure)
        return node

    async def _lost(self, lost: Lost, numbering: Numbering) -> Failure:
        from som.refusal import explain, summary

        change, history = lost.ruling and lost.ruling.gravest, numbering.history
        now = lost.nearest[0] if change else None
        if self._last_refused and now:
            history.watch(self._last_refused, now)
        self._last_refused = now
        may_tick = change and change.what == "digits" and change.where in ("row", "record")
        if self._patience.lasts(TICKING_SECONDS if may_tick else SECONDS) and not self._step.late:
            return self._refusal("it is not as it was at the look", NotYet)
        await self._recall(change, numbering)
        if now and self._numbers.lasting:
            # The look that follows may not show this control, but the refusal says what has changed for it.
            seen = lost.seen
            numbering.seen[self._number] = Seen(
                now, seen.twinned, seen.crowded, seen.origin or identities(seen.evidence)
            )
        records = [cut(self._step.redact(summary(new, history.texts)), 160) for new in lost.nearest[:10]]
        return self._refusal(explain(lost, history.texts, self._shown), records=records)

    def _shown(self, text: str) -> str:
        return cut(self._step.redact(text))

    def _out_of_range(self, count: int) -> Failure:
        if self._number <= count:
            return self._refusal("its frame went away while it was being numbered")
        return self._refusal(f"the numbers go from 1 to {count}" if count else "no control has a number")

    def _refusal(self, cause: str, kind: type[Failure] = Failure, records: list[str] | None = None) -> Failure:
        advice = "This action was not done." if self._numbers.lasting else LOOK_AGAIN
        return kind(Code.NUMBER_LOST, f"Number {self._number}: {cause}. {advice}", records=records or [])
