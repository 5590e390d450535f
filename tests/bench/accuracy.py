"""How well a model aims: `cliquer_visuel` on canvas pages whose targets are known.

python tests/bench/accuracy.py [--llm local|claude] [--llm-modele NAME] [--llm-distant]
"""

import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

DIWALL = Path(sysconfig.get_path("scripts"), "diwall")


@dataclass(frozen=True)
class Target:
    description: str
    box: tuple[int, int, int, int]
    colour: str
    label: str = ""
    round: bool = False

    def distance(self, point):
        x, y, width, height = self.box
        return math.dist(point, (x + width / 2, y + height / 2))

    def holds(self, point):
        x, y, width, height = self.box
        if self.round:
            return self.distance(point) <= width / 2
        return x <= point[0] < x + width and y <= point[1] < y + height


@dataclass(frozen=True)
class Scene:
    name: str
    background: str
    targets: list[Target]
    absent: str
    """Describes something that is not there, which the model should decline to click."""


def button(label, *box):
    return Target(f"the {label} button", box, "#35507a", label)


def town(name, x, y):
    return Target(f"the dot that marks the town of {name}", (x, y, 20, 20), "#b22", name, round=True)


def disc(colour, x, y):
    return Target(f"the {colour} disc", (x, y, 70, 70), colour, round=True)


SCENES = [
    Scene(
        "menu",
        "#101624",
        [button("Play", 140, 150, 260, 70), button("Options", 140, 330, 260, 70), button("Quit", 930, 590, 260, 70)],
        "the Multiplayer button",
    ),
    Scene(
        "toolbar",
        "#f4f4f4",
        [button(label, 16 + 78 * place, 12, 70, 26) for place, label in enumerate(["Open", "Save", "Undo", "Redo"])]
        + [button("Export", 1190, 680, 70, 26)],
        "the Print button",
    ),
    Scene(
        "map",
        "#dcebd0",
        [town("Arden", 210, 520), town("Belmont", 660, 120), town("Corwick", 735, 410), town("Dunmore", 1120, 260)],
        "the dot that marks the town of Eastleigh",
    ),
    Scene(
        "shapes", "white", [disc("red", 980, 90), disc("green", 420, 560), disc("blue", 150, 230)], "the yellow star"
    ),
]


def guide_version():
    guide = subprocess.run([DIWALL, "guide"], capture_output=True, text=True, check=True).stdout
    return re.search(r"<!-- notice-version: (\S+) -->", guide)[1]


def write_page(scene, folder):
    (folder / "scene.js").write_text(f"const scene = {json.dumps(asdict(scene))};")
    return shutil.copy(Path(__file__).with_suffix(".html"), folder)


def attempt(command, description, target):
    """The outcome of one click, and a word of detail."""
    actions = json.dumps([{"type": "cliquer_visuel", "description": description}])
    result = json.loads(subprocess.run([*command, "--actions", actions], stdout=subprocess.PIPE, check=False).stdout)
    if result["succes"]:
        point = result["etapes"][0]["point"]
        if target is None:
            return "miss", f"clicked {point}"
        return "hit" if target.holds(point) else "miss", f"{target.distance(point):.0f} px from the centre"
    if result["erreur"] == "element_introuvable":
        return "refusal", ""
    if result["erreur"] == "vision_indisponible":
        return "fault", result["message"]
    sys.exit(f"diwall failed with {result['erreur']}: {result['message']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--llm", choices=["local", "claude"], default="local")
    parser.add_argument("--llm-modele", metavar="NAME")
    parser.add_argument("--llm-distant", action="store_true")
    options = parser.parse_args()
    shot = [DIWALL, "shot", "--guide-version", guide_version(), "--llm", options.llm]
    shot += ["--llm-modele", options.llm_modele] if options.llm_modele else []
    shot += ["--llm-distant"] if options.llm_distant else []

    present, absent = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for scene in SCENES:
            command = [*shot, "--url", write_page(scene, Path(folder)), "--output-dir", folder]
            for target in [*scene.targets, None]:
                description = target.description if target else scene.absent
                outcome, detail = attempt(command, description, target)
                (present if target else absent)[outcome] += 1
                shown = description if target else f"{description} (absent)"
                print(f"{scene.name:8} {shown:50} {outcome:8} {detail}".rstrip(), flush=True)
    print(
        f"\n{present.total()} targets: {present['hit']} hits, {present['miss']} misses, "
        f"{present['refusal']} refusals, {present['fault']} faults\n"
        f"{absent.total()} absent targets: {absent['refusal']} right refusals, {absent['miss']} wrong clicks, "
        f"{absent['fault']} faults"
    )
    if present["fault"] == present.total():
        sys.exit("The model gave no usable reply, so nothing was measured.")


if __name__ == "__main__":
    main()
