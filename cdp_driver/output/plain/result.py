"""A whole result as plain text. A key that is not named here is printed as it is, so nothing stays untold."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq

from cdp_driver.errors import Json
from cdp_driver.output.outcome import Outcome
from cdp_driver.output.plain.advice import advice
from cdp_driver.output.plain.lines import as_json, page_lines, printable, value_lines, whole_in_file
from cdp_driver.output.plain.steps import FACTS, step_lines

CLICKS = ("click", "cliquer", "cliquer_som")
# The keys that a failing step adds to the result's root.
STEP_KEYS = ("cible", "vers", "couvert_par", "effets", "requetes", "annonces", "champs_invalides", *FACTS)
ROWS_SO_FAR = ("colonnes", "lignes", "lignes_fichier")
# A reason tells of each of these, or the view does.
TOLD_ELSEWHERE = ("respect", "ecritures_echouees", "http_auth_requise", "session_derive", "som_hors_viewport")
TEXTS = {"texte_page": "text", "a11y_tree": "tree", "reseau": "requests", "console": "console", "elements_som": "marks"}
FILES = {"session": "session", "enregistrement": "recording", "pdf": "pdf", "har": "har"}
IMAGES = ("capture", "capture_som")
ERRORS = {"erreurs_js": "the page threw", "erreurs_console": "the page logged"}
LISTED_ERRORS = 3
FEWEST_SHARED = 4  # Fewer lines are shorter than the words that would stand for them.
# A quotation is passed over, since it is the page's.
ACTION = re.compile(r'"(?:[^"\\]|\\.)*"|\b[Aa]ction (\d+)\b')


def plain_text(result: Json, outcome: Outcome, labels: Sequence[str]) -> str:
    """`labels` name the actions as the caller wrote them."""
    return "\n".join(map(printable, _Writer(result, outcome, labels).lines()))


class _Writer:
    """Each part takes its keys out of the result."""

    def __init__(self, result: Json, outcome: Outcome, labels: Sequence[str]) -> None:
        self._keys = {**result, **result.get("boussole", {})}
        self._labels, self._news = labels, outcome.look.news
        for key in ("boussole", "operation_id", "duree_ms", *TOLD_ELSEWHERE):
            self._keys.pop(key, None)
        # Such a step must not be sent again, though its dialog was refused.
        effects = (step.get("effets", ()) for step in (result, *result.get("etapes", ())))
        self._wrote_with_dialog = any({"dialogue", "requete"} <= {*some} for some in effects)
        steps, kept = result.get("etapes", ()), self._keys.get("page_gardee")
        self._has_read = bool(steps) and not steps[-1].keys().isdisjoint(("vue", "lignes"))
        same_page = self._news and self._news.same_url and not self._news.whole
        self._only_closes = bool(kept and not kept["expire"] and same_page and not labels and "vue" not in result)
        self._answers: set[str] = set()  # Those of the writes that went well, which are said once.
        self._last_read: list[str] = []
        self._origin = "/".join(self._keys.get("url_courante", "").split("/")[:3])

    def lines(self) -> Iterator[str]:
        keys = self._keys
        code = None if keys.pop("succes") else keys.pop("erreur")
        yield f"failed {code}: {self._with_labels(keys.pop('message'))}" if code else "ok"
        if deferred := keys.pop("effets_differes", None):
            yield from step_lines(
                "from an earlier call", self._without_repeats(deferred), self._origin, should_show=False
            )
        yield from self._steps(has_page="url_courante" in keys)
        yield from self._events()
        state = keys.pop("etat", {})
        yield from (f"! {self._with_labels(reason)}" for reason in state.get("raisons", ()))
        if code:
            yield from advice(code, keys.pop("candidats", []), keys.pop("options", []))
        elif state.get("pret_a_agir") is False:
            yield "next: deal with that before you go on"
        yield from self._place()
        yield from self._view()
        files = list(self._files())
        yield from (f"{key}: {as_json(value)}" for key, value in keys.items())
        yield from files

    def _steps(self, *, has_page: bool) -> Iterator[str]:
        keys, done = self._keys, self._keys.pop("etapes", [])
        values = {evaluation["index"]: dict(evaluation) for evaluation in keys.pop("evaluations", ())}
        if "index_action" in keys and has_page:
            del keys["index_action"]
            stopped = {key: keys.pop(key) for key in (*STEP_KEYS, *ROWS_SO_FAR) if key in keys}
            sent = "was sent, so look before you repeat it" if keys.pop("entree_envoyee", False) else "sent nothing"
            done = [*done, stopped]
        else:
            sent = ""
        for position, (label, step) in enumerate(zip(self._labels, done, strict=False)):
            is_stopped = sent and position == len(done) - 1
            title = f"stopped at {label} (it {sent})" if is_stopped else label
            verb = label.split()[0]
            step = self._without_same_start(step) if verb == "read" and "vue" in step else step
            yield from step_lines(title, self._without_repeats(step), self._origin, should_show=verb in CLICKS)
            if value := values.get(position):
                yield from value_lines(value.get("valeur"))
                yield from whole_in_file(value, "valeur")
        if has_page and (left := self._labels[len(done) :]):
            yield "not done: " + " | ".join(left[:10]) + (f" | and {len(left) - 10} more" if len(left) > 10 else "")

    def _without_same_start(self, step: Json) -> Json:
        """The pages of one site begin with the same menus, which one result need not print twice."""
        earlier, self._last_read = self._last_read, step["vue"].split("\n")
        shared = sum(takewhile(bool, map(eq, earlier, self._last_read)))
        if shared < FEWEST_SHARED:
            return step
        return step | {"same_start": shared, "vue": "\n".join(self._last_read[shared:])}

    def _without_repeats(self, step: Json) -> Json:
        requests = [dict(request) for request in step.get("requetes", ())]
        for request in requests:
            if request.get("reponse") in self._answers and request.get("statut", 400) < 400:
                del request["reponse"]
            elif "reponse" in request:
                self._answers.add(request["reponse"])
        return step | {"requetes": requests}

    def _events(self) -> Iterator[str]:
        refused = "refused" if self._wrote_with_dialog else "refused; to accept it, send the step again with --accept"
        for dialog in self._keys.pop("dialogues", ()):
            answer = "accepted" if dialog["accepte"] else refused
            yield f"{dialog['type']} {as_json(dialog['message'])}: {answer}"
        for file in self._keys.pop("telechargements", ()):
            yield f"downloaded {file['octets']} bytes: {file['chemin']}"
        for key, words in ERRORS.items():
            errors = list(dict.fromkeys(self._keys.pop(key, ())))
            yield from (f"{words} {as_json(error)}" for error in errors[:LISTED_ERRORS])
            if len(errors) > LISTED_ERRORS:
                yield f"{words} {len(errors) - LISTED_ERRORS} more errors, which --json lists"
        if hosts := self._keys.pop("hotes_refuses", None):
            yield f"hosts that were refused: {' '.join(hosts)}"

    def _place(self) -> Iterator[str]:
        url, title = self._keys.pop("url_courante", ""), self._keys.pop("titre_page", "")
        status = self._keys.pop("http_status", None)
        if tabs := self._keys.pop("onglets", None):
            yield "tabs: " + " | ".join(
                f"{tab['index']} {'(this one)' if tab['courant'] else tab['url']}" for tab in tabs
            )
        if url and not (self._news and self._news.same_url):
            yield " ".join(filter(None, ("at", url, title and as_json(title), status and f"status {status}")))
        elif title:
            yield f"title {as_json(title)}"

    def _view(self) -> Iterator[str]:
        keys = self._keys
        view = "\n".join(keys.pop(key, "") for key in ("vue", "som_texte", "texte_nouveau")).strip("\n")
        numbers, text = keys.pop("som_partis", ""), keys.pop("texte_parti", "")
        if self._news and not self._news.whole and (view or not (self._has_read or self._only_closes)):
            yield "changed:" if view else "no new line in view"
        elif self._news and self._news.same_url and view:
            yield "page:"  # No address stands between it and what a step has read.
        yield from page_lines(view)
        yield from whole_in_file(keys, "vue")
        if numbers or text:
            yield "gone: " + "; ".join(filter(None, (numbers, text and as_json(text))))
        for key, heading in TEXTS.items():
            if key in keys:
                yield f"{heading}:"
                value = keys.pop(key)
                yield from page_lines(value) if isinstance(value, str) else value_lines(value)
                yield from whole_in_file(keys, key)

    def _files(self) -> Iterator[str]:
        keys = self._keys
        if (kept := keys.pop("page_gardee", None)) and not kept["expire"]:
            yield f"closed {kept['nom']}"
        yield from (f"{word} {keys.pop(key)}" for key, word in FILES.items() if key in keys)
        yield from (f"image {keys[key]}" for key in IMAGES if key in keys and not self._only_closes)
        for key in IMAGES:
            keys.pop(key, None)

    def _with_labels(self, sentence: str) -> str:
        """A reason that speaks of action 0 then speaks of `click Save`."""

        def named(found: re.Match[str]) -> str:
            is_step = found[1] and int(found[1]) < len(self._labels)
            return f"`{self._labels[int(found[1])]}`" if is_step else found[0]

        return ACTION.sub(named, sentence)
