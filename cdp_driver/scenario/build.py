"""From a checked scenario's wire words to typed values. Nothing after this module reads those words."""

from typing import NamedTuple, NotRequired, TypedDict

from cdp_driver.config.display import Display
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Json
from cdp_driver.scenario import actions as act
from cdp_driver.scenario.check import check_action
from cdp_driver.scenario.language import SECRET, TARGET, TOTP
from cdp_driver.scenario.parse import parse

TOTP_KEY, TOPIC_KEY = "totp_cle", "ntfy_topic"
CODE_SECONDS = 120
BUTTONS: dict[str, act.Button] = {"gauche": "left", "droit": "right", "milieu": "middle"}
ELEMENT_STATES: dict[str, act.ElementState] = {
    "attendre": "present",
    "attendre_selecteur_present": "visible",
    "attendre_absence": "absent",
}
# The keys of a scenario that stand for an option, each with that option's field.
OPTION_KEYS = {
    "url": "url",
    "intention": "intention",
    "auth_indicator": "auth_indicator",
    "auth_indicator_negative": "auth_indicator_negative",
    "wait_until": "wait_until",
    "som_brut": "raw_numbers",
    "http_credentials": "http_credentials",
}


class Scenario(NamedTuple):
    options: Options  # The caller's, with the scenario's own where the caller gave none.
    actions: tuple[act.Action, ...]


class Common(TypedDict):
    type: str
    words: Json
    timeout_ms: int | None
    accepts_dialog: NotRequired[bool]
    prompt_text: str | None
    capture_interval: NotRequired[int]


def build_scenario(words: Json, options: Options) -> Scenario:
    own = {field: words[key] for key, field in OPTION_KEYS.items() if key in words and not getattr(options, field)}
    display = Display.read(words, Code.BAD_SCENARIO, "In the scenario: ")
    return Scenario(options._replace(**own).with_default_display(display), tuple(map(build_action, words["actions"])))


def build_command(method: str, params: str) -> act.Action:
    """The one action of `diwall cdp`. Raises ValueError."""
    return build_action(check_action({"type": "cdp", "methode": method, "params": parse(params.encode(), yaml=False)}))


def build_action(words: Json) -> act.Action:
    common = Common(
        type=words["type"], words=words, timeout_ms=words.get("timeout_ms"), prompt_text=words.get("reponse")
    )
    if "dialogue" in words:
        common["accepts_dialog"] = words["dialogue"] == "accepter"
    if "interval_capture" in words:
        common["capture_interval"] = words["interval_capture"]
    force, times = words.get("force", False), words.get("fois", 1)
    button, count = BUTTONS[words.get("bouton", "gauche")], 2 if words.get("double") else 1
    target, offset = _optional_locator(words), words.get("point")
    match words["type"]:
        case "cliquer_som" | "cliquer" | "cliquer_iframe":
            return (act.ClickOrScript if words.get("repli_js") else act.Click)(
                **common, target=target, offset=offset, button=button, count=count, force=force, times=times
            )
        case "cliquer_visuel":
            return act.VisualClick(**common, description=words["description"], button=button, count=count)
        case "remplir_som" | "remplir" | "remplir_iframe":
            return act.Fill(**common, target=_locator(words), value=_value(words), force=force)
        case "attendre_mfa_ntfy":
            topic, seconds = act.Secret(TOPIC_KEY, one_time=False), words.get("timeout", CODE_SECONDS)
            return act.FillRelayedCode(**common, target=_locator(words), value=topic, seconds=seconds)
        case "touche":
            return act.Press(**common, chord=words["touche"], target=target, times=times)
        case "taper":
            return act.Type(**common, text=words["texte"], target=target)
        case "survoler":
            return act.Hover(**common, target=target, offset=offset, force=force)
        case "glisser":
            goal, at = _optional_locator(words["vers"]), words["vers"].get("point")
            return act.Drag(**common, target=target, offset=offset, destination=goal, destination_offset=at)
        case "televerser":
            return act.Upload(**common, target=_locator(words), paths=tuple(words["fichiers"]))
        case "defiler":
            return act.Scroll(**common, pixels=words.get("px"), target=target)
        case "naviguer":
            return act.Navigate(**common, url=words["url"].strip())
        case "retour":
            return act.GoBack(**common)
        case "onglet":
            return act.SwitchTab(**common, index=words["index"])
        case "capturer":
            return act.Capture(**common, name=words.get("nom", ""), numbered=words.get("som", False), target=target)
        case "numeroter":
            return act.Renumber(**common)
        case "nettoyer_overlay":
            return act.HideOverlay(**common, selector=words["selecteur"])
        case "evaluer":
            return act.Evaluate(**common, script=words["script"], assertion=_assertion(words))
        case "verifier_sans_erreur":
            return act.CheckErrors(**common)
        case "cdp":
            return act.SendCommand(**common, method=words["methode"], params=words.get("params"))
        case "attendre" | "attendre_selecteur_present" | "attendre_absence":
            state, delay = ELEMENT_STATES[words["type"]], words.get("delai_initial_ms", 0)
            return act.WaitForElement(**common, target=_selector_or_name(words), state=state, delay_ms=delay)
        case "attendre_texte":
            return act.WaitForText(**common, text=words["texte"])
        case "attendre_url":
            return act.WaitForUrl(**common, part=words["motif"], must_change=words.get("attendre_changement", False))
        case "attendre_navigation":
            return act.WaitForNavigation(**common)
        case "attendre_reseau_calme":
            return act.WaitForQuietNetwork(**common)
        case "pause":
            return act.Pause(**common, milliseconds=words["ms"])
    raise AssertionError(f"the language has the action {words['type']}, and nothing builds it")


def _locator(words: Json) -> act.Locator:
    if "id" in words:
        return act.Number(words["id"], _name(words["cible"]) if "cible" in words else None)
    return _selector_or_name(words)


def _name(words: Json) -> act.Name:
    return act.Name(words.get("texte"), words.get("role"), words.get("contexte"))


def _selector_or_name(words: Json) -> act.Selector | act.Name:
    if "cible" in words:
        return _name(words["cible"])
    frames = [words["iframe_selecteur"]] if "iframe_selecteur" in words else words.get("iframe_chemin", ())
    return act.Selector(words["selecteur"], tuple(frames))


def _optional_locator(words: Json) -> act.Locator | None:
    return _locator(words) if words.keys() & TARGET else None


def _value(words: Json) -> str | tuple[str, ...] | act.Secret:
    value = words["valeur"]
    if value in (SECRET, TOTP):
        return act.Secret(words.get("secret_cle", TOTP_KEY), one_time=value == TOTP)
    if isinstance(value, list):
        return tuple(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _assertion(words: Json) -> act.Assertion | None:
    if "attendu" in words:
        return act.Assertion("equals", words["attendu"])
    if "contient" in words:
        return act.Assertion("contains", words["contient"])
    return act.Assertion("matches", words["motif"]) if "motif" in words else None
