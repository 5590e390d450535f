"""The one declaration of each action: its verbs, its short steps, its typed fields, and the function that performs it.

After a change here, `python -m cdp_driver.cli.tables` writes the tables of the manual and the guide anew.
"""

import os
import re
from collections.abc import Mapping
from typing import ClassVar, Literal, NamedTuple

from cdp_driver.config import limits
from cdp_driver.declared import Declared
from cdp_driver.errors import Json
from cdp_driver.keyboard import Key, parse_chord, parse_modifiers
from cdp_driver.scenario.language import PIXELS, SECRET, TOTP, Flag, Parameter, Short, Verb, derived, key, word
from cdp_driver.scenario.locators import (
    AWAITED,
    FRAME,
    PLACE,
    TARGET,
    Locator,
    Name,
    Offset,
    Selector,
    read_locator,
    read_offset,
)

Button = Literal["left", "right", "middle"]
ElementState = Literal["present", "visible", "absent"]
SECONDS = limits.TIMEOUT_MS // 1000
ASSERTIONS = ("attendu", "contient", "motif")
# An action takes one key at most of each group. A cible may stand beside an id, as its guard.
EXCLUSIVE = (("id", "id_som", "selecteur"), AWAITED, FRAME, ASSERTIONS)

# Fields that several actions have.
LOCATOR, OFFSET = derived(read_locator), derived(read_offset)
FORCE = key("force", "flag", "Skip the check that the target itself is hit", default=False)
TIMES = key(
    "fois",
    "integer",
    "Do it so many times, whatever changes around the control",
    default=1,
    bounds=(1, 1000),
    flags=(Flag("--times N"),),
)
BUTTON = word(
    "bouton",
    "The mouse button",
    {"gauche": "left", "droit": "right", "milieu": "middle"},
    default="left",
    flags=(Flag("--right", "droit"), Flag("--middle", "milieu")),
)
HOLD = key(
    "maintien_ms",
    "integer",
    "How long the button stays down at the press",
    default=0,
    bounds=(0, 60_000),
    flags=(Flag("--hold MS"),),
)
COUNT = key(
    "double", "flag", "Click twice", default=1, to=lambda double: 2 if double else 1, flags=(Flag("--double", True),)
)


class Secret(NamedTuple):
    key: str
    one_time: bool  # The stored value is the seed of a one-time code.


class Assertion(NamedTuple):
    kind: Literal["equals", "contains", "matches"]
    expected: object


class Action(Declared):
    verbs: ClassVar[tuple[Verb, ...]] = ()
    short: ClassVar[tuple[Short, ...]] = ()  # Its steps in `diwall do`. A subclass inherits none.
    function: ClassVar[str]  # Under `cdp_driver.actions`. It takes the step and the action.
    mutative: ClassVar[bool] = False  # It may change something on the server.
    passive: ClassVar[bool] = False  # It only waits or looks, so it is never "the last action" of a wait.
    waits: ClassVar[bool] = False  # Time passes in it, which captures at an interval can show.
    takes_plain_text: ClassVar[bool] = False  # If its name fits no control, a text of the page will do.

    type: str = ""  # The scenario's word for it, which the result and the journal repeat.
    words: Mapping[str, object] = {}  # As the scenario gave it, for a recording.
    timeout_ms: int | None = key(
        "timeout_ms", "integer", "In place of --timeout", default=None, bounds=(1, limits.TIMEOUT_MS)
    )
    comment: str = key("commentaire", "any text", "A note for the reader; ignored", default="")
    accepts_dialog: bool | None = None  # None leaves each kind of dialog its default answer.
    prompt_text: str | None = None
    capture_interval: int | None = None  # In seconds.

    @staticmethod
    def check(words: Json) -> None:
        """Raise ValueError if keys that are each sound do not go together."""

    @property
    def performer(self) -> str:
        return self.function

    @property
    def scripted_by(self) -> str | None:
        """The word of this action that runs a script in the page, which `--no-evaluer` forbids."""
        return None

    @property
    def locators(self) -> list[Locator]:
        return [field for field in vars(self).values() if isinstance(field, Locator)]


