"""The secrets folder and its files. No message here quotes what a file holds."""

import fcntl
import os
import re
from collections.abc import Iterator

import orjson

from cdp_driver import original
from cdp_driver.addresses import for_journal, host_of
from cdp_driver.config import limits
from cdp_driver.config.settings import secrets_folder
from cdp_driver.errors import Code, Failure, Json
from cdp_driver.files import make_folder, read_file, read_json, replace_file, writing
from cdp_driver.secrets.mount import entries, refuse_if_locked

ALLOWED_HOSTS = "origines_autorisees"
SET = "A person stores one with: diwall secrets set HOST KEY"
NO_ARGUMENT = "The value is never an argument, which others could read. Type it at the prompt."


def open_folder() -> str:
    """The folder, once it is known to be mounted and to hold something."""
    folder = secrets_folder()
    refuse_if_locked(folder)
    if not entries(folder):
        state = "is empty" if os.path.isdir(folder) else "does not exist"
        raise Failure(Code.NO_SECRETS, f"The secrets folder {folder} {state}. {SET}")
    return folder


def read_secrets(path: str) -> Json:
    try:
        # A PIN that was written as a number keeps its digits.
        content = read_json(
            path, limits.SETTINGS_BYTES, Code.SECRET_MISSING, "the secrets file", parse_int=str, parse_float=str
        )
    except ValueError as error:
        raise Failure(Code.SECRET_MISSING, f"The secrets file {path} cannot be used: {error}.") from None
    if not isinstance(content, dict):
        raise Failure(Code.SECRET_MISSING, f"The secrets file {path} must hold a JSON object of keys and texts.")
    return content


def keys_of(content: Json) -> list[str]:
    return sorted(set(content) - {ALLOWED_HOSTS, original.has_checksum(content) and original.CHECKSUM})


def allowed_hosts(content: Json) -> list[str]:
    """The hosts that may receive this file's secrets. Of `https://a.example:8443`, only the host counts."""
    listed = content.get(ALLOWED_HOSTS)
    names = map(str, listed) if isinstance(listed, list) else ()
    return [host_of(name if "://" in name else f"http://{name}") or name for name in names]


def allows_plain_http(content: Json, host: str) -> bool:
    listed = content.get(ALLOWED_HOSTS)
    return isinstance(listed, list) and any(str(one).startswith("http://") and host_of(one) == host for one in listed)


def read_value() -> str:
    """From the standard input, less the line end that `echo` and editors add."""
    try:
        value = read_file("-", limits.SETTINGS_BYTES, Code.BAD_USAGE, "the secret from").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Failure(Code.BAD_USAGE, "The secret is not UTF-8.") from None
    if not (value := value.rstrip("\r\n")):
        raise Failure(Code.BAD_USAGE, "The secret is empty, so nothing was stored.")
    return value


def file_for(address: str, key: str) -> str:
    """Where that key would be stored. It fails before anyone has typed a value for nothing."""
    if "=" in key:
        raise Failure(Code.BAD_USAGE, f"A key holds no equals sign. {NO_ARGUMENT}")
    if not key.strip() or not key.isprintable() or key == ALLOWED_HOSTS:
        raise Failure(Code.BAD_USAGE, "That cannot be a key. Give a name such as password.")
    folder = secrets_folder()
    refuse_if_locked(folder)
    return path_of(folder, name_for(address))


def save_secret(path: str, key: str, value: str) -> None:
    make_folder(folder := os.path.dirname(path))
    with writing(folder):
        lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Of two keys stored at once, one would be lost.
        content = read_secrets(path) if os.path.exists(path) else {}
        layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        replace_file(path, orjson.dumps(original.with_secret(content, key, value), option=layout))
    finally:
        os.close(lock)


def key_names(address: str | None) -> dict[str, list[str]]:
    folder = open_folder()
    hosts = [_stored_name(folder, address)] if address else sorted({name for name, _ in _files(folder)})
    return {host: keys_of(read_secrets(path_of(folder, host))) for host in hosts}


def path_of(folder: str, name: str) -> str:
    """The file of that name in the folder, else the only one in its subfolders, else where a new one would lie."""
    path = os.path.join(folder, f"{name}.json")
    found = [path] if os.path.exists(path) else [inner for other, inner in _files(folder) if other == name]
    if len(found) > 1:
        raise Failure(Code.SECRET_MISSING, f"Several files hold secrets of {name}: {', '.join(found)}. Keep one.")
    return found[0] if found else path


def _files(folder: str) -> Iterator[tuple[str, str]]:
    """The name and the path of each. Links to folders and hidden folders are not entered."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from ((name[:-5], os.path.join(parent, name)) for name in names if name.endswith(".json"))


def name_for(address: str) -> str:
    """The name of an address's secrets file. One with a port has a file of its own: `localhost_3000`."""
    host, port = host_named(address), re.search(r"^(?:\w+://)?[^/?#]*:(\d+)(?:[/?#]|$)", address)
    return f"{host}_{int(port[1])}" if port else host


def _stored_name(folder: str, address: str) -> str:
    name = name_for(address)
    return name if os.path.exists(path_of(folder, name)) else host_named(address)


def host_named(address: str) -> str:
    host = host_of(address if "://" in address else f"http://{address}")
    if not host or not re.fullmatch(r"[\w:][\w.:-]*", host):
        raise Failure(Code.BAD_USAGE, f'"{for_journal(address)}" is no host name. Give one such as app.example.com.')
    return host
