"""Each system reaches its picture, and every name in that picture means something."""

from dataclasses import replace

import pytest
import sympy as sp

from pendulum_lib import play, systems
from pendulum_lib import scene as sc


@pytest.mark.parametrize("name", systems.__all__)
def test_every_system_has_a_view_that_builds_once(name):
    function = getattr(systems, name)
    assert isinstance(function().view, sc.View)
    assert function().view is function().view
    spec = play(function())._spec
    assert spec["scene"]["shapes"]
    assert spec["plots"]


@pytest.mark.parametrize(
    "name",
    [
        "dc_motor",
        "elastic_pendulum",
        "gimbal",
        "oscillator",
        "plate_capacitor",
        "pushed_body",
        "suspension",
        "two_point_body",
    ],
)
def test_the_view_places_every_node_of_the_bond_graphs(name):
    graphs = getattr(systems, name)().graphs
    assert graphs
    for graph in graphs.values():
        assert set(graph.positions) == set(graph.written.nodes)


def test_a_drawing_defines_names_for_itself_alone():
    ladder, (half, length) = systems.ladder(), sp.symbols("half L")

    def spec_of(radius, **definitions):
        scene = sc.Scene(sc.Disc((0, 0), radius), "Un disque.", (1, 1), **definitions)
        return play(ladder, scene=scene, plots=[])._spec["scene"]["shapes"][0]["at"]["js"]

    assert "7" in spec_of(half, definitions={half: 7 * length})
    with pytest.raises(ValueError, match="half"):
        spec_of(half)


def test_a_drawing_cannot_redefine_a_name_of_its_system():
    ladder = systems.ladder()
    plot = replace(ladder.view.plots[0], definitions={sp.Symbol("theta"): 1})
    with pytest.raises(ValueError, match="« theta » est déjà un nom du système"):
        play(ladder, plots=[plot])
