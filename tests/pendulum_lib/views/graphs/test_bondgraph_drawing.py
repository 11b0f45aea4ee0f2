"""What a drawing shows, read back from its lines."""

import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
import sample_graphs

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.scene.diagram import outlined

parse = BondGraph.parse
GRAPHS = ["OSCILLATOR", "MOTOR", "ELASTIC_PENDULUM", "FIRST_TRANSLATION", "SECOND_TRANSLATION", "PUSHED_BODY"]


def strokes_of(diagram):
    """For each bond, 0 for a stroke across its start and 1 for one across its end."""
    middles = [np.mean(line.points, axis=0) for line in diagram.lines if line.width == 2.2]
    return [
        [end for end, at in enumerate((bond.start, bond.end)) if any(np.allclose(at, m) for m in middles)]
        for bond in diagram.channels
    ]


def box_of(formula):
    left, bottom, right, top = np.array(outlined(formula.tex)["box"]) * formula.size / 1000
    return formula.at[0] + left, formula.at[1] - top, formula.at[0] + right, formula.at[1] - bottom


@pytest.fixture(scope="module", params=GRAPHS)
def drawn(request):
    graph = parse(getattr(sample_graphs, request.param))
    return graph, graph.causality().draw(numbers=True)


def test_each_stroke_is_beside_the_node_that_receives_the_effort(drawn):
    graph, diagram = drawn
    assert strokes_of(diagram) == [
        [graph.bonds[n].index(name)] for n, name in graph.causality().strokes.items()
    ]
    assert strokes_of(graph.draw()) == [[]] * len(graph.bonds)


def test_the_automatic_layout_has_upright_bonds_and_clear_labels(drawn):
    _, diagram = drawn
    assert all(min(abs(np.subtract(bond.end, bond.start))) < 1e-6 for bond in diagram.channels)
    boxes = [box_of(formula) for formula in diagram.formulas]
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    for bond in diagram.channels:
        for x, y in np.linspace(bond.start, bond.end, 20):
            assert not any(left < x < right and top < y < bottom for left, top, right, bottom in boxes)


def test_the_half_arrow_is_at_the_head_and_a_vector_bond_is_double():
    for text, count in (("Se:F > I:m", 1), ("Se:[a, b] > I:m", 2)):
        diagram = parse(text, {"I:m": (0, 0), text.split(" >")[0]: (1, 0)}).draw()
        start, tip, barb = diagram.lines[0].points
        assert len(diagram.lines) == count
        assert tip[0] < barb[0] < start[0] and barb[1] > tip[1]


def test_loops_derivative_stores_and_signals_have_their_colours():
    def colours(text):
        return {line.color for line in parse(text).causality().draw().lines} - {"ink"}

    assert colours(sample_graphs.OSCILLATOR) == set()
    assert colours("Se:U > 1:i > R:a \n 1:i > R:b") == {"energy"}
    assert colours("Se:F > 1:v > I:a \n 1:v > I:b") == {"force"}
    assert colours("Se:F > 1:v > I:m \n x = integral(v)") == {"solid1"}


def test_steps_show_the_strokes_placed_so_far():
    assert strokes_of(parse(sample_graphs.OSCILLATOR).causality().draw(steps=2)) == [[1], [1], [], []]


def test_positions_may_be_given_for_some_nodes():
    diagram = parse(sample_graphs.OSCILLATOR, {"1:v": (0, 0), "R:b": (0, 1)}).draw()
    (x0, y0), (x1, y1) = diagram.channels[3].start, diagram.channels[3].end
    assert x0 == pytest.approx(x1) and y1 < y0


def test_the_same_text_gives_the_same_drawing():
    assert parse(sample_graphs.MOTOR).draw().svg() == parse(sample_graphs.MOTOR).draw().svg()


def test_a_name_stays_text_in_the_svg():
    drawing = ElementTree.fromstring(parse('Se:F > 1:"&$\\{é > I:m').draw().svg())
    assert '1:"&$\\{é' in drawing.get("aria-label")


def test_a_graph_in_conflict_still_shows_in_a_notebook_and_in_print(tmp_path):
    graph = parse("Se:a > 0:u > Se:b")
    shown = graph._repr_mimebundle_()
    assert "<svg" in shown["text/html"] and shown["image/png"].startswith(b"\x89PNG")
    graph.draw().figure.savefig(tmp_path / "graph.pdf")
    assert (tmp_path / "graph.pdf").read_bytes().startswith(b"%PDF")
