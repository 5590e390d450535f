"""Mask the secrets and the tokens in a result."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cdp_driver.output.outcome import Outcome
from cdp_driver.secrets.redaction import Redactor

if TYPE_CHECKING:
    from cdp_driver.secrets.tokens import Tokens

# Under these keys stand Diwall's own codes and paths, which stay even if a secret spells them.
OWN_WORDS = frozenset(
    (
        *("capture", "capture_som", "chemin", "image_diff", "reference", "session", "enregistrement"),
        *("pdf", "har", "image_heatmap", "reseau_fichier", "console_fichier", "som_partis"),
        *("a11y_tree_fichier", "texte_page_fichier", "valeur_fichier", "vue_fichier", "lignes_fichier"),
        *("erreur", "type", "effets", "expire", "operation_id", "transport"),
        *("som_resolution", "niveau_confiance", "verdict"),
    )
)
PAGE_DATA = frozenset(("valeur", "resultat"))  # Here even the keys come from the page.
RETURNED = frozenset(("evaluations", "resultat", "diffs"))  # What a script or a command gave. Its tokens stay.
# Under these keys, a value is also masked for the name before it, as in `token=…`.
TRAFFIC = frozenset(("requetes", "ecritures_bloquees", "message", "raisons", "erreurs_js", "erreurs_console"))


def masked(value: Any, redactor: Redactor) -> Any:
    if not redactor:
        return value
    if isinstance(value, list):
        return [masked(item, redactor) for item in value]
    if isinstance(value, dict):
        return {
            key: item if key in OWN_WORDS else redactor.data(item) if key in PAGE_DATA else masked(item, redactor)
            for key, item in value.items()
        }
    return redactor.text(value) if isinstance(value, str) else value


def tokens_of(outcome: Outcome) -> "Tokens | None":
    """Those of its requests and messages. None if it has neither, as a plain capture does."""
    page, requests = outcome.page, [work.requests for work in outcome.works]
    said = outcome.failure and outcome.failure.message, page and (page.exceptions, page.console_errors)
    if not (texts := list(_texts_in((requests, said, outcome.intercepted.stopped)))) and not outcome.inspected.tokens:
        return None
    from cdp_driver.secrets.tokens import Tokens

    tokens = Tokens(outcome.inspected.tokens)
    tokens.learn(*texts)
    return tokens


def without_tokens(value: Any, tokens: "Tokens", *, in_traffic: bool = False) -> Any:
    """What a script or a command returns is left whole: that is how a caller reads a token on purpose."""
    if isinstance(value, list):
        return [without_tokens(item, tokens, in_traffic=in_traffic) for item in value]
    if isinstance(value, dict):
        return {
            key: item
            if key in OWN_WORDS or key in RETURNED
            else without_tokens(item, tokens, in_traffic=in_traffic or key in TRAFFIC)
            for key, item in value.items()
        }
    if isinstance(value, str):
        return tokens.hide(value) if in_traffic else tokens.hide_in_page(value)
    return value


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item)
