"""Place the nodes of a graph on a grid, with short straight bonds that cross nothing. y points up."""

import math
import random
from collections.abc import Mapping
from itertools import product

from ...bondgraph.structure import TWO_PORTS, Bond, Node, Place, Structure

MOST_NODES = 300
PLACEMENTS = 9000
# What a phone shows at a legible size.
COLUMNS = 5
NEAR = [step for step in product(range(-2, 3), repeat=2) if any(step)]


def layout(graph: Structure, fixed: Mapping[Node, Place]) -> dict[Node, Place]:
    """Grow the drawing node by node; then again and again, keep a part of it and grow the rest anew."""
    if len(graph.nodes) > MOST_NODES:
        raise ValueError(f"Le graphe a {len(graph.nodes)} éléments : on en dessine au plus {MOST_NODES}.")
    if len(fixed) == len(graph.nodes):
        return dict(fixed)
    dice = random.Random(0)
    best = current = _Board(graph, fixed).grown(dice)
    for _ in range(min(PLACEMENTS // len(graph.nodes), 4 * (len(graph.nodes) - len(fixed)) ** 2)):
        kept = _neighbourhood(graph, dice.choice(graph.nodes), dice.randrange(1, len(graph.nodes)))
        trial = _Board(graph, {node: current.places[node] for node in (*fixed, *kept)}).grown(dice)
        if trial.cost < current.cost + dice.expovariate(1.5):
            current = trial
            best = min(best, trial, key=lambda board: board.cost)
    return best.places


def _neighbourhood(graph: Structure, start: Node, size: int) -> list[Node]:
    found = [start]
    for node in found:
        found += [other for bond in graph.around[node] if (other := bond.other(node)) not in found]
        if len(found) >= size:
            break
    return found[:size]


class _Board:
    def __init__(self, graph: Structure, places: Mapping[Node, Place]) -> None:
        self.graph = graph
        self.places: dict[Node, Place] = {}
        self.cells: set[Place] = set()
        self.long: list[tuple[Place, Place]] = []
        self.short: list[tuple[Place, Place]] = []
        self.cost = 0.0
        for node, place in places.items():
            self._put(node, place)

    def grown(self, dice: random.Random) -> "_Board":
        around = self.graph.around
        waiting = [node for node in self.graph.nodes if node not in self.places]
        urgency = {node: dice.random() - 0.7 * (len(around[node]) == 1) for node in waiting}
        tied = {node: len(self._tied(node)) for node in waiting}
        while waiting:
            waiting.remove(node := max(waiting, key=lambda each: 2 * tied[each] + urgency[each]))
            self._put(node, self._best_place(node, dice))
            for bond in around[node]:
                tied[bond.other(node)] = tied.get(bond.other(node), 0) + 1
        width, height = (max(c[k] for c in self.cells) - min(c[k] for c in self.cells) + 1 for k in (0, 1))
        self.cost += 0.05 * width * height + 1.2 * max(0, width - COLUMNS) * (len(self.places) < 40)
        return self

    def _tied(self, node: Node) -> list[Bond]:
        return [bond for bond in self.graph.around[node] if bond.other(node) in self.places]

    def _segments(self, node: Node, place: Place) -> list[tuple[Place, Place]]:
        return [(self.places.get(b.tail, place), self.places.get(b.head, place)) for b in self._tied(node)]

    def _best_place(self, node: Node, dice: random.Random) -> Place:
        if not (tied := self._tied(node)):
            return (0, min((y - 2 for _, y in self.cells), default=0))
        x, y = self.places[dice.choice(tied).other(node)]
        free = [(x + dx, y + dy) for dx, dy in NEAR if _cell((x + dx, y + dy)) not in self.cells]
        ranked = sorted((self._shape_cost(node, place) + dice.random(), place) for place in free)
        best = (math.inf, (x, min(y for _, y in self.cells) - 1.0))
        for cost, place in ranked:
            if cost >= best[0]:
                break
            best = min(best, (cost + self._clash_cost(node, place), place))
        return best[1]

    def _shape_cost(self, node: Node, place: Place) -> float:
        cost = 0.0
        for (x0, y0), (x1, y1) in self._segments(node, place):
            across, up = abs(x1 - x0), abs(y1 - y0)
            cost += (
                2 * (across + up - 1) + 4 * (0 != across != up != 0) + 0.15 * (x1 < x0) + 0.05 * (y1 != y0)
            )
        for bond in self._tied(node):
            middle = bond.other(node)
            if middle.kind in TWO_PORTS and len(ends := self._tied(middle)) == 1:
                far, centre = self.places[ends[0].other(middle)], self.places[middle]
                cost += 0.7 * bool(_turn(far, centre, place))
        return cost

    def _clash_cost(self, node: Node, place: Place) -> float:
        cost = 30.0 * sum(_cell(place) in _passed(*segment) for segment in self.long)
        for a, b in self._segments(node, place):
            length = math.dist(a, b)
            cost += 30 * sum(cell in self.cells for cell in _passed(a, b))
            for c, d in self.long + self.short if length > 1.5 else self.long:
                cost += 8 * (_turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0)
        return cost

    def _put(self, node: Node, place: Place) -> None:
        self.cost += self._shape_cost(node, place) + self._clash_cost(node, place)
        for segment in self._segments(node, place):
            (self.long if math.dist(*segment) > 1 else self.short).append(segment)
        self.places[node] = place
        self.cells.add(_cell(place))


def _cell(place: Place) -> Place:
    return math.floor(place[0] + 0.5), math.floor(place[1] + 0.5)


def _passed(a: Place, b: Place) -> list[Place]:
    """The cells that a bond runs through, or grazes, between its ends."""
    count = round(max(abs(b[0] - a[0]), abs(b[1] - a[1])))
    points = [(a[0] + (b[0] - a[0]) * i / count, a[1] + (b[1] - a[1]) * i / count) for i in range(1, count)]
    return [_cell(point) for point in points if math.dist(point, _cell(point)) < 0.45]


def _turn(a: Place, b: Place, c: Place) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
