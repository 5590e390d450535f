"""`--enregistrer`: note each step in words that another run can follow, and add them to a scenario."""

from contextlib import suppress

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.lasting import Lasting, lasting_locator
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.actions.runtime.step import Step
from cdp_driver.actions.runtime.witness import Role, Witness
from cdp_driver.errors import Gone, Json
from cdp_driver.keyboard import parse_chord
from cdp_driver.page.frame import Element, Frame
from cdp_driver.run.plan import Plan
from cdp_driver.scenario import rewrite
from cdp_driver.scenario.actions import Action, Fill, Name, Number, Press, Renumber, Secret, Selector, Type, VisualClick
from cdp_driver.scenario.append import append_actions

NOTHING = Selector(":not(*)")  # A replay must stop at a step that could not be recorded, not pass over it.


class Recorder(Witness):
    def __init__(self, context: Context, plan: Plan) -> None:
        self._window, self._redact, self._plan = context.window, context.redactor.text, plan
        self._start: str | None = None
        self._actions: list[tuple[int, Json]] = []
        self.reasons: list[str] = []
        # Of the step under way.
        self._elements: dict[Role, Element] = {}
        self._locators: dict[Role, Lasting | None] = {}
        self._secret_key: str | None = None

    async def page_opened(self) -> None:
        self._start = self._plan.url or self._window.tab.main.url

    async def step_begins(self, step: Step) -> None:
        self._elements, self._locators, self._secret_key = {}, {}, None
        if _types_text(step.action) and not step.action.locators:
            with step.answering():
                found = await step.tab.spare(_focused_password, list(step.tab.frames.values()))
                if field := next(filter(None, found), None):
                    await self._note(step, "target", field, unnamed=True)

    async def element_found(self, step: Step, role: Role, element: Element) -> None:
        if self._elements.get(role) != element:
            given = getattr(step.action, role)
            await self._note(step, role, element, unnamed=isinstance(given, Number))

    async def _note(self, step: Step, role: Role, element: Element, *, unnamed: bool) -> None:
        if _types_text(step.action):
            self._secret_key = await element.call("recording.secretKey")
        if unnamed:
            self._locators[role] = await lasting_locator(step.tab, element, self._redact)
        self._elements[role] = element

    def step_failed(self, result: StepResult) -> None:
        if result.input_sent and result.action.mutative:
            self.reasons.append(f"Action {result.position} failed and is not recorded, though its input was sent.")

    async def step_done(self, result: StepResult) -> None:
        action, position = result.action, result.position
        if isinstance(action, Renumber) or position < self._plan.first_action:
            return
        words, doubts = rewrite.words_of(action), []
        if self._secret_key:
            words = rewrite.with_secret(words, self._secret_key)
        for role, found in self._locators.items():
            locator, doubt = _judged(found, frames=rewrite.takes_frames(words))
            words = (rewrite.with_target if role == "target" else rewrite.with_destination)(words, locator)
            doubts += [doubt] if doubt else []
        if isinstance(action, VisualClick):
            doubts.append("A replay will need a vision model.")
        if doubts:
            words = rewrite.with_comment(words, " ".join(doubts))
        if self._secret_key:
            if self._actions and self._actions[-1][1] == words:
                return  # One more key of the same password.
            doubts.append(f"Its password is not in the file: store it as {self._secret_key} (diwall secrets set).")
        self.reasons += [f"Action {position}, as recorded: {doubt}" for doubt in doubts]
        self._actions.append((position, words))

    def write(self, path: str) -> str | None:
        """Masked only now, when every secret of the call is known. None if no page was opened."""
        if not (self._start or "").startswith(("http", "file")):
            if self._actions:
                self.reasons.append("Nothing was recorded: the call began on a page that has no URL.")
            return None
        assert self._start
        head = self._masked("The URL", rewrite.head_of(self._start, self._plan.options))
        actions = [self._masked(f"Action {position}", words) for position, words in self._actions]
        return append_actions(path, head, actions, loaded=bool(self._plan.url))

    def _masked(self, what: str, words: Json) -> Json:
        if (shown := rewrite.masked(words, self._redact)) != words:
            self.reasons.append(f"{what} held a secret, which the recording lacks: mend it before a replay.")
        return shown


def _types_text(action: Action) -> bool:
    """Text that is written out in the scenario."""
    if isinstance(action, Fill):
        return not isinstance(action.value, Secret) and action.value != ""
    if isinstance(action, Press):
        held, key = parse_chord(action.chord)
        return len(key.key) == 1 and all(modifier.key == "Shift" for modifier in held)
    return isinstance(action, Type)


async def _focused_password(frame: Frame) -> Element | None:
    with suppress(Gone):
        if (key := await frame.call("recording.focusedPassword")) is not None:
            return await frame.element(key)
    return None


def _judged(found: Lasting | None, *, frames: bool) -> tuple[Name | Selector, str | None]:
    """The locator to record, and what its reader should know. `frames`: the action takes a selector in a frame."""
    if not found or (isinstance(found.locator, Selector) and found.locator.frames and not frames):
        return NOTHING, "No name or selector reaches this control, so a replay stops here. Give it a target."
    if not isinstance(found.locator, Selector):
        return found.locator, None
    by = "its position, which a new layout or another row will shift" if found.positional else "a selector"
    return found.locator, f"No name singles this control out, so it is found by {by}."
