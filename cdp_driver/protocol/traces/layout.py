"""Lay a trace's summary and timeline out for a person."""

from collections.abc import Iterable, Iterator

from cdp_driver.protocol.traces.read import Json
from cdp_driver.protocol.traces.selection import BROWSER
from cdp_driver.protocol.traces.timeline import Row

_HEADINGS = {
    "t_ms": "AT MS",
    "debut_ms": "FROM MS",
    "duree_ms": "MS",
    "part": "SHARE",
    "commandes": "COMMANDS",
    "nombre": "COUNT",
    "id": "ID",
    "phase": "PHASE",
    "methode": "METHOD",
    "session": "SESSION",
    "apres": "AFTER",
    "en_attente": "WAITING FOR",
    "message": "MESSAGE",
}
_NUMBERS = ("t_ms", "debut_ms", "duree_ms", "part", "commandes", "nombre", "id")
_COMMAND = ("duree_ms", "t_ms", "id", "session", "methode", "phase")
_SESSION_LENGTH = 8
_PREVIEW = 120


def summary_lines(summary: Json) -> Iterator[str]:
    totals = summary["totaux"]
    yield (
        f"{summary['duree_ms']:.1f} ms; commands: {totals['commandes']}, events: {totals['evenements']}, "
        f"errors: {totals['erreurs']}, never answered: {totals['sans_reponse']}"
    )
    longest = max(summary["phases"], key=lambda phase: phase["duree_ms"])
    yield f"Longest phase: {longest['phase']}, {longest['duree_ms']:.1f} ms ({longest['part']:.0%})"
    yield from _section("Phases", summary["phases"], ("duree_ms", "part", "debut_ms", "commandes", "phase"))
    yield from _section("Slowest commands", summary["commandes_lentes"], _COMMAND)
    yield from _section("Time by method (commands may overlap)", summary["methodes"], ("duree_ms", "nombre", "methode"))
    yield from _section("Longest silences", summary["silences"], ("duree_ms", "t_ms", "phase", "apres", "en_attente"))
    yield from _section("Errors", summary["erreurs"], (*_COMMAND[1:], "message"), totals["erreurs"])
    yield from _section("Never answered", summary["sans_reponse"], _COMMAND, totals["sans_reponse"])
    events = [{"methode": method, "nombre": count} for method, count in summary["evenements"].items()]
    yield from _section("Events", events, ("nombre", "methode"))


def timeline_lines(rows: Iterable[Row]) -> Iterator[str]:
    phase = None
    for row in rows:
        if phase is None:
            yield f"{'AT MS':>10}  {'MS':>9}  {'SESSION':{_SESSION_LENGTH}}  MESSAGE"
        if row.phase != phase:
            phase = row.phase
            yield f"-- {phase}"
        duration = "" if row.duration_ms is None else f"{row.duration_ms:.1f}"
        yield f"{row.t_ms:10.1f}  {duration:>9}  {_session(row.session):{_SESSION_LENGTH}}  {_exchange(row)}".rstrip()


def _exchange(row: Row) -> str:
    params = "" if row.params in (None, "{}") else f" {_preview(row.params)}"
    outcome = f"ERROR {_preview(row.fault)}" if row.fault else _preview(row.result)
    if row.kind == "evenement":
        return f"*  {row.method} {outcome}" if row.fault else f"*  {row.method}{params}"
    if row.kind == "reponse":
        return f"<- {row.method or 'unknown command'} #{row.id} = {outcome}"
    if row.duration_ms is None:
        outcome = "NEVER ANSWERED" if row.unanswered else "(any reply is further down)"
    return f"-> {row.method} #{row.id}{params} = {outcome}"


def _section(title: str, rows: list[Json], keys: tuple[str, ...], total: int = 0) -> Iterator[str]:
    if not rows:
        return
    yield ""
    yield f"{title} (the first {len(rows)} of {total})" if total > len(rows) else title
    table = [[_HEADINGS[key] for key in keys], *([_value(row, key) for key in keys] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        cells = zip(keys, line, widths, strict=True)
        yield "".join(f"  {text:{'>' if key in _NUMBERS else '<'}{width}}" for key, text, width in cells).rstrip()


def _value(row: Json, key: str) -> str:
    if key == "session":
        return _session(row.get(key, ""))
    if key == "part":
        return f"{row[key]:.1%}"
    return f"{row[key]:.1f}" if key.endswith("_ms") else _preview(str(row.get(key, "")))


def _session(session: str) -> str:
    return session[:_SESSION_LENGTH] or BROWSER


def _preview(text: str | None) -> str:
    text = text or ""
    return " ".join(text[:_PREVIEW].split()) + ("…" if len(text) > _PREVIEW else "")
