"""Sequential causality assignment on scalar bonds: sources, then stores, then what is left to choose."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from .. import french
from ._explanation import clash_step, steps
from .strokes import Move, derivative_stroke, rules_at
from .structure import SOURCES, STORES, Bond, CausalityError, Node, Structure

MOST_TRIES = 50_000


class _Conflict(Exception):
    """`clash` holds the strokes that cannot stand at `node`, and the rule that they break."""

    def __init__(self, node: Node, blame: int, clash: Move | None = None) -> None:
        self.node, self.blame, self.clash = node, blame, clash


class _Search:
    """Each stroke remembers, as the bits of its `blame`, the starting moves that led to it.

    After a conflict the search goes straight back to the latest of those, however many came since.
    """

    def __init__(self, graph: Structure) -> None:
        self.rules = {node: rules_at(graph, node) for node in graph.nodes}
        self.strokes: dict[Bond, bool] = {}
        self.blame: dict[Bond, int] = {}
        self.moves: list[Move] = []
        self.derivatives = 0

    def play(self, move: Move, blame: int) -> None:
        """Make the move, and all those that it forces."""
        waiting = self._record(move, blame)
        while waiting:
            node = waiting.pop(0)
            if node.kind not in SOURCES:
                waiting += self._propagate(node)

    def undo(self, length: int) -> None:
        while len(self.moves) > length:
            for bond in self.moves.pop().strokes:
                self.derivatives -= self.strokes.pop(bond) == derivative_stroke(bond)

    def _record(self, move: Move, blame: int) -> list[Node]:
        self.moves.append(move)
        self.strokes |= move.strokes
        self.blame |= dict.fromkeys(move.strokes, blame)
        self.derivatives += sum(stroke == derivative_stroke(bond) for bond, stroke in move.strokes.items())
        ends = (end for bond in move.strokes for end in (bond.tail, bond.head))
        return list(dict.fromkeys(ends))

    def _propagate(self, node: Node) -> list[Node]:
        """A rule that has all the strokes it allows gives its other bonds the opposite ones."""
        for rule in self.rules[node]:
            placed = [bond for bond, stroke in rule.strokes.items() if self.strokes.get(bond) == stroke]
            if len(placed) < rule.most:
                continue
            blame = reduce(or_, (self.blame[bond] for bond in placed), 0)
            if len(placed) > rule.most:
                raise _Conflict(node, blame, Move(node, rule.name, {b: rule.strokes[b] for b in placed}))
            if forced := {
                bond: not stroke for bond, stroke in rule.strokes.items() if bond not in self.strokes
            }:
                return self._record(Move(node, rule.name, forced), blame)
        return []


def assignments(graph: Structure, imposed: Sequence[Move] = ()) -> Iterator[list[Move]]:
    """Every assignment with as few derivative stores as can be, the one that the procedure prefers first."""
    search = _Search(graph)
    sources = [(node, rule) for node in graph.nodes if node.kind in SOURCES for rule in search.rules[node]]
    fixed = [Move(node, rule.name, {b: not at for b, at in rule.strokes.items()}) for node, rule in sources]
    fixed += imposed
    _play_fixed(search, fixed)
    choices, forced = _choices(graph), (1 << len(fixed)) - 1
    stack: list[tuple[int, int]] = []  # a choice that has another option left, and the moves before it
    position, fewest, blame, flipped = 0, len(graph.bonds), 0, False
    culprit: tuple[_Conflict, list[Move]] | None = None
    for _ in range(MOST_TRIES + len(choices)):
        while position < len(choices) and choices[position][1] in search.strokes:
            position += 1
        try:
            if search.derivatives > fewest:
                raise _Conflict(graph.nodes[0], -1)
            if position == len(choices):
                fewest, culprit = search.derivatives, None
                yield list(search.moves)
                raise _Conflict(graph.nodes[0], -1)
            node, bond, stroke, why = choices[position]
            if not flipped:
                stack.append((position, len(search.moves)))
                blame = 1 << (len(fixed) + position)
            search.play(Move(node, "otherwise" if flipped else why, {bond: stroke != flipped}), blame)
            flipped = False
        except _Conflict as conflict:
            if conflict.blame >= 0 and fewest == len(graph.bonds):
                culprit = conflict, list(search.moves)
            while stack and not conflict.blame >> (len(fixed) + stack[-1][0]) & 1:
                stack.pop()
            if not stack:
                if culprit:
                    raise _refusal(*culprit, fixed, conflict.blame & forced) from None
                return
            position, length = stack.pop()
            search.undo(length)
            blame, flipped = conflict.blame & ((1 << (len(fixed) + position)) - 1), True
    raise CausalityError(
        f"La recherche des causalités dépasse {french.count(MOST_TRIES)} essais : "
        "imposez-en une partie, avec derivative ou strokes."
    )


def _play_fixed(search: _Search, fixed: list[Move]) -> None:
    for rank, move in enumerate(fixed):
        ((bond, stroke),) = move.strokes.items()
        try:
            if bond not in search.strokes:
                search.play(move, 1 << rank)
            elif search.strokes[bond] != stroke:
                clash = Move(move.node, "taken", move.strokes)
                raise _Conflict(bond.other(move.node), search.blame[bond] | 1 << rank, clash)
        except _Conflict as conflict:
            raise _refusal(conflict, search.moves, fixed, conflict.blame) from None


def _choices(graph: Structure) -> list[tuple[Node, Bond, bool, str]]:
    """Who chooses, for which bond, the stroke that it prefers, and why."""
    ranked = []
    for bond in graph.bonds:
        node, law = bond.head, bond.head.law
        if node.kind in STORES:
            ranked.append((0, (node, bond, not derivative_stroke(bond), "integral")))
        elif law:
            ranked.append((1 + law.linear, (node, bond, law.conducts, "free" if law.linear else "law")))
        else:
            ranked.append((3, (node, bond, False, "free")))
    return [choice for _, choice in sorted(ranked, key=lambda each: each[0])]


def _refusal(conflict: _Conflict, made: list[Move], fixed: list[Move], blame: int) -> CausalityError:
    assert conflict.clash
    moves = [move for rank, move in enumerate(fixed) if blame >> rank & 1]
    names = list(dict.fromkeys(f"{'le choix imposé à ' * (m.why != 'source')}{m.node}" for m in moves))
    if any(move.why != "source" for move in moves):
        remedy = "Renoncez à un choix imposé."
    elif len(names) > 1:
        remedy = (
            "Ces sources fixent deux fois la même grandeur : retirez-en une, ou donnez à l'une sa résistance "
            "interne, un R sur une jonction 1 après un Se, ou sur une jonction 0 après un Sf."
        )
    else:
        remedy = "Les liaisons s'y contredisent : retirez-en une, ou ajoutez un élément R, C ou I."
    between = f", {'entre' if len(names) > 1 else 'à partir de'} {french.listed(names)}" if names else ""
    last = clash_step(conflict.clash)
    error = CausalityError(
        f"Conflit de causalité sur {conflict.node}{between}. {remedy}",
        nodes=[node.written.name for node in (conflict.node, *(move.node for move in moves))],
        bonds=last.bonds,
    )
    error.steps = (*steps(made), last)
    return error
