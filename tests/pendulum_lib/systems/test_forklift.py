"""Exercise 3.9, against reference values and the balance of moments at the rear contact."""

import pytest

from pendulum_lib import systems

# The load that cancels the rear reaction in the moment balance about the front contact.
REFERENCE = {"mc_static": 3111.1111111111113, "mc_braking": 1521.8827972216602, "mc_max": 1477.0600170168204}
OTHER = {"g": 3.7, "M": 2600, "L": 1.9, "b": 1.1, "h": 0.6, "d": 1.3, "hc": 2.2, "gamma": 1.4, "lift": -0.8}


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_values(name):
    assert systems.forklift().results[name] == pytest.approx(REFERENCE[name], rel=1e-9)


@pytest.mark.parametrize(("name", "gamma"), [("mc_static", 0), ("mc_braking", 2)])
def test_the_dynamic_limit_contains_the_others(name, gamma):
    assert systems.forklift(gamma=gamma, lift=0).results["mc_max"] == pytest.approx(REFERENCE[name], rel=1e-9)


def test_moments_balance_at_the_rear_contact():
    (g, M, L, b, h, d, hc, gamma, lift), mc = OTHER.values(), 700
    results = systems.forklift(**OTHER, mc=mc).results
    moment = M * (g * (L - b) + gamma * h) + mc * ((g + lift) * (L + d) + gamma * hc)
    assert results["N_front"] * L == pytest.approx(moment, rel=1e-12)
    assert results["N_front"] + results["N_rear"] == pytest.approx(M * g + mc * (g + lift), rel=1e-12)
    assert results["T"] == pytest.approx((M + mc) * gamma, rel=1e-12)


def test_the_rear_carries_nothing_at_the_limit():
    truck = systems.forklift(**OTHER)
    assert truck.with_values(mc=truck.results["mc_max"]).results["N_rear"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("values", "message"), [({"b": 2}, "essieux"), ({"lift": -10}, "fourches"), ({"gamma": -4}, "en avant")]
)
def test_what_the_model_does_not_cover_is_refused(values, message):
    with pytest.raises(ValueError, match=message):
        systems.forklift(**values)
