"""Tell a gocryptfs folder that is not mounted from one that holds no secrets.

A secret stored under a bare mount point would lie on the disk unencrypted.
"""

import os

from cdp_driver.config.settings import secrets_folder, settings
from cdp_driver.errors import Code, Failure


def refuse_if_locked(folder: str) -> None:
    """The folder may be a mount point, lie under one, or be a link to either."""
    point = os.path.realpath(folder)
    while not os.path.isdir(point):
        point = os.path.dirname(point)
    if _is_encrypted(point):
        message = f"{point} is an encrypted gocryptfs folder. Mount it, and name the mount point as the secrets folder."
        raise Failure(Code.SECRETS_LOCKED, message)
    named = settings().encrypted_dir if folder == secrets_folder() else None
    # The settings say that it is encrypted, yet it lies on an ordinary disk: nothing is mounted there.
    if named and _mount_of(point) in ("/", _mount_of(named), _mount_of(os.path.expanduser("~"))):
        raise _locked(named, point if not entries(point) else folder)
    # An empty mount point, or a missing one, with an encrypted folder of a like name beside it.
    for vacant in (os.path.realpath(folder), point):
        parent, name = os.path.split(vacant)
        if not (entries(vacant) or os.path.ismount(vacant)):
            for other in entries(parent):
                if name.lstrip(".") in other and _is_encrypted(encrypted := os.path.join(parent, other)):
                    raise _locked(encrypted, vacant)


def _locked(encrypted: str, point: str) -> Failure:
    from shlex import join

    command = join(("gocryptfs", encrypted, point))
    return Failure(Code.SECRETS_LOCKED, f"The encrypted secrets are not mounted. A person mounts them with: {command}")


def _mount_of(path: str) -> str:
    path = os.path.realpath(path)
    while not os.path.ismount(path):
        path = os.path.dirname(path)
    return path


def _is_encrypted(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "gocryptfs.conf"))


def entries(folder: str) -> list[str]:
    """The names in a folder. One that is missing has none, and one that cannot be read counts as locked."""
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise Failure(Code.SECRETS_LOCKED, f"Cannot read the folder {folder}: {error.strerror}.") from None
