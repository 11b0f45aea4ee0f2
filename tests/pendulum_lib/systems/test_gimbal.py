"""The change of frame, against reference values and SciPy's rotations."""

from math import pi

import numpy as np
import pytest
import sympy as sp
from scipy.spatial.transform import Rotation

from pendulum_lib import systems

# Rodrigues' rotation of the moving axes; the angular velocity by a numerical derivative of A.
REFERENCE = {
    "ZXZ": {
        "A": [
            [0.9370960043639802, -0.05975714856136081, 0.3439188302505093],
            [0.277326437940131, 0.7257895338661704, -0.6295391960392662],
            [-0.21199322023239767, 0.6853164493328192, 0.6967067093471654],
        ],
        "V_fixed": [1.8493381979927865, -0.15971208244532697, 3.248759806474737],
        "F_body": [2.079653490479821, -6.722954367954956, -6.834692818695693],
        "omega_body": [-0.42453323969672196, 0.018855207202028004, 1.239341341869433],
    },
    "ZYX": {
        "A": [
            [0.6114176588750967, -0.6440542641622296, 0.4597418310640711],
            [0.3340189893779267, 0.7367516798038468, 0.5879015878879376],
            [-0.7173560908995228, -0.20589091072861618, 0.665589341657975],
        ],
        "V_fixed": [0.7025346237428511, 3.5712271126494333, 0.86763011261717],
        "F_body": [7.037263251724318, 2.0197898342477245, -6.529431441664736],
        "omega_body": [0.9565287818200955, -0.42331277779596566, 0.01490978566705918],
    },
    "XYZ": {
        "A": [
            [0.665589341657975, 0.20589091072861618, 0.7173560908995228],
            [0.06921482778347605, 0.9400216073845602, -0.3340189893779267],
            [-0.7431016995581473, 0.27197115753235446, 0.6114176588750967],
        ],
        "V_fixed": [3.2294394358137755, 0.9472010744188164, 1.6350935921318517],
        "F_body": [7.289827672665425, -2.6680370553923973, -5.998007233564699],
        "omega_body": [0.25132595099613086, -0.34095641350451916, 1.2434712181799046],
    },
    "ZXY": {
        "A": [
            [0.9400216073845602, -0.3340189893779267, 0.06921482778347605],
            [0.27197115753235446, 0.6114176588750967, -0.7431016995581473],
            [0.20589091072861618, 0.7173560908995228, 0.665589341657975],
        ],
        "V_fixed": [0.47962811197913496, -0.7344986233918942, 3.637371117501587],
        "F_body": [-2.0197898342477245, -7.037263251724318, -6.529431441664736],
        "omega_body": [-0.34095641350451916, 1.2434712181799046, 0.25132595099613086],
    },
    "XZY": {
        "A": [
            [0.665589341657975, -0.7173560908995228, -0.20589091072861618],
            [0.4597418310640711, 0.6114176588750967, -0.6440542641622296],
            [0.5879015878879376, 0.3340189893779267, 0.7367516798038468],
        ],
        "V_fixed": [-1.386795572326919, -0.249585643672424, 3.4661946060553315],
        "F_body": [-5.7673145771806675, -3.276726285797461, -7.227533978875738],
        "omega_body": [0.01490978566705918, 0.9565287818200955, -0.42331277779596566],
    },
}
SEQUENCES = list(REFERENCE)
ANGLES, RATES = np.array([-2.1, 2.6, 1.2]), np.array([1.3, 0.7, -0.9])


def results(axes, angles, rates=RATES, **others):
    values = dict(zip(["q1", "q2", "q3", "q1_dot", "q2_dot", "q3_dot"], [*angles, *rates], strict=True))
    return systems.gimbal(sequence=SEQUENCES.index(axes), **values, **others).results


def rate_matrix(axes, angles):
    return np.column_stack([results(axes, angles, rates)["omega_body"] for rates in np.eye(3)])


@pytest.mark.parametrize("axes", SEQUENCES)
def test_reference_values(axes):
    found = systems.gimbal(sequence=SEQUENCES.index(axes)).results
    for name, expected in REFERENCE[axes].items():
        np.testing.assert_allclose(found[name], np.ravel(expected), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("axes", SEQUENCES)
def test_the_transformer_turns_both_vectors_as_scipy_does(axes):
    turn, V, F = Rotation.from_euler(axes, ANGLES), [0.4, -3, 1.5], [2, -7, 5]
    found = results(axes, ANGLES, **dict(zip(["V_x", "V_y", "V_z", "F_x", "F_y", "F_z"], V + F, strict=True)))
    assert found["A"] == pytest.approx(turn.as_matrix().ravel(), rel=1e-12)
    assert found["V_fixed"] == pytest.approx(turn.apply(V), rel=1e-12)
    assert found["F_body"] == pytest.approx(turn.inv().apply(F), rel=1e-12)


@pytest.mark.parametrize("axes", SEQUENCES)
def test_omega_is_the_small_rotation_between_two_close_attitudes(axes):
    step = 1e-5
    before, after = (Rotation.from_euler(axes, ANGLES + side * step * RATES) for side in (-1, 1))
    expected = (before.inv() * after).as_rotvec() / (2 * step)
    assert results(axes, ANGLES)["omega_body"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("axes", SEQUENCES)
def test_d_is_the_determinant_of_the_rates(axes):
    assert results(axes, ANGLES)["D"] == pytest.approx(abs(np.linalg.det(rate_matrix(axes, ANGLES))))


@pytest.mark.parametrize("axes", SEQUENCES)
def test_gimbal_lock_loses_one_direction_and_nothing_else(axes):
    for q2 in (0, pi) if axes == "ZXZ" else (-pi / 2, pi / 2):
        angles = [0.7, q2, -1.9]
        found = results(axes, angles)
        assert found["D"] == 0
        assert np.linalg.matrix_rank(rate_matrix(axes, angles)) == 2
        assert all(np.isfinite(value).all() for value in found.values())


def test_the_graph_keeps_an_attitude_whose_rate_is_that_of_the_angles():
    found, step = results("ZYX", ANGLES), 1e-5
    rates = systems.gimbal().graphs["frame"].equations()
    terms = sp.symbols("A_1:4(1:4)")
    known = dict(zip([*terms, *sp.symbols("omega_x:z")], [*found["A"], *found["omega_body"]], strict=True))
    before, after = (results("ZYX", ANGLES + side * step * RATES)["A"] for side in (-1, 1))
    expected = (after - before) / (2 * step)
    assert [float(rates[term].subs(known)) for term in terms] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("rank", [-1, 1.5, 5])
def test_an_unknown_sequence_is_refused(rank):
    with pytest.raises(ValueError, match="de 0 à 4"):
        systems.gimbal(sequence=rank)
