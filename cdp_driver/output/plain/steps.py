"""One line for each step: what it hit, its writes, and what the page announced. What it read follows."""

from collections.abc import Iterator
from itertools import groupby

from cdp_driver.errors import Json
from cdp_driver.output.plain.lines import as_json, page_lines, page_row, value_lines, whole_in_file
from cdp_driver.text import cut

# A change of the page shows in the view, a write in its request, a dialog and a download on lines of their own.
EFFECTS = {"navigation": "navigated", "onglet": "changed tab"}
FACTS = {
    "point": "at {}",
    "valeur": "it now holds {}",
    "champs": "spread over {} fields",
    "suggestions": "suggests {} (none is chosen until you click it)",
    "px": "moved {} px",
    "px_x": "moved {} px sideways",
    "par_script": "clicked by script",
    "appui_seul": "it left between the press and the release",
    "elements_masques": "hid {}",
    "max_atteint": "stopped at its most rows: --max N gives more",
    "attente_abandonnee": "gave up waiting: {}",
    "same_start": "its first {} lines are those of the last read",
}
SHOWN = ("vue", "colonnes", "lignes", "som_texte", "elements_som", "resultat")
ANSWER = 120  # Characters of the answer to a write that went well. --json has more.


def step_lines(label: str, step: Json, origin: str, *, should_show: bool) -> Iterator[str]:
    """`should_show`: it is a click, after which a page that does nothing is worth a word."""
    step = dict(step)
    shown = {key: step.pop(key) for key in list(step) if key.removesuffix("_fichier") in SHOWN}
    count = [f"{len(shown['lignes'])} listed"] if "lignes" in shown else []
    told = "; ".join([*count, *_facts(label, step, origin, should_show=should_show)])
    yield f"{label}: {told}" if told else label
    yield from page_lines(shown.pop("vue", "") or shown.pop("som_texte", ""))
    if columns := shown.pop("colonnes", None):
        yield page_row(columns)
    yield from map(page_row, shown.pop("lignes", ()))
    for key in SHOWN:
        yield from value_lines(shown[key]) if key in shown else ()
        yield from whole_in_file(shown, key)


def _facts(label: str, step: Json, origin: str, *, should_show: bool) -> Iterator[str]:
    if hits := [_hit(step.pop(key), label) for key in ("cible", "vers") if key in step]:
        yield " to ".join(hits)
    if cover := step.pop("couvert_par", None):
        yield f"covered by {control(cover)}"
    for request, alike in groupby(_request(one, origin) for one in step.pop("requetes", ())):
        count = len(list(alike))
        yield request if count == 1 else f"{request} ({count} times)"
    effects = step.pop("effets", [])
    yield from (EFFECTS[effect] for effect in effects if effect in EFFECTS)
    if should_show and effects == ["aucun"] and "champs_invalides" not in step:
        yield "no effect was seen"
    status = step.pop("http_status", 200)
    if status != 200:
        yield f"status {status}"
    yield from (f"said {as_json(notice)}" for notice in step.pop("annonces", ()))
    for field in step.pop("champs_invalides", ()):
        yield f"invalid {as_json(field['texte'])}: {as_json(field['message'])}"
    yield from (f"image {step.pop(key)}" for key in ("capture", "capture_som") if key in step)
    yield from (FACTS.get(key, f"{key} {{}}").format(as_json(value)) for key, value in step.items())


def _hit(hit: Json, label: str) -> str:
    """Less the name that the step has just given."""
    is_named = "id" not in hit and hit.get("texte", "") in label.partition(" ")[2]
    return control({**hit, "texte": ""} if is_named else hit)


def control(facts: Json) -> str:
    name, context = facts.get("texte"), facts.get("contexte")
    kind = facts.get("role") or facts.get("selecteur", "element")
    return " ".join(filter(None, (kind, name and as_json(name), context and f"in {as_json(context)}")))


def _request(request: Json, origin: str) -> str:
    def short(url: str) -> str:
        return cut(url.removeprefix(origin) if url.startswith(f"{origin}/") else url, 200)

    status, answer = request.get("statut"), request.get("reponse")
    words = [request["methode"], short(request["url"]), status, request.get("erreur")]
    if "vers" in request:
        words += ["to", short(request["vers"])]
    if answer:
        start = cut(answer.strip(), ANSWER) if status and status < 400 else answer.strip()
        words += ["answered", repr(start) if '"' in start else as_json(start)]  # JSON reads better with no escapes.
    return " ".join(str(word) for word in words if word)
