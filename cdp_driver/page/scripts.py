"""The in-page modules. Those of the isolated world add themselves to `dw`, and are loaded when first used."""

import os
import re
from functools import cache

from som.frames import SCRIPTS

FOLDERS = (os.path.join(os.path.dirname(__file__), "js"), SCRIPTS)
NAMESPACE = "globalThis.dw ??= {};\n"


@cache
def source(module: str) -> str:
    path = next(path for folder in FOLDERS if os.path.exists(path := os.path.join(folder, f"{module}.js")))
    with open(path, encoding="utf-8") as file:
        return file.read()


def bundle(module: str, loaded: set[str]) -> str:
    """The module, after those that it uses, less the `loaded` ones, which it adds to.

    A world may outlive the call. A second copy of a module would then compete with the first one's listeners.
    """
    if module in loaded:
        return ""
    loaded.add(module)
    used = dict.fromkeys(re.findall(r"\bdw\.(\w+)", source(module)))
    return "".join(bundle(other, loaded) for other in used) + f"if (!dw.{module}) {{\n{source(module)}}}\n"
