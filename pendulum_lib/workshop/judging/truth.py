"""The true graph of a question, against which others are held."""

from collections.abc import Iterator
from functools import cached_property

from ...bondgraph import BondGraph
from ...bondgraph.structure import Structure
from ...simulation import SimulationError
from ._elements import letters_in
from ._glimpse import Glimpse, glimpse
from ._reading import graph_of
from ._starts import Starts, readings
from .behaviour import Behaviour, behaves_like, with_own_timing
from .task import Task, Values

UNRUNNABLE = (ValueError, SimulationError)


class Truth:
    def __init__(self, task: Task) -> None:
        self.task, self.graph = task, graph_of(task, task.answer)
        self.answer = self.graph.written
        self.letters = {letter.name for letter in letters_in(self.answer)}
        self.behaviour = Behaviour(task, self.graph, self.starts_of(self.answer)[0])

    def starts_of(self, graph: Structure) -> list[Starts]:
        return readings(self.task, self.answer, graph)

    def lacking(self, graph: Structure) -> list[str]:
        """The letters of the answer that this graph does without."""
        used = letters_in(graph)
        return [letter.name for letter in letters_in(self.answer) if letter not in used]

    def matched(self, graph: BondGraph) -> Behaviour | None:
        """The behaviour of this graph, if it is the true one. Raises one of `UNRUNNABLE` if it has none."""
        if self.lacking(graph.written) or with_own_timing(self.task, graph.written, self.answer):
            return None
        errors, ways = [], self.starts_of(graph.written)
        for starts in ways:
            try:
                if behaves_like(mine := Behaviour(self.task, graph, starts), self.behaviour):
                    return mine
            except UNRUNNABLE as error:
                errors.append(error)
        if len(errors) == len(ways):
            raise errors[0]
        return None

    def passes(self, graph: Structure) -> bool:
        try:
            return self.matched(BondGraph(graph, None, None)) is not None
        except UNRUNNABLE:
            return False

    def glimpses(self, graph: Structure, values: Values | None = None) -> Iterator[Glimpse]:
        """One for each way to start this scalar graph. By default, at the first draw."""
        found = (glimpse(graph, values or self.task.draws[0], starts) for starts in self.starts_of(graph))
        return filter(None, found)

    def may_match(self, graph: Structure) -> bool:
        true = self._glimpse
        return true is not None and any(each.resembles(true) for each in self.glimpses(graph))

    def mistake_in(self, graph: BondGraph) -> int | None:
        """The rank of the author's mistake that behaves like this graph."""
        seen = [list(self.glimpses(graph.scalar, values)) for values in self.task.draws]
        for rank, foreseen in enumerate(self._mistakes):
            pairs = zip(seen, foreseen, strict=True)
            if all(true and any(each.resembles(true) for each in mine) for mine, true in pairs):
                return rank
        return None

    @cached_property
    def _glimpse(self) -> Glimpse | None:
        return next(self.glimpses(self.graph.scalar), None)

    @cached_property
    def _mistakes(self) -> list[list[Glimpse | None]]:
        graphs = [graph_of(self.task, text).scalar for text in self.task.mistakes]
        return [[next(self.glimpses(graph, values), None) for values in self.task.draws] for graph in graphs]
