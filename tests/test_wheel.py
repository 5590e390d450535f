"""Installed outside the checkout, the product has all its files. Only its dependencies come from here."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.command import Result

ROOT = Path(__file__).parents[1]
PACKAGES = ("cdp_driver", "som", "vision", "journal", "guides")
PIP = (sys.executable, "-m", "pip", "--quiet")


def run(*words, **more):
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def files_in(root):
    paths = (path for package in PACKAGES for path in (root / package).rglob("*"))
    return {path.relative_to(root) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def built_wheel(source):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
    return next(source.glob("dist/diwall_cdp-*.whl"))


def git_url(source):
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
    for words in (("init",), ("add", "."), ("-c", "user.name=t", "-c", "user.email=t@t.test", "commit", "-m", "All")):
        run("git", *words, cwd=source, env=env)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("origin", [built_wheel, git_url])
def test_the_installed_product_runs_the_main_job(diwall, site, origin):
    source, target = diwall.folder / "source", diwall.folder / "target"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    run(*PIP, "install", "--no-deps", "--no-compile", "--no-cache-dir", "--target", target, origin(source))
    assert files_in(target) == files_in(source)
    # Without `site`, the link that an editable install makes to the checkout is not followed.
    env = diwall.env | {"PYTHONPATH": os.pathsep.join((str(target), sysconfig.get_path("purelib")))}
    installed, where = (sys.executable, "-S", target / "bin/diwall"), {"env": env, "cwd": target / "bin"}
    assert f"notice-version: {diwall.version}" in run(*installed, "guide", **where).stdout
    page = site.page("<button onclick='this.textContent = `Done`'>Go</button>")
    words = diwall.words("shot", "--url", page, "--som", {"id": 1})
    assert Result(run(*installed, *words, **where)).ok().names == ["Done"]
