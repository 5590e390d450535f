"""What scripts written for Diwall 1.24 rely on: its commands, its result's keys, its words, its checksum.

All here is a translation to or from today's words, so the rest of the driver knows none of the older ones.
"""

import time
from collections.abc import Mapping

import orjson

from cdp_driver.errors import Json
from cdp_driver.version import VERSION

COMMANDS = {"diwall-shot": "shot", "diwall-rpa": "rpa", "diwall-watch": "watch"}
SECRET_VALUES = {"depuis_vault": "depuis_secrets", "depuis_vault_totp": "depuis_secrets_totp"}
ACTION_KEYS = {"vault_cle": "secret_cle"}
ALSO_AT_ROOT = {"respect": "respect", "auth_status": "auth_status", "session_derive": "derive_session"}
AGGRESSIVE = ("cliquer", "cliquer_som", "cliquer_visuel", "remplir", "remplir_som", "evaluer", "attendre_mfa_ntfy")
CHECKSUM = "checksum"
# The keys that a checksum covers, where the file has them: in its later releases, then in the earlier ones.
COVERED = (("username", "password", "totp_cle", "origines_autorisees"), ("username", "password"))


def arguments_of(command: str, given: list[str]) -> list[str]:
    """Adds --dom-stats, which `with_original_keys` needs. `--version` is answered here, in JSON, and exits."""
    if given == ["--version"]:
        print(orjson.dumps({"outil": command, "version": VERSION}).decode())
        raise SystemExit
    return ["--dom-stats", *given]


def with_original_keys(result: Json, exit_code: int) -> Json:
    now, steps = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime()), result.get("etapes", [])
    boussole = dict(result["boussole"])
    if "http_status" in result:
        boussole["dernier_code_http"] = result["http_status"]
    if steps:
        share = sum(step["type"] in AGGRESSIVE for step in steps) / len(steps)
        boussole["respect"] = boussole["respect"] | {"indice_agressivite": round(share, 2)}
    added: Json = {
        "horodatage": now,
        "latences_actions": [
            {"index": step["index"], "type": step["type"], "latence_ms": step["duree_ms"]} for step in steps
        ],
        "erreurs_js": result.get("erreurs_js", []),
        "erreurs_console": result.get("erreurs_console", []),
        "boussole": boussole,
        "diwall_meta": {
            "version_shot": VERSION,
            "horodatage_iso": now,
            "url_au_moment_capture": result.get("url_finale"),
            "modeles_appeles": [model["modele"] for model in boussole.get("modeles", ())],
        },
    }
    added |= {at_root: boussole[key] for key, at_root in ALSO_AT_ROOT.items() if key in boussole}
    if not result["succes"]:
        added["code_sortie_recommande"] = exit_code
        added["actions_executees_avant_echec"] = len(steps)
        added["pages_visitees_avant_echec"] = boussole.get("respect", {}).get("pages_visitees", 0)
    captured = "capture" in result or "capture_som" in result
    return {key: value for key, value in result.items() if not (key == "dom_stats" and captured)} | added


def in_current_words(action: Json) -> Json:
    """An action that is yet to be checked. One that has both words for a key keeps both, and is refused."""
    renamed = {old: new for old, new in ACTION_KEYS.items() if new not in action}
    current = {renamed.get(key, key): value for key, value in action.items()}
    if isinstance(value := current.get("valeur"), str) and value in SECRET_VALUES:
        current["valeur"] = SECRET_VALUES[value]
    return current


def has_checksum(secrets: Json) -> bool:
    """Any other text under the key "checksum" is an ordinary secret."""
    return str(secrets.get(CHECKSUM)).startswith("sha256:")


def is_intact(secrets: Json) -> bool:
    return not has_checksum(secrets) or _covered_keys(secrets) is not None


def with_secret(secrets: Json, key: str, value: str) -> Json:
    """A secrets file's content with one more value. A checksum is renewed, over the keys that it covered."""
    changed = secrets | {key: value}
    if not has_checksum(changed):
        return changed
    return changed | {CHECKSUM: _checksum(changed, _covered_keys(secrets) or COVERED[0])}


def _covered_keys(secrets: Json) -> tuple[str, ...] | None:
    return next((keys for keys in COVERED if _checksum(secrets, keys) == secrets.get(CHECKSUM)), None)


def _checksum(secrets: Mapping[str, object], keys: tuple[str, ...]) -> str:
    import hashlib
    import json

    covered = {key: secrets[key] for key in keys if key in secrets}
    return "sha256:" + hashlib.sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()
