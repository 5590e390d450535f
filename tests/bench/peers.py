"""The other tools, installed on first use under build/bench/. Neither downloads a browser."""

import platform
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.bench.machine import version_of

AGENT_BROWSER, PLAYWRIGHT = "0.41.2", "1.66.1"
HOME = Path(__file__).parents[2] / "build" / "bench"
SCRIPTS = Path(__file__).with_name("scripts")


@cache
def agent_browser():
    """The native binary, as a global install links it: the launcher of a local one would add Node's start-up."""
    folder = HOME / f"agent-browser-{AGENT_BROWSER}"
    npm = ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    _install(folder, [*npm, f"agent-browser@{AGENT_BROWSER}"])
    processor = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    binary = folder / "node_modules" / "agent-browser" / "bin" / f"agent-browser-linux-{processor}"
    binary.chmod(0o755)
    print(f"  peer: {version_of(binary)}")
    return binary


def playwright(script):
    """The command that runs one of scripts/."""
    return _playwright_python(), SCRIPTS / f"{script}.py"


@cache
def _playwright_python():
    folder = HOME / f"playwright-{PLAYWRIGHT}"
    python = folder / "bin" / "python"
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _install(folder, [sys.executable, "-m", "venv", folder], [*pip, f"playwright=={PLAYWRIGHT}"])
    print(f"  peer: Playwright for Python {version_of(python, '-m', 'playwright').removeprefix('Version ')}")
    return python


def _install(folder, *commands):
    if not (done := folder / "installed").exists():
        print(f"Installing {folder}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        for command in commands:
            subprocess.run(command, stdout=sys.stderr, check=True)
        done.touch()
