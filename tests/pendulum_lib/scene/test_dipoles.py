"""The symbols of circuits close their circuit, and the parts that mesh or slide do so."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib import scene as sc

DIPOLES = [
    "resistor",
    "coil",
    "capacitor",
    "voltage_source",
    "current_source",
    "motor",
    "restriction",
    "pump",
]


def outline(path):
    """The points of a path, as complex numbers."""
    at = sp.lambdify(sc.u, [point[0] + sp.I * point[1] for point in path.points])
    return np.concatenate([at(u) for u in np.linspace(0, 1, path.samples)]).astype(complex)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("name", DIPOLES)
def test_a_dipole_reaches_both_terminals_and_is_named_on_the_side_asked(name, flip):
    shapes = sc.group(getattr(sc, name)((1, 2), (4, 6), 0.5, "X", flip))
    points = np.concatenate([outline(shape) for shape in shapes if isinstance(shape, sc.Path)])
    assert max(abs(points - terminal).min() for terminal in (1 + 2j, 4 + 6j)) < 1e-12
    (label,) = (shape for shape in shapes if isinstance(shape, sc.Label) and shape.text == "$X$")
    leftwards = ((complex(*label.at[:2]) - (1 + 2j)) / (3 + 4j)).imag
    assert (leftwards < 0) == flip


def test_a_rack_meshes_with_a_gear_of_its_pitch():
    teeth, _ = sc.rack((-np.pi, -1), (np.pi, -1), 16)
    rack, gear = outline(teeth), outline(sc.gear((0, 0), 1, 16, angle=-np.pi / 2))
    hollow = rack[len(rack) // 2]
    assert abs(gear[0] - hollow) < 1e-9 and hollow.imag < -1


def test_the_rod_of_a_jack_follows_its_piston():
    oil, piston, _ = sc.group(sc.jack((1, 0), 3, 1, stroke=0.5))
    assert outline(oil).real.max() == outline(piston).real.min() == 1.5
    assert outline(piston).real.max() == 4.5
