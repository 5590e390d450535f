"""Actions as typed values: what a scenario's words come down to."""

from collections.abc import Mapping
from typing import ClassVar, Literal, NamedTuple, dataclass_transform

Button = Literal["left", "right", "middle"]
ElementState = Literal["present", "visible", "absent"]


class Name(NamedTuple):
    """A control in the words of its mark. What is None may be anything."""

    text: str | None
    role: str | None = None
    context: str | None = None

    def __str__(self) -> str:
        text, context = self.text is not None and f'"{self.text}"', self.context and f'in "{self.context}"'
        return " ".join(word for word in (self.role, text, context) if word)


class Number(NamedTuple):
    value: int
    guard: Name | None = None  # What the caller takes it to be.


class Selector(NamedTuple):
    text: str
    frames: tuple[str, ...] = ()  # The selectors of the frames that it lies in, outermost first.


Locator = Number | Selector | Name  # How an action says which element it means.
Offset = tuple[float, float]  # CSS pixels from the top left corner of a target or, with none, of the viewport.


class Secret(NamedTuple):
    key: str
    one_time: bool  # The stored value is the seed of a one-time code.


class Assertion(NamedTuple):
    kind: Literal["equals", "contains", "matches"]
    expected: object


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Frozen:
    """A frozen dataclass to the type checker. Real ones would take 20 ms to define, before the browser can start."""

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


class Action(Frozen):
    mutative: ClassVar[bool] = False  # It may change something on the server.
    passive: ClassVar[bool] = False  # It only waits or looks, so it is never "the last action" of a wait.
    waits: ClassVar[bool] = False  # Time passes in it, which captures at an interval can show.

    type: str  # The scenario's word for it, which the result and the journal repeat.
    words: Mapping[str, object] = {}  # As the scenario gave it, for a recording.
    timeout_ms: int | None = None
    accepts_dialog: bool | None = None  # None leaves each kind of dialog its default answer.
    prompt_text: str | None = None
    capture_interval: int | None = None  # In seconds.

    @property
    def locators(self) -> list[Locator]:
        return [field for field in vars(self).values() if isinstance(field, Locator)]


class Click(Action):
    mutative = True
    target: Locator | None
    offset: Offset | None = None
    button: Button = "left"
    count: int = 1
    force: bool = False
    times: int = 1


class ClickOrScript(Click):
    """A script clicks where the pointer cannot."""


class VisualClick(Action):
    mutative = True
    description: str
    button: Button = "left"
    count: int = 1


class Fill(Action):
    mutative = True
    target: Locator
    value: str | tuple[str, ...] | Secret
    force: bool = False


class FillRelayedCode(Fill):
    """Its value is the ntfy topic on which a person is asked for the code."""

    seconds: int


class Press(Action):
    mutative = True
    chord: str
    target: Locator | None = None
    times: int = 1


class Type(Action):
    mutative = True
    text: str
    target: Locator | None = None


class Hover(Action):
    target: Locator | None
    offset: Offset | None = None
    force: bool = False


class Drag(Action):
    mutative = True
    target: Locator | None
    destination: Locator | None
    offset: Offset | None = None
    destination_offset: Offset | None = None


class Upload(Action):
    mutative = True
    target: Locator
    paths: tuple[str, ...]


class Scroll(Action):
    pixels: int | None
    target: Locator | None


class Navigate(Action):
    url: str


class GoBack(Action):
    pass


class SwitchTab(Action):
    index: int


class Capture(Action):
    passive = True
    name: str
    numbered: bool
    target: Locator | None = None


class Renumber(Action):
    passive = True


class HideOverlay(Action):
    passive = True
    selector: str


class Evaluate(Action):
    mutative = True
    script: str
    assertion: Assertion | None


class CheckErrors(Action):
    passive = True


class SendCommand(Action):
    mutative = True
    method: str
    params: Mapping[str, object] | None


class WaitForElement(Action):
    passive = waits = True
    target: Selector | Name
    state: ElementState
    delay_ms: int = 0


class WaitForText(Action):
    passive = waits = True
    text: str


class WaitForUrl(Action):
    passive = waits = True
    part: str
    must_change: bool


class WaitForNavigation(Action):
    passive = waits = True


class WaitForQuietNetwork(Action):
    passive = waits = True


class Pause(Action):
    passive = waits = True
    milliseconds: int
