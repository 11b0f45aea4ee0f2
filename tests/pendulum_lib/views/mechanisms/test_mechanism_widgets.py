"""The live view of any mechanism, evaluated along its motion."""

from functools import cache

import numpy as np
import pytest
from random_trees import RandomTree
from sample_mechanisms import PARTS, sample_system

from pendulum_lib import play, systems
from pendulum_lib.simulation.codegen import to_numpy
from pendulum_lib.widgets._drawings import scene_data
from pendulum_lib.widgets._painter import camera_axes
from pendulum_lib.widgets.formulas import formulas_of, history


@cache
def compiled(name):
    system = sample_system(name) if name in PARTS else getattr(systems, name)()
    return system, scene_data(system.view.scene, formulas_of(system, to_numpy))


def points_of(shape, now, samples=3):
    rows = np.array([shape["at"](now, u) for u in np.linspace(0, 1, min(samples, shape.get("samples", 1)))])
    points = rows[:, 2:].reshape(-1, 3)
    return points[:0] if not rows[0, 0] else points[:1] if shape["kind"] == "label" else points


def check_in_sight(scene, system, duration):
    """A widget has room on two sides of its frame; this allows a little on all four."""
    for now in history(system, np.linspace(0, duration, 4)):
        width, height, *center = scene["frame"](now)
        points = np.concatenate([points_of(shape, now) for shape in scene["shapes"]])
        assert np.isfinite(points).all()
        offsets = abs((points - center) @ camera_axes(scene["camera"]).T)[:, :2]
        assert (offsets.max(axis=0) < 0.53 * np.array([width, height])).all()
        assert (offsets.max(axis=0) > 0.08 * np.array([width, height])).any()


@pytest.mark.parametrize("name", PARTS)
def test_each_kind_of_mechanism_stays_in_sight_whatever_its_lengths(name):
    system, scene = compiled(name)
    check_in_sight(scene, system, system.view.duration / 2)
    for factor in (0.25, 2):
        lengths = {p.name: p.value * factor for p in system.parameters if p.unit == "m"}
        check_in_sight(scene, system.with_values(**lengths), system.view.duration / 20)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_generated_tree_stays_in_sight(seed):
    system = RandomTree(seed, 2, slanting=seed == 2).mechanism().system()
    check_in_sight(scene_data(system.view.scene, formulas_of(system, to_numpy)), system, system.view.duration)


@pytest.mark.parametrize("name", ["slider_crank", "four_bar"])
def test_the_closed_chains_stay_in_sight_at_the_ends_of_their_lengths(name):
    system, scene = compiled(name)
    for parameter in (parameter for parameter in system.parameters if parameter.unit == "m"):
        for end in parameter.slider:
            check_in_sight(
                scene, system.with_values(**{parameter.name: end}), 0.2 if "crank" in name else 1.2
            )


@pytest.mark.parametrize("name", ["arm", "turret"])
def test_the_arrows_point_the_way_that_their_point_moves(name):
    (system, scene), step = compiled(name), 1e-4
    rows = history(system, 0.9 * system.view.duration + step * np.arange(3))
    for layer, order in (("velocities", 1), ("accelerations", 2)):
        (shaft,) = [shape for shape in scene["shapes"] if shape["layer"] == layer and shape["kind"] == "path"]
        tails, tips = np.array([shaft["at"](now, 0)[2:].reshape(2, 3) for now in rows]).transpose(1, 0, 2)
        change, arrow = np.diff(tails, order, axis=0).mean(axis=0), tips[1] - tails[1]
        assert arrow / np.linalg.norm(arrow) == pytest.approx(change / np.linalg.norm(change), abs=1e-4)


@pytest.mark.parametrize("name", ["gears", "epicyclic", "rack"])
def test_teeth_stay_in_each_other_s_gaps(name):
    """No point of one outline goes deep into the other's tooth: the two would be far apart there."""
    system, scene = compiled(name)
    toothed = [shape for shape in scene["shapes"] if shape.get("samples", 1) > 100]
    pinion = next(
        shape for shape in toothed if shape["color"] == ("solid2" if name == "epicyclic" else "solid1")
    )
    assert len(toothed) == (3 if name == "epicyclic" else 2)
    for now in history(system, np.linspace(0, system.view.duration / 3, 3)):
        own = points_of(pinion, now, 600) @ [1, 1j, 0]
        radii = abs(own - own.mean())
        for mate in (shape for shape in toothed if shape is not pinion):
            other = points_of(mate, now, 600) @ [1, 1j, 0] - own.mean()
            facing = abs(np.angle(other[:, None] / (own - own.mean()))).argmin(axis=1)
            assert -0.3 < (radii[facing] - abs(other)).max() / np.ptp(radii) < 0.45


def test_a_widget_has_its_layers_and_drags_its_start():
    system, scene = compiled("arm")
    assert [layer.label for layer in system.view.layers][-2:] == ["Isoler 1 + 2 : TMD en A", "Isoler 2 : TRD"]
    assert {"theta_0", "x_0"} <= set(system.view.sliders)
    (handle,) = [handle for handle in scene["handles"] if handle["names"] == ["x_0"]]
    pointer = 0.3 * np.cos(0.5), 0.3 * np.sin(0.5)
    assert handle["values"](history(system, [0])[0], pointer) == pytest.approx([0.3])
    assert play(system)._repr_mimebundle_()[0]["image/png"]


def test_only_a_mechanism_that_leaves_its_plane_is_in_three_dimensions():
    assert compiled("crank")[0].view.scene.camera is None
    assert compiled("turret")[0].view.scene.camera is not None