class Answering(Action):
    """An action that may open a dialog."""

    accepts_dialog: bool | None = word(
        "dialogue",
        "The answer to a confirm, a prompt or a question on leaving",
        {"accepter": True, "refuser": False},
        default=None,
        flags=(Flag("--accept", "accepter"),),
    )
    prompt_text: str | None = key(
        "reponse", "any text", "The text for a prompt", default=None, flags=(Flag("--answer TEXT"),)
    )


class Waiting(Action):
    passive = waits = True
    capture_interval: int | None = key(
        "interval_capture", "integer", "Capture every so many seconds; 0 for never", default=None, bounds=(0, SECONDS)
    )


# The pointer


class Click(Answering):
    verbs = (
        Verb("cliquer_som", 'Click by number. Also written `{"id": 7}`', ("id",), optional=("cible", "point")),
        Verb("cliquer", 'Click a target or a point. Also written `{"cible": "Save"}`', one_of=PLACE),
        Verb("cliquer_iframe", "Click in a frame, or in nested frames", ("selecteur",), FRAME, ("point",)),
    )
    short = (Short("click T", "Click"),)
    function, mutative = "click.click", True
    target: Locator | None = LOCATOR
    offset: Offset | None = OFFSET
    count: int = COUNT
    button: Button = BUTTON
    modifiers: tuple[Key, ...] = key(
        "modificateurs",
        "texts",
        "The keys to hold: Shift, Control, Alt, Meta or ControlOrMeta",
        default=(),
        to=parse_modifiers,
        flags=(Flag("--with KEY"),),
        check=parse_modifiers,
    )
    hold_ms: int = HOLD
    times: int = TIMES
    force: bool = FORCE
    or_script: bool = key("repli_js", "flag", "Click by script if the pointer cannot reach the target", default=False)

    @staticmethod
    def check(words: Json) -> None:
        once = not words.get("double") and words.get("fois", 1) == 1
        plain = once and "point" not in words and words.get("bouton", "gauche") == "gauche"
        if words.get("repli_js") and (not plain or words.get("modificateurs") or words.get("maintien_ms")):
            raise ValueError("repli_js stands in only for one plain click on a target")

    @property
    def performer(self) -> str:
        return "script_click.click_or_script" if self.or_script else self.function

    @property
    def scripted_by(self) -> str | None:
        return "repli_js" if self.or_script else None


class VisualClick(Answering):
    verbs = (Verb("cliquer_visuel", "Click what is described, where a vision model sees it"),)
    function, mutative = "visual_click.click_described", True
    description: str = key("description", "text", "What to find in the image")
    count: int = COUNT
    button: Button = BUTTON


class Hover(Action):
    verbs = (Verb("survoler", "Move the pointer there, and leave it there for the next step", one_of=PLACE),)
    short = (Short("hover T", "Move the pointer there"),)
    function, takes_plain_text = "hover.hover", True
    target: Locator | None = LOCATOR
    offset: Offset | None = OFFSET
    force: bool = FORCE


class Drag(Answering):
    verbs = (
        Verb(
            "glisser",
            "Drag to `vers`: a target, a point or both. An HTML drop that is not taken is `valeur_refusee`",
            one_of=PLACE,
        ),
    )
    short = (Short("drag T to T", "Drag and drop", "vers"),)
    function, mutative = "drag.drag", True
    target: Locator | None = LOCATOR
    offset: Offset | None = OFFSET
    destination: Locator | None = key(
        "vers", "target", "Where to drop: an object with a target, a point or both", to=read_locator
    )
    destination_offset: Offset | None = derived(lambda words: read_offset(words["vers"]))
    hold_ms: int = HOLD


class Scroll(Action):
    verbs = (
        Verb(
            "defiler",
            "Scroll the page by `px` or `px_x`, or to the target; with both, scroll the target's panel",
            one_of=("px", "px_x", *TARGET),
        ),
    )
    short = (
        Short("scroll [T] PX", "Scroll the page, or the panel that holds T; negative goes up", "px"),
        Short("scroll sideways [T] PX", "The same, to the right; negative goes left", "px_x"),
        Short("scroll to T", "Bring T into view"),
    )
    function, takes_plain_text = "scroll.scroll", True
    target: Locator | None = LOCATOR
    pixels: int | None = key("px", "integer", "Pixels to scroll; negative goes up", default=None, bounds=PIXELS)
    pixels_sideways: int | None = key(
        "px_x", "integer", "Pixels to scroll sideways; negative goes left", default=None, bounds=PIXELS
    )


