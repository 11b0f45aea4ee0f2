"""Exercise 3.8, against reference values and a polygon of pegs."""

from math import isnan, tan

import pytest

from pendulum_lib import systems

# The limit of a polygon of 2**60 frictional pegs, each in exact force balance.
REFERENCE = {"T2_static": 4337.621217645429, "T2": 2642.5727305872574}
OTHER = {"T1": 250, "f": 0.17, "alpha": 7.3, "linear_mass": 0.9, "speed": 12}


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_values(name):
    assert systems.capstan().results[name] == pytest.approx(REFERENCE[name], rel=1e-9)


@pytest.mark.parametrize("name", ["linear_mass", "speed"])
def test_without_inertia_the_law_is_eytelweins(name):
    assert systems.capstan(**{name: 0}).results["T2"] == pytest.approx(REFERENCE["T2_static"], rel=1e-9)


def test_a_polygon_of_pegs_tends_to_the_drum():
    (T1, f, alpha, linear_mass, speed), pegs = OTHER.values(), 100_000
    grip, flux = f * tan(alpha / pegs / 2), linear_mass * speed**2
    expected = flux + (T1 - flux) * ((1 + grip) / (1 - grip)) ** pegs
    assert systems.capstan(**OTHER).results["T2"] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("factor", [1, 1.5])
def test_a_rope_that_no_longer_presses_gains_nothing(factor):
    rope = systems.capstan(**OTHER)
    assert rope.with_values(speed=factor * rope.results["speed_limit"]).results["ratio"] == pytest.approx(1)
    assert rope.with_values(speed=0.99 * rope.results["speed_limit"]).results["ratio"] > 1.01


def test_a_massless_rope_never_leaves_the_drum():
    assert isnan(systems.capstan(linear_mass=0).results["speed_limit"])
