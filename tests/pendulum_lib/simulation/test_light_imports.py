"""In a browser there is NumPy and SymPy, and neither another library nor a thread."""

import subprocess
import sys

import pytest
import sympy as sp
from hard_motions import system_of, x

from pendulum_lib.simulation import t

SCRIPT = """
import sys, threading
import numpy as np, sympy as sp
from pendulum_lib.mechanics import dot, lagrange, show
from pendulum_lib.simulation import Event, Linear, Mode, Output, Parameter, State, System, t

def loaded(*names):
    return [name for name in names if name in sys.modules]

threading.Thread.start = None
x, a, k, F = sp.symbols("x a k F")
v = dot(x)
assert show(lagrange(v**2 / 2 - k * x**2 / 2, [x])[0][0])._repr_latex_()
block = System(
    name="block",
    title="Bloc",
    parameters=[Parameter(k, "raideur", "N/m", 1, (0, 2))],
    states=[State(x, "position", "m", 1), State(v, "vitesse", "m/s", 0)],
    outputs=[Output(F, "force", "N", 2 * a + sp.GoldenRatio * sp.sin(sp.pi * t))],
    solves=[Linear([a], [[2]], [-2 * k * x - sp.sign(v) / 5])],
    modes=[Mode({x: v, v: a}, events=[Event("passes", x)])],
)
for method in ("euler", "rk4", "midpoint", "gauss"):
    block.simulate([2], method, step=0.1)
expected = [0.1 + 0.9 * np.cos(2)]
np.testing.assert_allclose(block.simulate([2])["x"], expected, rtol=1e-10)
block.with_values(k=1e6).simulate([0.01])
assert not loaded("numba", "tqdm", "pendulum_lib.simulation._compiled")

sys.modules["numba"] = sys.modules["tqdm"] = None
np.testing.assert_allclose(block.simulate([2], "gauss")["x"], expected, rtol=1e-10)
sys.platform = "emscripten"
np.testing.assert_allclose(block.ensemble([2], {"k": [1]})["x"], [expected], rtol=1e-10)
assert not (heavy := loaded("scipy", "matplotlib", "IPython")), heavy
"""


def test_deriving_and_simulating_need_numpy_and_sympy_alone():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_a_special_function_says_that_it_needs_scipy(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.special", None)
    with pytest.raises(ValueError, match=r"scipy\.special\.erf, et SciPy est absent"):
        system_of({x: sp.erf(t)})
