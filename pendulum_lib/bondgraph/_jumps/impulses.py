"""States that jump, and what is integrated in their place.

When a source or a modulus jumps, the stores that it ties together exchange an impulse: a charge between
capacitors, a momentum between masses. Since ẋ = Σ c·ḋ + f, where d are the dependent states, x − Σ c·d
does not jump, and its rate needs no derivative of a source.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

import sympy as sp

from ... import french
from ...simulation import Condition, State, t
from .._algebra import STEPS, Formulas, jumps, partial, vanishes
from .._elimination import eliminate, linear_form, lowest_terms, solved_for, tidy
from .._equations import Reduction, Solution, solve
from .._laws import Laws
from ..structure import Bond, CausalityError, Structure
from .order import one_at_a_time
from .roots import is_flat, off_rest


@dataclass(frozen=True)
class Motion:
    """The `rates` to integrate, and how the states of `named` that jump are `solved`.

    They follow at all times from the ties and the states that are `conserved`, unless each step has its own
    `invariants`, or failing those its `pushes`, and a state in which it is `held`.
    Stores that are `flat` have one root. The parameters must keep some jumps `apart`.
    """

    named: Solution
    rates: Formulas
    solved: tuple[sp.Symbol, ...] = ()
    flat: bool = False
    apart: Sequence[Condition] = ()
    conserved: Formulas = field(default_factory=dict)
    invariants: dict[sp.Expr, list[sp.Expr]] = field(default_factory=dict)
    pushes: dict[sp.Expr, Formulas] = field(default_factory=dict)
    held: dict[sp.Expr, sp.Symbol] = field(default_factory=dict)

    @property
    def residuals(self) -> list[sp.Expr]:
        return [*(value - name for name, value in self.conserved.items()), *self.named.ties.values()]

    def states(self, labels: Mapping[sp.Symbol, str], initial: Formulas) -> list[State]:
        """The named states that are integrated, then those that carry them through the jumps."""
        start = initial | {t: sp.S.Zero}
        return [
            *(State(x, labels[x], "", initial[x]) for x in self.rates if x in initial),
            *(State(x, "grandeur conservée", "", y.xreplace(start)) for x, y in self.conserved.items()),
            *(State(x, f"valeur de {step}", "", step.xreplace(start)) for step, x in self.held.items()),
        ]

    def holding(self, formula: sp.Expr) -> sp.Expr:
        """With each step read from the state in which it is held."""
        sizes = {abs(s.args[0]): s.args[0] * held for s, held in self.held.items() if isinstance(s, sp.sign)}
        return formula.xreplace(self.held | sizes)

    def written(self, formula: sp.Expr) -> sp.Expr:
        """As the system computes it."""
        tied = sp.Tuple(*self.named.ties.values()).free_symbols & self.named.rates.keys()
        return self.holding(off_rest(formula, tied))


def motion_of(graph: Structure, strokes: Mapping[Bond, bool], laws: Laws) -> Motion:
    """A linear graph is treated as soon as a tie follows the clock: a smooth source may be steep too.

    So are stores that are flat at rest, as q⁴ is: their own rates are infinite where a source crosses zero.
    """
    solution = solve(graph, laws, steady=True)
    reduction, ties = solution.reduction, solution.ties
    follows_the_clock = any(solution.values[d].has(t) for d in solution.dependent)
    if not reduction or not (reduction.jumping or ties or follows_the_clock):
        return Motion(solution, solution.rates)
    apart = list(one_at_a_time(graph, strokes)) if reduction.jumping else []
    _check_no_jump_causes_itself(reduction)
    balance = _Balance(reduction)
    solved = (*balance.totals, *ties)
    flat = is_flat([*balance.totals.values(), *ties.values()], solved) and _has_one_root(reduction, solved)
    is_driven = any(partial(tie, y) != 0 for tie in ties.values() for y in {t, *solution.rates} - set(solved))
    if (balance.is_linear or (flat and is_driven)) and (kept := balance.through(reduction.impulses)):
        names, (conserved, rates) = _fresh_names({x: f"{x}_c" for x in balance.totals}, solution), kept
        rates = {names.get(x, x): reduction.between_jumps(rate) for x, rate in rates.items()}
        return Motion(solution, rates, solved, flat, apart, {names[x]: conserved[x] for x in names})

    steps = list(sp.ordered({step for steps in reduction.jumping.values() for step in steps}))
    held = _fresh_names({step: f"palier{rank}" for rank, step in enumerate(steps, 1)}, solution)
    motion = Motion(solution, solution.rates, solved if steps else (), flat, apart, held=held)
    for step in steps:
        if isinstance(step, STEPS) and (kept := balance.through([step])):
            motion.invariants[step] = list(kept[0].values())
        else:
            motion.pushes[step] = _pushes(reduction, step)
    return motion


class _Balance:
    """The `totals` x − Σ c·d, and the `rates` of the states once each total stands for its x."""

    def __init__(self, reduction: Reduction) -> None:
        self.reduction, self.totals, final = reduction, {}, reduction.final
        self.rates = {
            x: reduction.rate(x) for x in reduction.rates if x not in reduction.known | reduction.ties
        }
        for x, (shares, rest) in reduction.exchanges.items():
            self.totals[x] = final(x - sp.Add(*(c * d for d, c in shares.items())))
            self.rates[x] = final(rest - sp.Add(*(reduction.change(c) * d for d, c in shares.items())))
        self.is_linear = not reduction.ties and all(linear_form(y, self.totals) for y in self.totals.values())

    def through(self, steps: Collection[sp.Expr]) -> tuple[Formulas, Formulas] | None:
        """What these steps conserve in place of the totals, and the rates. None if that is too little."""
        reduction = self.reduction
        conserved = _through_moduli(reduction, self.totals, steps) if self.is_linear else self.totals
        turned = {x: value for x, value in conserved.items() if value != self.totals[x]}
        rates = self.rates | {x: reduction.final(reduction.change(value)) for x, value in turned.items()}
        if any(step in steps for rate in rates.values() for step in reduction.steps_in(rate)):
            return None
        return {x: reduction.between_jumps(value) for x, value in conserved.items()}, rates


def explicit(motion: Motion) -> Solution:
    """The same in formulas of the conserved states, or the named solution where there are none."""
    if not motion.conserved or motion.named.ties:
        return motion.named
    solved = solved_for(motion.solved, motion.residuals)
    return Solution(
        {x: tidy(rate.xreplace(solved), by=motion.rates) for x, rate in motion.rates.items()},
        {name: value.xreplace(solved) for name, value in motion.named.values.items()} | solved,
        (*motion.solved, *motion.named.dependent),
        loops=tuple(
            replace(loop, residuals=tuple(each.xreplace(solved) for each in loop.residuals))
            for loop in motion.named.loops
        ),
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
    return all(
        vanishes(value + value.xreplace({x: -x for x in law.arguments}))
        for law in reduction.graph.stores.values()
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
