"""What a student's process gives up before it runs a line. docs/grading.md has the threat model."""

import ctypes
import errno
import os
import signal
import site
import struct
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

GUARDS = ("files", "network", "processes")
MEMORY = 1_500_000_000
LARGEST_FILE = 50_000_000
SYSTEM = "/usr/lib /usr/lib64 /lib /lib64 /usr/share/fonts /etc/ld.so.cache /dev/urandom"

# From linux/landlock.h. The three calls have these numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 14
FILE_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
NEW_USER, NEW_NETWORK, NEW_IPC, THREAD = 0x10000000, 0x40000000, 0x08000000, 0x10000
NO_NEW_PRIVILEGES, PARENT_DEATH_SIGNAL = 38, 1
ALLOW, FAIL_WITH, NOT_EQUAL, MASKED_EQUAL = 0x7FFF0000, 0x50000, 1, 7

# Landlock guards the content of files, but not their mode, owner or dates.
FORBIDDEN_CALLS = """
    socket connect sendto sendmsg sendmmsg io_uring_setup fork vfork execve execveat ptrace
    process_vm_readv process_vm_writev kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_open
    setpriority sched_setaffinity sched_setscheduler sched_setattr memfd_create shmget shmat msgget keyctl
    truncate chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat file_setattr
"""
# An older libseccomp does not know these names. Their numbers are the same on every architecture.
RECENT_CALLS = {"io_uring_setup": 425, "pidfd_open": 434, "clone3": 435, "fchmodat2": 452}
RECENT_CALLS |= {"setxattrat": 463, "removexattrat": 466, "file_setattr": 469}
UNKNOWN_CALL = -1
# The grader holds what hidden tests share. A student's process has imported its part of it beforehand.
GRADER = Path(__file__).resolve().parents[2]
LIBRARY = GRADER.with_name("pendulum_lib")


def readable_folders() -> list[Path]:
    """Python, its packages and the library. Not `sys.path`: an editable install puts the course there."""
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders = [*python, *site.getsitepackages(), site.getusersitepackages(), f"{sys.base_prefix}/lib"]
    return [*map(Path, folders + SYSTEM.split()), LIBRARY]


def confine(scratch: Path, seconds: float) -> list[str]:
    """Apply what the system has, and return the `GUARDS` for which every call succeeded."""
    if sys.platform != "linux":
        return []
    libc = ctypes.CDLL(None, use_errno=True)
    _limit_resources(seconds)
    # A namespace of its own also takes root's powers away.
    guarded = {"network"} if libc.unshare(NEW_USER | NEW_NETWORK | NEW_IPC) == 0 else set()
    if libc.prctl(PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0) or libc.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0):
        return sorted(guarded)
    seccomp = None
    with suppress(OSError):
        seccomp = ctypes.CDLL("libseccomp.so.2")
    if _restrict_files(libc, readable_folders(), scratch):
        guarded.add("files")
    if seccomp and _restrict_calls(seccomp):
        guarded |= {"network", "processes"}
    return sorted(guarded)


def _limit_resources(seconds: float) -> None:
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, limit in (
        (resource.RLIMIT_AS, in_use + MEMORY),
        (resource.RLIMIT_CPU, int(seconds) + 1),
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # already lower
            resource.setrlimit(kind, (limit, limit))


def _restrict_files(libc: ctypes.CDLL, readable: Iterable[Path], scratch: Path) -> bool:
    def call(*arguments: int | bytes | None) -> int:
        return libc.syscall(*(ctypes.c_long(x) if isinstance(x, int) else x for x in arguments))

    if (version := call(CREATE_RULESET, None, 0, 1)) < 1:
        return False
    everything = (1 << FILE_RIGHTS_BY_VERSION.get(version, 16)) - 1
    # Files; then, from versions 4 and 6, TCP, and signals to other processes.
    handled = struct.pack("QQQ", everything, 3 * (version >= 4), 3 * (version >= 6))
    if (ruleset := call(CREATE_RULESET, handled, len(handled), 0)) < 0:
        return False
    folders = {path.resolve() for path in readable if path.exists()}
    rules = dict(rule for path in folders for rule in _reading_rules(path))
    rules |= {scratch: everything, Path(os.devnull): (READ_FILE | WRITE_FILE | TRUNCATE) & everything}
    failures = []
    for path, rights in rules.items():
        descriptor = os.open(path, os.O_PATH)
        failures.append(call(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0))
        os.close(descriptor)
    restricted = not any(failures) and call(RESTRICT_SELF, ruleset, 0) == 0
    os.close(ruleset)
    return restricted


def _reading_rules(path: Path) -> Iterator[tuple[Path, int]]:
    """Landlock has no exceptions, so a folder that holds the grader is opened entry by entry."""
    if path == GRADER:
        return
    if not GRADER.is_relative_to(path):
        yield path, READ_FILE | READ_DIR if path.is_dir() else READ_FILE
        return
    yield path, READ_DIR
    for entry in path.iterdir():
        if not entry.is_symlink():  # a rule would open what it leads to
            yield from _reading_rules(entry)


def _restrict_calls(seccomp: ctypes.CDLL) -> bool:
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
    if not context:
        return False

    def refuse(name: str, error: int = errno.EPERM, when: tuple[int, int, int] | None = None) -> bool:
        """`when` compares the first argument."""
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        if number == UNKNOWN_CALL and (number := RECENT_CALLS.get(name)) is None:
            return False
        comparison = struct.pack("IIQQ", 0, *when) if when else None
        action = FAIL_WITH | error
        return seccomp.seccomp_rule_add_array(context, action, number, int(bool(when)), comparison) == 0

    refused = [
        *map(refuse, FORBIDDEN_CALLS.split()),
        # Threads stay allowed. The C library falls back on clone when clone3 does not exist.
        refuse("clone", when=(MASKED_EQUAL, THREAD, 0)),
        refuse("clone3", errno.ENOSYS),
        refuse("prlimit64", when=(NOT_EQUAL, 0, 0)),
    ]
    return seccomp.seccomp_load(context) == 0 and all(refused)
