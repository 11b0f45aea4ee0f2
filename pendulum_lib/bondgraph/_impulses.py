"""States that jump, and what is integrated in their place.

When a source or a modulus jumps, the stores that it ties together exchange an impulse: a charge between
capacitors, a momentum between masses. Since ẋ = Σ c·ḋ + f, where d are the dependent states, x − Σ c·d
does not jump, and its rate needs no derivative of a source.
The result is the limit of ever steeper smooth steps.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

import sympy as sp

from .. import french
from ..simulation import t
from ._algebra import STEPS, jumps, partial, vanishes
from ._elimination import eliminate, linear_form, lowest_terms, tidy
from ._equations import Reduction, Solution
from ._structure import STORES, CausalityError

Formulas = dict[sp.Symbol, sp.Expr]


@dataclass(frozen=True)
class Motion:
    """The `rates` to integrate, and how the states of `named` that jump are `solved`.

    They follow at all times from the states that are `conserved`, if there are any. Otherwise each step has
    its own `invariants`, and a state in which it is `held`.
    """

    named: Solution
    rates: Formulas
    solved: tuple[sp.Symbol, ...] = ()
    conserved: Formulas = field(default_factory=dict)
    invariants: dict[sp.Expr, list[sp.Expr]] = field(default_factory=dict)
    held: dict[sp.Expr, sp.Symbol] = field(default_factory=dict)

    @property
    def residuals(self) -> list[sp.Expr]:
        return [value - name for name, value in self.conserved.items()]


def motion(solution: Solution) -> Motion:
    """A linear graph is treated as soon as a tie follows the clock: a smooth source may be steep too."""
    reduction = solution.reduction
    if not (reduction and (reduction.jumping or any(solution.values[d].has(t) for d in solution.dependent))):
        return Motion(solution, solution.rates)
    _check_no_jump_causes_itself(reduction)
    totals, rates = {}, {x: reduction.rate(x) for x in solution.rates if x not in solution.ties}
    for x, (shares, rest) in reduction.exchanges.items():
        totals[x] = reduction.final(x - sp.Add(*(c * d for d, c in shares.items())))
        rates[x] = reduction.final(rest - sp.Add(*(reduction.change(c) * d for d, c in shares.items())))
    is_linear = not solution.ties and all(linear_form(value, totals) for value in totals.values())

    def through(steps: Collection[sp.Expr]) -> tuple[Formulas, list[sp.Symbol], Formulas]:
        """What these steps should conserve, the states for which they do not, and the rates."""
        turned = _through_moduli(reduction, totals, steps) if is_linear else _by_energy(reduction, steps)
        changes = rates | {x: reduction.final(reduction.change(value)) for x, value in turned.items()}
        lost = [x for x, rate in changes.items() if set(reduction.steps_in(rate)).intersection(steps)]
        return {x: reduction.between_jumps(value) for x, value in (totals | turned).items()}, lost, changes

    steps = list(sp.ordered({step for steps in reduction.jumping.values() for step in steps}))
    conserved, lost, changes = through(list(reduction.impulses))
    if is_linear and not lost:
        names = _fresh_names({x: f"{x}_c" for x in conserved}, solution)
        changes = {names.get(x, x): reduction.between_jumps(rate) for x, rate in changes.items()}
        return Motion(solution, changes, tuple(conserved), {names[x]: conserved[x] for x in conserved})
    invariants = {}
    for step in steps:
        conserved, lost, _ = through([step])
        if lost or not isinstance(step, STEPS):
            raise CausalityError(
                f"Au saut de {french.listed(steps)}, aucune grandeur conservée ne fixe la valeur de "
                f"{french.listed(lost or reduction.jumping)} : adoucissez ce saut, avec tanh, "
                "ou ajoutez un R qui rende la causalité intégrale."
            )
        invariants[step] = list(conserved.values())
    held = _fresh_names({step: f"palier{rank}" for rank, step in enumerate(steps, 1)}, solution)
    return Motion(solution, solution.rates, (*totals, *solution.ties), {}, invariants, held)


def explicit(motion: Motion) -> Solution:
    """The same in formulas of the conserved states, or the named solution where there are none."""
    if not motion.conserved:
        return motion.named
    solved, _ = eliminate(filter(None, (linear_form(each, motion.solved) for each in motion.residuals)))
    return Solution(
        {x: tidy(rate.xreplace(solved), by=motion.rates) for x, rate in motion.rates.items()},
        {name: value.xreplace(solved) for name, value in motion.named.values.items()} | solved,
        (*motion.solved, *motion.named.dependent),
    )


def _through_moduli(reduction: Reduction, conserved: Formulas, steps: Collection[sp.Expr]) -> Formulas:
    """What replaces the conserved quantities whose shares c jump, as in a change of gear.

    The impulse then has no fixed direction, but the transformer keeps the energy ½·m·v² of the mass m seen
    from its port, whose speed is v. So v·√m is conserved, with the combinations that leave out that port.
    """
    values = dict(conserved)
    ports: set[sp.Symbol] = set()
    shares = {x: reduction.exchanges[x][0] for x in conserved}
    for d in dict.fromkeys(d for row in shares.values() for d in row):
        pushes = {x: jumps(row[d]) for x, row in shares.items() if d in row}
        for step, speed in jumps(reduction.final(d)).items():
            port = {x: push[step] for x, push in pushes.items() if step in push and step in steps}
            form = linear_form(speed, conserved)
            if not (port and form and port.keys().isdisjoint(ports) and (k := next(iter(port))) in form[0]):
                continue
            port = {x: lowest_terms(push / port[k]) for x, push in port.items()}
            speed = lowest_terms(speed / form[0][k])
            # How the states answer a unit impulse at the port.
            rows = [({y: partial(values[x], y) for y in values}, -port.get(x, sp.S.Zero)) for x in values]
            answer, _ = eliminate(({y: c for y, c in row.items() if not vanishes(c)}, b) for row, b in rows)
            mobility = sp.Add(*(partial(speed, y) * answer[y] for y in values))
            values |= {x: values[x] - push * values[k] for x, push in port.items()}
            values[k] = speed / sp.sqrt(mobility)
            ports.add(k)
    return {x: value for x, value in values.items() if value != conserved[x]}


def _by_energy(reduction: Reduction, steps: Collection[sp.Expr]) -> Formulas:
    """Likewise for nonlinear stores: if they have one freedom, the energy that they hold fixes it."""
    laws = [node.law for node in reduction.graph.nodes if node.law and node.kind in STORES]
    return {
        x: reduction.final(sp.Add(*(law.energy for law in laws if {x, *shares}.intersection(law.arguments))))
        for x, (shares, _) in reduction.exchanges.items()
        if any(jumps(c).keys() & set(steps) for c in shares.values())
    }


def _check_no_jump_causes_itself(reduction: Reduction) -> None:
    causes = {
        step: [cause for x in reduction.final(step).free_symbols for cause in reduction.jumping.get(x, ())]
        for step in reduction.impulses
    }
    try:
        TopologicalSorter(causes).prepare()
    except CycleError as cycle:
        raise CausalityError(
            f"Le saut de {cycle.args[1][0]} fait sauter à l'instant même la grandeur qui le déclenche, et la "
            "suite n'est pas déterminée : ajoutez un R qui rende la causalité intégrale."
        ) from None


def _fresh_names(wanted: Mapping[sp.Expr, str], solution: Solution) -> dict[sp.Expr, sp.Symbol]:
    """A name that is taken grows: q_c, then q_cc."""
    formulas = solution.values | solution.rates
    taken, names = sp.Tuple(*formulas, *formulas.values(), *solution.ties.values()).free_symbols, {}
    for key, name in wanted.items():
        while sp.Symbol(name) in taken:
            name += "c"
        names[key] = sp.Symbol(name)
        taken.add(names[key])
    return names
