"""Problem 3.3, against reference values, NumPy's roots and Lagrange's equations."""

from itertools import product
from math import isnan

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import expm

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Numerical linearisation of the slip velocity at each contact; the critical speed as a root of the largest
# real part; Klingel's wavenumber from zero slip; the response by a matrix exponential.
RESULTS = {
    "klingel_omega": 21.53527608232662,
    "klingel_wavelength": 11.670498735488263,
    "critical_speed": 65.19930080047514,
    "critical_omega": 34.9717254755011,
}
POLES = [-2.326824261631129 + 21.783553232475676j, -313.31674419829585, -333.59210727844186]
RESPONSE = {
    "y": [-0.0007165053461310163, -0.0001514628556813282, -0.00018415990808621656],
    "psi": [-0.0007313023360800868, 0.0003325234235901462, -2.8112015000965145e-05],
}
OTHER = {
    "m": 1100,
    "J": 650,
    "e": 0.72,
    "r0": 0.4,
    "conicity": 0.17,
    "f11": 7e6,
    "f22": 8e6,
    "ky": 2e6,
    "kpsi": 6e5,
}


def poles(system):
    results = system.results
    return results["poles_real"] + 1j * results["poles_imag"]


def test_reference_results():
    system = systems.wheelset()
    assert {name: system.results[name] for name in RESULTS} == pytest.approx(RESULTS, rel=1e-7)
    assert poles(system)[[0, 2, 3]] == pytest.approx(POLES, rel=1e-7)
    assert systems.wheelset(ky=0, kpsi=0).results["growth_rate"] == pytest.approx(
        1.4018521327093552, rel=1e-7
    )


def test_reference_response():
    run = systems.wheelset().simulate([0.1, 0.5, 1])
    for name, expected in RESPONSE.items():
        assert run[name] == pytest.approx(expected, rel=1e-7)


def test_poles_agree_with_numpy_over_the_sliders():
    names = ("V", "conicity", "ky", "kpsi", "m", "J")
    for corner in product((5, 30, 65, 100), (0.03, 0.3), (0, 3e6), (0, 3e6), (800, 2500), (400, 1500)):
        system = systems.wheelset(**dict(zip(names, corner, strict=True)))
        m, J, e, r0, conicity, f11, f22, ky, kpsi, V, _ = system.values.values()
        coupling = 4 * f11 * f22 * e * conicity / r0
        quartic = np.polyadd(np.polymul([m, 2 * f22 / V, ky], [J, 2 * f11 * e**2 / V, kpsi]), [coupling])
        assert np.sort_complex(poles(system)) == pytest.approx(np.sort_complex(np.roots(quartic)), rel=1e-7)


def test_a_pole_crosses_the_axis_at_the_critical_speed():
    results = systems.wheelset(**OTHER).results
    at_limit = systems.wheelset(**OTHER, V=results["critical_speed"])
    assert poles(at_limit)[0] == pytest.approx(1j * results["critical_omega"], rel=1e-9)


def test_a_stiff_enough_yaw_spring_leaves_no_critical_speed():
    results = systems.wheelset(kpsi=3e7, V=300).results
    assert isnan(results["critical_speed"])
    assert results["growth_rate"] < 0


def test_motion_agrees_with_lagrange():
    (m, J, e, r0, conicity, f11, f22, ky, kpsi), V = OTHER.values(), 55
    y, psi = sp.symbols("y psi")
    mass, forcing = lagrange((m * dot(y) ** 2 + J * dot(psi) ** 2 - ky * y**2 - kpsi * psi**2) / 2, [y, psi])
    creep = sp.Matrix([-2 * f22 * (dot(y) / V - psi), -2 * f11 * e * (e * dot(psi) / V + conicity * y / r0)])
    rates = sp.Matrix([dot(y), dot(psi), *mass.solve(forcing + creep)])
    expected = expm(0.3 * np.array(rates.jacobian([y, psi, dot(y), dot(psi)]), float)) @ [0.002, 0, 0, 0]
    run = systems.wheelset(**OTHER, V=V).simulate([0.3])
    assert [run[name][0] for name in ("y", "psi", "y_dot", "psi_dot")] == pytest.approx(expected, rel=1e-8)