# Fields and keys


def _value(words: Json) -> str | tuple[str, ...] | Secret:
    value = words["valeur"]
    if value in (SECRET, TOTP):
        return Secret(words.get("secret_cle", "totp_cle"), one_time=value == TOTP)
    if isinstance(value, list):
        return tuple(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


class Fill(Answering):
    verbs: ClassVar[tuple[Verb, ...]] = (
        Verb("remplir_som", 'Fill. Also written `{"id": 3, "valeur": "x"}`', one_of=TARGET),
        Verb("remplir", 'The same. Also written `{"cible": "Title", "valeur": "x"}`', one_of=TARGET),
        Verb("remplir_iframe", "Fill in a frame, or in nested frames", ("selecteur",), FRAME),
    )
    short = (
        Short(
            "fill T VALUE…", "Replace a field's text, or pick an option; several values for a multiple list", "valeur"
        ),
        Short("fill T --secret KEY", "Type a stored secret", "secret_cle", valeur=SECRET),
        Short("fill T --totp", "Type the current one-time code", valeur=TOTP),
        Short("check T", "Tick a box, a radio button or a switch", valeur=True),
        Short("uncheck T", "Untick it", valeur=False),
    )
    function, mutative = "fill.verb.fill", True
    target: Locator = LOCATOR
    value: str | tuple[str, ...] | Secret = derived(
        _value,
        required=("valeur",),
        valeur=Parameter("value", f"Text, an option, a list of options, true or false; or {SECRET}, {TOTP}"),
        secret_cle=Parameter("text", "The key of the secret to type"),
    )
    force: bool = FORCE

    @staticmethod
    def check(words: Json) -> None:
        if words.get("valeur") == SECRET and "secret_cle" not in words:
            raise ValueError(f"{SECRET} needs secret_cle")
        if "secret_cle" in words and words["valeur"] not in (SECRET, TOTP):
            raise ValueError(f'secret_cle goes with "valeur": "{SECRET}"')


class FillRelayedCode(Fill):
    verbs = (Verb("attendre_mfa_ntfy", "Ask a person for a code over ntfy, and type it", one_of=(*TARGET, "id_som")),)
    function = "fill.relayed_code.fill_relayed_code"
    value: Secret = Secret("ntfy_topic", one_time=False)  # The topic on which the person is asked.
    seconds: int = key("timeout", "integer", "Seconds to wait for the code", default=120, bounds=(1, SECONDS))
    force: bool = False


class Press(Answering):
    verbs = (
        Verb(
            "touche", "Press a key, such as `Enter` or `Control+a`. A target is focused, not clicked", optional=TARGET
        ),
    )
    short = (Short("press KEY", "Press a key, such as `Enter` or `Control+a`", "touche"),)
    function, mutative = "press.press_key", True
    chord: str = key("touche", "text", "A key, such as Enter or Control+a", check=parse_chord)
    target: Locator | None = LOCATOR
    times: int = TIMES


class Type(Answering):
    verbs = (Verb("taper", "Type at the caret. With no target, it replaces what is selected", optional=TARGET),)
    short = (Short("type TEXT", "Type at the caret", "texte"),)
    function, mutative = "type_text.type_at_caret", True
    text: str = key("texte", "text", "The text to type")
    target: Locator | None = LOCATOR


def _check_uploads(paths: list[str]) -> None:
    for path in paths:
        if not ((os.path.isfile(path) or os.path.isdir(path)) and os.access(path, os.R_OK)):
            raise ValueError(f"the file to upload {os.path.abspath(path)} does not exist, or cannot be read")


class Upload(Answering):
    verbs = (
        Verb(
            "televerser", "Upload files or a folder, through an input, a button's chooser or a drop zone", one_of=TARGET
        ),
    )
    short = (Short("upload T FILE…", "Upload files", "fichiers"),)
    function, mutative = "upload.upload", True
    target: Locator = LOCATOR
    paths: tuple[str, ...] = key(
        "fichiers", "texts", "The files to upload, or a folder", to=tuple, check=_check_uploads
    )


# Pages and tabs


def _check_url(url: str) -> None:
    from urllib.parse import urlsplit

    if urlsplit(url.strip()).scheme not in ("", "http", "https"):
        raise ValueError("url takes an http, https or relative URL only")


class Navigation(Answering):
    """An action that is sure to open a page."""


class Navigate(Navigation):
    verbs: ClassVar[tuple[Verb, ...]] = (Verb("naviguer", "Open an http, https or relative URL"),)
    short = (Short("open URL", "Open an address", "url"),)
    function = "navigate.navigate"
    url: str = key("url", "text", "An http, https or relative URL", to=str.strip, check=_check_url)


class GoBack(Navigation):
    verbs = (Verb("retour", "Go back"),)
    short = (Short("back", "Go back"),)
    function = "navigate.back"


class GoForward(Navigation):
    verbs = (Verb("avancer", "Go forward"),)
    short = (Short("forward", "Go forward"),)
    function = "navigate.forward"


class Reload(Navigation):
    verbs = (Verb("recharger", 'Reload. The answer to a form is asked again only with `"dialogue": "accepter"`'),)
    short = (Short("reload", "Load the page again"),)
    function, mutative = "navigate.reload", True


class OpenTab(Navigate):
    verbs = (Verb("nouvel_onglet", "Open an http, https or relative URL in a new tab, which becomes the current one"),)
    short = (Short("tab new URL", "Open an address in a new tab", "url"),)
    function = "tabs.open_tab"


class CloseTab(Answering):
    verbs = (Verb("fermer_onglet", "Close the current tab, and return to the one that was current before"),)
    short = (Short("tab close", "Close this tab"),)
    function = "tabs.close_tab"


class SwitchTab(Action):
    verbs = (Verb("onglet", "Switch to a tab, counted from 0"),)
    short = (Short("tab N", "Switch to a tab, counted from 0", "index"),)
    function = "tabs.switch_tab"
    index: int = key("index", "integer", "The tab, counted from 0 in order of opening", bounds=(0, limits.TABS))


# Looking


class Read(Action):
    verbs = (Verb("lire", "The step's `vue` has the whole page, or the record around the target", optional=TARGET),)
    short = (Short("read [T]", "Read the whole page, or the row or section around T"),)
    function, passive, takes_plain_text = "read.read", True, True
    target: Locator | None = LOCATOR


class Find(Action):
    verbs = (Verb("chercher", "The step's `vue` has the lines of the page that hold these words"),)
    short = (Short("find WORDS", "Read the lines that hold these words, also out of view", "texte"),)
    function, passive = "read.find", True
    text: str = key("texte", "text", "The words to find, in any letter case")


class Extract(Action):
    verbs = (
        Verb(
            "extraire",
            "The step's `colonnes` and `lignes` have the main table or series of cards, or the one around the target",
            optional=TARGET,
        ),
    )
    short = (Short("rows [T]", "Print the rows of the main list, or of the one around T"),)
    function, takes_plain_text = "extract.extract", True
    target: Locator | None = LOCATOR
    next: Name | None = key(
        "suivant",
        "name",
        "The name of the control that leads to the list's next page",
        default=None,
        to=lambda name: read_locator({"cible": name}),
        flags=(Flag("--next NAME"),),
    )
    most: int = key(
        "max", "integer", "The most rows to give", default=1000, bounds=(1, limits.ROWS), flags=(Flag("--max N"),)
    )

    @property
    def mutative(self) -> bool:  # type: ignore[override]
        """It clicks whatever has that name."""
        return self.next is not None


class Capture(Action):
    verbs = (Verb("capturer", "Take a capture, of the target if there is one. The step reports it", optional=TARGET),)
    function, passive = "capture.capture", True
    target: Locator | None = LOCATOR
    name: str = key("nom", "text", "A name for the capture's files", default="")
    numbered: bool = key("som", "flag", "Number the controls too", default=False)


class Renumber(Action):
    verbs = (Verb("numeroter", "Number anew, with no output. Nobody saw these numbers: prefer a name"),)
    function, passive = "capture.renumber", True


class HideOverlay(Action):
    verbs = (Verb("nettoyer_overlay", "Hide what fits, without answering it. The step has `elements_masques`"),)
    function, passive = "hide_overlay.hide_overlay", True
    selector: str = key("selecteur", "text", "The selector of what to hide")


class CheckErrors(Action):
    verbs = (
        Verb("verifier_sans_erreur", "Fail if the page has so far thrown, or a request to its own site has failed"),
    )
    function, passive = "check_errors.check_errors", True


# Scripts


def _assertion(words: Json) -> Assertion | None:
    if "attendu" in words:
        return Assertion("equals", words["attendu"])
    if "contient" in words:
        return Assertion("contains", words["contient"])
    return Assertion("matches", words["motif"]) if "motif" in words else None


def _check_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"motif is not a regular expression: {error}") from None


