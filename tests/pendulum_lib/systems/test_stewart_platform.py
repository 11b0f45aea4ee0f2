"""Problem 3.2, against reference values, a closed form and the balance of power."""

from math import pi, radians

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation

from pendulum_lib import systems
from pendulum_lib.views.stewart_platform import resting_force

# J by numerical derivatives of the leg lengths (virtual work); the dynamic moment by a numerical derivative
# of the angular momentum in fixed axes; the singular yaw as a root of det J.
MANOEUVRE = {
    "lengths": [
        *(2.736769271551558, 2.636054175778288, 2.503554901378299),
        *(3.31064559609391, 2.729274145925667, 3.223540124636994),
    ],
    "forces": [
        *(1320.3102010237203, 3526.028658616795, 13861.820145627353),
        *(3684.6901535050415, 8709.745878303142, 4856.749705432423),
    ],
    "det_J": -28.34970190311403,
}
DYNAMIC_MOMENT = [2237.226790775999, 1837.5375206657468, -4182.810466275003]
NEUTRAL = {"lengths": 2.7268296631673197, "forces": 5066.325567362009, "det_J": -33.84961828062532}
LARGEST_FORCE = {30: 7333.082889552812, 60: 13796.547050820885, 80: 46429.07323379443, 89: 558908.4960341911}
SINGULAR_LEAD = -1.5669090881979095

OTHER = {"g": 3.7, "M": 900, "Rb": 2.1, "Rp": 1.2, "beta_b": 0.1, "beta_p": 0.3, "hG": 0.4}


def at_rest(**values):
    still = dict.fromkeys(["x", "y", "yaw", "pitch", "roll", "ax", "ay", "az", "p", "q", "r"], 0)
    return systems.stewart_platform(**still | {"p_dot": 0, "q_dot": 0, "r_dot": 0, "z": 3.2} | values)


def attitude(values):
    return Rotation.from_euler("ZYX", [values["yaw"], values["pitch"], values["roll"]]).as_matrix()


def jacobian(values):
    rows = []
    for i in range(6):
        side, middle = (-1, 1)[i % 2], 2 * pi * (i // 2) / 3
        foot = values["Rb"] * np.exp(1j * (middle + side * values["beta_b"]))
        head = values["Rp"] * np.exp(1j * (middle + side * (pi / 3 - values["beta_p"])))
        arm = attitude(values) @ [head.real, head.imag, -values["hG"]]
        leg = arm + np.array([values["x"] - foot.real, values["y"] - foot.imag, values["z"]])
        rows.append(np.array([*leg, *np.cross(arm, leg)]) / np.linalg.norm(leg))
    return np.array(rows)


def test_reference_manoeuvre():
    system = systems.stewart_platform()
    for name, expected in MANOEUVRE.items():
        assert system.results[name] == pytest.approx(expected, rel=1e-9)
    supplied = jacobian(system.values).T @ system.results["forces"]
    assert supplied[3:] == pytest.approx(DYNAMIC_MOMENT, rel=1e-9)


def test_reference_poses():
    for name, expected in NEUTRAL.items():
        assert at_rest().results[name] == pytest.approx(expected, rel=1e-9)
    for degrees, expected in LARGEST_FORCE.items():
        assert at_rest(yaw=radians(degrees)).results["f_max"] == pytest.approx(expected, rel=1e-9)


def test_at_the_singular_yaw_the_cabin_gains_a_screw_motion():
    yaw = brentq(lambda yaw: at_rest(yaw=yaw).results["det_J"], 1, 2, xtol=1e-14)
    assert yaw == pytest.approx(pi / 2, rel=1e-9)
    J = jacobian(at_rest(yaw=yaw).values)
    free = np.linalg.svd(J)[2][-1]
    assert np.linalg.matrix_rank(J, 1e-9) == 5
    assert free / free[5] == pytest.approx([0, 0, SINGULAR_LEAD, 0, 0, 1], rel=1e-9)


@pytest.mark.parametrize("pose", [{"yaw": pi / 2}, {"yaw": -pi / 2, "x": 0.4}, {"beta_b": 5 * pi / 18}])
def test_a_singular_pose_has_lengths_but_no_forces(pose):
    results = at_rest(**pose).results
    assert results["det_J"] == 0
    assert 0 < results["l_max"] == max(results["lengths"])
    assert np.isnan([*results["forces"], results["f_max"]]).all()


def test_the_plotted_closed_form():
    system = at_rest(**OTHER, yaw=-0.9)
    values = {sp.Symbol(name): value for name, value in system.values.items()}
    pair = [float(resting_force(side, -0.9).subs(values)) for side in (1, -1)]
    assert system.results["forces"] == pytest.approx(3 * pair, rel=1e-9)


def test_the_power_of_the_jacks_is_the_rate_of_the_energy():
    system = systems.stewart_platform(**OTHER, yaw=-0.7, pitch=0.3, r=2)
    v, velocity = system.values, np.array([0.3, 0.7, -0.4])
    omega, rate = (np.array([v[name + suffix] for name in "pqr"]) for suffix in ("", "_dot"))
    power = system.results["forces"] @ jacobian(v) @ [*velocity, *attitude(v) @ omega]
    translation = v["M"] * velocity @ [v["ax"], v["ay"], v["az"] + v["g"]]
    assert power == pytest.approx(translation + omega * rate @ [v["Ix"], v["Iy"], v["Iz"]], rel=1e-9)
    assert system.results["det_J"] == pytest.approx(np.linalg.det(jacobian(v)), rel=1e-9)


def test_the_platform_stays_above_its_base():
    with pytest.raises(ValueError, match="au-dessus de la base"):
        systems.stewart_platform(z=1)
