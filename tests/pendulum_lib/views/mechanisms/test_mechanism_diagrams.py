"""The kinematic diagram, the graph and the changes of basis, read back from their lines and their labels."""

import json
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy as sp
from random_trees import RandomTree
from sample_mechanisms import PARTS, L, R, r, sample, theta

from pendulum_lib.authoring import mechanism_figure
from pendulum_lib.mechanisms import Mechanism, MechanismError, body, damper, pivot, slider
from pendulum_lib.scene.diagram import outlined


def boxes(drawing):
    """Of the ink of each label: left, top, right, bottom."""
    for formula in drawing.formulas:
        left, bottom, right, top = np.array(outlined(formula.tex)["box"]) * formula.size / 1000
        yield np.array([left, -top, right, -bottom]) + np.tile(formula.at, 2)


def check(drawing):
    left, top, width, height = drawing.box
    corners = np.array(
        [*(p for line in drawing.lines for p in line.points), *np.reshape(list(boxes(drawing)), (-1, 2))]
    )
    assert np.isfinite(corners).all()
    assert ((corners > [left, top]) & (corners < [left + width, top + height])).all()
    assert max(width, height) < 900
    labelled = zip(drawing.formulas, boxes(drawing), strict=True)
    overlaps = [
        (first.tex, second.tex)
        for (first, a), (second, b) in combinations(labelled, 2)
        if (a[:2] < b[2:]).all() and (b[:2] < a[2:]).all()
    ]
    assert overlaps == []
    ElementTree.fromstring(drawing.svg())


def check_all(mechanism):
    diagram = mechanism.diagram()
    for drawing in (diagram, mechanism.graph(), *mechanism.basis_changes()):
        check(drawing)
    written = {formula.tex for formula in diagram.formulas}
    moving = {joint.second for joint in mechanism.joints if joint.moves}
    assert {rf"\mathbf{{{solid}}}" for solid in moving} <= written
    return written


def symbolic_tree(seed):
    """Each offset and each centre has a symbol or two, along axes drawn at random."""
    random, parts = np.random.default_rng(seed), []

    def offset(letters, index):
        axes = random.permutation(3)[: random.integers(3)]
        return [
            sp.Symbol(f"{letters[i]}{index}") * random.choice([1, 1, -1]) if i in axes else 0
            for i in range(3)
        ]

    for i in range(1, 3 + seed % 2):
        make, axis = random.choice([pivot, pivot, slider]), str(random.choice(list("xyz")))
        parts.append(
            make(str(i - 1), str(i), "ABC"[i - 1], offset("abc", i), axis, effort=sp.Symbol(f"F{i}"))
        )
        parts.append(body(str(i), sp.Symbol(f"m{i}"), offset("deh", i)))
    return Mechanism("Bras", *parts, gravity=(0, 0, -sp.Symbol("g")))


def circles(drawing, color):
    """The centre and the radius of each closed round line, the largest first."""
    found = []
    for line in drawing.lines:
        points = np.array(line.points) @ [1, 1j]
        radii = abs(points - points[:-1].mean())
        if line.color == color and len(points) > 12 and np.ptp(radii) < 1e-6:
            found.append((points[:-1].mean(), radii[0]))
    return sorted(found, key=lambda circle: -circle[1])


@pytest.mark.parametrize("name", PARTS)
def test_each_kind_of_mechanism_is_drawn_whole_with_its_labels_apart(name):
    written = check_all(sample(name))
    names = {name for tex in written for name in tex.split(r"\,{=}\,")}
    assert {joint.point for joint in sample(name).joints} <= names


@pytest.mark.parametrize("seed", range(12))
def test_generated_trees_are_drawn_whole_with_their_labels_apart(seed):
    check_all(RandomTree(seed, 1 + seed % 4, slanting=seed % 3 == 0).mechanism())
    check_all(symbolic_tree(seed))


@pytest.mark.parametrize("seed", range(4))
def test_solids_are_placed_where_rotation_matrices_put_them(seed):
    tree = RandomTree(seed, 4, slanting=seed % 2)
    placed = tree.mechanism().placed({symbol.name: value for symbol, value in tree.state.items()})
    exact = tree.mechanism().placed()
    for i, solid in enumerate(tree.newton_euler(), 1):
        assert placed.origins[str(i)] == pytest.approx(solid["origin"], abs=1e-12)
        assert tree.number(sp.Matrix(exact.origins[str(i)])) == pytest.approx(solid["origin"], abs=1e-12)


def test_pitch_circles_touch_and_keep_the_radii_given():
    drawing = sample("epicyclic").diagram({R: 0.02, "r": 0.03})
    (sun, a), (planet, b), (ring, c) = (circles(drawing, color)[0] for color in ("solid1", "solid2", "ink"))
    assert b / a == pytest.approx(1.5)
    assert (abs(planet - sun), abs(planet - ring)) == pytest.approx((a + b, c - b))