class Evaluate(Answering):
    verbs = (
        Verb(
            "evaluer",
            "Run an expression or a function; its value is in `evaluations`. One of three keys checks that the value "
            "equals, contains, or matches a regular expression. With a target, the function gets that element",
            optional=TARGET,
        ),
    )
    short = (Short("eval SCRIPT", "Print the value of a script", "script"),)
    function, mutative = "evaluate.run_script", True
    script: str = key("script", "text", "A JavaScript expression or function")
    target: Locator | None = LOCATOR
    assertion: Assertion | None = derived(
        _assertion,
        attendu=Parameter("json", "The value must equal this"),
        contient=Parameter("text", "The value must contain this"),
        motif=Parameter("text", "The value must match this regular expression", check=_check_pattern),
    )

    @property
    def scripted_by(self) -> str:
        return self.type


class SendCommand(Answering):
    verbs = (Verb("cdp", "Send a raw CDP command. The reply is the step's `resultat`"),)
    function, mutative = "send_command.send_command", True
    method: str = key("methode", "text", "A CDP method")
    params: Mapping[str, object] | None = key("params", "object", "Its parameters", default=None)

    @property
    def scripted_by(self) -> str:
        return self.type


# Waits

ELEMENT_STATES = {"attendre": "present", "attendre_selecteur_present": "visible", "attendre_absence": "absent"}


