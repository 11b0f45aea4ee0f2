"""Exercise 3.5, against reference values, the lever rule and the two kinds of balance."""

from math import cos

import pytest

from pendulum_lib import systems

OTHER = {"m": 0.03, "e": 0.07, "omega": 120, "L": 0.9, "z": 0.25}
LOAD = 0.03 * 0.07 * 120**2


def reactions(**values):
    results = systems.unbalanced_shaft(**values).results
    return results["R_A"], results["R_B"]


def test_reference_values():
    # Numerical second derivative of the position, then the balance of forces and moments.
    assert reactions() == pytest.approx((-246.74011002723395, -246.74011002723395), rel=1e-9)


@pytest.mark.parametrize("z", [0, 0.25, 0.9])
def test_the_bearings_share_the_load_by_the_lever_rule(z):
    assert reactions(**OTHER | {"z": z}) == pytest.approx((-LOAD * (1 - z / 0.9), -LOAD * z / 0.9), rel=1e-9)


def test_static_balance_leaves_a_couple():
    couple = LOAD * (0.25 - 0.15)
    assert reactions(**OTHER, m1=0.03) == pytest.approx((couple / 0.9, -couple / 0.9), rel=1e-9)


def test_two_counterweights_cancel_both_loads():
    assert reactions(**OTHER, m1=0.025, m2=0.005) == (0, 0)


def test_the_loads_turn_with_the_shaft():
    run = systems.unbalanced_shaft(**OTHER).simulate([0.01])
    expected = [load * cos(1.2) for load in reactions(**OTHER)]
    assert [run["X_A"][0], run["X_B"][0]] == pytest.approx(expected, rel=1e-9)


def test_the_mass_lies_between_the_bearings():
    with pytest.raises(ValueError, match="plus entre les paliers"):
        systems.unbalanced_shaft(z=0.7)
