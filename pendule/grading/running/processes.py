"""Choose a sandbox, and start in it the processes that run students' code."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pendulum_lib import french

from ... import runtime
from ...errors import CommandError
from ..guest.confinement import GUARDS, MEMORY, readable_folders
from ..guest.wire import BrokenWire, Wire
from . import _webassembly
from ._child import Child, kill_tree

PRELOADED = ("scipy.integrate", "scipy.linalg", "scipy.optimize", "sympy", "matplotlib.pyplot")
# None of the teacher's other variables, which may hold passwords, reaches a student.
INHERITED = ("PATH", "SYSTEMROOT", "HOME", "USERPROFILE", "APPDATA", "LD_LIBRARY_PATH", "MPLCONFIGDIR")
SETTINGS = {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
START_UP = 120
LACKING = {
    "files": "Landlock, pour protéger les fichiers",
    "network": "de quoi couper le réseau",
    "processes": "libseccomp, pour protéger les processus",
}


def prepared(sandbox: str, private: Sequence[Path]) -> str:
    """The sandbox that copies will run in, made ready. They must not be able to read the `private` paths."""
    if sandbox == "none":
        return sandbox
    if sandbox != "wasm":
        if not (obstacle := _kernel_obstacle(private)):
            return "kernel"
        if sandbox == "kernel":
            raise CommandError(
                f"Le noyau ne peut pas isoler les copies : {obstacle}. "
                "Retirez --sandbox kernel, et elles le seront dans WebAssembly."
            )
    runtime.image()
    return "wasm"


def _kernel_obstacle(private: Sequence[Path]) -> str:
    """Found by confining a process, as a copy's would be."""
    if sys.platform != "linux":
        return "il y faut Linux"
    for path in private:
        for folder in readable_folders():
            if path.resolve().is_relative_to(folder.resolve()):
                return f"« {path} » est dans « {folder} », qu'elles doivent pouvoir lire"
    guarded = []
    with closing(Launcher("auto")) as launcher, TemporaryDirectory() as scratch, suppress(OSError):
        (child := launcher.start([], scratch, START_UP)).stop()
        guarded = child.guarded
    lacking = [LACKING[guard] for guard in GUARDS if guard not in guarded]
    return f"il manque {french.listed(lacking)}" if lacking else ""


class Launcher:
    """With "kernel" or "wasm", a process has every guard or runs nothing. With "none", it has no guard.

    "auto", which is for the teacher's own code, takes the guards that the kernel has, and needs no runtime.
    """

    def __init__(self, sandbox: str = "auto") -> None:
        self.sandbox = sandbox
        self.slowness = _webassembly.SLOWNESS if sandbox == "wasm" else 1
        self._started: list[subprocess.Popen[bytes]] = []
        self._control: socket.socket | None = None

    def start(self, sources: Iterable[str], scratch: str, seconds: float) -> Child:
        """A process ready to run these sources, among the files of `scratch`, for `seconds` in all."""
        is_forked = self.sandbox in ("auto", "kernel") and sys.platform == "linux"
        if self.sandbox == "wasm":
            child = self._watched(runtime.start(self._image, MEMORY))
        else:
            text = "\n".join(sources).replace("pylab", "matplotlib.pyplot")
            modules = [module for module in PRELOADED if all(part in text for part in module.split("."))]
            child = self._forked(modules) if is_forked else self._fresh(modules)
        child.deadline = time.monotonic() + START_UP
        try:
            if self.sandbox == "wasm":
                runtime.send_program(child.writer, _webassembly.program(Path(scratch)))
            wire = Wire(child.reader, child.writer, lambda _: None)
            wire.send(scratch, seconds, is_forked)
            (child.guarded,) = wire.receive()
        except (BrokenWire, OSError) as error:
            child.stop()
            raise ChildProcessError("le processus de la copie n'a pas démarré") from error
        if self.sandbox in ("kernel", "wasm") and set(child.guarded) != set(GUARDS):
            child.stop()
            raise ChildProcessError("une protection n'a pas pu être posée, et la copie n'a pas été lancée")
        return child

    @cached_property
    def _image(self) -> Path:
        return runtime.image(tried=False)

    def _watched(self, process: "subprocess.Popen[bytes]") -> Child:
        self._started = [*(each for each in self._started if each.poll() is None), process]
        assert process.stdin and process.stdout
        return Child(process.pid, process.stdout, process.stdin)

    def _fresh(self, modules: list[str]) -> Child:
        from matplotlib import get_cachedir

        # In a copy's empty HOME, Matplotlib would list the system's fonts again.
        fonts = {"MPLCONFIGDIR": get_cachedir()}
        return self._watched(
            _python(["copy", *modules], fonts, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )

    def _forked(self, modules: list[str]) -> Child:
        if self._control is None or self._started[-1].poll() is not None:
            self._control, theirs = socket.socketpair()
            with theirs:
                arguments = ["nursery", str(theirs.fileno())]
                self._started.append(
                    _python(arguments, {}, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])
                )
        (their_reading, writing), (reading, their_writing) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [json.dumps(modules).encode()], [their_reading, their_writing])
        os.close(their_reading)
        os.close(their_writing)
        if not (pid := int.from_bytes(self._control.recv(4))):
            raise ChildProcessError("le processus qui lance les copies s'est arrêté")
        return Child(pid, os.fdopen(reading, "rb"), os.fdopen(writing, "wb"))

    def close(self) -> None:
        if self._control:
            self._control.close()
        for process in self._started:
            if process.poll() is None:
                with suppress(psutil.Error):
                    kill_tree(psutil.Process(process.pid))
            process.wait()


def _python(arguments: list[str], variables: dict[str, str], **options: object) -> "subprocess.Popen[bytes]":
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(  # type: ignore[call-overload]
        [sys.executable, "-m", "pendule.grading.guest.native", *arguments],
        env=inherited | SETTINGS | ONE_THREAD | variables,
        cwd=Path(__file__).parents[3],
        start_new_session=True,
        **options,
    )
