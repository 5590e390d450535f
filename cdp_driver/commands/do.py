"""`do`: `shot` on a kept page, with its steps in plain words."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import orjson

from cdp_driver.addresses import with_scheme
from cdp_driver.commands.shot import shoot
from cdp_driver.config import limits
from cdp_driver.config.options import Options
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import read_file
from cdp_driver.output.outcome import Outcome
from cdp_driver.run.call import Call
from cdp_driver.text import as_sentence

CLOSE = "close"


class Step(NamedTuple):
    action: Json
    label: str


def do(call: Call, options: Options, given: Sequence[str], scenario: str | None) -> Outcome:
    """`scenario` is that of --actions, which stands in for the steps between `open` and `close`."""
    with call.interrupts.stopping_at_once():
        written = list(_lines(given))
    if written and written[-1].lower() == CLOSE:
        options, written = options._replace(close_page=True), written[:-1]
    first = 0
    if written and options.url is None and (url := _opened_by(written[0])):
        options, first = options._replace(url=url), 1
    steps = [step for place in range(first, len(written)) for step in _read(written[place], place)]
    if steps and scenario is not None:
        raise Failure(Code.BAD_USAGE, "Give either steps or --actions.")
    try:
        return shoot(call, options, orjson.dumps([step.action for step in steps]).decode() if steps else scenario)
    finally:
        labels = [step.label for step in steps] or call.receipt.actions or ()
        call.step_labels = [call.redactor.text(label) for label in labels]  # Every secret is known only now.


def _lines(given: Sequence[str]) -> Iterator[str]:
    for argument in given:
        if argument != "-":
            if not argument.strip():
                raise Failure(Code.BAD_SCENARIO, "A step is empty, as an unset variable is.")
            yield argument.strip()
            continue
        content = read_file("-", limits.SCENARIO_BYTES, Code.BAD_SCENARIO, "the steps from")
        try:
            lines = [line.strip() for line in content.decode("utf-8-sig").split("\n")]
        except UnicodeDecodeError:
            raise Failure(Code.BAD_SCENARIO, "The steps of the standard input are not UTF-8.") from None
        yield from (line for line in lines if line and not line.startswith("#"))


def _opened_by(step: str) -> str | None:
    """The address of a first step `open URL`. It is the call's --url, which alone can start a page, or open a file."""
    from cdp_driver.scenario.short import read_step

    try:
        action = read_step(step).action
    except ValueError:
        return None
    if action.keys() != {"type", "url"} or action["type"] != "naviguer":
        return None
    url: str = action["url"]
    return None if _is_relative(url) and not os.path.isfile(url) else url


def _is_relative(url: str) -> bool:
    return url.startswith(("/", "./", "../", "?", "#"))


def _read(step: str, place: int) -> list[Step]:
    """One written step as actions. There are several only if it is a JSON action that includes a scenario."""
    from cdp_driver.scenario.check import check_action
    from cdp_driver.scenario.load import load_scenario
    from cdp_driver.scenario.short import read_step

    try:
        if step.startswith("{"):
            scenario = load_scenario(step)
            if scenario.keys() != {"actions"}:
                raise ValueError('a JSON step is one action, such as {"id": 7}')
            return [Step(action, action["type"]) for action in scenario["actions"]]
        if step.split()[0].lower() == CLOSE:
            raise ValueError(f"{CLOSE} stands alone, as the last step")
        action, label = read_step(step, [CLOSE])
        if "url" in action:
            action["url"] = _absolute_or_relative(action["url"])
        check_action(action)
    except (ValueError, Failure) as error:
        cause = str(error).partition(": ")[2] if isinstance(error, Failure) else str(error)
        raise Failure(Code.BAD_SCENARIO, f"Step {place + 1}: {as_sentence(cause)} Nothing was done.") from None
    return [Step(action, label)]


def _absolute_or_relative(url: str) -> str:
    """A bare `example.com` would be taken for a path of the page's own site."""
    url = with_scheme(url)
    if not (_is_relative(url) or url.lower().startswith(("http://", "https://"))):
        raise ValueError("URL is http://…, https://…, host:port, or starts with / or ./ (a file only in a first step)")
    return url
