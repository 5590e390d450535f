"""Short steps, such as `click Ship in "Order 1042"`, as the JSON actions that they spell. Faults are ValueErrors.

The forms are those that `actions.py` declares. `short_words.py` splits a step, and reads a target.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cdp_driver.errors import Json
from cdp_driver.scenario.check import implied_type, unknown
from cdp_driver.scenario.grammar import VERBS
from cdp_driver.scenario.language import Flag, Parameter, Short
from cdp_driver.scenario.short_words import Word, joined, read_target, split, target_length

TARGETS = ("T", "[T]")
PHRASES = ("TEXT", "WORDS")  # They take all the words that are left, so quotes may be left out.
SCRIPT = "SCRIPT"
UNLABELLED = ("TEXT", "URL")  # A label leaves them out, as it does a field's value: they may hold a password.
IMPLIED = ("cliquer_som", "remplir_som")  # Their JSON needs no type, and is named after its target.


class Form(NamedTuple):
    """One way to write a step."""

    short: Short
    verb: str  # In the scenario's words.
    keys: dict[str, Parameter]

    @property
    def parts(self) -> list[str]:
        return self.short.usage.split()

    @property
    def flags(self) -> dict[str, tuple[str, Flag]]:
        """Each with the key that it sets, by its name."""
        if SCRIPT in self.parts:
            return {}
        return {flag.name: (key, flag) for key, parameter in self.keys.items() for flag in parameter.flags}

    @property
    def takes_any_text(self) -> bool:
        return any(part in PHRASES or part.endswith("…") for part in self.parts)


def _declared() -> Iterator[Form]:
    for name, syntax in VERBS.items():
        if syntax.action.verbs[0].name == name:
            yield from (Form(short, name, syntax.keys) for short in vars(syntax.action).get("short", ()))


FORMS = list(_declared())


class Spelled(NamedTuple):
    action: Json
    label: str  # The step less its values, which may be secret: "fill Title".


def read_step(step: str, other_verbs: Sequence[str] = ()) -> Spelled:
    """`other_verbs` are the caller's own, to be offered for a misspelt one."""
    verb, *rest = step.split(maxsplit=1)
    forms = [form for form in FORMS if form.parts[0] == verb.lower()]
    if not forms:
        raise ValueError(unknown("step", verb, dict.fromkeys([*(form.parts[0] for form in FORMS), *other_verbs])))
    if SCRIPT in forms[0].parts:
        return _read_script(forms[0], "".join(rest).strip())
    words = split("".join(rest))
    # Of `tab new URL` and `tab N`, the one with more fixed words is meant if the step has them.
    forms.sort(key=lambda form: -len(_fixed_words(form)))
    form = next((form for form in forms if _has_fixed_words(form, words)), forms[0])
    try:
        return _read(form, words)
    except _Misfit as misfit:
        usages = " or ".join(f"`{form.short.usage}`" for form in reversed(forms))
        raise ValueError(f"{misfit}: write {usages}") from None


class _Misfit(Exception):
    """The words do not fit the form."""


def _fixed_words(form: Form) -> list[str]:
    return [part for part in form.parts[1:] if part.islower()]


def _has_fixed_words(form: Form, words: list[Word]) -> bool:
    """A fixed word right after the verb must be there in the step too: `scroll Go to top 50` is no `scroll to T`."""
    fixed = _fixed_words(form)
    if fixed and form.parts[1] == fixed[0]:
        return bool(words) and words[0].is_bare(fixed[0])
    return all(any(word.is_bare(one) for word in words) for one in fixed)


def _read_script(form: Form, text: str) -> Spelled:
    """A script keeps its own quotes, unless it is all in one pair."""
    if not text:
        raise ValueError(f"{SCRIPT} is missing: write `{form.short.usage}`")
    try:
        words = split(text) if text[0] in "'\"" and text[-1] in "'\"" else []
    except ValueError:
        words = []
    script = words[0].text if len(words) == 1 else text
    return Spelled({"type": form.verb, form.short.keys[0]: script}, form.parts[0])


def _read(form: Form, words: list[Word]) -> Spelled:
    action, words = _take_flags(form, words)
    label, keys, has_target = [form.parts[0]], iter(form.short.keys), False
    for part, taken in _share_out(form.parts[1:], words):
        if part.islower():
            label.append(part)
        elif part in TARGETS:
            target = read_target(taken) if taken else {}
            action |= {next(keys): target} if has_target else target
            has_target = True
            label += [word.raw for word in taken]
        elif part.endswith("…"):
            action[next(keys)] = [word.text for word in taken] if len(taken) > 1 else taken[0].text
        else:
            action[key := next(keys)] = joined(taken)
            if form.keys[key].kind == "integer" and not taken[0].text.lstrip("+-").isdecimal():
                raise _Misfit(f"{part} must be a whole number")
            label += [word.raw for word in taken] if part not in UNLABELLED else []
    action |= form.short.fixed
    if "reponse" in action:  # An answer to a prompt accepts it.
        action["dialogue"] = "accepter"
    verb = implied_type(action) if form.verb in IMPLIED else form.verb
    return Spelled({"type": verb, **action}, " ".join(label))


def _take_flags(form: Form, words: list[Word]) -> tuple[Json, list[Word]]:
    """The keys that the flags set, and the other words. A value may look like a flag: `fill Option --accept`."""
    flags, fixed = form.flags, _fixed_words(form)
    first = len(form.parts) - 1 if form.takes_any_text else 0
    action: Json = {}
    others, rest = words[:first], iter(words[first:])
    for word in rest:
        name, equals, value = word.text.partition("=")
        if not word.raw.startswith("--") or name in fixed or (form.takes_any_text and name not in flags):
            others.append(word)
            continue
        if name not in flags:
            raise ValueError(unknown("flag", name, flags) if flags else f"{form.parts[0]} takes no {name}")
        key, flag = flags[name]
        if flag.value is not None:
            if equals:
                raise ValueError(f"{name} takes no value")
            action[key] = flag.value
            continue
        if not equals:
            if not (following := next(rest, None)):
                raise ValueError(f"{name} lacks its value: write `{flag.usage}`")
            value = following.text
        action[key] = [*action.get(key, ()), *value.split("+")] if form.keys[key].kind == "texts" else value
    return action, others


def _share_out(parts: list[str], words: list[Word]) -> Iterator[tuple[str, list[Word]]]:
    """Each part of the form, with the words that stand for it."""
    for place, part in enumerate(parts):
        count = _length(part, parts[place + 1 :], words)
        if (count < 1 and part != "[T]") or count > len(words):
            raise _Misfit(f"{'the target' if part == 'T' else part.rstrip('…')} is missing")
        yield part, words[: max(count, 0)]
        words = words[max(count, 0) :]
    if words:
        raise _Misfit("it has a word too many (put quotes around words that belong together)")


def _length(part: str, later: list[str], words: list[Word]) -> int:
    """How many of the words that are left belong to this part."""
    if part not in TARGETS:
        return len(words) if part in PHRASES or part.endswith("…") else 1
    if not later:
        return len(words)
    if later[0].islower():
        places = [place for place, word in enumerate(words) if word.is_bare(later[0])]
        if len(places) != 1:
            raise _Misfit(f'it needs one "{later[0]}" outside quotes')
        return places[0]
    return target_length(words) if later[0].endswith("…") else len(words) - len(later)
