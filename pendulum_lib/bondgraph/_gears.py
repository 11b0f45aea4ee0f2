"""A change of ratio among stores that may be nonlinear, and have several freedoms.

The impulse turns as the ratio changes, but only within a plane, so all but one of the conserved quantities
remain. The last is the energy, less the work of the sources. That work is w·Δx, where w holds the flows of
the I and the efforts of the C in a motion that leaves the transformer at rest, and so suits every ratio.
Unlike a ramp, this holds where a flat store passes through rest, at an infinite rate.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from ._algebra import jumps
from ._elimination import lowest_terms
from ._equations import Reduction
from ._roots import Roots
from .structure import STORES, TWO_PORTS, Law

Formulas = dict[sp.Symbol, sp.Expr]
MIDWAY = sp.Rational(7, 11)  # a level of the step at which the ratio is unlikely to be special


@dataclass(frozen=True)
class Gear:
    """`speed` is zero when the transformer is at rest. `momentum` is the one seen from its port.

    `laws` are those of the stores that it moves, and `states` gives theirs from the states that remain.
    """

    speed: sp.Expr
    momentum: sp.Expr
    laws: Sequence[Law]
    states: Formulas


def gears_of(reduction: Reduction, totals: Formulas, step: sp.Expr) -> tuple[Formulas, list[Gear]]:
    """The `totals`, combined so as to leave out the ports whose ratio jumps, and a gear for each left out."""
    laws = [node.law for node in reduction.graph.nodes if node.law and node.kind in STORES]
    gradient = {x: value for law in laws for x, value in zip(law.arguments, law.values, strict=True)}
    shares = {x: row for x, (row, _) in reduction.exchanges.items()}
    links = [{x, *row} for x, row in shares.items() if x in gradient] + [set(law.arguments) for law in laws]
    pushes, speeds = {}, {}
    for d in dict.fromkeys(d for row in shares.values() for d in row):
        pushes[d] = {x: push for x, row in shares.items() if (push := jumps(row.get(d, sp.S.Zero)).get(step))}
        if speed := jumps(reduction.final(reduction.ties.get(d, d))).get(step):
            speeds[d] = speed
    parts = [n.written for n in reduction.graph.nodes if n.kind in TWO_PORTS and step in jumps(n.value)]
    wide = {node for node in parts if parts.count(node) > 1}
    values, gears, moved = dict(totals), [], set[sp.Symbol]()
    for d, speed in speeds.items():
        if d in moved or (k := next((x for x in pushes[d] if x in gradient), None)) is None:
            continue
        group = _linked(d, links)
        ratios = sp.Tuple(*(c for x in group & shares.keys() for c in shares[x].values()))
        # The energy says nothing if a source of these stores jumps too, or if a ratio follows the impulse.
        if any(not pushes[e] for e in group & speeds.keys()) or ratios.has(*reduction.jumping):
            continue
        # Nor if a ratio has several components here: no motion need leave them all at rest.
        if any(node.value.is_Matrix or len(group & speeds.keys()) > 1 for node in wide):
            continue
        moved |= group
        port = {x: lowest_terms(push / pushes[d][k]) for x, push in pushes[d].items()}
        pivot = values.pop(k)
        values |= {x: values[x] - push * pivot for x, push in port.items() if x != k}
        states = {x: reduction.final(x) for x in gradient if x in group}
        own = [law for law in laws if law.arguments[0] in group]
        gears.append(Gear(lowest_terms(speed / pushes[d][k]), pivot, own, states))
    return values, gears


def _linked(first: sp.Symbol, links: Sequence[set[sp.Symbol]]) -> set[sp.Symbol]:
    group = {first}
    while (grown := group.union(*(link for link in links if link & group))) != group:
        group = grown
    return group


def kept_by(
    gears: Sequence[Gear],
    residuals: Sequence[sp.Expr],
    unknowns: Sequence[sp.Symbol],
    holds: Mapping[sp.Expr, sp.Expr],
    held: sp.Symbol,
    roots: Roots,
) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """For each gear, the momentum counted from rest, which keeps its sign, and the energy, its value.

    The `residuals` say all else about the jump of the step that is `held`.
    """
    if not gears:
        return [], []
    equations = [*residuals, *(gear.speed.xreplace(holds) for gear in gears)]
    rest = roots.solve(
        [each.xreplace({held: MIDWAY}) for each in equations], dict.fromkeys(unknowns, sp.S.Zero)
    )
    momenta, energies = [], []
    for gear in gears:
        momentum = gear.momentum.xreplace(holds)
        momenta.append(momentum - momentum.xreplace(rest))
        states = {x: value.xreplace(holds) for x, value in gear.states.items()}
        at_rest = {x: value.xreplace(rest | {held: MIDWAY}) for x, value in states.items()}
        terms = [law.energy for law in gear.laws]
        for law in gear.laws:
            terms += [
                -roots.named(w.xreplace(at_rest)) * x for x, w in zip(law.arguments, law.values, strict=True)
            ]
        energies.append(sp.Add(*terms).xreplace(states))
    return momenta, energies
