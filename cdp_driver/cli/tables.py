"""`python -m cdp_driver.cli.tables`: write the reference tables of the manual and the guide from the declarations.

A comment on the line before a table says what it lists: `<!-- table: actions -->`, `steps`, or groups of options, as in
`<!-- table: Looking Brevity -->`. The heading row stays. The last column is prose. In the English manual and the guide
it is the declaration's; a translation keeps its own, and a new row there is left empty for the translator.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import guides
from cdp_driver.cli.group import COMMANDS, load_command
from cdp_driver.config.option import Group, Option
from cdp_driver.config.options import Options
from cdp_driver.scenario.actions import Answering, Waiting
from cdp_driver.scenario.grammar import SCENARIO_KEYS, VERBS, Syntax
from cdp_driver.scenario.locators import TARGET
from cdp_driver.scenario.short import FORMS

TABLE = re.compile(r"^(<!-- table: (?P<subject>.*?) -->\n\|.*\n\|.*\n)(?P<rows>(?:\|.*\n)*)", re.MULTILINE)
# The text beside the table tells of these once.
SHARED_KEYS = {name for base in (Answering, Waiting) for field in base.declarations.values() for name in field.keys}
ENGLISH = ("en", "agent")


def rewritten(page: Path) -> str:
    def table(found: re.Match[str]) -> str:
        prose = {_name(cells[0]): cells[-1] for cells in map(_cells, found["rows"].splitlines())}
        lines = []
        for *facts, meaning in _rows(found["subject"]):
            cells = [*facts, meaning if page.parent.name in ENGLISH else prose.get(_name(facts[0]), "")]
            lines.append("|" + "".join(f" {cell} |" if cell else " |" for cell in cells) + "\n")
        return found[1] + "".join(lines)

    return TABLE.sub(table, page.read_text(encoding="utf-8"))


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]]


def _name(cell: str) -> str:
    """The cell "`--url URL`" names --url. A step is named by all its words."""
    words = cell.replace("`", " ").split()
    return words[0] if words[0].startswith("-") else " ".join(words)


def _rows(subject: str) -> Iterator[list[str]]:
    if subject == "actions":
        yield from ([f"`{name}`", *_keys(syntax), syntax.meaning] for name, syntax in VERBS.items())
    elif subject == "steps":
        for form in FORMS:
            flags = [flag.usage for key, flag in form.flags.values() if key not in SHARED_KEYS]
            yield [f"`{form.short.usage}`", _listed(flags, ", "), form.short.meaning]
    elif subject == "scenario":
        yield from ([f"`{name}`", key.meaning] for name, key in SCENARIO_KEYS.items())
    else:
        groups = _groups()
        options = [pair for name in subject.split() for pair in groups[name].declarations.items()]
        names = [_in_python(field, option) for field, option in options]
        for (_, option), in_python in zip(options, names, strict=True):
            default = option.shown_default and f"`{option.shown_default}`"
            yield [_flags(option), default, *([in_python] if any(names) else []), option.meaning]


def _groups() -> dict[str, type[Group]]:
    for command in COMMANDS:
        load_command(command)  # A command may declare a group of its own.
    return {group.__name__: group for group in Group.__subclasses__()}


def _in_python(field: str, option: Option) -> str:
    if Options.declarations.get(field) is not option:
        return ""
    return f"`{field}=False`" if option.default is True else f"`{field}`"


def _flags(option: Option) -> str:
    if option.choices:
        return f"`{option.flag}` " + " / ".join(f"`{choice}`" for choice in option.choices)
    return ", ".join(f"`{flag} {option.placeholder}".rstrip() + "`" for flag in (option.flag, *option.aliases))


def _keys(syntax: Syntax) -> list[str]:
    """Two cells: a verb's required keys, and its optional ones."""
    needed = [_listed(syntax.one_of, " / "), _listed(syntax.required, ", ")]
    told = {*syntax.required, *syntax.one_of, *SHARED_KEYS}
    return [", ".join(filter(None, needed)), _listed([name for name in syntax.keys if name not in told], ", ")]


def _listed(keys: Iterable[str], separator: str) -> str:
    names = list(keys)
    if set(TARGET) <= set(names):
        names = ["TARGET", *(name for name in names if name not in TARGET)]
    return separator.join(f"`{name}`" for name in names)


def pages() -> list[Path]:
    root = Path(guides.__file__).parent
    return [*sorted(root.glob("agent/*.md")), *sorted(root.glob("manual/*/*.md"))]


if __name__ == "__main__":
    for path in pages():
        path.write_text(rewritten(path), encoding="utf-8")
