"""A fork of the warm process: take the command's place, and run its call by the same code as any other."""

import fcntl
import marshal
import os
import signal
import socket
import struct
import sys
import time

from cdp_driver.browser.process import move_descriptor
from cdp_driver.cli.invoke import invoke
from cdp_driver.cli.warm.client import GO, MOST_DESCRIPTORS, READY_SECONDS, installation
from cdp_driver.run.interrupts import Interrupts

PRIVILEGES = ("Uid", "Gid", "Groups", "Cap", "NoNewPrivs", "Seccomp", "Cpus_allowed:")


def run_call(link: socket.socket) -> None:
    """Returning before GO declines the call, which the command then runs by itself."""
    os.setsid()  # The call may end the page, and the warm process with it.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    caller, _, _ = struct.unpack("3I", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    if _confinement(caller) != _confinement(os.getpid()):
        return
    link.settimeout(READY_SECONDS)
    size, (lifeline, folder, *descriptors), _, _ = socket.recv_fds(link, 4, MOST_DESCRIPTORS + 2)
    with link.makefile("rb") as stream:
        theirs, sys.argv, environment, umask, numbers = marshal.loads(stream.read(int.from_bytes(size)))
    if theirs != installation():
        return
    os.fchdir(folder)
    os.close(folder)
    os.umask(umask)
    os.environb.clear()
    os.environb.update(environment)
    time.tzset()
    own_link, lifeline, *descriptors = (
        move_descriptor(one, max(numbers) + 1) for one in (link.detach(), lifeline, *descriptors)
    )
    for descriptor, number in zip(descriptors, numbers, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    _die_with_the_holder_of(lifeline)
    (interrupts := Interrupts()).listen()
    os.set_blocking(own_link, True)
    os.write(own_link, b"%d" % os.getpid())
    if os.read(own_link, 1) == GO:
        exit_code = invoke(sys.argv[1], sys.argv[2:], interrupts, None, is_warm=True)
        for number in numbers:
            os.close(number)  # Whoever reads the output need not wait for this process to be torn down.
        os.write(own_link, bytes([exit_code]))


def _confinement(process: int) -> list[object]:
    """What a process may see and do, as the kernel tells it. A fork must not lend a confined caller its freedom."""

    def read(name: str) -> str:
        try:
            with open(f"/proc/{process}/{name}", encoding="utf-8") as file:
                return file.read()
        except OSError as error:  # A kernel with no security module has no label to give.
            return str(error.errno)

    namespaces = sorted(os.readlink(f"/proc/{process}/ns/{name}") for name in os.listdir(f"/proc/{process}/ns"))
    privileges = [line for line in read("status").splitlines() if line.startswith(PRIVILEGES)]
    root, priority = os.readlink(f"/proc/{process}/root"), os.getpriority(os.PRIO_PROCESS, process)
    return [namespaces, privileges, root, priority, *map(read, ("limits", "cgroup", "attr/current"))]


def _die_with_the_holder_of(lifeline: int) -> None:
    """Only the command holds this pipe's other end. When that closes, the kernel itself sends the SIGKILL."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
