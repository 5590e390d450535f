"""`--certificat`: a home folder whose certificate database trusts those of a file, beside the user's own.

Chromium on Linux reads its extra roots from the NSS database in `$HOME`, and checks names and dates as it always does.
"""

import os
import re
import shutil
import subprocess
import sys

from cdp_driver.browser.find import snap_folder
from cdp_driver.errors import Code, Failure
from cdp_driver.files import read_file, writing

LARGEST_FILE = 2**20
PEM = rb"(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----"
TRUST = "CP,,"  # For TLS servers: as an authority, and as a server's own certificate.
SHARED = (".cache", ".config", ".local", ".fonts", ".fonts.conf", ".Xauthority")  # Pages keep the user's fonts.


def trusting_home(path: str, folder: str, executable: str) -> str:
    certificates = re.findall(PEM, read_file(path, LARGEST_FILE, Code.BAD_USAGE, "the certificate"))
    if not certificates:
        convert = "Convert a DER file with: openssl x509 -inform der -in FILE -out root.pem"
        raise Failure(Code.BAD_USAGE, f"{path} holds no PEM certificate. {convert}")
    certutil, home = _find_certutil(executable), os.path.join(folder, "home")
    database = os.path.join(home, ".pki", "nssdb")
    if not os.path.exists(home):  # A batch may start its browser anew.
        with writing(home):
            _build_home(home, database)
    for number, certificate in enumerate(certificates, 1):
        words = [certutil, "-A", "-a", "-d", f"sql:{database}", "-n", f"diwall-{number}", "-t", TRUST]
        # In a session of its own it cannot ask the terminal for a database's password.
        done = subprocess.run(words, input=certificate + b"\n", capture_output=True, start_new_session=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise Failure(Code.BAD_USAGE, f"Certificate {number} of {path} cannot be trusted: {said}")
    return home


def _find_certutil(executable: str) -> str:
    if sys.platform != "linux" or snap_folder(executable):
        store = "the keychain" if sys.platform == "darwin" else "the browser's own store"
        raise Failure(Code.BAD_USAGE, f"--certificat cannot reach {executable}. Trust the certificate in {store}.")
    if not (found := shutil.which("certutil")):
        fix = "sudo apt-get install libnss3-tools (Fedora: nss-tools)"
        raise Failure(Code.BAD_USAGE, f"--certificat needs the program certutil. Run: {fix}")
    return found


def _build_home(home: str, database: str) -> None:
    own = os.path.expanduser("~")
    os.makedirs(database, 0o700)
    for name in SHARED:
        if os.path.exists(os.path.join(own, name)):
            os.symlink(os.path.join(own, name), os.path.join(home, name))
    data = os.environ.get("XDG_DATA_HOME") or os.path.join(own, ".local", "share")
    places = os.path.join(own, ".pki", "nssdb"), os.path.join(data, "pki", "nssdb")  # In Chromium's order.
    if existing := next(filter(os.path.isdir, places), None):
        for name in {"cert9.db", "key4.db"}.intersection(os.listdir(existing)):
            shutil.copyfile(os.path.join(existing, name), os.path.join(database, name))
