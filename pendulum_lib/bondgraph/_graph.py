"""A bond graph, and one of its causalities."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from textwrap import dedent
from typing import Any

import sympy as sp

from .. import french
from ..drawn import by_view
from ..simulation import System
from ._assembly import assemble
from ._assignment import assignments
from ._diodes import sufficient_leaks, with_diodes
from ._equations import Solution, solve
from ._expansion import expand, simplified
from ._explanation import Step, steps
from ._jumps.impulses import Motion, explicit, motion_of
from ._laplace import LinearModel
from ._laws import Laws, laws_of, loops
from ._linear import StateSpace, state_space
from ._meanings import meanings
from ._models import ImplicitEquations, as_system, implicit_equations, stored_energy, variables
from ._notation import Positions, given_places
from ._remarks import Remark, remarks
from ._zeros import Roots
from .strokes import Move, derivative_stroke
from .structure import STORES, Bond, CausalityError, Node, Place, Structure
from .transfer import Transfer

MOST_ALTERNATIVES = 500


class BondGraph:
    """A graph, made by `parse`. Its bonds are numbered from 1 in the order of the text.

    `written` holds its nodes and bonds as in the text, and `scalar` the same with scalar bonds only.
    `sample` has the values with which a drawing of it opens in the workshop: lines such as `m = 2 kg`, or
    the first system that lists it in its `graphs`.

    >>> graph = BondGraph.parse('''
    ...     Se:F > 1:v > I:m
    ...     1:v > C:1/K
    ...     1:v > R:b
    ... ''')
    >>> graph.equations()
    {p_v: F - K*q_v - b*p_v/m, q_v: p_v/m}
    """

    def __init__(
        self, written: Structure, positions: Positions | None, tex: Mapping[str, str] | None, text: str = ""
    ) -> None:
        self.text = dedent(text).strip()
        self.written, self.scalar = written, expand(written)
        self._positions, self.tex = positions or {}, dict(tex or {})
        self.sample: System | str | None = None
        if not callable(positions):
            _ = self.positions  # a mistake is refused where it was written

    @classmethod
    def parse(
        cls, text: str, positions: Positions | None = None, tex: Mapping[str, str] | None = None
    ) -> "BondGraph":
        """Read one chain of bonds, or one definition, a line. Nothing in the text is run as code.

        `positions` places some nodes in drawings, and `tex` gives some names their own LaTeX.
        If `positions` is a function, it is called at the first drawing.
        """
        return cls(assemble(text), positions, tex, text)

    @cached_property
    def positions(self) -> dict[Node, Place]:
        """Those of the nodes that were given one."""
        return given_places(self.written, self._positions)

    @property
    def bonds(self) -> dict[int, tuple[str, str]]:
        """For each number, the names of the nodes that the half-arrow leaves and reaches."""
        return {bond.number: (bond.tail.name, bond.head.name) for bond in self.written.bonds}

    def expanded(
        self, positions: Positions | None = None, tex: Mapping[str, str] | None = None
    ) -> "BondGraph":
        """The same model in scalar bonds: arrays of junctions, matrices and Euler structures written out."""
        expanded = BondGraph(simplified(self.scalar), positions, self.tex | dict(tex or {}))
        expanded.sample = self.sample
        return expanded

    def causality(
        self, derivative: Collection[str] = (), strokes: Mapping[int, str] | None = None
    ) -> "Causality":
        """The result of the sequential procedure, or a `CausalityError`.

        `derivative` imposes it on these stores. `strokes` puts the stroke of a bond beside the node named.
        """
        return next(self._causalities(derivative, strokes)) if derivative or strokes else self._preferred

    def causalities(
        self, derivative: Collection[str] = (), strokes: Mapping[int, str] | None = None
    ) -> list["Causality"]:
        """That one, then all the others that have as few stores in derivative causality."""
        found = list(islice(self._causalities(derivative, strokes), MOST_ALTERNATIVES + 1))
        if len(found) > MOST_ALTERNATIVES:
            raise ValueError(
                f"Il y a plus de {MOST_ALTERNATIVES} causalités : fixez des traits avec strokes."
            )
        return found

    def equations(self) -> dict[sp.Symbol, sp.Expr]:
        """The rate of each state, in terms of the states, the parameters and time."""
        return self._preferred.equations()

    def implicit_equations(self) -> ImplicitEquations:
        """The same for any graph: what no formula gives stays an unknown, with an equation of its own.

        >>> graph = BondGraph.parse("loss(f) = k*f*abs(f) \\n Se:P > 1:Q > R:loss \\n 1:Q > C:c")
        >>> found = graph.implicit_equations()
        >>> found.rates, found.constraints
        ({q_Q: Q}, (Eq(Q*k*Abs(Q), P - q_Q/c),))
        """
        return self._preferred.implicit_equations()

    def variables(self) -> dict[sp.Symbol, sp.Expr]:
        """In the same terms, the common variable of each named junction, and the dependent states."""
        return self._preferred.variables()

    def effort(self, bond: int) -> sp.Expr:
        """The effort on the bond of this number: a column, for a vector bond."""
        return self._preferred._on(bond, self._preferred._laws.effort)

    def flow(self, bond: int) -> sp.Expr:
        """Likewise, its flow."""
        return self._preferred._on(bond, self._preferred._laws.flow)

    def power(self, bond: int) -> sp.Expr:
        """The power that it carries in the direction of its half-arrow."""
        return self._preferred._power(bond)

    def energy(self) -> sp.Expr:
        """All that the I and C elements hold."""
        return stored_energy(self.scalar, self._preferred._solution)

    def meanings(self) -> dict[str, str]:
        """What each parameter, junction variable, state and start stands for, in French."""
        return meanings(self.scalar)

    def state_space(self) -> StateSpace:
        """A, B, C and D of a linear graph. Its inputs are the sources, and its outputs the junctions."""
        return state_space(self.scalar, self._preferred._strokes)

    def transfer(self, /, output: str, input: str | None = None, **values: float) -> Transfer:
        """From a source, by default the first, to a junction or a state. Values may be left out."""
        return self.linear.transfer(output, input, values)

    def transfer_function(self, /, output: str, input: str | None = None, **values: float) -> sp.Expr:
        """The same as a formula in the symbol p."""
        return self.linear.transfer(output, input, values).expression

    def poles(self, /, **values: float) -> Roots:
        """The eigenvalues of A, the slowest first."""
        return self.linear.poles(values)

    def bode(self, /, output: str, input: str | None = None, **values: float) -> Any:
        """The Bode plot of `transfer`."""
        return self.linear.transfer(output, input, values).bode()

    @cached_property
    def linear(self) -> LinearModel:
        """Its inputs and outputs, and what the four methods above call. A ValueError if it is not linear."""
        return LinearModel(self.scalar, self._preferred._strokes)

    def system(self, /, **values: float) -> System:
        """A system to simulate and play. Give each parameter; `x_0` is where the state x starts."""
        return self._preferred.system(**values)

    def draw(self, numbers: bool = False, only: Collection[str] | None = None) -> Any:
        """Without causality. With `only`, the other nodes fade, to show a graph being built."""
        return by_view("graphs:bare", self, numbers, only)

    @cached_property
    def _preferred(self) -> "Causality":
        return next(self._causalities((), None))

    @cached_property
    def _components(self) -> dict[int, list[Bond]]:
        components: dict[int, list[Bond]] = {}
        for bond in self.scalar.bonds:
            components.setdefault(bond.number, []).append(bond)
        return components

    def _causalities(
        self, derivative: Collection[str], strokes: Mapping[int, str] | None
    ) -> Iterator["Causality"]:
        wanted = []
        for store in self.written.all_named(derivative):
            if store.kind not in STORES:
                raise ValueError(f"{store.name} ne stocke rien : seuls I et C ont une causalité dérivée.")
            wanted += [(bond, store, bool(derivative_stroke(bond))) for bond in self.written.around[store]]
        for number, name in (strokes or {}).items():
            bond, node = self.written.numbered(number), self.written.named(name)
            if node not in (bond.tail, bond.head):
                raise ValueError(
                    f"Le lien {number} ne touche pas {name} : donnez {bond.tail.name} ou {bond.head.name}."
                )
            wanted.append((bond, node, node is bond.head))
        imposed = [
            Move(part.head if node is bond.head else part.tail, "imposed", {part: stroke})
            for bond, node, stroke in wanted
            for part in self._components[bond.number]
        ]
        return (Causality(self, moves) for moves in assignments(self.scalar, imposed))

    def __repr__(self) -> str:
        return f"<Bond graph : {len(self.written.nodes)} éléments, {len(self.written.bonds)} liens>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return by_view("graphs:in_notebook", self)


class Causality:
    """One way to place the causal strokes of a graph, and the equations that follow from it."""

    def __init__(self, graph: BondGraph, moves: Sequence[Move]) -> None:
        self.graph, self._moves = graph, moves
        self._strokes = {bond: stroke for move in moves for bond, stroke in move.strokes.items()}

    @property
    def derivative(self) -> tuple[str, ...]:
        """The names of the stores in derivative causality, on one port at least."""
        bonds = (bond for bond in self.graph.scalar.bonds if self._strokes[bond] == derivative_stroke(bond))
        return tuple(dict.fromkeys(bond.head.written.name for bond in bonds))

    @property
    def loops(self) -> tuple[tuple[str, ...], ...]:
        """For each algebraic loop, the names of the nodes that it goes through."""
        names = ((end.written.name for b in loop for end in (b.tail, b.head)) for loop in loops(self._laws))
        return tuple(tuple(dict.fromkeys(loop)) for loop in names)

    @property
    def strokes(self) -> dict[int, str | None]:
        """For each bond, the node that receives the effort. None if its components differ."""
        names = self.graph.bonds
        return {number: None if len(at) > 1 else names[number][min(at)] for number, at in self.ends.items()}

    @cached_property
    def ends(self) -> dict[int, set[bool]]:
        """For each bond, where its components have their strokes: True at the head, False at the tail."""
        return {n: {self._strokes[part] for part in self.graph._components[n]} for n in self.graph.bonds}

    @property
    def looped(self) -> set[int]:
        """The numbers of the bonds that lie on an algebraic loop."""
        return {bond.number for loop in loops(self._laws) for bond in loop}

    @property
    def steps(self) -> tuple[Step, ...]:
        """The procedure, move by move. Each has a `text`, and the numbers of the `bonds` that it settles."""
        return steps(self._moves)

    @property
    def remarks(self) -> tuple[Remark, ...]:
        """For each derivative store and each algebraic loop, a `title` and a `text` that explains it."""
        return remarks(self.graph.scalar, self._strokes, self._laws)

    def explain(self) -> str:
        """The steps as a numbered list, in French."""
        return "\n".join(f"{rank}. {step}" for rank, step in enumerate(self.steps, 1))

    def equations(self) -> dict[sp.Symbol, sp.Expr]:
        """As for the graph, by way of these strokes."""
        solution = self._solution
        tied = [*(solution.ties | (solution.reduction.jumping if solution.reduction else {}))]
        if tied := tied + [x for loop in solution.loops for x in loop.unknowns]:
            raise CausalityError(
                f"Une relation non linéaire lie {french.listed(tied)} au reste du graphe, sans formule "
                "explicite : lisez les équations avec implicit_equations(), et simulez avec system()."
            )
        return dict(solution.rates)

    def implicit_equations(self) -> ImplicitEquations:
        return implicit_equations(self.graph.scalar, self._solution)

    def variables(self) -> dict[sp.Symbol, sp.Expr]:
        return variables(self.graph.scalar, self._solution)

    def system(self, /, **values: float) -> System:
        power, carried = (partial(f, solution=self._motion.named) for f in (self._power, self._carried))
        view = partial(by_view, "graphs:system_view", self, power, carried)
        leaks = sufficient_leaks(self.graph.scalar, self._laws)
        return as_system(self.graph.scalar, self._motion, view, values, leaks)

    def on_bonds(self) -> dict[Bond, tuple[sp.Expr, sp.Expr]]:
        """The effort and the flow of each scalar bond, in the quantities of `system()`."""
        motion, laws = self._motion, self._laws
        written = {
            x: motion.written(motion.named.values[x]) for x in (*laws.effort.values(), *laws.flow.values())
        }
        return {bond: (written[laws.effort[bond]], written[laws.flow[bond]]) for bond in laws.effort}

    def draw(self, numbers: bool = False, steps: int | None = None) -> Any:
        """With its strokes, loops and derivative stores. `steps` stops the procedure there, in blue."""
        return by_view("graphs:causal", self, numbers, steps)

    def draw_power(self, numbers: bool = False, when: sp.Basic = sp.true) -> Any:
        """For the `diagrams` of a widget, which then shows the power on each bond while `when` holds."""
        return by_view("graphs:with_power", self, self._power, numbers, when)

    @cached_property
    def _laws(self) -> Laws:
        return laws_of(self.graph.scalar, self._strokes)

    @cached_property
    def _solution(self) -> Solution:
        """In the states of the integral stores, unless those jump."""
        solution = solve(self.graph.scalar, self._laws)
        return explicit(self._motion) if solution.reduction and solution.reduction.jumping else solution

    @cached_property
    def _motion(self) -> Motion:
        return motion_of(self.graph.scalar, self._strokes, with_diodes(self.graph.scalar, self._laws))

    def _on(
        self, number: int, symbols: Mapping[Bond, sp.Symbol], solution: Solution | None = None
    ) -> sp.Expr:
        parts = self.graph._components[self.graph.written.numbered(number).number]
        values = [(solution or self._solution).values[symbols[part]] for part in parts]
        return sp.ImmutableMatrix(values) if len(values) > 1 else values[0]

    def _carried(self, number: int, solution: Solution | None = None) -> tuple[sp.Expr, sp.Expr]:
        return self._on(number, self._laws.effort, solution), self._on(number, self._laws.flow, solution)

    def _power(self, number: int, solution: Solution | None = None) -> sp.Expr:
        effort, flow = self._carried(number, solution)
        return effort.dot(flow) if effort.is_Matrix else effort * flow

    def __repr__(self) -> str:
        return f"<Causalité : {len(self.derivative)} élément(s) en dérivée, {len(self.loops)} boucle(s)>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return by_view("graphs:in_notebook", self)
