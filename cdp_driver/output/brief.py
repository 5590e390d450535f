"""`--bref`: a result without its timings, its counts and the keys that hold their ordinary value.

Only what is named here is left out, so a key that is added elsewhere stays in sight.
"""

from collections.abc import Iterable, Mapping
from itertools import groupby

from cdp_driver.errors import Json
from cdp_driver.output.outcome import News

# Each key that is left out, with the value for which it is.
ANY = object()
RESULT = {"duree_ms": ANY, "url_finale": ANY, "http_status": 200}
STEP = {"index": ANY, "type": ANY, "duree_ms": ANY}
STATE = {"pret_a_agir": True, "niveau_confiance": "eleve", "raisons": []}
BOUSSOLE = {"operation_id": ANY, "transport": ANY}
RESPECT = {"pages_visitees": ANY, "actions_executees": ANY, "duree_totale_ms": ANY}
RESPECT |= {"som_resolution": "stable", "som_derive_detectee": ANY}


def abridged(result: Json, news: News | None, *, opens_url: bool) -> Json:
    """A call that `opens_url` is told if it took a page over: that may be another caller's."""
    boussole = _without(result["boussole"], BOUSSOLE | ({"titre_page": ANY} if news and news.same_title else {}))
    boussole["respect"] = _without(boussole.get("respect", {}), RESPECT)
    if (kept := boussole.get("page_gardee")) and kept["reprise"] and kept["expire"] and not opens_url:
        del boussole["page_gardee"]
    changes = (
        {"som_partis": ranges(news.gone), "texte_nouveau": news.text, "texte_parti": news.gone_text} if news else {}
    )
    return (
        _without(result, RESULT)
        | changes
        | {
            "etapes": [_without(step, STEP) for step in result.get("etapes", ())],
            "etat": _without(result.get("etat", {}), STATE),
            "boussole": _without(boussole, {"respect": {}}),
        }
    )


def ranges(numbers: Iterable[int]) -> str:
    """As in `12-14 31`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _without(keys: Json, ordinary: Mapping[str, object]) -> Json:
    return {key: value for key, value in keys.items() if key not in ordinary or ordinary[key] not in (ANY, value)}
