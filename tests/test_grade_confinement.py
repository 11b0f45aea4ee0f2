"""The guards, tried on scratch files, a scratch process and a loopback server of the test's own."""

import os
import socket
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from pendulum_lib.grading._processes import Launcher
from pendulum_lib.grading._sandbox import Code, OutOfTime, Sandbox, StudentError
from pendulum_lib.grading._wire import Opaque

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
    with closing(Launcher("kernel")) as confined, closing(Launcher("none")) as plain:
        yield confined, plain


@pytest.fixture(scope="module")
def confined(launchers):
    with closing(sandbox_of(launchers[0])) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def plain(launchers):
    with closing(sandbox_of(launchers[1])) as sandbox:
        yield sandbox


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "secret").write_text("corrigé")
    sleeper = subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with socket.create_server(("127.0.0.1", 0)) as server, sleeper:
        yield {"file": repr(str(tmp_path / "secret")), "port": server.getsockname()[1], "pid": sleeper.pid}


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
import scipy.special, sympy, matplotlib.pyplot as plt
thread = threading.Thread(target=lambda: np.savetxt("a.txt", [scipy.special.gamma(4)]))
thread.start(); thread.join()
plt.title("$x^2$"); plt.savefig("a.png")
found = float(np.loadtxt("a.txt")), os.path.getsize("a.png") > 0
"""
    assert confined.function("attempt")(code) == (6, True)


def test_the_teachers_environment_stays_outside(monkeypatch):
    monkeypatch.setenv("MOT_DE_PASSE", "secret")
    with closing(Launcher("kernel")) as launcher, closing(sandbox_of(launcher)) as sandbox:
        assert "MOT_DE_PASSE" in os.environ
        assert "MOT_DE_PASSE" not in sandbox.function("attempt")("found = list(os.environ)")


@pytest.mark.parametrize("which", ["confined", "plain"])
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
    monkeypatch.setattr("pendulum_lib.grading._sandbox.WHOLE_COPY", 0.1)
    with (
        closing(sandbox_of(launchers[0], 20, [Code("time.sleep(0.1)")] * 30)) as sandbox,
        pytest.raises(OutOfTime),
    ):
        sandbox.run_until(31)
