"""A graph question as plain data, and the values at which graphs are compared."""

import random
from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp

from ...bondgraph import BondGraph
from ...simulation import Parameter

DRAWS = 3
# Whatever its unit. With all the letters near 1, no element is negligible and no motion is stiff.
RANGE = (0.5, 2.0)

Values = dict[str, float]


@dataclass(frozen=True, eq=False)
class Task:
    """`letters` gives each its meaning, its typical value and the range in which it is drawn.

    `measured` gives the variable of the answer behind an observed quantity: the number of a bond, and "e" or
    "f". The other observed quantities are `integrals` of those, or `formulas`. `starts` are formulas too.
    The sign of the observed `pressures` is no convention.
    """

    answer: str
    mistakes: list[str]
    letters: dict[str, tuple[str, float, tuple[float, float]]]
    measured: dict[str, tuple[int, str]]
    integrals: dict[str, str]
    formulas: dict[str, str]
    starts: dict[str, str]
    duration: float
    pressures: list[str] = field(default_factory=list)

    @property
    def observed(self) -> list[str]:
        return [*self.measured, *self.integrals, *self.formulas]

    @property
    def typical(self) -> Values:
        return {name: value for name, (_, value, _) in self.letters.items()}

    @cached_property
    def draws(self) -> list[Values]:
        """Each letter visits each third of its range, in an order of its own."""
        columns = {}
        for name, (_, _, (low, high)) in self.letters.items():
            chance = random.Random(name)
            shares = [(third + chance.uniform(0.1, 0.9)) / DRAWS for third in range(DRAWS)]
            columns[name] = [low + (high - low) * share for share in chance.sample(shares, DRAWS)]
        return [{name: column[rank] for name, column in columns.items()} for rank in range(DRAWS)]

    @cached_property
    def parameters(self) -> list[Parameter]:
        """At the first draw."""
        return [Parameter(sp.Symbol(name), name, "", x, (0, 1)) for name, x in self.draws[0].items()]

    @cached_property
    def start_formulas(self) -> dict[str, sp.Expr]:
        return {name: formula(text) for name, text in self.starts.items()}


def formula(text: str) -> sp.Expr:
    """Read as the label of an element is."""
    return BondGraph.parse(f"MSe:{text} > R:1").written.nodes[0].value
