"""The checkpoint file: a session file with one more key, which says how far a scenario has come."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from cdp_driver.config import limits
from cdp_driver.errors import Code, Failure
from cdp_driver.files import read_json
from cdp_driver.scenario.actions import Action
from cdp_driver.session.file import SavedSession, save_session

FORMAT = 2
KEY = "checkpoint"
LISTED = 5


class Progress(NamedTuple):
    scenario: str  # Its digest.
    done: int = 0  # How many of its actions.
    unconfirmed: bool = False  # The input of the next one may have been sent.
    # The actions whose effect lives in the page alone, since nothing was written or loaded after them.
    unsent_fills: tuple[int, ...] = ()
    unsent_others: tuple[int, ...] = ()
    unfinished: tuple[tuple[int, str], ...] = ()  # The actions whose work has not ended well, each with how it stands.
    timers: tuple[int, ...] = ()  # The actions that left a timer, though they made a write or their page was kept.


def digest(url: str | None, actions: Sequence[Action]) -> str:
    """Identifies a scenario. Changing a comment or a timeout leaves it the same, so its checkpoint still holds."""
    words = [{k: v for k, v in action.words.items() if k not in ("commentaire", "timeout_ms")} for action in actions]
    return hashlib.sha256(json.dumps([url, words], sort_keys=True).encode()).hexdigest()


def save_checkpoint(path: str, progress: Progress, session: SavedSession) -> None:
    save_session(path, session, **{KEY: {"format": FORMAT, **progress._asdict()}})


def resume(path: str, scenario: str, actions: Sequence[Action], resume_at: int | None) -> Progress | None:
    """Where to go on; None if there is no checkpoint. `resume_at` is the caller's word, and overrules the file's."""
    if not (os.path.exists(path) and os.path.getsize(path)):
        if resume_at is not None:
            raise Failure(Code.BAD_USAGE, f"--reprendre-a needs a checkpoint, and there is none at {path}.")
        return None
    progress = _load(path)
    if resume_at is not None:
        if resume_at > len(actions):
            raise Failure(Code.BAD_USAGE, f"--reprendre-a is past the end: the scenario has {len(actions)} actions.")
        if resume_at > progress.done or scenario != progress.scenario:
            return Progress(scenario, resume_at)  # Past an action that took effect, what was typed for it was sent.
        unsent = progress.unsent_fills, progress.unsent_others
        fills, others = (tuple(at for at in positions if at < resume_at) for positions in unsent)
        return Progress(scenario, resume_at, unsent_fills=fills, unsent_others=others)
    if progress.scenario != scenario or progress.done + progress.unconfirmed > len(actions):
        raise Failure(
            Code.BAD_USAGE,
            f"{path} is the checkpoint of another scenario or URL, of which {progress.done} action(s) are done. "
            "Remove it to start anew. If you have only mended the scenario, say where to go on with --reprendre-a N.",
        )
    if progress.unfinished:
        raise _unfinished(path, progress)
    if progress.unconfirmed:
        at = progress.done
        raise Failure(
            Code.UNCONFIRMED,
            f"Action {at} ({actions[at].type}) was sent but not confirmed, so it is not repeated, and nothing was "
            f"done. See whether it took effect (diwall shot --reprendre-session {path}). Then add --reprendre-a "
            f"{at + 1} if it did, or --reprendre-a {at} to send it again.",
            stopped_at=at,
        )
    return progress


def _unfinished(path: str, progress: Progress) -> Failure:
    at, done = progress.unfinished[0][0], progress.done
    facts = [f"Action {position} {fact}." for position, fact in progress.unfinished[:LISTED]]
    if progress.unconfirmed:
        facts.append(f"Action {done} was sent but not confirmed: if it took effect, go on at {done + 1}.")
    return Failure(
        Code.UNCONFIRMED,
        f"{' '.join(facts)} So the checkpoint does not go on by itself, and nothing was done. See how things stand "
        f"(diwall shot --reprendre-session {path}). Then add --reprendre-a {done} to go on, or --reprendre-a {at} to "
        "do that action again, and all those after it.",
        stopped_at=at,
    )


def _load(path: str) -> Progress:
    with suppress(ValueError, KeyError, TypeError):
        stored = read_json(path, limits.SESSION_BYTES, Code.BAD_USAGE, "the checkpoint")[KEY]
        version = stored["format"]
        if version == 1:
            from cdp_driver.formats.checkpoint1 import upgraded

            stored = upgraded(stored)
        match stored:
            case {
                "scenario": str(scenario),
                "done": int(done),
                "unconfirmed": bool(unconfirmed),
                "unsent_fills": list(fills),
                "unsent_others": list(others),
                "unfinished": list(unfinished),
                "timers": list(timers),
            } if version in (1, FORMAT) and done >= 0:
                facts = tuple((at, str(fact)) for at, fact in unfinished)
                if all(at in range(done) for at in (*fills, *others, *timers, *dict(facts))):
                    return Progress(scenario, done, unconfirmed, tuple(fills), tuple(others), facts, tuple(timers))
    message = f"{path} is no checkpoint of format 1 or {FORMAT}, or is damaged. It was left as it is."
    raise Failure(Code.BAD_USAGE, message)