class WaitForElement(Waiting):
    verbs = (
        Verb("attendre", "Wait until it is in the DOM", one_of=AWAITED),
        Verb("attendre_selecteur_present", "Wait until it is visible", one_of=AWAITED),
        Verb("attendre_absence", "Wait until it is gone or hidden", one_of=AWAITED),
    )
    function = "wait.for_element"
    target: Selector | Name = LOCATOR
    state: ElementState = derived(lambda words: ELEMENT_STATES[words["type"]])
    delay_ms: int = key("delai_initial_ms", "integer", "Milliseconds to wait before the first look", default=0)


class WaitForText(Waiting):
    verbs = (Verb("attendre_texte", "Wait for a visible text, or one that the step before announced. Case counts"),)
    short = (Short("wait TEXT", "Wait for a text to show", "texte"),)
    function = "wait.for_text"
    text: str = key("texte", "text", "The text to wait for")


class WaitForUrl(Waiting):
    verbs = (
        Verb(
            "attendre_url",
            "Wait for a URL that contains `motif`. With `attendre_changement`, it must differ from the one before "
            "the last action",
        ),
    )
    function = "wait.for_url"
    part: str = key("motif", "text", "A part of the URL")
    must_change: bool = key(
        "attendre_changement", "flag", "The URL must also differ from the one before the last action", default=False
    )


class WaitForNavigation(Waiting):
    verbs = (Verb("attendre_navigation", "Wait for a navigation since the last action"),)
    function = "wait.for_navigation"


class WaitForQuietNetwork(Waiting):
    verbs = (Verb("attendre_reseau_calme", "Wait for 500 ms without a request"),)
    function = "wait.for_quiet_network"


class Pause(Waiting):
    verbs = (Verb("pause", "Wait a fixed time: the last resort"),)
    function = "wait.pause"
    milliseconds: int = key("ms", "integer", "Milliseconds")


def _check_file_name(name: str) -> None:
    if "\0" in name:
        raise ValueError("scenario is no file name")


class Include(Action):
    """It is never performed: the loader puts that file's actions in its place."""

    verbs = (Verb("declencher_scenario", "Run the actions of another file, which lies beside this one"),)
    path: str = key("scenario", "text", "A scenario file, beside the including one", check=_check_file_name)
