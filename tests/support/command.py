"""Run the installed `diwall` as a user would, in a folder that holds all that it writes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from guides.lock import current_version
from tests.support.processes import within

EXECUTABLE = str(Path(sys.executable).with_name("diwall"))
XDG = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR")


def do(kind, **keys):
    return {"type": kind, **keys}


def js(script, **keys):
    return do("evaluer", script=script, **keys)


class Result(dict):
    """The JSON line of a call, with its exit code and its raw streams."""

    def __init__(self, done):
        assert done.stdout.count("\n") == 1, f"not one line: {done.stdout!r}, {done.stderr!r}"
        super().__init__(json.loads(done.stdout))
        self.code, self.stdout, self.stderr = done.returncode, done.stdout, done.stderr

    def ok(self):
        assert (self["succes"], self.code) == (True, 0), self.stdout
        return self

    def failed(self, error, code=1):
        assert (self["succes"], self.get("erreur"), self.code) == (False, error, code), self.stdout
        return self

    @property
    def values(self):
        return [evaluation["valeur"] for evaluation in self.get("evaluations", ())]

    @property
    def names(self):
        return [mark["texte"] for mark in self.get("elements_som", ())]

    @property
    def effects(self):
        return [step["effets"] for step in self.get("etapes", ())]

    @property
    def respect(self):
        return self["boussole"]["respect"]


class Diwall:
    def __init__(self, folder):
        self.folder, self.version, self.traces = folder, current_version(), []
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name == "DIWALL_BROWSER" or not name.startswith(("DIWALL_", "OLLAMA_", "ANTHROPIC_"))
        }
        # Port 1 is closed: no test reaches a real model by default.
        self.env |= {"OLLAMA_HOST": "127.0.0.1:1", "ANTHROPIC_BASE_URL": "http://127.0.0.1:1"}
        for name in ("TMPDIR", *XDG):
            (folder / name).mkdir(mode=0o700)
            self.env[name] = str(folder / name)
        self.env |= {"DIWALL_JOURNAL": str(folder / "journal.jsonl"), "DIWALL_SECRETS_DIR": str(folder / "secrets")}

    def start(self, *words, **popen):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [EXECUTABLE, *map(str, words)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, encoding="utf-8", **streams | popen)

    def finish(self, process, stdin=None):
        try:
            streams = process.communicate(stdin, timeout=120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, *streams)

    def run(self, *words, stdin=None):
        """Any command, exactly as given."""
        return self.finish(self.start(*words), stdin)

    def words(self, tool, *parts, traced=True):
        """A browser command's words: dicts are actions. Its trace is checked against the protocol afterwards."""
        actions = [part for part in parts if isinstance(part, dict)]
        words = [tool, "--guide-version", self.version, *(part for part in parts if not isinstance(part, dict))]
        if traced and "--trace" not in words:
            self.traces.append(self.folder / f"trace-{len(self.traces)}.jsonl")
            words += ["--trace", self.traces[-1]]
        return words + (["--actions", json.dumps(actions)] if actions else [])

    def call(self, tool, *parts, stdin=None, traced=True, **popen):
        return Result(self.finish(self.start(*self.words(tool, *parts, traced=traced), **popen), stdin))

    def shot(self, url, *parts, **more):
        return self.call("shot", *(("--url", url) if url else ()), *parts, **more)

    def act(self, url, *parts, **more):
        """A shot without an image, which is quicker."""
        return self.shot(url, "--no-capture", *parts, **more)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def journal(self):
        return [json.loads(line) for line in (self.folder / "journal.jsonl").read_text().splitlines()]

    def pages(self, *words):
        return [json.loads(line) for line in self.run("pages", "--json", *words).stdout.splitlines()]

    def browsers(self):
        return within(self.folder)

    def profiles(self):
        return sorted(path for kind in ("run", "page") for path in self.folder.glob(f"**/diwall-*/{kind}-*"))


def eventually(condition, seconds=20):
    """For a state that no event announces, such as the end of a process that is not our child."""
    deadline = time.monotonic() + seconds
    while not (held := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return held
