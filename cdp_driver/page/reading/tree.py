"""The page as an accessibility tree, through its frames."""

from typing import cast

from cdp_driver.errors import Json
from cdp_driver.page.frame import Frame
from cdp_driver.page.reading.lines import load_if_lazy
from cdp_driver.page.tab import Tab
from cdp_driver.text import Redact, quoted
from som import wording
from som.marks import Facts

Row = tuple[int, Json]


async def read_tree(tab: Tab, scope: int | None, redact: Redact, redact_value: Redact, *, numbered: bool) -> str:
    """`redact_value` also masks a secret that is too short to be looked for in running text."""

    async def rows_of(frame: Frame, key: int | None = None) -> list[Row]:
        await load_if_lazy(frame)
        own = await frame.inspect("tree.rows", key, numbered, listeners=False)
        children = [tab.frames[facts["frame"]] for _, facts in own if facts.get("frame") in tab.frames]
        inner = dict(zip((child.id for child in children), await tab.ask_each(rows_of, children), strict=True))
        rows = []
        for depth, facts in own:
            rows.append((depth, facts))
            rows += [(depth + 1 + deeper, row) for deeper, row in inner.get(facts.get("frame")) or ()]
        return rows

    return "\n".join(
        "  " * depth + _line(facts, redact, redact_value) for depth, facts in await rows_of(tab.main, scope)
    )


def _line(facts: Json, redact: Redact, redact_value: Redact) -> str:
    if facts["role"] == "text":
        return f"- text: {redact(facts['name'])}"
    mark = wording.shown(cast(Facts, facts), redact)
    name = redact(facts["name"]) if facts["role"] == "heading" else mark["name"]
    states = [*wording.flags(mark), *([f"level={facts['level']}"] if "level" in facts else [])]
    words = ["-", facts["role"], name and quoted(name), f"[{facts['id']}]" if "id" in facts else ""]
    line = " ".join(filter(None, (*words, *(f"[{state}]" for state in states))))
    text = quoted(redact_value(mark["value"])) if "value" in mark else redact(facts.get("text", ""))
    return f"{line}: {text}" if text else line
