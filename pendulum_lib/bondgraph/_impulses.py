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
from ._gears import Formulas, Gear, gears_of
from ._roots import is_flat
from .structure import STORES, CausalityError


@dataclass(frozen=True)
class Motion:
    """The `rates` to integrate, and how the states of `named` that jump are `solved`.

    They follow at all times from the ties and the states that are `conserved`, unless each step has its own
    `invariants` and `gears`, or failing those its `pushes`, and a state in which it is `held`.
    Stores that are `flat` have one root.
    """

    named: Solution
    rates: Formulas
    solved: tuple[sp.Symbol, ...] = ()
    conserved: Formulas = field(default_factory=dict)
    invariants: dict[sp.Expr, list[sp.Expr]] = field(default_factory=dict)
    gears: dict[sp.Expr, list[Gear]] = field(default_factory=dict)
    held: dict[sp.Expr, sp.Symbol] = field(default_factory=dict)
    flat: bool = False
    pushes: dict[sp.Expr, Formulas] = field(default_factory=dict)

    @property
    def residuals(self) -> list[sp.Expr]:
        return [*(value - name for name, value in self.conserved.items()), *self.named.ties.values()]


def motion(solution: Solution) -> Motion:
    """A linear graph is treated as soon as a tie follows the clock: a smooth source may be steep too.

    So are stores that are flat at rest, as q⁴ is: their own rates are infinite where a source crosses zero.
    """
    reduction = solution.reduction
    if not reduction or not (
        reduction.jumping or solution.ties or any(solution.values[d].has(t) for d in solution.dependent)
    ):
        return Motion(solution, solution.rates)
    _check_no_jump_causes_itself(reduction)
    totals, rates = {}, {x: reduction.rate(x) for x in solution.rates if x not in solution.ties}
    for x, (shares, rest) in reduction.exchanges.items():
        totals[x] = reduction.final(x - sp.Add(*(c * d for d, c in shares.items())))
        rates[x] = reduction.final(rest - sp.Add(*(reduction.change(c) * d for d, c in shares.items())))
    solved = (*totals, *solution.ties)
    is_linear = not solution.ties and all(linear_form(value, totals) for value in totals.values())

    def changing(conserved: Formulas) -> Formulas:
        """The rates, once `conserved` stands for the totals."""
        turned = {x: value for x, value in conserved.items() if value != totals[x]}
        kept = {x: rate for x, rate in rates.items() if x in conserved or x not in totals}
        return kept | {x: reduction.final(reduction.change(value)) for x, value in turned.items()}

    def lost(conserved: Formulas, steps: Collection[sp.Expr]) -> list[sp.Symbol]:
        return [x for x, rate in changing(conserved).items() if set(reduction.steps_in(rate)) & set(steps)]

    conserved = _through_moduli(reduction, totals, reduction.impulses) if is_linear else totals
    flat = is_flat([*totals.values(), *solution.ties.values()], solved) and _has_one_root(reduction, solved)
    drives = {t, *solution.rates} - set(solved)
    is_driven = any(partial(tie, y) != 0 for tie in solution.ties.values() for y in drives)
    if (is_linear or (flat and is_driven)) and not lost(conserved, reduction.impulses):
        names = _fresh_names({x: f"{x}_c" for x in conserved}, solution)
        changes = {names.get(x, x): reduction.between_jumps(rate) for x, rate in changing(conserved).items()}
        return Motion(
            solution, changes, solved, {names[x]: reduction.between_jumps(conserved[x]) for x in names}
        )

    steps = list(sp.ordered({step for steps in reduction.jumping.values() for step in steps}))
    invariants, pushes, gears = {}, {}, dict[sp.Expr, list[Gear]]()
    for step in steps:
        conserved, gears[step] = _through_moduli(reduction, totals, [step]) if is_linear else totals, []
        if lost(conserved, [step]):
            conserved, gears[step] = gears_of(reduction, totals, step)
        if lost(conserved, [step]) or not isinstance(step, STEPS):
            pushes[step] = _pushes(reduction, step)
        else:
            invariants[step] = [reduction.between_jumps(value) for value in conserved.values()]
    held = _fresh_names({step: f"palier{rank}" for rank, step in enumerate(steps, 1)}, solution)
    return Motion(
        solution, solution.rates, solved if steps else (), {}, invariants, gears, held, flat, pushes
    )


def explicit(motion: Motion) -> Solution:
    """The same in formulas of the conserved states, or the named solution where there are none."""
    if not motion.conserved or motion.named.ties:
        return motion.named
    solved, _ = eliminate(filter(None, (linear_form(each, motion.solved) for each in motion.residuals)))
    return Solution(
        {x: tidy(rate.xreplace(solved), by=motion.rates) for x, rate in motion.rates.items()},
        {name: value.xreplace(solved) for name, value in motion.named.values.items()} | solved,
        (*motion.solved, *motion.named.dependent),
    )


def _through_moduli(reduction: Reduction, conserved: Formulas, steps: Collection[sp.Expr]) -> Formulas:
    """The conserved quantities of linear stores whose shares c jump, as in a change of gear.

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
    return values


def _pushes(reduction: Reduction, step: sp.Expr) -> Formulas:
    """The derivative of each state by the level of the step. It must not depend on how steep the step is."""
    moved = [x for x, steps in reduction.jumping.items() if step in steps]
    pushes = {x: partial(reduction.rate(x), reduction.impulses[step]) for x in moved}
    if loose := [
        x for x in moved if not isinstance(step, STEPS) or pushes[x].has(*reduction.impulses.values())
    ]:
        steps = [each for each in reduction.impulses if isinstance(each, STEPS)]
        raise CausalityError(
            f"Au saut de {french.listed(steps)}, aucune grandeur conservée ne fixe la valeur de "
            f"{french.listed(loose)} : adoucissez ce saut, avec tanh, "
            "ou ajoutez un R qui rende la causalité intégrale."
        )
    return pushes


def _has_one_root(reduction: Reduction, unknowns: Collection[sp.Symbol]) -> bool:
    """Whether the laws are odd, as q³ is. With q², only the past would tell q from −q."""
    laws = [node.law for node in reduction.graph.nodes if node.law and node.kind in STORES]
    return all(
        vanishes(value + value.xreplace({x: -x for x in law.arguments}))
        for law in laws
        if set(law.arguments).intersection(unknowns)
        for value in law.values
    )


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
