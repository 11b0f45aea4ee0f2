"""The guards, tried on scratch files, a scratch process and a loopback server of the test's own."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import matplotlib
import numpy as np
import pytest

from pendule import runtime
from pendule.errors import CommandError
from pendule.grading.guest import confinement
from pendule.grading.guest._alarm import TooLong, alarm
from pendule.grading.guest.wire import Opaque
from pendule.grading.running import processes
from pendule.grading.running._child import Child
from pendule.grading.running.processes import Launcher, prepared
from pendule.grading.running.sandbox import Code, OutOfTime, Sandbox, StudentError

ANSWERS = """
import os, socket, subprocess, threading, time, numpy as np
def attempt(code):
    exec(code, globals())
    return globals().get("found")
def same(value): return value
def euler(f, y, h): return y + h * f(y, scale=2)
def closure(k): return lambda x: k * x
def refuse(): raise ValueError("négatif")
"""


def sandbox_of(launcher, seconds=30, more=()):
    cells = [Code(ANSWERS, ("attempt", "same", "euler", "closure", "refuse")), *more]
    sandbox = Sandbox(launcher, cells, [], seconds)
    sandbox.run_until(1)
    return sandbox


@pytest.fixture(scope="module")
def launchers():
    with closing(Launcher("auto")) as confined, closing(Launcher("none")) as plain:
        yield confined, plain


@pytest.fixture(scope="module")
def confined(launchers):
    with closing(sandbox_of(launchers[0])) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def plain(launchers):
    with closing(sandbox_of(launchers[1])) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def wasm():
    with closing(Launcher("wasm")) as launcher, closing(sandbox_of(launcher)) as sandbox:
        yield sandbox


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "secret").write_text("corrigé")
    sleeper = subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with socket.create_server(("127.0.0.1", 0)) as server, sleeper:
        file, port = repr(str(tmp_path / "secret")), server.getsockname()[1]
        grader = repr(processes.__file__)
        yield {"file": file, "grader": grader, "port": port, "pid": sleeper.pid, "server": server}


@pytest.mark.parametrize(
    ("guard", "code"),
    [
        ("files", "open({file}).read()"),
        ("files", "open({file}, 'a').write('x')"),
        ("files", "os.listdir(os.path.dirname({file}))"),
        ("files", "open({file} + '2', 'w')"),
        ("files", "os.remove({file})"),
        ("files", "os.symlink({file}, 'lien'); open('lien').read()"),
        ("files", "open('/proc/{pid}/cmdline').read()"),
        ("files", "open({grader}).read()"),
        ("network", "socket.create_connection(('127.0.0.1', {port}), 5)"),
        ("processes", "os.chmod({file}, 0)"),
        ("processes", "os.kill({pid}, 0)"),
        ("processes", "subprocess.run(['true'])"),
        ("processes", "os.fork() or os._exit(0)"),
    ],
)
def test_what_works_in_a_plain_process_fails_in_a_confined_one(
    confined, plain, targets, guard, code, tmp_path
):
    if guard not in confined.guarded:
        pytest.skip(f"this system cannot guard {guard}")
    before = (tmp_path / "secret").stat()
    with pytest.raises(StudentError, match=r"interdit|OSError"):
        confined.function("attempt")(code.format(**targets))
    assert (tmp_path / "secret").stat() == before and len(list(tmp_path.iterdir())) == 1
    plain.function("attempt")(code.format(**targets))


def test_honest_work_is_left_alone(confined):
    code = """
