"""The action language, defined once. The validator, the JSON Schema and the manual's tables all follow it."""

from typing import Literal, NamedTuple

from cdp_driver.config import limits
from cdp_driver.config.display import DEVICES, THEMES
from cdp_driver.config.options import WAIT_MODES

Kind = Literal[
    "text",
    "any text",
    "texts",
    "integer",
    "number",
    "flag",
    "value",
    "json",
    "object",
    "name",
    "point",
    "target",
    "actions",
]
SECRET, TOTP = "depuis_secrets", "depuis_secrets_totp"
PIXELS = (-10_000_000, 10_000_000)


class Parameter(NamedTuple):
    kind: Kind
    meaning: str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0, limits.TIMEOUT_MS)


class Verb(NamedTuple):
    meaning: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()  # At least one of these.

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.required, *self.one_of, *self.optional, *COMMON)


KEYS = {
    "id": Parameter("integer", "The number of a control", bounds=(1, 1_000_000)),
    "selecteur": Parameter("text", 'CSS through open shadow roots, with :has-text("…"); or text=…'),
    "cible": Parameter("name", "A control in the words of its mark: a texte, or role, texte and contexte"),
    "point": Parameter(
        "point", "[x, y] in CSS pixels, from the target's top left corner or the viewport's", bounds=PIXELS
    ),
    "force": Parameter("flag", "Skip the check that the target itself is hit"),
    "repli_js": Parameter("flag", "Click by script if the pointer cannot reach the target"),
    "double": Parameter("flag", "Click twice"),
    "fois": Parameter("integer", "Do it so many times, whatever changes around the control", bounds=(1, 1000)),
    "bouton": Parameter("text", "The mouse button", ("gauche", "droit", "milieu")),
    "dialogue": Parameter(
        "text", "The answer to a confirm, a prompt or a question on leaving", ("accepter", "refuser")
    ),
    "reponse": Parameter("any text", "The text for a prompt"),
    "valeur": Parameter("value", f"Text, an option, a list of options, true or false; or {SECRET}, {TOTP}"),
    "secret_cle": Parameter("text", "The key of the secret to type"),
    "iframe_selecteur": Parameter("text", "The selector of the frame"),
    "iframe_chemin": Parameter("texts", "The selectors of nested frames, outermost first"),
    "description": Parameter("text", "What to find in the image"),
    "touche": Parameter("text", "A key, such as Enter or Control+a"),
    "vers": Parameter("target", "Where to drop: an object with a target, a point or both"),
    "fichiers": Parameter("texts", "The files to upload, or a folder"),
    "px": Parameter("integer", "Pixels to scroll; negative goes up", bounds=PIXELS),
    "url": Parameter("text", "An http, https or relative URL"),
    "index": Parameter("integer", "The tab, counted from 0 in order of opening", bounds=(0, limits.TABS)),
    "nom": Parameter("text", "A name for the capture's files"),
    "som": Parameter("flag", "Number the controls too"),
    "script": Parameter("text", "A JavaScript expression or function"),
    "attendu": Parameter("json", "The value must equal this"),
    "contient": Parameter("text", "The value must contain this"),
    "motif": Parameter("text", "evaluer: a regular expression; attendre_url: a part of the URL"),
    "delai_initial_ms": Parameter("integer", "Milliseconds to wait before the first look"),
    "attendre_changement": Parameter("flag", "The URL must also differ from the one before the last action"),
    "texte": Parameter("text", "The text to wait for, or to type"),
    "timeout_ms": Parameter("integer", "This action's timeout, in place of --timeout", bounds=(1, limits.TIMEOUT_MS)),
    "id_som": Parameter("integer", "The same as id", bounds=(1, 1_000_000)),
    "timeout": Parameter("integer", "Seconds to wait for the code", bounds=(1, limits.TIMEOUT_MS // 1000)),
    "interval_capture": Parameter(
        "integer", "Capture every so many seconds; 0 for never", bounds=(0, limits.TIMEOUT_MS // 1000)
    ),
    "ms": Parameter("integer", "Milliseconds"),
    "scenario": Parameter("text", "A scenario file, beside the including one"),
    "methode": Parameter("text", "A CDP method"),
    "params": Parameter("object", "Its parameters"),
    "commentaire": Parameter("any text", "A note for the reader; ignored"),
}
NAME_KEYS = {
    "role": Parameter("text", "Its role, or the word that som_texte prints for it"),
    "texte": Parameter("any text", "Its whole name; … stands for any text"),
    "contexte": Parameter("text", "Whole words of its record or heading"),
}
COMMON = ("timeout_ms", "commentaire")
TARGET = ("id", "selecteur", "cible")
AWAITED = ("selecteur", "cible")
PLACE = (*TARGET, "point")
FRAME = ("iframe_selecteur", "iframe_chemin")
ANSWER = ("dialogue", "reponse")
CLICK = ("double", "bouton", "force", "fois", "repli_js", *ANSWER)
WAIT = ("interval_capture",)
FILL = ("secret_cle", "force", *ANSWER)
ASSERTIONS = ("attendu", "contient", "motif")
# A cible beside an id is its guard.
EXCLUSIVE = (("id", "id_som", "selecteur"), AWAITED, FRAME, ASSERTIONS)

VERBS = {
    "cliquer_som": Verb("Click by number", ("id",), ("cible", "point", *CLICK)),
    "cliquer": Verb("Click a target or a point", (), CLICK, PLACE),
    "cliquer_iframe": Verb("Click inside a frame", ("selecteur",), ("point", *CLICK), FRAME),
    "cliquer_visuel": Verb("Click where a model sees it", ("description",), CLICK[:2] + ANSWER),
    "remplir_som": Verb("Fill by number", ("valeur",), FILL, TARGET),
    "remplir": Verb("Fill a target", ("valeur",), FILL, TARGET),
    "remplir_iframe": Verb("Fill inside a frame", ("selecteur", "valeur"), FILL, FRAME),
    "touche": Verb("Press a key", ("touche",), (*TARGET, "fois", *ANSWER)),
    "taper": Verb("Type at the caret", ("texte",), (*TARGET, *ANSWER)),
    "survoler": Verb("Move the pointer over a target or a point", (), ("force",), PLACE),
    "glisser": Verb("Drag from one target or point to another", ("vers",), ANSWER, PLACE),
    "televerser": Verb("Upload files", ("fichiers",), ANSWER, TARGET),
    "defiler": Verb("Scroll", (), (), ("px", *TARGET)),
    "naviguer": Verb("Open a URL", ("url",), ANSWER),
    "retour": Verb("Go back", (), ANSWER),
    "onglet": Verb("Switch to a tab", ("index",)),
    "capturer": Verb("Take a capture, of a target if there is one", (), ("nom", "som", *TARGET)),
    "numeroter": Verb("Number the controls anew, with no output"),
    "evaluer": Verb("Run a script in the page", ("script",), (*ASSERTIONS, *ANSWER)),
    "verifier_sans_erreur": Verb("Fail if the page has thrown, or a request to its own site has failed"),
    "attendre": Verb("Wait until a target is in the DOM", (), ("delai_initial_ms", *WAIT), AWAITED),
    "attendre_selecteur_present": Verb("Wait until a target is visible", (), ("delai_initial_ms", *WAIT), AWAITED),
    "attendre_absence": Verb("Wait until a target is gone or hidden", (), ("delai_initial_ms", *WAIT), AWAITED),
    "attendre_url": Verb("Wait for a URL", ("motif",), ("attendre_changement", *WAIT)),
    "attendre_texte": Verb("Wait for a visible text", ("texte",), WAIT),
    "attendre_navigation": Verb("Wait for a navigation since the last action", (), WAIT),
    "attendre_reseau_calme": Verb("Wait for 500 ms without a request", (), WAIT),
    "attendre_mfa_ntfy": Verb("Ask a person for a code over ntfy, and type it", (), ("timeout",), (*TARGET, "id_som")),
    "pause": Verb("Wait a fixed time", ("ms",), WAIT),
    "nettoyer_overlay": Verb("Hide what covers the page", ("selecteur",)),
    "declencher_scenario": Verb("Run the actions of another file", ("scenario",)),
    "cdp": Verb("Send one raw CDP command", ("methode",), ("params", *ANSWER)),
}

SCENARIO_KEYS = {
    "url": Parameter("text", "The page to open"),
    "actions": Parameter("actions", "What to do there, in order"),
    "nom": Parameter("any text", "A name"),
    "description": Parameter("any text", "A description"),
    "intention": Parameter("any text", "Why, for the journal"),
    "auth_indicator": Parameter("text", "A selector that is visible when signed in"),
    "auth_indicator_negative": Parameter("text", "A selector that is visible when signed out"),
    "wait_until": Parameter("text", "When a page counts as open", WAIT_MODES),
    "largeur": Parameter("integer", "The viewport's width", bounds=limits.VIEWPORT_SIDE),
    "hauteur": Parameter("integer", "The viewport's height", bounds=limits.VIEWPORT_SIDE),
    "appareil": Parameter("text", "The device", tuple(DEVICES)),
    "echelle": Parameter("number", "The pixel ratio", bounds=limits.PIXEL_RATIO),
    "theme": Parameter("text", "The preferred colour scheme", THEMES),
    "langue": Parameter("text", "A language tag, such as de-DE"),
    "fuseau": Parameter("text", "A time zone, such as Asia/Tokyo"),
    "som_brut": Parameter("flag", "Number afresh for every action"),
    "http_credentials": Parameter("flag", "Answer basic challenges from the secrets"),
    "shadow_dom": Parameter("flag", "Always on"),
    "som_rafraichir": Parameter("flag", "Always on"),
    "$schema": Parameter("text", "For editors"),
}
