"""The hosts that the browser may reach: names, addresses, and `*.example` for every name under one."""

import ipaddress
import re
from collections.abc import Iterable
from typing import NamedTuple

from cdp_driver.addresses import for_journal, host_of
from cdp_driver.errors import Code, Failure


class AllowedHosts(NamedTuple):
    patterns: tuple[str, ...]  # As the browser writes hosts: small letters, ASCII, IPv6 without brackets.

    @classmethod
    def parse(cls, entries: Iterable[str], source: str) -> "AllowedHosts":
        return cls(tuple(sorted({_pattern(entry.strip(), source) for entry in entries if entry.strip()})))

    @classmethod
    def of(cls, written: str) -> "AllowedHosts":
        """The inverse of `str`."""
        return cls(tuple(filter(None, written.split(","))))

    def __str__(self) -> str:
        return ",".join(self.patterns)

    def covers(self, host: str) -> bool:
        """`host` may be a pattern too: `*.example` covers `*.shop.example`."""
        return any(host == one or (one.startswith("*") and host.endswith(one[1:])) for one in self.patterns)

    def narrowed_by(self, other: "AllowedHosts") -> "AllowedHosts":
        both = {one for one in (*self.patterns, *other.patterns) if self.covers(one) and other.covers(one)}
        return AllowedHosts(tuple(sorted(both)))


def allowed_hosts(option: str | None, setting: tuple[str, ...] | None) -> AllowedHosts:
    """From --hotes and the setting, of which at least one is given. The option can only narrow the setting."""
    chosen = [] if setting is None else [AllowedHosts.parse(setting, "navigation.hotes_autorises")]
    if option is not None:
        chosen.append(AllowedHosts.parse(option.split(","), "--hotes"))
        if not chosen[-1].patterns:
            raise Failure(Code.BAD_USAGE, "--hotes is empty, as an unset variable is.")
    return chosen[0].narrowed_by(chosen[-1])


def _pattern(entry: str, source: str) -> str:
    try:
        return str(ipaddress.ip_address(entry.removeprefix("[").removesuffix("]").replace("%", "/")))
    except ValueError:
        name = entry.removeprefix("*.")
    host = None if re.search(r"[/:@?#\\\s]", name) else host_of(f"http://{name}")
    # To a browser, a host that ends in a number is an address.
    if not host or not re.fullmatch(r"([\w-]{1,63}\.){0,50}(?!\d+$)[\w-]{1,63}", host):
        forms = "a.example, *.b.example or 127.0.0.1, with no scheme, port or path"
        raise Failure(Code.BAD_USAGE, f'{source} holds "{for_journal(entry)}". Give hosts such as {forms}.')
    return host if name == entry else f"*.{host}"
