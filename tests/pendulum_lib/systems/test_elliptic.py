"""The arithmetic-geometric mean against SciPy's elliptic integral."""

from math import isnan

import pytest
import sympy as sp
from scipy.special import ellipkm1

from pendulum_lib.simulation import Parameter, Result, System
from pendulum_lib.systems.elliptic import elliptic_k

complement, K, value = sp.symbols("complement K value")
INTEGRAL = System(
    name="integral",
    title="Intégrale elliptique",
    parameters=[Parameter(complement, "module complémentaire", "", 1, (0, 1))],
    definitions=elliptic_k(K, complement),
    declared_results=[Result(value, "intégrale", "", K)],
)


@pytest.mark.parametrize("k_prime", [1, 0.999, 0.5, 0.1, 1e-3, 1e-8, 1e-16, 1e-50, 1e-150])
def test_agrees_with_scipy(k_prime):
    result = INTEGRAL.with_values(complement=k_prime).results["value"]
    assert result == pytest.approx(ellipkm1(k_prime**2), rel=1e-14)


def test_has_no_value_where_it_diverges():
    assert isnan(INTEGRAL.with_values(complement=0).results["value"])
