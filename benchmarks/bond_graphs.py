"""From the description of a symbolic mass-spring-damper chain to its state equations, beside two peers.

Each run has a process of its own, so that SymPy's cache is empty, and counts processor time without imports.
All three must give the same poles.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import groupby
from multiprocessing import get_context
from typing import Any

import numpy as np
import sympy as sp

Rates = dict[sp.Symbol, sp.Expr]
COMPARED = 20
SIZES = (20, 50, 100, 200)


def bonds(masses: int) -> Iterator[tuple[str, str]]:
    """Each mass is tied to the last, or to the wall, by a spring and a damper. A force pulls the end."""
    yield "Se:F", f"1:v{masses}"
    for i in range(1, masses + 1):
        stretch = f"1:w{i}" if i > 1 else "1:v1"
        yield from [(f"1:v{i}", f"I:m{i}"), (stretch, f"C:c{i}"), (stretch, f"R:b{i}")]
        if i > 1:
            yield from [(f"1:v{i}", f"0:F{i}"), (f"0:F{i}", f"1:v{i - 1}"), (f"0:F{i}", stretch)]


def made(masses: int, make: Callable[[str, str], Any]) -> dict[str, Any]:
    return {name: make(*name.split(":")) for name in dict.fromkeys(end for b in bonds(masses) for end in b)}


def ours(masses: int) -> Rates:
    from pendulum_lib.bondgraph import BondGraph

    return BondGraph.parse("\n".join(" > ".join(bond) for bond in bonds(masses))).equations()


def bondgraph(masses: int) -> Rates:
    from bondgraph import core, elements, junctions

    def make(kind: str, label: str) -> Any:
        if kind in "01":
            return (junctions.JunctionEqualFlow if kind == "1" else junctions.JunctionEqualEffort)(label)
        element = elements.Source_effort if kind == "Se" else getattr(elements, f"Element_{kind}")
        return element(label, sp.Symbol(label), *([sp.Symbol(f"x_{label}")] if kind in "IC" else []))

    nodes, graph = made(masses, make), core.BondGraph()
    for tail, head in bonds(masses):
        graph.add(core.Bond(nodes[tail], nodes[head]))
    return graph.get_state_equations()


def bond_graph_tools(masses: int) -> Rates:
    import BondGraphTools as tools

    def make(kind: str, label: str) -> Any:
        return tools.new(kind) if kind in "01" else tools.new(kind, value=sp.Symbol(label))

    nodes, model = made(masses, make), tools.new()
    tools.add(model, *nodes.values())
    for tail, head in bonds(masses):
        tools.connect(nodes[tail], nodes[head])
    # Each relation reads dx_i − rate = 0.
    return {
        sp.Symbol(f"x_{i}"): sp.Symbol(f"dx_{i}") - each
        for i, each in enumerate(model.constitutive_relations)
    }


IMPORTS: dict[Callable[[int], Rates], str] = {
    ours: "pendulum_lib.bondgraph",
    bondgraph: "bondgraph.core",
    bond_graph_tools: "BondGraphTools",
}


def poles(rates: Rates) -> np.ndarray:
    names = {symbol for rate in rates.values() for symbol in rate.free_symbols} - set(rates)
    values = {x: 1 + sum(map(ord, x.name)) % 7 / 5 for x in names}
    A = np.array([[rate.xreplace(values).diff(x) for x in rates] for rate in rates.values()], float)
    return np.sort(abs(np.linalg.eigvals(A.reshape(len(rates), len(rates)))))


def run(derive: Callable[[int], Rates], masses: int) -> tuple[float, np.ndarray]:
    import_module(IMPORTS[derive])
    (sp.Symbol("a") + 1).expand()  # SymPy imports some of itself at its first sum
    start = time.process_time()
    rates = derive(masses)
    return time.process_time() - start, poles(rates if masses == COMPARED else {})


def main() -> None:
    jobs = [(ours, n) for n in SIZES for _ in range(5)] + [(bondgraph, COMPARED)] * 3
    jobs += [(bond_graph_tools, COMPARED)]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        done = {job: list(pool.map(run, *zip(*same, strict=True))) for job, same in groupby(jobs)}
    seconds = {job: statistics.median(taken for taken, _ in runs) for job, runs in done.items()}
    print("| Package | Masses | Seconds | Against ours at 20 masses |\n|---|---|---|---|")
    for (derive, masses), taken in seconds.items():
        if masses == COMPARED:
            np.testing.assert_allclose(done[derive, masses][0][1], done[ours, masses][0][1], rtol=1e-8)
        name = IMPORTS[derive].partition(".")[0]
        print(f"| {name} | {masses} | {taken:.3g} | ×{taken / seconds[ours, COMPARED]:.3g} |")


if __name__ == "__main__":
    main()
