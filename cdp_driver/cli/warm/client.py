"""The command's side: hand the call to a fork of a warm process, and stand in for that fork until it ends.

What this module imports is all that such a command loads, so it uses `_socket` and `marshal`, and no `typing`.
"""

import _socket
import marshal
import os
import signal
import sys

SOCKET = "warm"  # In a kept page's folder.
GO = b"!"
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
MOST_DESCRIPTORS = 200  # Linux passes at most 253 in one message.
READY_SECONDS = 10  # A process that was started a moment ago is still importing, perhaps on a busy machine.
# These are read once, when Python starts, so a fork cannot take them on.
READ_AT_START = ("PYTHON", "LD_", "LC_", "LANG", "HOME")


def installation() -> tuple[str, str, str, list[tuple[str, str]]]:
    """What must be the same for the command and the warm process, as each sees it from inside."""
    variables = sorted(pair for pair in os.environ.items() if pair[0].startswith(READ_AT_START))
    return sys.executable, __file__, sys.getfilesystemencoding(), variables


def hand_over() -> None:
    """Exits as the fork does. If it returns, nothing was done, and the call runs in this process."""
    root = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"diwall-{os.geteuid()}")
    try:
        pages = [os.path.join(root, name) for name in os.listdir(root) if name.startswith("page-")]
    except OSError:
        return
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)  # They wait until it is known which process must hear of them.
    # A warm process holds nothing of its page, so that of any page will do.
    for page in pages:
        link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        try:
            fork = _offer(link, page)
        except (OSError, ValueError):
            link.close()
            continue
        _stand_in(link, fork)


def _offer(link: _socket.socket, page: str) -> int:
    """Gives the process id of a fork that has taken on this call, and waits for the word to begin."""
    link.settimeout(READY_SECONDS)
    folder = os.open(page, os.O_PATH)
    try:
        link.connect(f"/proc/self/fd/{folder}/{SOCKET}")  # A socket's path has room for 107 bytes only.
    finally:
        os.close(folder)
    _, owner, _ = memoryview(link.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)).cast("I")
    if owner != os.geteuid():
        raise PermissionError
    # Not only the three streams: `--actions <(…)` names a descriptor too.
    inherited = [number for number in map(int, os.listdir("/proc/self/fd")) if _is_inherited(number)]
    if len(inherited) > MOST_DESCRIPTORS:
        raise ValueError
    os.umask(umask := os.umask(0))
    request = marshal.dumps((installation(), sys.argv, dict(os.environb), umask, inherited))
    here, (lifeline, held) = os.open(os.curdir, os.O_PATH), os.pipe()
    try:
        descriptors = b"".join(number.to_bytes(4, sys.byteorder) for number in (lifeline, here, *inherited))
        link.sendmsg([len(request).to_bytes(4)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])
        link.sendall(request)
        return int(link.recv(16))
    except BaseException:
        os.close(held)  # Otherwise it stays open for as long as this process lives.
        raise
    finally:
        os.close(here)
        os.close(lifeline)


def _is_inherited(number: int) -> bool:
    try:
        return number <= 2 or os.get_inheritable(number)
    except OSError:  # The descriptor through which they were listed.
        return False


def _stand_in(link: _socket.socket, fork: int) -> None:
    """Tell the fork to begin, pass our signals on to it, and exit with its code."""

    def pass_on(number: int, _: object) -> None:
        try:  # noqa: SIM105  `contextlib` would be one more import.
            os.kill(fork, number)
        except ProcessLookupError:
            pass

    for number in SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, pass_on)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)
    link.settimeout(None)
    try:
        link.sendall(GO)
        exit_code = link.recv(1)
    except OSError:
        exit_code = b""
    if not exit_code:
        os.kill(os.getpid(), signal.SIGKILL)  # The fork was killed, so the call ends as a killed one does.
    os._exit(exit_code[0])
