"""The everyday loop, through the real command: one call looks, the next acts."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from guides.lock import current_version

PAGE = Path(__file__).with_name("index.html")


def shot(folder: str, *options: str) -> Any:
    words = ["shot", "--guide-version", current_version(), *options]
    print(f"\n$ diwall {shlex.join(words)}", flush=True)
    done = subprocess.run(
        [Path(sys.executable).with_name("diwall"), *words], cwd=folder, stdout=subprocess.PIPE, text=True
    )
    print(done.stdout, end="")
    if done.returncode:
        sys.exit(done.returncode)
    return json.loads(done.stdout)


def main() -> None:
    with TemporaryDirectory() as folder:
        seen = shot(folder, "--url", str(PAGE), "--som", "--sauver-session", "s.json")
        number = next(m["id"] for m in seen["elements_som"] if m["texte"] == "Ship" and "1042" in m["contexte"])
        done = shot(folder, "--reprendre-session", "s.json", "--action", json.dumps({"id": number}), "--texte")
    print(f"\nNumber {number} was clicked, and the page says: {done['texte_page'].splitlines()[-1]}")
    print(f"The numbered page: {seen['capture_som']}\nAfter the click:   {done['capture']}")


if __name__ == "__main__":
    main()
