"""One call of a browser command, from its first instant to its journal line."""

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from cdp_driver.addresses import for_journal
from cdp_driver.config.settings import default_journal_path, journal_path
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import warn
from cdp_driver.run.interrupts import Interrupts
from cdp_driver.secrets.redaction import Redactor
from cdp_driver.version import VERSION
from journal import append

if TYPE_CHECKING:
    from cdp_driver.run.workspace import Workspace


class Call:
    def __init__(self, tool: str, interrupts: Interrupts | None = None) -> None:
        self.tool, self.interrupts = tool, interrupts or Interrupts()
        self.id, self.started, self._began = os.urandom(6).hex(), time.monotonic(), time.time()
        self.redactor = Redactor()
        self.url: str | None = None
        self.facts: Json = {"mutatif": False}  # For the journal.
        self.compass: Json = {"operation_id": self.id}
        self.result: Json | None = {}  # None once a batch has printed its own lines.
        self.exit_code = 0
        self.workspace: Workspace | None = None

    @property
    def elapsed_ms(self) -> int:
        return round((time.monotonic() - self.started) * 1000)

    def unlock(self, version: str | None) -> None:
        from guides import lock

        if version in lock.EARLIER and version != lock.current_version():
            self.compass["guide_perime"] = True
        elif version != lock.current_version():
            cause = "No --guide-version was given" if version is None else "That --guide-version is not this guide's"
            raise Failure(
                Code.GUIDE_UNREAD, f"{cause}. Run `diwall guide`, read it, and pass the version that it gives."
            )

    def open_workspace(self, confined_to: str | None, drafts: list[str], *, mutative: bool) -> "Workspace":
        from cdp_driver.run.workspace import Workspace

        self.workspace = Workspace(self.id, confined_to)
        self.workspace.enter(
            journal_path(), self._entry(Code.INTERRUPTED) | {"mutatif": mutative, "duree_ms": None}, drafts
        )
        return self.workspace

    def present(self, result: Json, failure: Failure | None, elapsed_ms: int) -> Json:
        """A result as it is printed: in order, masked, and without the keys that have nothing to say."""
        head: Json = {"succes": failure is None}
        if failure:
            head |= {"erreur": failure.code, "message": failure.message, **failure.evidence}
        compass = self.compass | result.get("boussole", {})
        if "respect" in compass:
            compass["respect"]["duree_totale_ms"] = elapsed_ms
        whole = head | {key: item for key, item in result.items() if key != "boussole"}
        whole |= {"duree_ms": elapsed_ms, "boussole": compass}
        shown: Json = self.redactor.record({key: item for key, item in whole.items() if item not in (None, "", [], {})})
        return shown

    def finish(self, failure: Failure | None) -> Json | None:
        """Clean up and write the journal line. Returns what is left to print."""
        if self.workspace:
            with suppress(Failure):  # Stuck after a signal: a later sweep does the rest.
                self.workspace.clear()
        if failure:
            self.exit_code = failure.exit_code
        self._write_journal(self._entry(failure.code if failure else None))
        if self.workspace:
            self.workspace.leave()
        if self.result is None and not failure:
            return None
        return self.present(self.result or {}, failure, self.elapsed_ms)

    def _entry(self, error: str | None) -> Json:
        error = error or self.facts.get("erreur")
        stamp = (
            time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(self._began)) + f".{int(self._began % 1 * 1000):03}+00:00"
        )
        entry = {"format": append.FORMAT, "ts": stamp, "operation_id": self.id, "outil": self.tool, "version": VERSION}
        entry |= {"cible_url": self.url and self.redactor.text(for_journal(self.url))}
        entry |= {"resultat": "echec" if error else "succes", "erreur": error, "duree_ms": self.elapsed_ms}
        intention = self.facts.get("intention")
        return entry | self.facts | {"erreur": error, "intention": intention and self.redactor.text(intention)}

    def _write_journal(self, entry: Json) -> None:
        try:
            path = journal_path()
        except Failure:  # The call has already failed for its settings file.
            path = default_journal_path()
        try:
            append.append(path, entry)
        except (OSError, Failure) as error:
            from cdp_driver.run.workspace import root_folder

            fault = f"Cannot write the journal {path}: {getattr(error, 'strerror', 'another process holds its lock')}."
            with suppress(OSError, Failure):
                append.append(refuge := os.path.join(root_folder(), "journal.jsonl"), entry)
                fault += f" This call's line is in {refuge}."
            self.warn("journal_erreur", fault)

    def warn(self, key: str, fault: str) -> None:
        """For a record that could not be kept: what the call did still happened, so it is no failure."""
        self.compass[key] = fault
        if self.result and "etat" in self.result:
            self.result["etat"]["raisons"].append(fault)
        warn(fault)
