"""What a `Page` gives back. Each is read from the JSON result, so its secrets are masked in the same way."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from cdp_driver.errors import Failure, Json
from cdp_driver.output.words import EFFECTS

if TYPE_CHECKING:
    from som.marks import Facts

EFFECT_NAMES = {word: name.lower() for name, word in EFFECTS.items()} | {"requete": "write"}


class Mark(NamedTuple):
    """A numbered control."""

    number: int
    role: str
    name: str
    context: str  # Its row or card, where its name is empty or shared.
    value: str | None
    options: tuple[str, ...]
    states: tuple[str, ...]  # Such as "checked" and "disabled".
    href: str | None
    box: tuple[int, ...]  # x, y, width and height.


class Look(NamedTuple):
    url: str
    title: str
    status: int | None
    text: str  # The view.
    marks: tuple[Mark, ...]
    reasons: tuple[str, ...]
    ready: bool


class Hit(NamedTuple):
    role: str
    name: str
    context: str


class Request(NamedTuple):
    method: str
    url: str
    status: int | None
    error: str | None
    answer: str | None  # The start of the response's body.
    redirected_to: str | None


class Dialog(NamedTuple):
    kind: str
    message: str
    accepted: bool


class Step(NamedTuple):
    """What a step hit, and what it set off."""

    hit: Hit | None
    url: str  # Of the page after it.
    effects: tuple[str, ...]
    requests: tuple[Request, ...]  # Its writes, and its requests that failed.
    notices: tuple[str, ...]
    invalid_fields: Mapping[str, str]  # The message of each, by its name.
    suggestions: tuple[str, ...]
    dialogs: tuple[Dialog, ...]
    downloads: tuple[str, ...]  # Their paths.
    reasons: tuple[str, ...]
    ready: bool  # False if a reason says not to go on, as after a write that failed.


class StepFailure(Failure):
    """A step could not be done. If its input was sent, the server may have changed all the same."""

    def __init__(self, failure: Failure, step: Step, *, input_sent: bool) -> None:
        super().__init__(failure.code, failure.message, **failure.evidence)
        self.step, self.input_sent = step, input_sent


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    reasons: tuple[str, ...]


def reasons_of(result: Json) -> tuple[str, ...]:
    return tuple(result.get("etat", {}).get("raisons", ()))


def mark_of(number: int, facts: "Facts", box: list[int]) -> Mark:
    from som.wording import flags

    return Mark(
        number=number,
        role=facts["role"],
        name=facts["name"],
        context=facts.get("context", ""),
        value=facts.get("value"),
        options=tuple(facts.get("options", ())),
        states=tuple(flags(facts)),
        href=facts.get("href"),
        box=tuple(box),
    )


def look_of(result: Json, marks: tuple[Mark, ...]) -> Look:
    return Look(
        url=result.get("url_finale", ""),
        title=result["boussole"].get("titre_page", ""),
        status=result.get("http_status"),
        text=result.get("vue", ""),
        marks=marks,
        reasons=reasons_of(result),
        ready=result["etat"]["pret_a_agir"],
    )


def step_of(result: Json) -> Step:
    """Read a result that has one step. If that step failed, its keys stand at the result's root."""
    step = result.get("etapes", [result])[0]
    hit = step.get("cible")
    return Step(
        hit=hit and Hit(hit.get("role", ""), hit.get("texte", ""), hit.get("contexte", "")),
        url=result.get("url_finale", ""),
        effects=tuple(EFFECT_NAMES[word] for word in step.get("effets", ()) if word in EFFECT_NAMES),
        requests=tuple(map(_request, step.get("requetes", ()))),
        notices=tuple(step.get("annonces", ())),
        invalid_fields={field["texte"]: field["message"] for field in step.get("champs_invalides", ())},
        suggestions=tuple(step.get("suggestions", ())),
        dialogs=tuple(Dialog(one["type"], one["message"], one["accepte"]) for one in result.get("dialogues", ())),
        downloads=tuple(file["chemin"] for file in result.get("telechargements", ())),
        reasons=reasons_of(result),
        ready=result["etat"]["pret_a_agir"],
    )


def _request(one: Json) -> Request:
    return Request(
        one["methode"], one["url"], one.get("statut"), one.get("erreur"), one.get("reponse"), one.get("vers")
    )
