"""The one way a call fails: a stable code, a message that names the cause, and the evidence."""

from typing import Any

Json = dict[str, Any]

EXIT_CODES = {
    "guide_non_lu": 1,
    "usage_invalide": 2,
    "scenario_invalide": 2,
    "session_invalide": 2,
    "navigateur_introuvable": 1,
    "navigateur_interrompu": 1,
    "navigation_echouee": 1,
    "delai_depasse": 1,
    "som_introuvable": 1,
    "element_introuvable": 1,
    "element_ambigu": 1,
    "element_masque": 1,
    "element_inactif": 1,
    "valeur_refusee": 1,
    "script_echoue": 1,
    "assertion_echouee": 1,
    "secrets_fermes": 42,
    "secrets_non_configures": 43,
    "secret_introuvable": 1,
    "origine_non_autorisee": 1,
    "vision_indisponible": 1,
    "ecriture_impossible": 1,
    "interrompu": 128,
    "erreur_interne": 1,
}


class Failure(Exception):
    """`code` is the result's `erreur`; each item of `evidence` becomes a key of the result."""

    def __init__(self, code: str, message: str, **evidence: object) -> None:
        super().__init__(message)
        self.code, self.message, self.evidence = code, message, evidence
        self.exit_code = EXIT_CODES[code]


class ProtocolError(Failure):
    """The browser answered a command with an error."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__("erreur_interne", f"The browser refused {method}: {reason}")
        self.reason = reason


class Gone(ProtocolError):
    """The document, frame or tab that a command was meant for no longer exists."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(method, reason)
        self.code = "navigation_echouee"
        self.message = f"The page navigated or closed during {method} ({reason})."


def as_failure(error: Exception) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, MemoryError):
        return Failure("erreur_interne", "The call ran out of memory. Raise its limit, or ask for less at once.")
    return Failure("erreur_interne", f"{type(error).__name__}: {error}")
