"""The driver sends plain dicts, so what it sends is checked against the browser's own description of the protocol."""

import json
import tempfile
from contextlib import contextmanager
from functools import cache
from urllib.request import ProxyHandler, build_opener

from cdp_driver.browser.find import find_browser
from cdp_driver.browser.flags import Launch
from cdp_driver.browser.process import BrowserProcess


@contextmanager
def running_browser():
    """A browser such as a caller would run. Gives its HTTP endpoint."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        process = BrowserProcess(find_browser(), folder, Launch("websocket"))
        try:
            with open(process.log, closefd=False, errors="replace") as log:
                line = next(line for line in log if "DevTools listening" in line)
            yield f"http://{line.split('/')[2]}"
        finally:
            process.kill()


def ask(endpoint, topic):
    with build_opener(ProxyHandler({})).open(f"{endpoint}/json/{topic}", timeout=60) as reply:
        return json.load(reply)


@cache
def commands():
    with running_browser() as endpoint:
        domains = ask(endpoint, "protocol")["domains"]
    return {
        f"{domain['domain']}.{command['name']}": {
            parameter["name"]: parameter for parameter in command.get("parameters", ())
        }
        for domain in domains
        for command in domain.get("commands", ())
    }


def faults_of(message):
    method, given = message["method"], message["params"]
    if (known := commands().get(method)) is None:
        return [f"{method} is no command"]
    faults = [f"{method} has no parameter {name}" for name in given if name not in known]
    for name, parameter in known.items():
        if name not in given and not parameter.get("optional"):
            faults.append(f"{method} needs {name}")
        elif "enum" in parameter and given.get(name, "***") not in ("***", *parameter["enum"]):
            faults.append(f"{method} takes no {name} {given[name]}")
    return faults


def faults_in(trace):
    with open(trace, "rb") as lines:
        sent = [json.loads(line)["msg"] for line in lines if b'"dir":"send"' in line[:40] and line.endswith(b"\n")]
    return sorted({fault for message in sent for fault in faults_of(message)})
