"""A drawn gear has the teeth that it is asked for."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib import scene as sc


@pytest.mark.parametrize("teeth", [8, 35, 120])
def test_the_teeth_straddle_the_pitch_circle_from_the_angle_given(teeth):
    gear = sc.gear((1, 2), 3, teeth, angle=0.4)
    x, y = sp.lambdify(sc.u, list(gear.points[0][:2]))(np.linspace(0, 1, gear.samples))
    outline = (x - 1) + 1j * (y - 2)
    is_outside = abs(outline) > 3
    assert np.count_nonzero(is_outside[1:] & ~is_outside[:-1]) == teeth
    assert outline[0] == pytest.approx(abs(outline).max() * np.exp(0.4j))
