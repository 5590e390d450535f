"""Resolve a secret for the host that is about to receive it, and tell the redactor."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from cdp_driver import original
from cdp_driver.addresses import host_of
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.scenario.actions import Secret
from cdp_driver.secrets import store
from cdp_driver.secrets.cleartext import Routes
from cdp_driver.secrets.mount import refuse_if_locked
from cdp_driver.secrets.redaction import Redactor

HTTP_KEYS = (("http_username", "http_password"), ("username", "password"))
CODE_MARGIN = 2  # Seconds: a code about to lapse would reach the server too late.


class Site(NamedTuple):
    host: str
    port: int | None

    @classmethod
    def of(cls, place: str) -> "Site":
        """`place` is a URL or a bare host."""
        if "://" not in place:
            return cls(place, None)
        port = None
        with suppress(ValueError):
            port = urlsplit(place).port or (443 if place.lower().startswith("https") else 80)
        return cls(host_of(place) or place, port)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host


class Vault:
    def __init__(self, redactor: Redactor, file: str | None, *, proxied: bool = False) -> None:
        self._redactor, self._file = redactor, file
        self._read: dict[str, Json] = {}  # A file may be a pipe, which can be read only once.
        self.routes = Routes(proxied=proxied)
        self.used: set[tuple[str, str]] = set()  # Each place and key that was resolved, as `expect` takes them.

    def check(self) -> None:
        """Fail before the browser starts if no secret could be had."""
        if not self._file:
            store.open_folder()
            return
        if not os.path.exists(self._file):
            refuse_if_locked(os.path.dirname(os.path.abspath(self._file)))
            raise Failure(Code.NO_SECRETS, f"The secrets file {self._file} does not exist.")
        self._content(self._file)

    def expect(self, references: Iterable[tuple[str, str]]) -> None:
        """Mask these from the start, since a page may show one before it is typed. Missing ones are passed over."""
        for place, key in references:
            with suppress(Failure):
                self._value(Site.of(place), key)

    def listed_hosts(self) -> list[str]:
        """The hosts that may receive the secrets of the --secrets file."""
        return store.allowed_hosts(self._content(self._file)) if self._file else []

    async def for_field(self, reference: Secret, origin: str, field_name: str | None) -> str:
        if not host_of(origin):
            raise Failure(Code.ORIGIN_REFUSED, "The field lies in a file or a sandboxed frame, which has no host.")
        secret = self._value(Site.of(origin), reference.key)
        self.refuse_cleartext(origin)
        if reference.one_time:
            secret = await _one_time_code(secret, reference.key, self._redactor)
        self._redactor.learn(secret, field_name)
        return secret

    def for_challenge(self, origin: str) -> tuple[str, str]:
        site = Site.of(origin)
        stored = self._stored_for(site)
        user, password = next((pair for pair in HTTP_KEYS if all(key in stored for key in pair)), HTTP_KEYS[0])
        pair = self._value(site, user), self._value(site, password)
        self._redactor.learn_login(*pair)
        return pair

    def for_header(self, key: str, origin: str) -> str:
        secret = self._value(Site.of(origin), key)
        self.refuse_cleartext(origin)
        return secret

    def refuse_cleartext(self, origin: str) -> None:
        site = Site.of(origin)
        if not store.allows_plain_http(self._stored_for(site), site.host) and self.routes.is_exposed(origin):
            cause = f"Nothing was sent to {site.host}: it is on plain http, at no address known to be private."
            listed = f'"http://{site._replace(port=None)}" under {store.ALLOWED_HOSTS} in {self._path_for(site)}'
            raise Failure(Code.ORIGIN_REFUSED, f"{cause} Use https, or list {listed}.")

    def _value(self, site: Site, key: str) -> str:
        stored = self._stored_for(site)
        owner = self._owner(site)
        if key not in stored or key == store.ALLOWED_HOSTS:
            keys = ", ".join(store.keys_of(stored)) or "none"
            raise Failure(Code.SECRET_MISSING, f"No secret {key} is stored for {owner} (its keys: {keys}). {store.SET}")
        value = stored[key]
        if not isinstance(value, str) or not value:
            raise Failure(Code.SECRET_MISSING, f"The secret {key} of {owner} must be a text that is not empty.")
        self._redactor.learn(value)
        self.used.add((f"http://{owner}" if owner.port else owner.host, key))
        return value

    def _owner(self, site: Site) -> Site:
        """A port with a file of its own is another service than its host, and gets nothing from the host's file."""
        has_own = site.port and not self._file and os.path.exists(_path_in_folder(site))
        return site if has_own else site._replace(port=None)

    def _path_for(self, site: Site) -> str:
        return self._file or _path_in_folder(self._owner(site))

    def _stored_for(self, site: Site) -> Json:
        host, path = site.host, self._path_for(site)
        if not os.path.exists(path):
            raise Failure(Code.SECRET_MISSING, f"No secrets are stored for {host}: {path} does not exist. {store.SET}")
        content = self._content(path)
        if (self._file or store.ALLOWED_HOSTS in content) and host not in store.allowed_hosts(content):
            where = f'{store.ALLOWED_HOSTS}, a list such as ["{host}"]'
            raise Failure(Code.ORIGIN_REFUSED, f"Nothing was sent to {host}: {path} does not name it in {where}.")
        return content

    def _content(self, path: str) -> Json:
        if path not in self._read:
            self._read[path] = store.read_secrets(path)
        if not original.is_intact(content := self._read[path]):
            fix = "Store the right values again with: diwall secrets set HOST KEY"
            raise Failure(Code.SECRETS_LOCKED, f"The checksum of {path} does not fit its content. {fix}")
        return content


def _path_in_folder(site: Site) -> str:
    return store.path_of(store.open_folder(), store.name_for(str(site)))


async def _one_time_code(seed: str, key: str, redactor: Redactor) -> str:
    import hashlib
    import warnings

    import pyotp
    import trio

    # Not pyotp's parser, which refuses URIs that sites really give: another issuer, an algorithm in small letters.
    given = dict(parse_qsl(seed.partition("?")[2])) if seed.startswith("otpauth://totp") else {"secret": seed}
    digests = {"sha1": hashlib.sha1, "sha256": hashlib.sha256, "sha512": hashlib.sha512}
    try:
        secret, digest = re.sub(r"[\s-]", "", given["secret"]), digests[given.get("algorithm", "sha1").lower()]
        digits, period = int(given.get("digits", 6)), int(given.get("period", 30))
        if not secret or period <= 0 or digits < 6:
            raise ValueError
        redactor.learn(secret)
        left = period - time.time() % period
        if left < CODE_MARGIN:
            await trio.sleep(left)
        with warnings.catch_warnings(action="ignore"):  # Of a short key, which the site chose.
            # Not `now`, which in pyotp 2.9 goes through local time, and errs in the repeated hour of autumn.
            return pyotp.TOTP(secret, digits=digits, digest=digest).generate_otp(int(time.time() // period))
    except (KeyError, ValueError):
        message = f"The secret {key} is neither a base32 key nor an otpauth://totp URI."
        raise Failure(Code.SECRET_MISSING, message) from None