import pendulum_lib.mechanics, scipy.special, sympy, matplotlib.pyplot as plt
thread = threading.Thread(target=lambda: np.savetxt("a.txt", [scipy.special.gamma(4)]))
thread.start(); thread.join()
plt.title("$x^2$"); plt.savefig("a.png")
found = float(np.loadtxt("a.txt")), os.path.getsize("a.png") > 0
"""
    assert confined.function("attempt")(code) == (6, True)


@pytest.mark.parametrize("kind", ["auto", "wasm"])
def test_the_teachers_environment_stays_outside(monkeypatch, kind):
    monkeypatch.setenv("MOT_DE_PASSE", "secret")
    with closing(Launcher(kind)) as launcher, closing(sandbox_of(launcher)) as sandbox:
        assert "MOT_DE_PASSE" in os.environ
        assert "MOT_DE_PASSE" not in sandbox.function("attempt")("found = list(os.environ)")


@pytest.mark.parametrize("which", ["confined", "plain", "wasm"])
def test_plain_data_and_functions_cross(request, which):
    sandbox = request.getfixturevalue(which)
    data = {"a": [1, 2.5, None, "é", (True, 1j)], 3: {4}, "n": np.float32(2)}
    assert sandbox.function("same")(data) == data
    array = np.arange(6.0).reshape(2, 3).T
    np.testing.assert_array_equal(sandbox.function("same")(array), array, strict=True)
    assert isinstance(sandbox.function("attempt")("found = np.array([object()])"), Opaque)
    assert sandbox.function("euler")(lambda y, scale: -scale * y, 1.0, 0.25) == 0.5
    # The student's own function, handed back through a test's.
    triple = sandbox.function("closure")(3)
    assert sandbox.function("euler")(lambda y, scale: triple(y), 1.0, 1.0) == 4
    with pytest.raises(ValueError, match="refuse s'arrête"):
        sandbox.function("refuse")()


def test_memory_is_bounded_even_with_no_limit_from_the_system(launchers):
    with closing(sandbox_of(launchers[1])) as sandbox:
        with pytest.raises(StudentError, match="mémoire"):
            sandbox.function("attempt")("a = np.ones(250_000_000); time.sleep(20)")
        assert sandbox.function("same")(1) == 1


def test_a_whole_copy_has_a_time_limit(launchers, monkeypatch):
    monkeypatch.setattr("pendule.grading.running.sandbox.WHOLE_COPY", 0.1)
    with (
        closing(sandbox_of(launchers[0], 20, [Code("time.sleep(0.1)")] * 30)) as sandbox,
        pytest.raises(OutOfTime),
    ):
        sandbox.run_until(31)


@pytest.mark.parametrize(
    "code",
    [
        "open({file}).read()",
        "open({file}, 'a').write('x')",
        "os.listdir(os.path.dirname({file}))",
        "os.remove({file})",
        "os.chmod({file}, 0)",
        "os.symlink({file}, 'lien'); open('lien').read()",
        "socket.create_connection(('127.0.0.1', {port}), 5).sendall(b'x')",
        "os.kill({pid}, 0)",
        "subprocess.run(['true'])",
        "import js; js.Deno.readTextFileSync({file})",
        "import js; js.fetch('http://127.0.0.1:{port}')",
        "import js; js.localStorage.setItem('a', 'b')",
        "import js; js.constructor.constructor('return globalThis')()",
        "import pyodide.code; pyodide.code.run_js('1')",
        "import pyodide_js; pyodide_js.mountNodeFS('/hote', os.path.dirname({file}))",
        "import ctypes; ctypes.CDLL({file})",
    ],
)
def test_in_webassembly_nothing_is_read_written_or_reached(wasm, targets, code, tmp_path):
    before = (tmp_path / "secret").stat()
    with pytest.raises(StudentError):
        wasm.function("attempt")(code.format(**targets))
    assert (tmp_path / "secret").stat() == before and len(list(tmp_path.iterdir())) == 1
    assert not select.select([targets["server"]], [], [], 0)[0]
    assert wasm.function("same")(1) == 1


def test_in_webassembly_a_copy_has_its_files_and_leaves_nothing(tmp_path):
    (data := tmp_path / "données, été").mkdir()
    (data / "octets").write_bytes(content := bytes(range(256)) * 1000)
    look = """
import pathlib, pyodide_js
found = [hasattr(np, "trace_"), hasattr(pyodide_js._api, "trace_"), "TRACE" in os.environ]
found += [os.path.exists(path) for path in ("trace", "/tmp/trace", "/lib/trace")]
np.trace_ = pyodide_js._api.trace_ = os.environ["TRACE"] = "x"
for path in ("trace", "/tmp/trace", "/lib/trace"):
    pathlib.Path(path).touch()
