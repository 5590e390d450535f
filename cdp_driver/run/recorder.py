"""`--enregistrer`: note each step in words that another run can follow, and add them to a scenario."""

from contextlib import suppress

from cdp_driver.actions.runtime.context import Context
from cdp_driver.actions.runtime.lasting import Lasting, lasting_locator
from cdp_driver.actions.runtime.result import StepResult
from cdp_driver.actions.runtime.step import Role, Step, Witness
from cdp_driver.errors import Failure, Gone, Json
from cdp_driver.keyboard import parse_chord
from cdp_driver.page.frame import Element, Frame
from cdp_driver.run.plan import Plan
from cdp_driver.scenario import rewrite
from cdp_driver.scenario.actions import Action, Fill, Press, Renumber, Secret, Type, VisualClick
from cdp_driver.scenario.append import Appender, last_action
from cdp_driver.scenario.locators import Name, Number, Selector
from cdp_driver.secrets.tokens import holds_token

NOTHING = Selector(":not(*)")  # A replay must stop at a step that could not be recorded, not pass over it.
KILLED = "The call was killed during this step, which may not have taken effect."


class Recorder(Witness):
    def __init__(self, context: Context, plan: Plan, path: str) -> None:
        self._window, self._redact, self._plan = context.window, context.redactor.text, plan
        self._start: str | None = None
        self._actions: list[tuple[int, Json]] = []
        self._path, self._file = path, Appender(path, loaded=bool(plan.url))
        self._with_secret: list[str] = []  # The parts of the last write that a secret was masked in.
        self._with_token: list[str] = []  # Those whose URL has a token. It is not masked, since a replay needs it.
        self.reasons: list[str] = []
        # Of the step under way.
        self._elements: dict[Role, Element] = {}
        self._locators: dict[Role, Lasting | None] = {}
        self._secret_key: str | None = None

    async def page_opened(self) -> None:
        self._start = self._plan.url or self._window.tab.main.url
        if KILLED in str(last_action(self._path).get("commentaire")):
            self.reasons.append(
                f"A call was killed during the last action that {self._path} had. "
                "Remove that action if it took no effect, or if you have done it again."
            )
        self._write([])

    async def step_begins(self, step: Step) -> None:
        self._elements, self._locators, self._secret_key = {}, {}, None
        if _types_text(step.action) and not step.action.locators:
            with step.answering():
                found = await step.tab.ask_each(_focused_password, list(step.tab.frames.values()))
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

    def input_begins(self, step: Step) -> None:
        """Written ahead, since a kill may come at any instant after the input."""
        if self._is_new(step.position, step.action):
            words, doubts = self._words_of(step.action)
            self._write([*self._actions, (step.position, rewrite.with_comment(words, " ".join([KILLED, *doubts])))])

    def step_failed(self, result: StepResult) -> None:
        if result.input_sent and result.action.mutative:
            self.reasons.append(f"Action {result.position} failed and is not recorded, though its input was sent.")
        with suppress(Failure):  # The last write tells of a full disk.
            self._write(self._actions)

    async def step_done(self, result: StepResult) -> None:
        if self._is_new(result.position, result.action):
            self._add(result.position, result.action)
            self._write(self._actions)

    def finish(self) -> str | None:
        """Writes once more, now that every secret of the call is known. None if no page was opened."""
        if not (written := self._write(self._actions)):
            if self._actions:
                self.reasons.append("Nothing was recorded: the call began on a page that has no URL.")
            return None
        self.reasons += [
            f"{what} held a secret, which the recording lacks: mend it before a replay." for what in self._with_secret
        ]
        self.reasons += [
            f"{what} holds what looks like a token or a key: guard the recording as you would that."
            for what in self._with_token
        ]
        return written

    def _is_new(self, position: int, action: Action) -> bool:
        return position >= self._plan.first_action and not isinstance(action, Renumber)

    def _words_of(self, action: Action) -> tuple[Json, list[str]]:
        """The step under way as it is to be recorded, and what its reader should know."""
        words, doubts = rewrite.words_of(action), []
        if self._secret_key:
            words = rewrite.with_secret(words, self._secret_key)
        for role, found in self._locators.items():
            locator, doubt = _locator_and_doubt(found, frames=rewrite.takes_frames(words))
            words = (rewrite.with_target if role == "target" else rewrite.with_destination)(words, locator)
            doubts += [doubt] if doubt else []
        if isinstance(action, VisualClick):
            doubts.append("A replay will need a vision model.")
        return words, doubts

    def _add(self, position: int, action: Action) -> None:
        words, doubts = self._words_of(action)
        if doubts:
            words = rewrite.with_comment(words, " ".join(doubts))
        if self._secret_key:
            if self._actions and self._actions[-1][1] == words:
                return  # One more key of the same password.
            doubts.append(f"Its password is not in the file: store it as {self._secret_key} (diwall secrets set).")
        self.reasons += [f"Action {position}, as recorded: {doubt}" for doubt in doubts]
        self._actions.append((position, words))

    def _write(self, actions: list[tuple[int, Json]]) -> str | None:
        if not (self._start and self._start.startswith(("http", "file"))):
            return None
        self._with_secret, self._with_token = [], []
        head = self._masked("The URL", rewrite.head_of(self._start, self._plan.options))
        return self._file.write(head, [self._masked(f"Action {position}", words) for position, words in actions])

    def _masked(self, what: str, words: Json) -> Json:
        shown = rewrite.masked(words, self._redact)
        if shown != words:
            self._with_secret.append(what)
        if holds_token(shown.get("url", "")):
            self._with_token.append(what)
        return shown


def _types_text(action: Action) -> bool:
    """Whether the action holds the text that it types, which would be a password in clear in a password field."""
    if isinstance(action, Fill):
        return not isinstance(action.value, Secret) and action.value != ""
    if isinstance(action, Press):
        held, key = parse_chord(action.chord)
        return len(key.key) == 1 and all(modifier.key == "Shift" for modifier in held)
    return isinstance(action, Type)


async def _focused_password(frame: Frame) -> Element | None:
    with suppress(Gone):
        key = await frame.call("recording.focusedPassword")
        if key is not None:
            return await frame.element(key)
    return None


def _locator_and_doubt(found: Lasting | None, *, frames: bool) -> tuple[Name | Selector, str | None]:
    """The locator to record, and what its reader should know. `frames`: the action takes a selector in a frame."""
    if not found or (isinstance(found.locator, Selector) and found.locator.frames and not frames):
        return NOTHING, "No name or selector reaches this control, so a replay stops here. Give it a target."
    if not isinstance(found.locator, Selector):
        return found.locator, None
    by = "its position, which a new layout or another row will shift" if found.positional else "a selector"
    return found.locator, f"No name singles this control out, so it is found by {by}."
