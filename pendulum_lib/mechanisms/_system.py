"""A mechanism as a `System`.

Every coordinate is a state. The accelerations and the actions of the contacts are solved together, so a dead
point of the leading coordinate is no obstacle.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp

from .. import french
from ..mechanics import dot
from ..mechanics.arranging import arranged
from ..mechanics.polynomials import Polynomial
from ..mechanics.symbols import derivative, formula
from ..mechanics.writing import name_tex
from ..simulation import NON_NEGATIVE, Condition, Domain, Event, Linear, Mode, Output, Parameter, State
from ..simulation.quantities import Quantity, as_real
from . import _kinetics as kinetics
from ._loops import assembled, nearest, substituted
from ._model import Model
from ._probing import rank, value_of
from ._quantities import quantities
from ._ties import determinant
from ._tree import MechanismError

SINGULAR = 1e-6  # of the regularity at the start
SINGULAR_LABEL = (
    "Le mécanisme atteint une position singulière : ses liaisons ne déterminent plus la suite du mouvement. "
    "Changez une longueur, ou la position de départ."
)
kinetic, potential, energy = sp.symbols("kinetic potential energy")


def declaration(
    model: Model,
    given: Sequence[Parameter],
    values: Mapping[str, float],
    start: Mapping[sp.Symbol, sp.Expr],
    imposed: Mapping[sp.Symbol, sp.Expr],
) -> dict[str, Any]:
    """The fields of the `System`."""
    tree, ties, known = model.tree, model.ties, quantities(model)
    start, imposed = ({str(key): formula(value) for key, value in each.items()} for each in (start, imposed))
    moving = [s for q in tree.coordinates for s in (q, dot(q))]
    _check_keys(start, [*tree.coordinates, *map(dot, ties.free)], "Valeur de départ")
    _check_keys(imposed, [dot(dot(q)) for q in ties.free], "Accélération imposée")
    initial = {s: start.get(s.name, sp.Symbol(f"{s}_0")) for q in ties.free for s in (q, dot(q))}
    solve, solved = _dynamics(model, imposed, known)
    formulas = [*initial.values(), *start.values(), *imposed.values()]
    varying = {"t", *map(str, [*moving, *solve.unknowns]), *imposed}
    parameters = _parameters(known, formulas, varying, given, values)
    numbers = {parameter.name: parameter.value for parameter in parameters}
    first, conditions = _start(model, initial, start, numbers)
    _check_inertia(model, solve, numbers | {str(s): value_of(v, numbers).real for s, v in first.items()})
    stored = sp.Add(*(action.potential for action in model.actions))
    accelerations = [known[dot(dot(q)).name] for q in tree.coordinates]
    return {
        "parameters": parameters,
        "states": [_as(State, known[s.name], first[s]) for s in moving],
        "modes": [
            Mode({s: dot(s) for s in moving}, solves=[solve], events=_singularities(model, imposed, first))
        ],
        "outputs": [
            *(_as(Output, quantity, imposed.get(quantity.name)) for quantity in (*accelerations, *solved)),
            Output(
                kinetic, "énergie cinétique", "J", arranged(kinetics.energy(tree, model.bodies())), tex="E_c"
            ),
            Output(potential, "énergie potentielle", "J", stored, tex="E_p"),
            Output(energy, "énergie mécanique", "J", kinetic + potential, tex="E_m"),
        ],
        "conditions": conditions,
    }


def _as(kind: Any, quantity: Quantity, *more: Any) -> Any:
    return kind(
        quantity.symbol, quantity.label, quantity.unit, *more, shown_in=quantity.shown_in, tex=quantity.tex
    )


def _check_keys(given: Mapping[str, Any], allowed: Sequence[sp.Symbol], what: str) -> None:
    for name in given.keys() - set(map(str, allowed)):
        raise MechanismError(french.unknown(what, name, map(str, allowed)))


def _dynamics(
    model: Model, imposed: Mapping[str, sp.Expr], known: Mapping[str, Quantity]
) -> tuple[Linear, list[Quantity]]:
    """The equations, and their unknowns other than the accelerations."""
    tree, ties = model.tree, model.ties
    contacts = [
        Quantity(
            c.unknown, f"action en {c.action.point} ({c.action.label})", c.unit, tex=name_tex(c.unknown.name)
        )
        for c in ties.working
    ]
    held = ties.matrix.T * sp.Matrix(len(contacts), 1, [contact.symbol for contact in contacts])
    rows = [
        model.inertial[q] - model.applied[q] - Polynomial.of(held[i]) for i, q in enumerate(tree.coordinates)
    ]
    rows += [
        tree.rate(Polynomial.of(row)) for row in ties.matrix * sp.Matrix([dot(q) for q in tree.coordinates])
    ]
    motors = []
    for q in _driven(model, imposed):
        if not (effort := tree.moved_by[q].joint.effort).is_Symbol:
            raise MechanismError(
                f"Pour imposer le mouvement de {q}, nommez l'effort de sa liaison : effort=Cm."
            )
        motors.append(known[effort.name])
    unknowns = [dot(dot(q)) for q in tree.coordinates if dot(dot(q)).name not in imposed]
    unknowns += [quantity.symbol for quantity in (*motors, *contacts)]
    matrix = [[arranged(row.derived(partial(derivative, q=x))) for x in unknowns] for row in rows]
    if sp.Matrix(matrix).has(*unknowns):
        raise MechanismError(
            "Un effort dépend d'une accélération sans lui être proportionnel : changez sa loi."
        )
    vector = [-arranged(row.expr.xreplace(dict.fromkeys(unknowns, 0))) for row in rows]
    return Linear(unknowns, sp.Matrix(matrix), sp.Matrix(vector)), [*motors, *contacts]


def _driven(model: Model, imposed: Mapping[str, sp.Expr]) -> list[sp.Symbol]:
    return [q for q in model.ties.free if dot(dot(q)).name in imposed]


def _parameters(
    known: Mapping[str, Quantity],
    formulas: Sequence[sp.Expr],
    varying: set[str],
    given: Sequence[Parameter],
    values: Mapping[str, float],
) -> list[Parameter]:
    wanted = {name: quantity for name, quantity in known.items() if name not in varying}
    defaults = {}
    for symbol in sorted(
        {s for each in formulas for s in each.free_symbols if s.name not in varying}, key=str
    ):
        if symbol.name.endswith("_0") and (state := known.get(symbol.name[:-2])):
            label, tex = f"{state.label}, au départ", f"{state.tex}(0)"
            wanted[symbol.name], defaults[symbol.name] = (
                replace(state, symbol=symbol, label=label, tex=tex),
                0.0,
            )
        wanted.setdefault(symbol.name, Quantity(symbol, "paramètre", "", tex=name_tex(symbol.name)))
    own = {parameter.name: parameter for parameter in given}
    for name in values.keys() - wanted.keys() - own.keys():
        raise TypeError(french.unknown("Paramètre", name, wanted))
    numbers = defaults | dict(values)
    if missing := [name for name in wanted if name not in numbers and name not in own]:
        raise TypeError(
            f"Il manque la valeur de {french.listed(missing)} : écrivez system({missing[0]}=…), en SI."
        )
    own = {name: replace(p, value=values.get(name, p.value)) for name, p in own.items()}
    return [*own.values(), *(_parameter(q, numbers[name]) for name, q in wanted.items() if name not in own)]


def _parameter(quantity: Quantity, value: Any) -> Parameter:
    """With a slider about its value."""
    number = as_real(value) or 0.0
    size = abs(number) if 0 < abs(number) < math.inf else 10.0 if quantity.unit == "rad/s" else 1.0
    is_amount = quantity.label.startswith(("masse", "moment d'inertie", "rayon"))
    if quantity.unit == "rad":
        slider = (-math.pi, math.pi)
    elif is_amount or (number > 0 and quantity.unit not in ("N", "N·m", "rad/s", "m/s")):
        slider = (size / 4, 2 * size)
    else:
        slider = (-2 * size, 2 * size)
    return _as(Parameter, quantity, value, slider, NON_NEGATIVE if is_amount else Domain())


def _start(
    model: Model,
    initial: Mapping[sp.Symbol, sp.Expr],
    start: Mapping[str, sp.Expr],
    numbers: Mapping[str, float],
) -> tuple[dict[sp.Symbol, sp.Expr], list[Condition]]:
    """Each state at t = 0, and what the parameters must satisfy for the loops to close."""
    ties = model.ties
    at = {**numbers, **{s.name: value_of(value, numbers).real for s, value in initial.items()}}
    guesses = {q: value_of(start[q.name], numbers).real for q in ties.tied if q.name in start}
    looped = {move.coordinate for moves in model.loops.values() for move in moves}
    for q in guesses.keys() - looped:
        raise MechanismError(
            f"Le départ de {q} se déduit de {french.listed(ties.free)} : retirez-le de « start »."
        )
    assembly = assembled(model.tree, ties, nearest(model.tree, at, guesses))
    first = substituted({**initial, **assembly.positions})
    rates = ties.ratios * sp.Matrix([dot(q) for q in ties.free])
    first |= {
        dot(q): rate.xreplace(first)
        for q, rate in zip(ties.coordinates, rates, strict=True)
        if q in ties.tied
    }
    conditions = [
        Condition(
            margin.xreplace(first) > 0,
            f"La boucle ne se ferme pas en {point}, ou seulement dans une position singulière : "
            "changez une longueur, ou la position de départ.",
        )
        for point, margin in assembly.margins.items()
    ]
    for condition in conditions:
        if not condition.holds.xreplace({s: numbers[s.name] for s in condition.holds.free_symbols}):
            given = (f"{initial[q]} = {french.number(at[q.name])}" for q in ties.free)
            raise MechanismError(f"{condition.message} Départ reçu : {french.listed(given)}.")
    return first, conditions


def _check_inertia(model: Model, solve: Linear, numbers: Mapping[str, float]) -> None:
    matrix = np.array([value_of(entry, numbers) for entry in solve.matrix]).reshape(solve.matrix.shape)
    if rank(matrix) < len(matrix):
        idle = [q for q in model.ties.free if rank(np.delete(matrix, _column(solve, q), 1)) == rank(matrix)]
        raise MechanismError(
            f"Au départ, aucune inertie ne s'oppose au mouvement de "
            f"{french.listed(idle or model.ties.free)} : "
            "donnez une masse ou un moment d'inertie aux solides, avec body(…)."
        )


def _column(solve: Linear, q: sp.Symbol) -> list[int]:
    return [i for i, unknown in enumerate(solve.unknowns) if unknown == dot(dot(q))]


def _singularities(
    model: Model, imposed: Mapping[str, sp.Expr], first: Mapping[sp.Symbol, sp.Expr]
) -> list[Event]:
    """The ties lose their rank only where all their minors vanish."""
    ties = model.ties
    if len(ties.steady) == len(ties.working):
        return []
    driven = _driven(model, imposed)
    columns = [q for q in ties.coordinates if q not in driven]
    # A slide is counted in the mechanism's own lengths, so that the minors have one unit.
    reach = sp.sqrt(
        sp.Add(*(value**2 for link in model.tree.links for value in (*link.joint.at, *link.joint.to)))
    )
    scales = {q: 1 if model.tree.moved_by[q].joint.turns else reach or 1 for q in columns}
    squares = [
        (determinant(ties.columns(chosen)) * sp.Mul(*(scales[q] for q in chosen))) ** 2
        for chosen in combinations(columns, len(ties.working))
    ]
    regularity = sp.Add(*squares)
    guard = regularity / regularity.xreplace(first) - SINGULAR
    return [Event("singular", guard, -1, stops=True, label=SINGULAR_LABEL)]
