"""Each bond graph that the site draws opens in the workshop, as the same model and with the same motion."""

import ast
import html
import json
import random
import re
import zlib
from contextlib import suppress
from functools import cache
from urllib.parse import parse_qs

import numpy as np
import pytest
import sympy as sp
from book_files import NOTEBOOK_PAGES, cells, one_page_book, pendule

from pendulum_lib import play, systems
from pendulum_lib.bondgraph import BondGraph, CausalityError
from pendulum_lib.live.needs import needed, statements_of
from pendulum_lib.live.shell import Cell
from pendulum_lib.views.graphs._labels import description
from pendulum_lib.workshop.model import read

WORKSHOP = "book/bond-graphs/atelier.html"
DRAWN = re.compile(r'aria-label="(Bond graph\. Liens[^"]*)"')
LINK = re.compile(r'<a href="([^"#]*)(#graphe\?[^"]*)"')
PLAYER = re.compile(r'data-player="[\w-]+"><script type="application/json">(.*?)</script>', re.DOTALL)
SCRIPT = re.compile(r"<script\b.*?</script>", re.DOTALL)
MAKES_A_GRAPH = re.compile(r"BondGraph\.parse\(|\.expanded\(|\.graphs\[")


def text_of(fragment):
    parts = {key: value for key, [value] in parse_qs(fragment.removeprefix("#graphe?")).items()}
    assert int(parts["somme"], 16) == zlib.adler32(parts["texte"].encode())
    return parts["texte"]


def drawings(markup):
    """The description of each drawing, with the documents that the links of its output hold."""
    for player in PLAYER.findall(markup):
        for each in json.loads(player)["diagrams"]:
            yield from (
                (html.unescape(drawn), [each["opening"]["text"]]) for drawn in DRAWN.findall(each["svg"])
            )
    for output in SCRIPT.sub("", markup).split('<div class="output '):
        links = [text_of(html.unescape(fragment)) for _, fragment in LINK.findall(output)]
        yield from ((html.unescape(drawn), links) for drawn in DRAWN.findall(output))


def graphs_of(page):
    """Those that its code makes, by description. Only the statements that they need are run."""
    code = [Cell(str(i), cell.source) for i, cell in enumerate(cells(page)) if cell.cell_type == "code"]
    statements = [each for cell in code for each in statements_of(cell)]
    assignments = [each for each in statements if isinstance(each.node, ast.Assign)]
    wanted = [each for each in assignments if MAKES_A_GRAPH.search(ast.unparse(each.node))]
    to_run, names, graphs = needed(statements, wanted), {}, []
    for statement in (each for each in statements if each in to_run):
        exec(ast.unparse(statement.node), names)
        values = [names.get(name) for name in statement.binds]
        values += [graph for value in values for graph in getattr(value, "graphs", {}).values()]
        graphs += [getattr(value, "graph", value) for value in values]
    for node in (node for each in statements for node in ast.walk(each.node)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and ">" in node.value:
            with suppress(ValueError):
                graphs.append(BondGraph.parse(node.value))
    graphs = [graph for graph in graphs if isinstance(graph, BondGraph)]
    found = {}
    for graph in (*graphs, *(graph.expanded() for graph in graphs)):
        found.setdefault(description(graph.written), []).append(graph)
    return found


@cache
def value_of(name):
    return sp.Float(random.Random(name).uniform(0.5, 1.5))


def behaviour(graph):
    """The rate of each state and the power on each bond, at one arbitrary point."""
    try:
        formulas = {state.name: rate for state, rate in graph.equations().items()}
    except CausalityError:
        return {"conflict": len(graph.bonds)}
    formulas["powers"] = sp.Add(*(graph.power(bond) ** 2 for bond in graph.bonds))
    return {
        name: float(each.xreplace({x: value_of(x.name) for x in each.free_symbols}))
        for name, each in formulas.items()
    }


@pytest.mark.parametrize("page", NOTEBOOK_PAGES)
def test_each_drawn_graph_has_a_link_that_gives_its_equations(site, page):
    markup = (file := site / f"{page}.html").read_text(encoding="utf-8")
    assert "<template data-opening" not in markup
    assert {(file.parent / to).resolve() for to, _ in LINK.findall(markup)} <= {(site / WORKSHOP).resolve()}
    drawn = {(each, *links) for each, links in drawings(markup)}
    known = graphs_of(page) if drawn else {}
    models = {link: read(link) for _, *links in drawn for link in links}
    reached = {link: behaviour(model.graph) for link, model in models.items()}
    right = set()
    for each, *links in drawn:
        expected = [pytest.approx(behaviour(graph), nan_ok=True) for graph in known[each]]
        same = {link for link in links if reached[link] in expected}
        assert same, each
        right |= same
    assert right == models.keys()
    for model in models.values():
        assert not model.unused and len(model.graph.positions) == len(model.graph.written.nodes)


def test_no_assignment_leads_to_the_workshop(site):
    pages = {file.stem: file.read_text(encoding="utf-8") for file in site.glob("book/**/*.html")}
    closed = {name for name, markup in pages.items() if '<meta name="workshop"' not in markup}
    assert closed == {"atelier", *(name for name, markup in pages.items() if "devoir.js" in markup)}
    assert not [name for name in closed - {"atelier"} if "#graphe?" in pages[name]]


def test_the_search_does_not_quote_the_links(site):
    assert "Ouvrir dans l’atelier" not in (site / "_static/search-index.js").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_site_without_the_workshop_has_no_link_to_it(tmp_path):
    output = BondGraph.parse("Se:F > I:m").draw()._repr_html_()
    assert "#graphe" in output
    one_page_book(tmp_path, f"# Titre\n\n```{{raw}} html\n{output}\n```\n")
    assert pendule("build", cwd=tmp_path).returncode == 0
    markup = (tmp_path / "_build/html/book/page.html").read_text(encoding="utf-8")
    assert DRAWN.search(markup) and not re.search("atelier|workshop|#graphe", markup)


@pytest.mark.parametrize(
    ("name", "values", "seconds"),
    [
        ("oscillator", {"x0": 0.3, "b": 5}, 2),
        ("dc_motor", {}, 1),
        ("plate_capacitor", {"charged": 1}, 0.05),
        ("elastic_pendulum", {"q_error": 0.2, "vx0": 1}, 1),
        ("suspension", {"start": 2, "version": 5}, 0.5),
        ("pushed_body", {}, 1),
        ("two_point_body", {}, 0.3),
    ],
)
def test_the_link_of_a_widget_gives_its_motion(name, values, seconds):
    system = getattr(systems, name)(**values)
    model = read(system.view.drawn_diagrams[-1].opening(system))
    assert not model.unvalued
    ours, theirs = (each.simulate([seconds]) for each in (model.graph.system(**model.numbers), system))
    for state in model.graph.equations():
        np.testing.assert_allclose(ours[state.name], theirs[state.name], rtol=1e-8)


def test_a_widget_carries_its_own_values_and_a_figure_those_of_the_declaration():
    system = systems.oscillator(m=3, x0=0.1)
    [diagram] = play(system)._spec["diagrams"]
    played, drawn = read(diagram["opening"]["text"]), read(system.graphs["oscillator"].draw().opening(None))
    assert (played.values, played.units["K"]) == (
        {"F": 10, "m": 3, "K": 50, "b": 2, "p_0": 0, "x_0": 0.1},
        "N/m",
    )
    assert drawn.values == played.values | {"m": 2, "x_0": 0}
