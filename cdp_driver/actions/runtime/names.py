"""From a name to its one control, or to the reason why there is none."""

from contextlib import suppress

from cdp_driver.actions.runtime.patience import Patience
from cdp_driver.actions.runtime.step import IMPATIENT_SECONDS, NotYet, Step
from cdp_driver.errors import Code, Failure, Gone
from cdp_driver.page.frame import Element, Frame
from cdp_driver.page.input import pointer
from cdp_driver.page.input.events import delivered, mouse
from cdp_driver.page.tab import Tab
from cdp_driver.scenario.locators import Name
from cdp_driver.text import Redact, cut, quoted
from som import search
from som.marks import Facts

PLAIN_TEXT = "#text"  # The role by which search.js is asked for text.


async def matches(tab: Tab, name: Name) -> list[search.Match]:
    return (await search.search(tab, [wording(name)]))[0]


class NameFinder:
    """Serves one step."""

    def __init__(self, step: Step, name: Name) -> None:
        self._step, self._name, self._patience = step, name, Patience(step.tab)
        self._hovered: set[Element] = set()
        self._mention: str | None = None

    async def find(self) -> Element:
        step, name = self._step, self._name
        found = await matches(step.tab, name)
        if all(match.mentioned or match.by_alias for match in found) and await self._hover_record():
            step.extend(IMPATIENT_SECONDS)
            raise NotYet(Code.NOT_FOUND, f"No control fits {name}, even with the pointer on its record.")
        if not found and name.text and not name.role and step.action.takes_plain_text:
            found = await matches(step.tab, name._replace(role=PLAIN_TEXT))
        if len(found) != 1:
            raise await self._failure(found)
        assert isinstance(found[0].frame, Frame)
        element = await found[0].frame.element(found[0].key)
        await self._note_mention(element if found[0].mentioned else None)
        return element

    async def _note_mention(self, element: Element | None) -> None:
        step = self._step
        if self._mention in step.reasons:
            step.reasons.remove(self._mention)
        if element:
            if self._hovered and self._patience.lasts() and not step.late:
                raise NotYet(Code.NOT_FOUND, f"No control fits {self._name}.")  # A better one may be fading in.
            reached = spelled(await element.call("context.hit"), step.redact)
            self._mention = (
                f"Action {step.position} reached {reached}, whose record only mentions"
                f" {quoted(cut(step.redact(self._name.context or '')))}. No record has those words in its title."
            )
            step.reasons.append(self._mention)

    async def _hover_record(self) -> bool:
        """A row may show its buttons only under the pointer. Gives whether there was such a row to try."""
        tab = self._step.tab
        if tab.touch:
            return False

        async def hiding_in(frame: Frame) -> list[Element]:
            return [await frame.element(key) for key in await frame.call("search.hiding", wording(self._name))]

        records = [one for some in await tab.ask_each(hiding_in, list(tab.frames.values())) for one in some or ()]
        if len(records) != 1 or records[0] in self._hovered:
            return False
        self._hovered.add(records[0])
        with suppress(Gone):
            aim = await pointer.aim(records[0], passive=True)
            if aim.state == "ready":
                await delivered(mouse(tab.session, "mouseMoved", aim.point))
                return True
        return False

    async def _failure(self, found: list[search.Match]) -> Failure:
        step, name = self._step, self._name
        may_change = self._patience.lasts() if found else step.may_appear(self._patience)
        # What to list takes time to work out, and is of use only once the wait is over.
        if may_change and not step.late:
            return NotYet(Code.AMBIGUOUS if found else Code.NOT_FOUND, f"{len(found)} controls fit {name}.")
        if found:
            message = f"{len(found)} controls fit {name}. Add the role or the context of one of them."
            return Failure(Code.AMBIGUOUS, message, candidates=await search.describe(found))
        nearest = await search.nearest(step.tab, wording(name))
        listed = ", ".join(spelled(facts, step.redact) for facts in nearest[:3])
        advice = f"The nearest: {listed}." if nearest else "The page shows no control."
        if await step.tab.main.call("search.countCutOff", wording(name)):
            advice = f"The page has one, but it is cut off where no scroll reaches it. {advice}"
        return Failure(Code.NOT_FOUND, f"No control fits {name}. {advice}", candidates=nearest)


async def fits(element: Element, name: Name) -> bool:
    """Whether these are the element's words, whatever else they fit."""
    return bool(await element.call("search.fits", wording(name)))


async def describe(element: Element, redact: Redact) -> str:
    return spelled((await element.frame.call("search.describe", [element.key]))[0], redact)


def spelled(facts: Facts, redact: Redact) -> str:
    """As in `button "Delete" (Order 1042)`."""
    context = f" ({cut(redact(facts['context']))})" if facts.get("context") else ""
    return f"{facts['role']} {quoted(cut(redact(facts['name'])))}{context}"


async def lasting_name(tab: Tab, element: Element, redact: Redact) -> Name | None:
    """The sturdiest words that single the element out now, if any do. Words that hold a secret are never used."""
    offer: search.Offer = await element.frame.inspect("search.offer", element.key)
    for one in offer["wordings"]:
        if all(redact(text) == text for text in one["texts"]):
            words = one["wording"]
            name = Name(words["name"], words["role"], words["context"], words["exact"])
            if [match[:3] for match in await matches(tab, name)] == [(element.frame, offer["key"], False)]:
                return name
    return None


def wording(name: Name) -> search.Wording:
    return {"name": name.text, "role": name.role, "context": name.context, "exact": name.exact}
