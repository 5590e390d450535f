"""The in-page modules. Those of the isolated world add themselves to `dw`, and are loaded when first used."""

import os
import re
from functools import cache

from som.frames import SCRIPTS

NAMESPACE = "globalThis.dw ??= {};\n"


@cache
def _paths() -> dict[str, str]:
    """Each script lies beside the Python of its subject, and is known by its name alone."""
    paths: dict[str, str] = {}
    for top in (os.path.dirname(__file__), SCRIPTS):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            paths |= {name.removesuffix(".js"): os.path.join(folder, name) for name in names if name.endswith(".js")}
    return paths


@cache
def source(module: str) -> str:
    with open(_paths()[module], encoding="utf-8") as file:
        return file.read()


def bundle(module: str, loaded: set[str]) -> str:
    """The module, after those that it uses, less the `loaded` ones, which it adds to.

    A world may outlive the call. A second copy of a module would then compete with the first one's listeners.
    """
    if module in loaded:
        return ""
    loaded.add(module)
    used = dict.fromkeys(re.findall(r"dw\.(\w+)", source(module)))
    return "".join(bundle(other, loaded) for other in used) + f"if (!dw.{module}) {{\n{source(module)}}}\n"
