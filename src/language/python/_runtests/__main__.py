"""The fork server. Each request is a list of steps: a module of this package, a function in it,
and that function's arguments. A job that is to be a server serves once its steps have returned."""

import sys

sys.path[0] = sys.path[0].rpartition("/")[0]
STANDARD = set(sys.modules)

import _socket
import gc
import resource
from os import environ
from posix import _exit, close, dup2, fork, read, setpgid, wait4, write

from _runtests import BUILTINS, call, load, program, reply, script, seeding, wire

__builtins__ = BUILTINS

REQUEST, CONTROL = 5, 6
PARTS: "dict[object, object]" = {
    "call": call,
    "load": load,
    "program": program,
    "script": script,
    "seeding": seeding,
}


def serve() -> bool:
    """Forks for each job, and returns in the child: true if that is to be a server too."""
    reply.flush()
    # The collector would otherwise visit, and so copy, every inherited page in every child.
    gc.freeze()
    control = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, CONTROL)
    control.settimeout(None)
    room = _socket.CMSG_SPACE(7 * 4)
    # `wait4` imports this by name each time, and a student may have a file of that name.
    theirs, sys.modules["resource"] = sys.modules.get("resource"), resource
    write(CONTROL, b"ready\n")
    while True:
        byte, attached, _, _ = control.recvmsg(1, room)
        if not byte:
            _exit(0)
        fds = memoryview(attached[0][2]).cast("i").tolist()
        child = fork()
        if not child:
            control.close()
            for number, fd in enumerate(fds):
                dup2(fd, number)
                close(fd)
            setpgid(0, 0)
            del sys.modules["resource"]
            if theirs:
                sys.modules["resource"] = theirs
            return len(fds) > CONTROL
        for fd in fds:
            close(fd)
        _, status, used = wait4(child, 0)
        write(CONTROL, b"%d %d %d\n" % (status, (used[0] + used[1]) * 1e6, used[2]))


def steps() -> "list[list[object]]":
    chunks = [read(REQUEST, 4096)]
    while len(chunks[-1]) >= 4096:
        chunks.append(read(REQUEST, 1 << 20))
    # The descriptor stays taken, so that received ones never land on a number that they must move to.
    dup2(4, REQUEST)
    return wire.decode(b"".join(chunks))


def rehearse() -> None:
    """Python specialises code and fills caches as it runs, which in a fork would copy their pages each time."""
    for _ in range(16):
        wire.decode(wire.encode(["call", 1, 0.5, None, (True,), {}]))
        seeding.seed(0)
        reply.begin()
        reply.flush()


rehearse()
# Set for this start alone, so that no fork has to bind a library's functions for itself.
del environ["LD_BIND_NOW"]

# What we imported must not hide a student's file of the same name.
for name in set(sys.modules) - STANDARD:
    if not name.startswith("_runtests"):
        del sys.modules[name]
sys.modules["_runtests.main"] = sys.modules["__main__"]

is_server = True
while True:
    reply.begin()
    for part, function, *arguments in steps():
        if part not in PARTS:
            PARTS[part] = __import__(f"_runtests.{part}", fromlist=["_"])
        getattr(PARTS[part], str(function))(*arguments)
    if not is_server:
        _exit(0)
    is_server = serve()
