"""Problem 3.5, against reference values, its invariants and Lagrange's equations in Euler's angles."""

import numpy as np
import pytest
import sympy as sp
from scipy.spatial.transform import Rotation

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, time_derivative

# The Jacobi elliptic solution; the linear rates as eigenvalues of a numerical Jacobian.
RESULTS = {
    "energy": 0.35002,
    "angular_momentum": 0.07000142855685161,
    "m": 0.9998628806490316,
    "flip_interval": 2.086981101253555,
    "linear_rates": [7.319250547113999, 5.5901699437494745, 6.546536707079771],
}
MOTION = {
    "omega1": [0.456375726613954, 5.995522268410224, 0.13466710486458397, 2.7091551793966477],
    "omega2": [9.982990207303986, 6.196364749339099, -9.999302670332343, 9.35067406712616],
    "omega3": [-0.5003483834320024, -6.702451722224756, -0.1125568141684948, -3.0272763720157103],
}
MOMENTS = np.array([3, 4, 6])


def top(*start):
    return systems.free_top(I1=3, I2=4, I3=6, **{f"omega{i + 1}_0": w for i, w in enumerate(start)})


def omega(run):
    return np.array([run[name] for name in MOTION]).T


def test_reference_values():
    results, run = systems.free_top().results, systems.free_top().simulate([0.5, 1, 2, 5])
    for name, expected in RESULTS.items():
        assert results[name] == pytest.approx(expected, rel=1e-7)
    for name, expected in MOTION.items():
        assert run[name] == pytest.approx(expected, rel=1e-7)
    assert run.events["flip"][0] == pytest.approx(1.1295713403482879, rel=1e-7)


@pytest.mark.parametrize("start", [(0.3, 4, 0.05), (0.05, -4, 0.3), (4, 1, -1), (1, 1, -4)])
def test_flips_keep_the_exact_interval_on_both_sides_of_the_separatrix(start):
    interval = top(*start).results["flip_interval"]
    flips = top(*start).simulate([3 * interval]).events["flip"]
    assert np.diff(flips) == pytest.approx([interval] * 2, rel=1e-8)


def test_the_angular_momentum_is_fixed_in_space_and_the_energy_constant():
    start = np.array([1, -3, 2])
    run = top(*start).simulate([0.4, 1.3, 3])
    attitude = Rotation.from_quat(np.array([run[f"q{i}"] for i in (1, 2, 3, 0)]).T)
    assert attitude.apply(MOMENTS * omega(run)) == pytest.approx(np.tile(MOMENTS * start, (3, 1)), rel=1e-9)
    assert omega(run) ** 2 @ MOMENTS / 2 == pytest.approx(top(*start).results["energy"], rel=1e-9)


def test_agrees_with_lagrange():
    angles = psi, theta, phi = sp.symbols("psi theta phi")
    rates, accelerations = [dot(q) for q in angles], [dot(dot(q)) for q in angles]
    nodal = sp.Matrix([dot(theta), dot(psi) * sp.sin(theta), dot(psi) * sp.cos(theta) + dot(phi)])
    spin = sp.rot_axis3(phi) * nodal
    kinetic = spin.dot(sp.diag(3, 4, 6) * spin) / 2
    state = dict(zip([*angles, *rates], [0.3, 1.1, -0.7, 1.5, -0.8, 2.0], strict=True))
    equations = [time_derivative(kinetic.diff(dot(q)), angles) - kinetic.diff(q) for q in angles]
    M, f = sp.linear_eq_to_matrix([equation.xreplace(state) for equation in equations], accelerations)
    solved = dict(zip(accelerations, M.LUsolve(f), strict=True))
    expected = [float(rate) for rate in time_derivative(spin, angles).xreplace(state | solved)]
    start = [float(component) for component in spin.xreplace(state)]
    # One step of Euler's scheme gives the rates back exactly.
    stepped = omega(top(*start).simulate([0.1], method="euler", step=0.1))[0]
    assert (stepped - start) / 0.1 == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("start", [(0, 4, 0), (2, 1, 1), (0, 0, 0)])
def test_no_flip_interval_on_the_separatrix(start):
    assert np.isnan(top(*start).results["flip_interval"])


@pytest.mark.parametrize("start", [(4, 0, 0), (0, 4, 0), (0, 0, 4)])
def test_a_spin_about_a_principal_axis_is_steady(start):
    run = top(*start).simulate([2])
    assert omega(run)[0] == pytest.approx(start)
    assert not len(run.events["flip"])


@pytest.mark.parametrize(("values", "message"), [({"I1": 0.0075}, "croissants"), ({"I3": 0.01}, "somme")])
def test_impossible_moments_are_refused(values, message):
    with pytest.raises(ValueError, match=message):
        systems.free_top(**values)
