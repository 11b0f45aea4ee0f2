"""From the laws of a causal graph to explicit state equations.

Substitution follows the causality. What it cannot reach (a loop, an inverted law, the rate of a derivative
store) becomes an unknown of a linear system. A row of that system that holds no unknown ties states together:
one of them goes, and the derivative of the row joins the system. If a law that is not linear is in the way,
what it reads is set aside as if it were known, and `_loops.py` gives the equations that are left for it.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp

from .. import french
from ..simulation import t
from ._algebra import Formulas, jumps, partial, vanishes
from ._elimination import Form, eliminate, linear_form, solved_for, tidy
from ._laws import Laws, depth_first
from ._loops import Loop, nonlinear_inputs, torn
from .structure import CausalityError, Structure


@dataclass(frozen=True)
class Solution:
    """In terms of the states that remain: their `rates`, and the `values` of all else, between two jumps.

    The states in `ties` depend on the others by a relation that is not linear, and remain too: each has the
    formula that it cancels. `reduction` knows how all of these states follow one another through a jump.
    The formulas also hold the unknowns of the `loops`, each of which needs only those before it.
    """

    rates: Formulas
    values: Formulas
    dependent: tuple[sp.Symbol, ...] = ()
    ties: Formulas = field(default_factory=dict)
    reduction: "Reduction | None" = None
    loops: tuple[Loop, ...] = ()


def solve(
    graph: Structure,
    laws: Laws,
    input_rates: Mapping[sp.Symbol, sp.Expr] | None = None,
    steady: bool = False,
) -> Solution:
    """`input_rates` are those of the symbols, other than time and the states, that vary.

    With `steady`, the states that remain are those that need no division by a modulus, whatever the strokes.
    """
    values, rates, reduction = _reduced(graph, laws, {t: 1, **(input_rates or {})}, steady)
    if not reduction:
        return Solution(rates, values)
    loops = reduction.loops(values) if reduction.aside else ()
    dependent = tuple(state for state in rates if state in reduction.known)
    rates = {x: reduction.between_jumps(reduction.rate(x)) for x in rates if x not in dependent}
    if undetermined := [str(state) for state, rate in rates.items() if rate is sp.nan]:
        raise CausalityError(
            f"Les équations ne fixent pas la dérivée de {french.listed(undetermined)} : "
            "une boucle de gain 1 laisse une grandeur libre. Ajoutez-y un élément R, C ou I."
        )
    values |= {x: x for x in dependent}
    return Solution(
        {state: tidy(rate, by=rates) for state, rate in rates.items()},
        {name: reduction.between_jumps(reduction.final(value)) for name, value in values.items()},
        dependent,
        {state: reduction.final(tie) for state, tie in reduction.ties.items()},
        reduction if dependent or reduction.ties else None,
        loops,
    )


def _reduced(
    graph: Structure,
    laws: Laws,
    input_rates: Mapping[sp.Symbol, sp.Expr],
    steady: bool,
    aside: Collection[sp.Symbol] = (),
) -> tuple[Formulas, Formulas, "Reduction | None"]:
    """The values and the rates, in terms of the unknowns, and the solving of these if there are any."""
    values, residuals = _substituted(laws, aside)
    rates = {state: rate.xreplace(values) for state, rate in laws.rates.items()}
    if not residuals:
        return values, rates, None
    held_back = {x: residuals.pop(x) for x in aside}
    reduction = Reduction(graph, laws, rates, input_rates, set(residuals), steady)
    if not (left := reduction.run(list(residuals.values()), held_back)):
        return values, rates, reduction
    unsolved = [x for x, y in values.items() if y.xreplace(reduction.known).free_symbols & reduction.unknowns]
    if aside or not (aside := nonlinear_inputs(laws, unsolved)):
        raise reduction.unsolvable(left)
    return _reduced(graph, laws, input_rates, steady, aside)


def _substituted(laws: Laws, aside: Collection[sp.Symbol]) -> tuple[Formulas, Formulas]:
    """The value of each variable, and the residual of each unknown.

    A loop is cut at the variables set `aside`, or else where it is entered.
    """
    residuals = (
        laws.implicit | laws.derivative | {x: x - laws.explicit[x] for x in aside if x in laws.explicit}
    )
    values = {unknown: unknown for unknown in residuals}
    rank = {variable: i for i, variable in enumerate(laws.explicit) if variable not in values}
    needs = {
        y: sorted((x for x in law.free_symbols if x in rank), key=rank.__getitem__, reverse=True)
        for y, law in laws.explicit.items()
    }
    for y in depth_first(laws.explicit, needs, set()):
        for x in needs[y]:
            if x not in values:
                values[x], residuals[x] = x, x - laws.explicit[x]
        if y not in values:
            values[y] = laws.explicit[y].xreplace(values)
    return values, {unknown: residual.xreplace(values) for unknown, residual in residuals.items()}


class Reduction:
    """The solving of the unknowns. In its formulas, a symbol of `impulses` is the derivative of a step."""

    def __init__(
        self,
        graph: Structure,
        laws: Laws,
        rates: Formulas,
        input_rates: Mapping[sp.Symbol, sp.Expr],
        unknowns: set[sp.Symbol],
        steady: bool,
    ) -> None:
        self.graph, self.laws, self.rates, self.unknowns = graph, laws, rates, unknowns
        self.known: Formulas = {}
        self.known_without_rates: Formulas = {}
        self.ties: Formulas = {}
        self.aside: Formulas = {}
        self.spare: list[sp.Expr] = []  # rows that hold no unknown but those set aside
        self.impulses: dict[sp.Expr, sp.Symbol] = {}
        self.rate_symbols = dict(input_rates)
        self.varying = {t, *rates}
        self.avoided = self.varying if steady else set()
        signals = {symbol for integral in graph.integrals for symbol in integral.symbols}
        stores = [state for state in reversed(rates) if state not in signals]
        # The first to go are the stores in derivative causality.
        ordered = sorted(stores, key=lambda state: laws.rates[state] not in laws.derivative)
        self.rank = {state: i for i, state in enumerate(ordered)}

    def run(self, residuals: list[sp.Expr], aside: Formulas) -> list[sp.Expr]:
        """What is not linear comes back. `aside` has the residual of each unknown that is taken as known."""
        self.aside = aside
        residuals = self._settle(residuals)
        self.known_without_rates = self.known
        while residuals:
            if residuals == (residuals := self._settle(residuals)):
                break
        return residuals

    def loops(self, values: Formulas) -> tuple[Loop, ...]:
        """The equations of the unknowns that were set aside, which then take their names in all formulas."""
        residuals = {}
        for x, residual in self.aside.items():
            # Where the strokes leave a linear unknown to this row, x is left to a spare one.
            form = linear_form(residual := residual.xreplace(self.known), self.unknowns)
            if form and form[0] and self.spare:
                self._learn(eliminate([form])[0])
                residual = self.spare.pop(next((i for i, row in enumerate(self.spare) if row.has(x)), 0))
            residuals[x] = residual
        residuals = {x: self.final(residual) for x, residual in residuals.items()}
        if self.spare or any(each.has(sp.nan, *self.impulses.values()) for each in residuals.values()):
            raise self.unsolvable(self.aside)
        loops, renamed = torn(self.graph, self.laws, residuals, values)
        self._learn(renamed)
        return loops

    def _settle(self, residuals: list[sp.Expr]) -> list[sp.Expr]:
        """Solve what is linear. What is not comes back, with the derivatives of the ties that were found."""
        derivatives = []
        while any(forms := [linear_form(residual, self.unknowns) for residual in residuals]):
            solved, constraints = eliminate(filter(None, forms), self.avoided)
            self._learn(solved)
            for constraint in constraints:
                derivatives += self._tie(constraint.xreplace(self.known))
            residuals = [r.xreplace(self.known) for r, form in zip(residuals, forms, strict=True) if not form]
        return residuals + [residual.xreplace(self.known) for residual in derivatives]

    def _learn(self, solved: Formulas) -> None:
        self.known = {name: value.xreplace(solved) for name, value in self.known.items()} | solved

    def _tie(self, constraint: sp.Expr) -> list[sp.Expr]:
        """Make one state depend on the others. The residuals returned say that its rate follows theirs."""
        if vanishes(constraint):
            return []
        if constraint.free_symbols & self.aside.keys():
            self.spare.append(constraint)
            return []
        states = sorted(
            constraint.free_symbols & self.rank.keys() - self.ties.keys(), key=self.rank.__getitem__
        )
        if not states:
            raise CausalityError(
                f"Les liaisons imposent {constraint} = 0 : des sources se contredisent. "
                "Retirez-en une, ou ajoutez un élément R."
            )
        if self.avoided:
            # A ratio that jumps may pass through zero, so the state that depends is the one that it drives.
            # A corner in the law of x itself is no such ratio.
            states = [x for x in states if all(s.has(x) for s in jumps(partial(constraint, x)))] or states
        if removed := self._removed(constraint, states):
            self._learn(dict([removed]))
            constraint = removed[0] - removed[1]
        else:
            self.ties[states[0]] = constraint
        residuals = []
        for x in sorted(constraint.free_symbols & self.rates.keys() - self.rate_symbols.keys(), key=str):
            # One unknown for each rate keeps the system sparse.
            self.rate_symbols[x] = sp.Dummy()
            self.unknowns.add(self.rate_symbols[x])
            residuals.append(self.rate_symbols[x] - self.rates[x])
        return [*residuals, self.change(constraint)]

    def _removed(self, constraint: sp.Expr, states: list[sp.Symbol]) -> tuple[sp.Symbol, sp.Expr] | None:
        """The first state that the constraint gives, and its value."""
        first = None
        for state in states:
            if (form := linear_form(constraint, {state})) and state in form[0]:
                value = tidy(-form[1] / form[0][state], by=self.rates)
                if not (self.avoided and self.avoided & sp.denom(sp.together(value)).free_symbols):
                    return state, value
                first = first or (state, value)
        return first

    def change(self, value: sp.Expr) -> sp.Expr:
        """Its derivative in time, impulses included."""
        rates = self.rates | self.rate_symbols
        terms = [partial(value, x) * rates[x] for x in value.free_symbols & rates.keys()]
        steps = {step: slope for step, slope in jumps(value).items() if step.free_symbols & self.varying}
        steps |= {x: partial(value, x) for x in value.free_symbols.intersection(self.impulses.values())}
        for step, slope in steps.items():
            terms.append(slope * self.impulses.setdefault(step, sp.Dummy()))
        return sp.Add(*terms)

    def rate(self, state: sp.Symbol) -> sp.Expr:
        # A rate that was an unknown is shorter as it was solved than as its junction sums it.
        return self.final(self.rate_symbols.get(state, self.rates[state]))

    def between_jumps(self, value: sp.Expr) -> sp.Expr:
        return value.xreplace(dict.fromkeys(self.impulses.values(), sp.S.Zero))

    def steps_in(self, rate: sp.Expr) -> list[sp.Expr]:
        """Those whose impulse it holds."""
        return [step for step, impulse in self.impulses.items() if not vanishes(partial(rate, impulse))]

    @cached_property
    def jumping(self) -> dict[sp.Symbol, list[sp.Expr]]:
        """The states that remain and yet jump, with the steps that make them."""
        states = [x for x in self.rates if x not in self.known and self.impulses]
        return {x: steps for x in states if (steps := self.steps_in(self.rate(x)))}

    @cached_property
    def exchanges(self) -> dict[sp.Symbol, Form]:
        """For each state x that follows the rates of dependent states d, the c and f of ẋ = Σ c·ḋ + f."""
        rates = {x: rate.xreplace(self.known_without_rates) for x, rate in self.rates.items()}
        dependent = {sp.Dummy(): d for d in self.rates if d in self.known or d in self.ties}
        residuals = [rate - rates.pop(d) for rate, d in dependent.items()]
        solved = solved_for(self.unknowns, residuals, self.avoided)
        return {
            x: ({dependent[rate]: self.final(c) for rate, c in form[0].items()}, self.final(form[1]))
            for x, rate in rates.items()
            if (form := linear_form(rate.xreplace(solved), dependent)) and form[0]
        }

    def final(self, value: sp.Expr) -> sp.Expr:
        """NaN for what the graph leaves undetermined, such as the share of a load between two rigid paths."""
        value = value.xreplace(self.known)
        if self.unknowns <= self.known.keys():
            return value
        free = value.free_symbols & self.unknowns
        if all(vanishes(partial(value, unknown)) for unknown in free):
            return value.xreplace(dict.fromkeys(free, sp.S.Zero))
        return sp.nan

    def unsolvable(self, residuals: Iterable[sp.Expr]) -> CausalityError:
        unknowns = {x for residual in residuals for x in residual.free_symbols}
        bonds = [b for b in self.graph.bonds if unknowns & {self.laws.effort[b], self.laws.flow[b]}]
        around = french.listed(dict.fromkeys(str(end) for bond in bonds for end in (bond.tail, bond.head)))
        return CausalityError(
            f"Une équation non linéaire reste à résoudre autour de {around or 'ce graphe'}, et elle porte "
            "sur un stockage en causalité dérivée : ajoutez un R qui rende sa causalité intégrale."
        )