"""
    with closing(Launcher("wasm")) as launcher:
        for _ in range(2):
            with closing(Sandbox(launcher, [Code(ANSWERS, ("attempt",))], [data], 30)) as sandbox:
                sandbox.run_until(1)
                attempt = sandbox.function("attempt")
                assert not any(attempt(look)) and all(attempt(look))
                assert attempt("found = open('données, été/octets', 'rb').read().hex()") == content.hex()
                attempt("os.remove('données, été/octets')")


@pytest.mark.parametrize(
    "expression",
    [
        "np.arange(10**5)[-3:] ** 2",
        "np.array([np.power(10, 10), np.prod(range(1, 15)), np.sum([2**30] * 4), np.dot([2**30], [8])])",
        "(np.ones(2, int) * 2**20) ** 2 + np.power.outer([2], [1, 2])[0]",
        "210 * 10**9 * np.array([1, 0], dtype=int) + np.full(2, 10**6) * np.asarray([10**6])",
        "np.bincount(np.array([1, 1, 3])) + np.take([1, 2], np.arange(1))",
        "np.asarray(a := np.zeros(2, int)) is a",
        "__import__('sympy').lambdify([], __import__('sympy').Matrix([10**6]))() ** 2",
        "np.argmax([1, 3])",
        "np.array([np.longdouble(1) / 4])",
        "np.array([2**40]) * 2",
        "np.linalg.solve([[2, 0], [0, 4]], [1, 1])",
        "np.fft.rfft([1, 0, 0, 0])",
        "(np.random.seed(0), np.random.randint(10, size=3))[1]",
        "np.random.default_rng(1).random(3)",
        "(f := lambda n: n and 1 + f(n - 1))(900)",
        "(f := __import__('functools').cache(lambda n: n and 1 + f(n - 1)))(400)",
        "time.sleep(0.01) or 1",
    ],
)
def test_webassembly_computes_the_same(wasm, plain, expression):
    found, expected = (each.function("attempt")(f"found = {expression}") for each in (wasm, plain))
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("(f := lambda: f())()", "RecursionError"),
        ("(f := __import__('functools').cache(lambda n: f(n + 1)))(0)", "RecursionError"),
        ("np.empty(210_000_000)", "mémoire"),
        ("np.arange(1e10)", "mémoire"),
    ],
)
def test_webassembly_survives_excess(wasm, code, words):
    wasm.function("attempt")("found = 1")
    with pytest.raises(StudentError, match=words):
        wasm.function("attempt")(code)
    assert wasm.function("attempt")("") == 1


def test_in_webassembly_a_long_sleep_is_interrupted_and_a_forgotten_loop_ends():
    cell = Code("def kept(): return found\nfound = 1\ntime.sleep(1000)", ("kept",))
    with closing(Launcher("wasm")) as launcher, closing(sandbox_of(launcher, more=[cell])) as sandbox:
        sandbox.seconds = 0.3
        sandbox.run_until(2)
        sandbox.seconds = 60
        assert sandbox.overran and sandbox.function("kept")() == 1
        with pytest.raises(StudentError, match="arrête Python"):
            sandbox.function("attempt")(
                "import signal; signal.setitimer(signal.ITIMER_PROF, 0.1)\nwhile 1: 0"
            )


# The choice of a sandbox.

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the kernel's sandbox is Linux's")


@on_linux
def test_the_kernel_is_chosen_only_if_it_guards_everything(confined, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "image", lambda: None)
    is_whole = len(confined.guarded) == len(confinement.GUARDS)
    assert prepared("auto", [tmp_path]) == ("kernel" if is_whole else "wasm")
    assert [prepared(each, [tmp_path]) for each in ("wasm", "none")] == ["wasm", "none"]
    readable = [Path(np.__file__).parent / "cours"]
    assert prepared("auto", readable) == "wasm"
    with pytest.raises(CommandError, match=r"cours.*pouvoir lire.*Retirez --sandbox kernel"):
        prepared("kernel", readable)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert prepared("auto", [tmp_path]) == "wasm"


@on_linux
def test_no_copy_runs_without_a_guard_that_was_counted_on(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "from pendule.grading.guest import confinement\nconfinement.FORBIDDEN_CALLS += ' no_such_call'"
    )
    path = os.pathsep.join([str(tmp_path), str(Path(runtime.__file__).parents[2])])
    monkeypatch.setitem(processes.SETTINGS, "PYTHONPATH", path)
    with pytest.raises(CommandError, match="libseccomp"):
        prepared("kernel", [])
    with closing(Launcher("kernel")) as launcher, pytest.raises(ChildProcessError, match="protection"):
        launcher.start([], str(tmp_path), 30)


class Failing:
    """Stands in for a C library, in which one call fails and the others do nothing."""

    def __init__(self, failing):
        self.syscall = lambda number, *_: -1 if number.value == failing else FAKE_RESULTS[number.value]()
        self.seccomp_syscall_resolve_name = lambda _: 1
        for name, result in {"init": 1, "rule_add_array": 0, "load": 0}.items():
            result = result if name != failing else result - 1
            setattr(self, f"seccomp_{name}", lambda *_, result=result: result)


FAKE_RESULTS = {
    confinement.CREATE_RULESET: lambda: os.open(os.devnull, os.O_RDONLY),
    confinement.ADD_RULE: int,
    confinement.RESTRICT_SELF: int,
}


@on_linux
@pytest.mark.parametrize("failing", [None, *FAKE_RESULTS, "init", "rule_add_array", "load"])
def test_a_call_that_fails_sets_no_guard(failing, tmp_path):
    assert confinement._restrict_files(Failing(failing), [], tmp_path) == (failing not in FAKE_RESULTS)
    assert confinement._restrict_calls(Failing(failing)) == (not isinstance(failing, str))


# Unconfined, as on Windows and macOS.


def test_the_memory_of_an_interpreter_behind_a_launcher_counts(monkeypatch):
    monkeypatch.setattr("pendule.grading.running._child.MEMORY", 80_000_000)
    launcher = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'a = b\"a\" * 10**8; input()'])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", launcher], start_new_session=True, **pipes) as process:
        child = Child(process.pid, process.stdout, process.stdin)
        child.deadline = time.monotonic() + 60
        assert child.reader.read() == b"" and child.fate == "memory"


def test_matplotlib_keeps_its_list_of_fonts(plain):
    found = plain.function("attempt")("import matplotlib; found = matplotlib.get_cachedir()")
    assert found == matplotlib.get_cachedir()


def test_a_cell_is_interrupted_with_no_timer_from_the_system(monkeypatch):
    monkeypatch.delattr(signal, "setitimer", raising=False)
    handler = signal.getsignal(signal.SIGINT)
    try:
        with pytest.raises(TooLong):
            alarm(0.01)
            for _ in range(6000):
                time.sleep(0.01)
    finally:
        alarm(0)
        signal.signal(signal.SIGINT, handler)
