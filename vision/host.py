"""Where Ollama listens, and whether that is this machine."""

import ipaddress
from dataclasses import dataclass

import httpx

from vision.errors import VisionError

_PORT = 11434
# The server shares the variable, and there these mean every interface, loopback included.
_WILDCARDS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Host:
    url: httpx.URL

    @property
    def loopback(self) -> bool:
        """Judged by spelling alone: what another name resolves to can change between a check and a request."""
        try:
            return ipaddress.ip_address(self.url.host).is_loopback
        except ValueError:
            return self.url.host == "localhost"

    def __str__(self) -> str:
        return str(self.url.copy_with(userinfo=b"")).rstrip("/")


def parse_host(value: str) -> Host:
    """Read OLLAMA_HOST as Ollama does: a bare host gets port 11434, a URL the port of its scheme."""
    value = value.strip().strip("\"'")
    bare = "://" not in value
    if bare and value.count(":") > 1 and "[" not in value and "@" not in value:
        value = f"[{value}]"
    # The value is not quoted back, since it may hold a password.
    invalid = "OLLAMA_HOST is not a valid address. Set it to HOST:PORT or to an http or https URL, or unset it."
    try:
        # Under a scheme with no default port, an explicit :80 is not dropped.
        url = httpx.URL(f"ollama://{value}" if bare else value)
        host = _WILDCARDS.get(url.host, url.host)
    except (httpx.InvalidURL, ValueError) as error:
        raise VisionError(invalid) from error
    if not (bare or url.scheme in ("http", "https")) or not (url.port is None or 0 < url.port < 65536):
        raise VisionError(invalid)
    if bare:
        return Host(url.copy_with(scheme="http", host=host, port=url.port or _PORT))
    return Host(url.copy_with(host=host))
