"""From the rules of a causal graph to explicit state equations.

Substitution follows the causality. What it cannot reach (a loop, an inverted law, the rate of a derivative
store) becomes an unknown of a linear system. A row of that system that holds no unknown ties states together:
one of them goes, and the derivative of the row joins the system.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import sympy as sp

from .. import french
from ..simulation import t
from ._algebra import partial, vanishes
from ._elimination import eliminate, linear_form, tidy
from ._rules import Rules
from ._structure import CausalityError, Structure


@dataclass(frozen=True)
class Solution:
    """In terms of the states that remain: their `rates`, and the `values` of all else."""

    rates: dict[sp.Symbol, sp.Expr]
    values: dict[sp.Symbol, sp.Expr]
    dependent: tuple[sp.Symbol, ...]


def solve(graph: Structure, rules: Rules, input_rates: Mapping[sp.Symbol, sp.Expr] | None = None) -> Solution:
    """`input_rates` are those of the symbols, other than time and the states, that vary."""
    values, residuals = _substituted(rules)
    rates = {state: rate.xreplace(values) for state, rate in rules.rates.items()}
    if not residuals:
        return Solution(rates, values, ())
    reduction = _Reduction(graph, rules, rates, {t: 1, **(input_rates or {})}, set(residuals))
    reduction.run(list(residuals.values()))
    dependent = tuple(state for state in rates if state in reduction.known)
    # A rate that was an unknown is shorter as it was solved than as its junction sums it.
    rates = {x: reduction.final(reduction.rate_symbols.get(x, rates[x])) for x in rates if x not in dependent}
    if undetermined := [str(state) for state, rate in rates.items() if rate is sp.nan]:
        raise CausalityError(
            f"Les équations ne fixent pas la dérivée de {french.listed(undetermined)} : "
            "une boucle de gain 1 laisse une grandeur libre. Ajoutez-y un élément R, C ou I."
        )
    values = {name: reduction.final(value) for name, value in (values | {x: x for x in dependent}).items()}
    return Solution({state: tidy(rate, by=rates) for state, rate in rates.items()}, values, dependent)


def _substituted(rules: Rules) -> tuple[dict[sp.Symbol, sp.Expr], dict[sp.Symbol, sp.Expr]]:
    """The value of each variable, and the residual of each unknown. A loop is cut where it is entered."""
    residuals = rules.implicit | rules.derivative
    values = {unknown: unknown for unknown in residuals}
    rank = {variable: i for i, variable in enumerate(rules.explicit)}
    opened: set[sp.Symbol] = set()
    # With a stack of its own: a long chain of junctions would overflow Python's.
    stack = [(variable, False) for variable in reversed(rules.explicit)]
    while stack:
        variable, ready = stack.pop()
        law = rules.explicit[variable]
        if ready:
            if variable not in values:
                values[variable] = law.xreplace(values)
        elif variable not in opened:
            opened.add(variable)
            needed = sorted((x for x in law.free_symbols if x in rank), key=rank.__getitem__)
            stack += [(variable, True), *((x, False) for x in needed)]
        elif variable not in values:
            values[variable], residuals[variable] = variable, variable - law
    return values, {unknown: residual.xreplace(values) for unknown, residual in residuals.items()}


class _Reduction:
    def __init__(
        self,
        graph: Structure,
        rules: Rules,
        rates: dict[sp.Symbol, sp.Expr],
        input_rates: Mapping[sp.Symbol, sp.Expr],
        unknowns: set[sp.Symbol],
    ) -> None:
        self.graph, self.rules, self.rates, self.unknowns = graph, rules, rates, unknowns
        self.known: dict[sp.Symbol, sp.Expr] = {}
        self.rate_symbols = dict(input_rates)
        signals = {symbol for integral in graph.integrals for symbol in integral.symbols}
        stores = [state for state in reversed(rates) if state not in signals]
        # The first to go are the stores in derivative causality.
        ordered = sorted(stores, key=lambda state: rules.rates[state] not in rules.derivative)
        self.rank = {state: i for i, state in enumerate(ordered)}

    def run(self, residuals: list[sp.Expr]) -> None:
        while residuals:
            forms = [linear_form(residual, self.unknowns) for residual in residuals]
            residuals = [residual for residual, form in zip(residuals, forms, strict=True) if form is None]
            if len(residuals) == len(forms):
                raise CausalityError(
                    f"Une équation non linéaire reste à résoudre autour de {self._around(residuals)} : "
                    "ajoutez-y un I ou un C, ou écrivez la loi du R dans l'autre sens "
                    "(loi(f) donne l'effort, loi(e) donne le flux)."
                )
            solved, constraints = eliminate([form for form in forms if form is not None])
            self._learn(solved)
            for constraint in constraints:
                residuals += self._tie(constraint.xreplace(self.known))
            residuals = [residual.xreplace(self.known) for residual in residuals]

    def _learn(self, solved: dict[sp.Symbol, sp.Expr]) -> None:
        self.known = {name: value.xreplace(solved) for name, value in self.known.items()} | solved

    def _tie(self, constraint: sp.Expr) -> list[sp.Expr]:
        """Remove one state. The residuals returned say that its rate follows from the others'."""
        if vanishes(constraint):
            return []
        states = sorted((x for x in constraint.free_symbols if x in self.rank), key=self.rank.__getitem__)
        for state in states:
            if (form := linear_form(constraint, {state})) and state in form[0]:
                break
        else:
            if states:
                raise CausalityError(
                    f"Une relation non linéaire lie {french.listed(states)} : "
                    "rendez la causalité intégrale à leur élément, en ajoutant un R."
                )
            raise CausalityError(
                f"Les liaisons imposent {constraint} = 0 : des sources se contredisent. "
                "Retirez-en une, ou ajoutez un élément R."
            )
        value = tidy(-form[1] / form[0][state], by=self.rates)
        self._learn({state: value})
        residuals = []
        for x in sorted(
            (value.free_symbols | {state}) & self.rates.keys() - self.rate_symbols.keys(), key=str
        ):
            # One unknown for each rate keeps the system sparse.
            self.rate_symbols[x] = sp.Dummy()
            self.unknowns.add(self.rate_symbols[x])
            residuals.append(self.rate_symbols[x] - self.rates[x])
        varying = value.free_symbols & self.rate_symbols.keys()
        change = sp.Add(*(partial(value, x) * self.rate_symbols[x] for x in varying))
        return [*residuals, self.rate_symbols[state] - change]

    def final(self, value: sp.Expr) -> sp.Expr:
        """NaN for what the graph leaves undetermined, such as the share of a load between two rigid paths."""
        value = value.xreplace(self.known)
        if self.unknowns <= self.known.keys():
            return value
        free = value.free_symbols & self.unknowns
        if all(vanishes(partial(value, unknown)) for unknown in free):
            return value.xreplace(dict.fromkeys(free, sp.S.Zero))
        return sp.nan

    def _around(self, residuals: Iterable[sp.Expr]) -> str:
        unknowns = {x for residual in residuals for x in residual.free_symbols}
        bonds = [b for b in self.graph.bonds if unknowns & {self.rules.effort[b], self.rules.flow[b]}]
        return french.listed(dict.fromkeys(str(end) for bond in bonds for end in (bond.tail, bond.head)))
