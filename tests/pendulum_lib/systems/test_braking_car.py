"""Exercise 3.6, against reference values and the balance of moments at another point."""

import pytest

from pendulum_lib import systems

# The dynamic moment about the front contact point, by cross products.
REFERENCE = {
    "N_front": 10165.814814814816,
    "N_rear": 3568.185185185185,
    "transfer": 2281.4814814814813,
    "gamma_rear_lift": 20.51181818181818,
}
OTHER = {"g": 3.7, "M": 900, "L": 2.2, "a": 0.7, "h": 0.95, "gamma": 2.1}


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_values(name):
    assert systems.braking_car().results[name] == pytest.approx(REFERENCE[name], rel=1e-9)


def test_the_road_has_no_moment_about_the_centre_of_mass():
    (g, M, L, a, h, gamma), results = OTHER.values(), systems.braking_car(**OTHER).results
    front, rear = results["N_front"], results["N_rear"]
    assert (front + rear, results["T"]) == pytest.approx((M * g, M * gamma), rel=1e-12)
    assert front * a - rear * (L - a) == pytest.approx(M * gamma * h, rel=1e-12)


def test_the_rear_carries_nothing_at_its_limit():
    car = systems.braking_car(**OTHER)
    results = car.with_values(gamma=car.results["gamma_rear_lift"]).results
    assert results["N_rear"] == pytest.approx(0, abs=1e-9)
    assert results["front_share"] == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize(("f", "expected"), [(0.5, 0.5 * 3.7), (1.0, 3.7 * 0.7 / 0.95)])
def test_the_lower_limit_wins(f, expected):
    assert systems.braking_car(**OTHER, f=f).results["gamma_max"] == pytest.approx(expected, rel=1e-12)


def test_the_centre_of_mass_lies_between_the_axles():
    with pytest.raises(ValueError, match="entre les deux essieux"):
        systems.braking_car(a=3)


@pytest.mark.parametrize(
    ("gamma", "lifts", "slides"), [(4, False, False), (5.5, True, False), (14, True, True)]
)
def test_the_status_names_each_limit_that_is_passed(gamma, lifts, slides):
    """The rear lifts from g a/h = 4.9 m/s², and the tyres slide from f g = 5.9."""
    car = systems.braking_car(gamma=gamma, h=1.2, a=0.6, f=0.6)
    said = next(sentence for holds, sentence in car.view.regimes if holds.subs({**car.values, **car.results}))
    assert ("soulève" in said, "glissent" in said) == (lifts, slides)
