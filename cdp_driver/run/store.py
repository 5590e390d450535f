"""The secrets folder and its files. No message here quotes what a file holds."""

import json
import os
import re

from cdp_driver import limits
from cdp_driver.errors import Failure, Json
from cdp_driver.files import read_file, replace_file
from cdp_driver.run.addresses import host_of
from cdp_driver.run.settings import secrets_folder, settings

ALLOWED_HOSTS = "origines_autorisees"
SET = "A person stores one with: diwall secrets set HOST KEY"


def open_folder() -> str:
    """The folder, once it is known to be mounted and to hold something."""
    folder = secrets_folder()
    refuse_if_locked(folder)
    if not _entries(folder):
        state = "is empty" if os.path.isdir(folder) else "does not exist"
        raise Failure("secrets_non_configures", f"The secrets folder {folder} {state}. {SET}")
    return folder


def refuse_if_locked(folder: str) -> None:
    if os.path.ismount(folder):
        return
    if _is_encrypted(folder):
        message = (
            f"{folder} is an encrypted gocryptfs folder. Mount it, and name the mount point as the secrets folder."
        )
        raise Failure("secrets_fermes", message)
    parent, name = os.path.split(folder)
    siblings = [] if _entries(folder) else [other for other in _entries(parent) if name.lstrip(".") in other]
    named = settings().encrypted_dir if folder == secrets_folder() else None
    for encrypted in (named, *(os.path.join(parent, other) for other in siblings)):
        if encrypted and _is_encrypted(encrypted):
            message = (
                f"The encrypted secrets are not mounted. A person mounts them with: gocryptfs {encrypted} {folder}"
            )
            raise Failure("secrets_fermes", message)


def read_secrets(path: str) -> Json:
    try:
        content = json.loads(
            read_file(path, limits.SETTINGS_BYTES, "secret_introuvable", "the secrets file"),
            parse_int=str,
            parse_float=str,
        )
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno}, column {error.colno})" if isinstance(error, json.JSONDecodeError) else ""
        raise Failure("secret_introuvable", f"The secrets file {path} is not valid JSON in UTF-8{where}.") from None
    if not isinstance(content, dict):
        raise Failure("secret_introuvable", f"The secrets file {path} must hold a JSON object of keys and texts.")
    return content


def read_value() -> str:
    """From the standard input, less the line end that `echo` and editors add."""
    try:
        value = read_file("-", limits.SETTINGS_BYTES, "usage_invalide", "the secret from").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Failure("usage_invalide", "The secret is not UTF-8.") from None
    if not (value := value.rstrip("\r\n")):
        raise Failure("usage_invalide", "The secret is empty, so nothing was stored.")
    return value


def save_secret(address: str, key: str, value: str) -> str:
    folder = secrets_folder()
    refuse_if_locked(folder)
    path = os.path.join(folder, f"{host_named(address)}.json")
    content = read_secrets(path) if os.path.exists(path) else {}
    return replace_file(path, json.dumps(content | {key: value}, indent=2).encode() + b"\n")


def key_names(address: str | None) -> dict[str, list[str]]:
    folder = open_folder()
    hosts = [host_named(address)] if address else [name[:-5] for name in _entries(folder) if name.endswith(".json")]
    return {host: sorted(read_secrets(os.path.join(folder, f"{host}.json"))) for host in hosts}


def host_named(address: str) -> str:
    host = host_of(address if "://" in address else f"http://{address}")
    if not host or not re.fullmatch(r"[\w:][\w.:-]*", host):
        raise Failure("usage_invalide", f'"{address}" is no host name. Give one such as app.example.com.')
    return host


def _is_encrypted(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "gocryptfs.conf"))


def _entries(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise Failure("secrets_fermes", f"Cannot read the folder {folder}: {error.strerror}.") from None
