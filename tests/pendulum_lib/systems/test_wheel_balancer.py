"""The wheel on its machine, against Newton's law for a cloud of point masses."""

import numpy as np
import pytest

from pendulum_lib import systems


def cloud(seed):
    """Masses and places, turned and shifted so that their centre lies on x1."""
    generator = np.random.default_rng(seed)
    masses, places = generator.uniform(1, 3, 8), generator.uniform(-0.3, 0.3, (8, 3))
    places += [generator.uniform(0, 0.01), 0, 0] - masses @ places / masses.sum()
    x, y, z = places.T
    wheel = {"M": masses.sum(), "e": masses @ x / masses.sum(), "D": masses @ (y * z), "E": masses @ (x * z)}
    return masses, places, wheel


@pytest.mark.parametrize("seed", range(5))
def test_the_bearings_give_every_mass_its_acceleration(seed):
    masses, places, wheel = cloud(seed)
    names = ("m1", "phi1", "m2", "phi2", "r", "h", "a", "L", "omega")
    values = dict(zip(names, np.random.default_rng(seed).uniform(0.1, 6, len(names)), strict=True))
    m1, phi1, m2, phi2, r, h, a, L, omega = values.values()
    weights = [(r * np.cos(phi), r * np.sin(phi), z) for phi, z in ((phi1, -h), (phi2, h))]
    masses, places = np.append(masses, [m1, m2]), np.vstack([places, weights])
    needed = -(omega**2) * masses[:, None] * places * [1, 1, 0]

    results = systems.wheel_balancer(**wheel, **values).results
    forces = np.array([[results[f"X_{name}"], results[f"Y_{name}"], 0] for name in "AB"])
    bearings = [(0, 0, -a), (0, 0, -a - L)]
    assert forces.sum(0) == pytest.approx(needed.sum(0))
    assert np.cross(bearings, forces).sum(0) == pytest.approx(np.cross(places, needed).sum(0), abs=1e-9)
    norms = np.linalg.norm([*forces, needed.sum(0)], axis=1)
    assert [results[name] for name in ("F_A", "F_B", "F")] == pytest.approx(norms)


def test_one_weight_cancels_the_sum_and_leaves_a_couple():
    results = systems.wheel_balancer(m2=0.05, phi2=np.pi).results
    assert results["F"] == pytest.approx(0, abs=1e-9)
    assert results["F_A"] == pytest.approx(100**2 * np.hypot(0.00096, 0.00028 - 0.05 * 0.2 * 0.1) / 0.3)


def test_two_weights_cancel_both_forces():
    weights = {"m1": 0.03, "phi1": np.arctan2(4, -3), "m2": 0.04, "phi2": np.arctan2(-3, -4)}
    results = systems.wheel_balancer(**weights).results
    assert [results["F_A"], results["F_B"]] == pytest.approx([0, 0], abs=1e-9)
