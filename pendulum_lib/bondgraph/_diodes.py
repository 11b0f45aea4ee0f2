"""Diodes and check valves that are handed their flow. Once they block, their law no longer gives the effort.

One that a coil feeds alone gets the inverse of its law, with a wall where the flow would go backward: the
integrator slides along it, as it does for dry friction. Several that share a flow get a leak.
"""

from collections import Counter
from dataclasses import dataclass, replace

import sympy as sp

from ..simulation import Condition, t
from ._elimination import linear_form
from ._laws import Laws, knots
from .structure import JUNCTIONS, SOURCES, STORES, TWO_PORTS, Law, Node, Structure

WALL = 10**10  # in V or Pa. Its round-off is that of a blocked diode's effort
KNEE = sp.Rational(1, 10**9)  # in A: under this, an exponential is too steep to follow
LEAK_SHARE = sp.Rational(1, 10**9)  # of the forward slope
# The greatest leaks, in siemens. The lesser would make a coil too stiff.
LEAK, COIL_LEAK = sp.Rational(1, 10**12), sp.Rational(1, 10**10)
QUICKEST = 1e-15  # in seconds: the clock cannot follow a coil whose leak stops it sooner


@dataclass(frozen=True)
class _Diode:
    """flow = floor + gain·max(u, 0)**power, or floor + gain·exp(u) with no power. u = slope·effort + shift.

    It lets a flow pass forward if `way` is 1, and backward if it is −1.
    """

    effort: sp.Symbol
    flow: sp.Symbol
    floor: sp.Expr
    gain: sp.Expr
    power: sp.Expr | None
    slope: sp.Expr
    shift: sp.Expr
    way: int

    def inverse(self) -> sp.Expr:
        passing, gain = self.way * (self.flow - self.floor), self.way * self.gain
        if self.power is None:
            u = sp.log((passing**2 + KNEE**2) / gain**2) / 2
        else:
            u = passing / gain if self.power == 1 else (sp.Max(passing, 0) / gain) ** (1 / self.power)
        return (u - self.shift) / self.slope - self.way * WALL * sp.Heaviside(-passing, 0)

    def leak(self, has_coil: bool) -> sp.Expr:
        most = COIL_LEAK if has_coil else LEAK
        return sp.Min(LEAK_SHARE * self.gain * self.slope, most) if self.power else most


def with_diodes(graph: Structure, laws: Laws) -> Laws:
    """The same laws, in a form that can be followed while their diodes block."""
    diodes = {node: found for node in graph.nodes if (found := _diode(graph, laws, node, node.law))}
    if not (inverted := [diode for diode in diodes.values() if diode.effort in laws.implicit]):
        return laws
    explicit, implicit, leaky = dict(laws.explicit), dict(laws.implicit), dict[_Diode, bool]()
    leaders = knots(explicit | implicit)
    sizes = Counter(leaders.values())
    for diode in inverted:
        feeders = _feeders(laws, diode.flow)
        has_coil = any(node.kind in STORES for node in feeders)
        if has_coil and sizes[leaders[diode.effort]] == 1:
            del implicit[diode.effort]
            explicit[diode.effort] = diode.inverse()
        # A source may force a flow backward, which must remain an error.
        elif has_coil or (diode.power and not any(node.kind in SOURCES for node in feeders)):
            for each in (diode, *(diodes[node] for node in feeders if node in diodes)):
                leaky[each] = has_coil or leaky.get(each, False)
    leaks = {node: diode.leak(leaky[diode]) for node, diode in diodes.items() if diode in leaky}
    for node, leak in leaks.items():
        if (diode := diodes[node]) in inverted:
            implicit[diode.effort] -= leak * diode.effort
        else:
            explicit[diode.flow] += leak * diode.effort
    return replace(laws, explicit=explicit, implicit=implicit, leaks=leaks)


def sufficient_leaks(graph: Structure, laws: Laws) -> list[Condition]:
    """For each diode behind a coil whose law has a leak of its own."""
    conditions = []
    for node in graph.nodes:
        if not (node.law and node.law.conducts and len(node.law.values) == 1):
            continue
        (bond,), (x,), (value,) = graph.around[node], node.law.arguments, node.law.values
        leaks = [term for term in sp.Add.make_args(value) if not (term / x).has(x)]
        ideal = replace(node.law, values=(value - sp.Add(*leaks),))
        if leaks and laws.effort[bond] in laws.implicit and _diode(graph, laws, node, ideal):
            message = (
                f"La fuite de {node.written.name} est trop faible pour être simulée : retirez-la de sa loi."
            )
            conditions += [
                Condition(coil.value * sp.Add(*leaks) / x >= QUICKEST, message)
                for coil in _feeders(laws, laws.flow[bond])
                if coil.kind == "I" and coil.law and coil.law.linear and not coil.value.is_Matrix
            ]
    return conditions


def _feeders(laws: Laws, flow: sp.Symbol) -> list[Node]:
    """The elements whose flows add up to this one."""
    reached, feeders = [flow], []
    for x in reached:
        if (node := laws.owners.get(x)) and node.kind not in (*JUNCTIONS, *TWO_PORTS):
            feeders.append(node)
        elif x in laws.explicit:
            reached += sp.ordered(laws.explicit[x].free_symbols.difference(reached))
    return feeders


def _diode(graph: Structure, laws: Laws, node: Node, law: Law | None) -> _Diode | None:
    """If this law makes the node one, with positive parameters."""
    if node.kind != "R" or node.modulated or not (law and law.conducts and len(law.values) == 1):
        return None
    (bond,), (x,) = graph.around[node], law.arguments
    value = _with_max(law.values[0], x)
    factor, varying = value.as_independent(x, as_Add=False)
    floor, varying = varying.as_independent(x, as_Add=True)
    gain, curve = varying.as_independent(x, as_Add=False)
    if isinstance(curve, sp.exp):
        power, u = None, curve.exp
    else:
        base, power = curve.as_base_exp()
        if not (isinstance(base, sp.Max) and len(base.args) == 2 and 0 in base.args and power.is_positive):
            return None
        u = sp.Add(*base.args)
    if value.has(t) or not (form := linear_form(u, {x})) or x not in form[0]:
        return None
    gain, slope = factor * gain, form[0][x]
    way = _sign(gain)
    if not way or way != _sign(slope):
        return None
    return _Diode(laws.effort[bond], laws.flow[bond], factor * floor, gain, power, slope, form[1], way)


def _with_max(value: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """With max(u, 0) for u·step(u), and −max(−u, 0) for min(u, 0)."""
    value = value.replace(sp.Min, lambda *parts: -sp.Max(*(-part for part in parts)))
    for step in value.atoms(sp.Heaviside):
        gain = sp.cancel(value / step / step.args[0])
        if not gain.has(x):
            return gain * sp.Max(step.args[0], 0)
    return value


def _sign(value: sp.Expr) -> int:
    value = value.xreplace({x: sp.Dummy(positive=True) for x in value.free_symbols})
    return 1 if value.is_positive else -1 if value.is_negative else 0
