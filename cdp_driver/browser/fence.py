"""The flags that keep the browser from other hosts.

They act in its network stack, under every kind of request, and need nobody on the protocol: a kept page stays fenced.
"""

import os
from collections.abc import Iterator
from string import ascii_lowercase, digits
from urllib.parse import urlsplit

from cdp_driver.config.hosts import AllowedHosts
from cdp_driver.errors import Code, Failure

# What Chromium takes in a host. A comma, a semicolon and a star cannot stand in its lists, but no real host has one.
HOST_CHARACTERS = ascii_lowercase + digits + "-._!\"$&'()+=`{}~]"
LONGEST_FLAG = 130_000  # Linux refuses a longer argument.
PROXY_PORTS = {"http": 80, "https": 443, "socks4": 1080, "socks5": 1080}


def fence_flags(allowed: str, proxy: str | None) -> list[str]:
    hosts = AllowedHosts.of(allowed)
    # No other host resolves. Chromium puts literal addresses through these rules too.
    rules = ["MAP * ^NOTFOUND", *(f"EXCLUDE {pattern}" for pattern in hosts.patterns)]
    flags = ["--no-proxy-server"]  # A system proxy would resolve names itself, and so escape these rules.
    if proxy:
        if any(":" in pattern for pattern in hosts.patterns):
            raise Failure(Code.BAD_USAGE, "With --proxy, an allowed host cannot be an IPv6 address. Give its name.")
        server, rule = _hidden_proxy(proxy)
        rules.insert(0, rule)
        # A proxy resolves names itself. So every other host must go round it, to the resolver, which refuses it.
        flags = [
            f"--proxy-server={server}",
            f"--proxy-bypass-list={';'.join(('<-loopback>', *forbidden_patterns(hosts)))}",
        ]
    flags.append(f"--host-resolver-rules={', '.join(rules)}")
    if max(map(len, flags)) > LONGEST_FLAG:
        raise Failure(Code.BAD_USAGE, "The allowed hosts are too many for the browser. Join some as *.example.")
    return flags


def _hidden_proxy(proxy: str) -> tuple[str, str]:
    """The proxy under a name that no page can guess, and the rule that resolves it. TLS needs the real name."""
    parts = urlsplit(proxy.lower())
    real = parts.netloc if parts.port else f"{parts.netloc}:{PROXY_PORTS[parts.scheme]}"
    named = real if parts.scheme == "https" else f"proxy-{os.urandom(8).hex()}.invalid:{real.rpartition(':')[2]}"
    return f"{parts.scheme}://{named}", f"MAP {named} {real}"


def forbidden_patterns(hosts: AllowedHosts) -> Iterator[str]:
    """Patterns for all the hosts that are not allowed, since the list has no "not" and the shell runs no PAC script.

    Read from its end, a forbidden host differs from every allowed one at some character. If only `ab` is allowed,
    the patterns are `*a`, `*c`, `*d`…, then `*bb`, `*cb`…, then `*aab`, `*bab`…, and `b` itself.
    """
    written = [pattern.removeprefix("*") for pattern in hosts.patterns]
    endings = {name[start:] for name in written for start in range(len(name) + 1)} | {""}
    for ending in sorted(endings):
        if hosts.covers(f"*{ending}"):
            continue
        yield from (f"*{one}{ending}" for one in HOST_CHARACTERS if one + ending not in endings)
        if ending and ending not in written:
            # With a scheme in front or not, Chromium reads `.example` as `*.example`. The backslash quotes the dot.
            yield f"\\{ending}" if ending.startswith(".") else ending