def test_a_loop_is_drawn_closed_on_the_side_that_is_asked():
    def pins(psi):
        drawing = sample("four bars").diagram({"D": 3, R: 1, L: 3, "H": 2, theta: 1, "psi": psi})
        centers = np.array([center for center, radius in circles(drawing, "paper") if radius < 8])
        around = (centers - min(centers, key=np.real)).conjugate()
        E = max(pin.real for pin in around if abs(pin.imag) < 1e-6)
        return sorted(around * 3 / E, key=lambda pin: (abs(pin.imag) < 1e-6, abs(pin)))[:2]

    for side in (1, -1):
        B, C = pins(1.5 * side)
        assert (B, abs(C - B), abs(C - 3)) == pytest.approx((np.exp(1j), 3, 2))
        assert np.sign(C.imag) == side


@pytest.mark.parametrize(("axis", "sense"), [("z", 1), ("-z", -1)])
def test_the_arrow_of_a_torque_turns_about_its_axis(axis, sense):
    drawing = Mechanism("Volant", pivot("0", "1", "A", axis=axis, by=theta, effort=sp.Symbol("C"))).diagram()
    (arc,) = [line.points for line in drawing.lines if line.color == "force" and not line.filled]
    around = np.array(arc) @ [1, -1j] - circles(drawing, "solid1")[0][0].conjugate()
    assert np.sign(np.angle(around[-1] / around[0])) == sense


def test_masses_and_actions_can_be_left_out():
    bare = sample("arm").diagram(masses=False, actions=False)
    assert "force" not in {
        each.color for each in (*bare.lines, *bare.formulas, *sample("arm").graph(False).lines)
    }
    assert not any("G" in formula.tex for formula in bare.formulas)
    assert any("G" in formula.tex for formula in sample("arm").diagram().formulas)


@pytest.mark.parametrize(
    ("name", "values", "error", "words"),
    [
        ("crank", {"Rr": 1}, ValueError, "Rr"),
        ("crank", {R: "1 cm"}, ValueError, "R vaut '1 cm'"),
        ("crank", {R: float("nan")}, ValueError, "R vaut nan"),
        ("crank", {R: 2, L: 1, theta: 1.5}, MechanismError, "boucle"),
        ("gears", {r: -1}, MechanismError, "rayon"),
    ],
)
def test_values_that_cannot_be_drawn_are_refused(name, values, error, words):
    with pytest.raises(error, match=words):
        sample(name).diagram(values)


def test_the_layout_of_a_graph_is_plain_data_that_matches_its_drawing():
    graph = sample("epicyclic").graph()
    layout = json.loads(json.dumps(graph.layout))
    places = {solid["name"]: solid["at"] for solid in layout["solids"]}
    for solid in layout["solids"]:
        center, radius = circles(graph, solid["color"])[0]
        assert [center.real, center.imag, radius] == pytest.approx([*solid["at"], layout["radius"]], abs=0.1)
    told = sorted((edge["first"] + edge["second"], edge["name"]) for edge in layout["edges"])
    pivots, gears = (
        [(pair, "pivot") for pair in ("01", "03", "32")],
        [("12", "engrenage"), ("02", "engrenage")],
    )
    assert told == sorted([*pivots, *gears, ("01", "moteur")])
    for edge in layout["edges"]:
        assert [edge["points"][0], edge["points"][-1]] == [places[edge["first"]], places[edge["second"]]]


@pytest.mark.parametrize("axis", ["x", "y", "z", "-x", "-y", "-z"])
def test_a_change_of_basis_shows_the_first_vector_turning_toward_the_second(axis):
    mechanism = Mechanism("Volant", pivot("0", "1", "A", axis=axis, by=theta))
    (drawing,) = mechanism.basis_changes()
    ground = {formula.tex[5]: formula.at for formula in drawing.formulas if formula.color == "muted"}
    right, top = sorted(ground, key=lambda letter: -ground[letter][0])
    turned = getattr(mechanism.basis("1"), right).dot(getattr(mechanism.basis("0"), top))
    assert turned == sp.sin(theta)


def test_a_notebook_and_a_page_show_every_drawing_with_words():
    mechanism = sample("turret")
    for markup in (mechanism._repr_mimebundle_()["text/html"], mechanism_figure(mechanism)._repr_html_()):
        assert markup.count("<svg") == 4
        assert "figures de changement de base." in markup
        assert "Le solide 2 est en liaison pivot en B avec le solide 1." in markup


def test_a_title_stays_text():
    mechanism = Mechanism("<b>Bras</b>", pivot("0", "1", "A"))
    assert "<b>" not in mechanism._repr_mimebundle_()["text/html"] + mechanism_figure(mechanism)._repr_html_()


def test_no_label_names_what_is_neither_declared_nor_drawn():
    alpha, lam, f = sp.symbols("alpha lambda f")
    tube = slider("1", "2", "B", axis=(sp.cos(alpha), 0, -sp.sin(alpha)), by=lam)
    rotor = Mechanism("Rotor", pivot("0", "1", "A", by=theta), tube, damper(theta, f))
    labels = [formula.tex for formula in rotor.diagram().formulas]
    assert "f" not in labels and not any(r"\vec{u}" in label for label in labels)
    assert any(r"\cos\alpha" in label and r"\sin\alpha" in label for label in labels)
