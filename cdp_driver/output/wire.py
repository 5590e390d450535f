"""A visit's result, in the contract's words."""

from typing import NamedTuple

from cdp_driver.actions.runtime.context import Stage
from cdp_driver.config import limits
from cdp_driver.errors import Failure, Json
from cdp_driver.output.signals import Signals
from cdp_driver.run.look import budgeted
from cdp_driver.text import cut

LONGEST_MESSAGE = 500
LONGEST_URL = 4000
LOST = "The page no longer exists."


class Progress:
    """How far a visit has come."""

    def __init__(self) -> None:
        self.steps: list[Json] = []
        self.stopped: Json = {}  # What is known of the step that did not end.
        self.mutated = False
        self.cap: str | None = None
        self.skipped: list[int] = []
        self.title = ""


class Page(NamedTuple):
    """Where a visit ended. Noted before the session is saved, which may take the tab elsewhere."""

    url: str | None
    status: int | None
    visited: int
    tabs: list[Json]
    outside: int
    lost: bool


def conclude(stage: Stage, signals: Signals) -> Page:
    """Raise the last signals, and note where the visit ended."""
    window = stage.window
    signals.reasons += _doubts(stage)
    if not window.open_tabs:
        return Page(None, None, pages_visited(stage), [], 0, lost=True)
    tab = window.tab
    signals.check_response(tab)
    tabs = [{"index": n, "url": other.main.url, "courant": other is tab} for n, other in enumerate(window.open_tabs)]
    url = tab.main.url if tab.documents or tab.main.url != "about:blank" else None
    status = tab.response and tab.response.status
    return Page(
        url,
        status,
        pages_visited(stage),
        tabs if len(tabs) > 1 else [],
        stage.numbers.outside(tab),
        lost=bool(tab.session.ended),
    )


def pages_visited(stage: Stage) -> int:
    return sum(len(tab.documents) for tab in stage.window.tabs)


def build(stage: Stage, page: Page, seen: Json, progress: Progress, signals: Signals, *, failed: bool) -> Json:
    def brief(text: str, length: int = LONGEST_MESSAGE) -> str:
        return cut(stage.redactor.text(text), length)

    window, numbers, url = stage.window, stage.numbers, page.url and brief(page.url, LONGEST_URL)
    respect = {"pages_visitees": page.visited, "actions_executees": len(progress.steps)} | _telling(
        som_resolution=numbers.resolution,
        som_derive_detectee=numbers.drifted,
        waf_bloquants=len(signals.blocks),
        plafond_atteint=progress.cap,
        actions_non_executees=progress.skipped,
    )
    compass = _telling(url_courante=url, onglets=[tab | {"url": brief(tab["url"])} for tab in page.tabs])
    if url:
        compass["titre_page"] = brief(progress.title)
    compass |= _telling(som_hors_viewport=page.outside, modeles=models_used(stage))
    state = signals.state(failed=failed)
    if page.lost:
        state |= {"pret_a_agir": False, "niveau_confiance": "faible", "raisons": [*state["raisons"], LOST]}
    return {
        **progress.stopped,
        "http_status": page.status,
        "url_finale": url,
        **seen,
        "evaluations": [_evaluation(stage, evaluation) for evaluation in stage.evaluations],
        "etapes": progress.steps,
        "dialogues": [dialog | {"message": brief(dialog["message"])} for dialog in window.dialogs],
        "telechargements": [download.record for download in window.downloads if download.record],
        "erreurs_js": [brief(text) for text in window.console.exceptions],
        "erreurs_console": [brief(text) for text in window.console.errors],
        "etat": state,
        "boussole": compass | signals.compass | {"respect": respect},
    }


def models_used(stage: Stage) -> list[Json]:
    model = stage.model
    return (
        [{"llm": model.backend, "modele": model.name, "hors_machine": model.remote}]
        if model and model.images_sent
        else []
    )


def _evaluation(stage: Stage, evaluation: Json) -> Json:
    value = stage.redactor.data(evaluation["valeur"])
    try:
        return evaluation | budgeted(stage, "valeur", value, f"step{evaluation['index']}_valeur")
    except Failure:
        return evaluation  # With no file to hold the rest, nothing is cut.


def _doubts(stage: Stage) -> list[str]:
    window, drifted = stage.window, stage.numbers.drifted
    unsettled = stage.unsettled.get(window.tab.main.document) if window.open_tabs else None
    doubts = {
        f"The page did not settle: {unsettled}.": unsettled,
        f"The page has changed since it was numbered, but {drifted} still reached their own elements.": drifted,
        "A frame did not answer, so what it holds is missing.": any(tab.silent_frames for tab in window.tabs),
        f"The page opened more than {limits.TABS} tabs; the others were closed.": window.tabs_refused,
        "The page flooded its console, which was then muted.": window.console.flooded,
        f"Only the first {limits.LIST_ITEMS} dialogs are listed.": window.dialog_count > limits.LIST_ITEMS,
        f"Only the first {limits.LIST_ITEMS} downloads are kept.": len(window.downloads) >= limits.LIST_ITEMS,
    }
    return stage.reasons + [doubt for doubt, holds in doubts.items() if holds]


def _telling(**keys: object) -> Json:
    return {key: value for key, value in keys.items() if value}
