"""A nonlinear loop as a solve of a `System`: what to say if it fails, and whether it can have two roots."""

from collections.abc import Sequence, Set

import sympy as sp

from .. import french
from ..simulation import Implicit
from ..simulation.routine import with_signs
from ._algebra import partial
from ._loops import Loop
from .structure import JUNCTIONS, TWO_PORTS

Curve = tuple[sp.Expr, sp.Symbol]  # a formula, and what it is a function of


def as_solve(loop: Loop, residuals: Sequence[sp.Expr], parameters: Set[sp.Symbol]) -> Implicit:
    """For a `System`, which writes the `residuals` its own way."""
    subject = f"l'équation de {french.listed(dict.fromkeys(map(str, loop.culprits)))}"
    has_log = any(log.has(*loop.unknowns) for log in sp.Tuple(*loop.residuals).atoms(sp.log))
    # A blocked diode is closer to the pole of its logarithm than a float can tell.
    turn = " Évitez aussi le logarithme : une diode s'écrit D(e) = Is*(exp(e/Vt) - 1)." if has_log else ""
    faults = (
        f"{subject} n'a pas de solution. On demande sans doute à une loi plus qu'elle ne peut donner : "
        f"changez les valeurs, ou ajoutez-lui un terme linéaire, comme une fuite.{turn}",
        f"{subject} a plusieurs solutions, et rien ne dit laquelle suivre. Prenez des lois strictement "
        "croissantes (f*abs(f) plutôt que f**2, une fuite sur un palier), ou ajoutez un I ou un C.",
    )
    return Implicit(loop.unknowns, residuals, faults, _rising(loop, parameters))


def _rising(loop: Loop, parameters: Set[sp.Symbol]) -> sp.Expr:
    """That of an `Implicit`: it is proved from the laws of the loop, or else from its one residual."""
    alone = [(loop.residuals[0], loop.unknowns[0])] if len(loop.unknowns) == 1 else []
    for curves in (_passive_laws(loop), alone):
        # arctan rises as tanh does, and its slope shows it. But in floats tanh ends up flat.
        slopes = _slopes([(y.replace(sp.tanh, sp.atan), x) for y, x in curves], parameters)
        if curves and all(slope.is_nonnegative for slope in slopes):
            slopes = _slopes([(y.replace(sp.tanh, lambda _: sp.S.Zero), x) for y, x in curves], parameters)
            letters = list(sp.ordered({a for y, _ in curves for a in y.free_symbols & parameters}))
            strictly = all(slope.is_positive for slope in slopes) and sp.And(*(a > 0 for a in letters))
            return sp.Piecewise((2, strictly), (1, sp.And(*(a >= 0 for a in letters))), (0, True))
    return sp.S.Zero


def _passive_laws(loop: Loop) -> list[Curve]:
    """Those of its resistors, unless a signal or anything else than junctions and ratios joins them."""
    signals = {node.value[0] for node in loop.nodes if node.kind in JUNCTIONS}
    laws = []
    for node in loop.nodes:
        if node.modulated and node.value.free_symbols & signals:
            return []
        if node.kind == "R" and node.law and len(node.law.values) == 1:
            x = node.law.arguments[0]
            # A diode rises at least as fast as its leak.
            laws.append((loop.leaks[node] * x if node in loop.leaks else with_signs(node.law.values[0]), x))
        elif node.kind not in (*JUNCTIONS, *TWO_PORTS):
            return []
    return laws


def _slopes(curves: Sequence[Curve], parameters: Set[sp.Symbol]) -> list[sp.Expr]:
    """On either side of zero, with positive parameters. NaN for a curve that may have a pole."""
    slopes, distance = [], sp.Dummy(positive=True)
    for y, x in curves:
        if y.has(sp.tan) or any(power.exp.is_negative and power.base.has(x) for power in y.atoms(sp.Pow)):
            return [sp.nan]
        signed = {
            a: sp.Dummy(positive=True) if a in parameters else sp.Dummy(real=True) for a in y.free_symbols
        }
        for way in (1, -1):
            slope = way * partial(y.xreplace(signed | {x: way * distance}), distance)
            slopes.append(
                slope.xreplace({step: sp.Dummy(nonnegative=True) for step in slope.atoms(sp.Heaviside)})
            )
    return slopes
