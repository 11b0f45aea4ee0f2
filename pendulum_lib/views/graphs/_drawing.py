"""A graph as a textbook draws it."""

import cmath
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ...bondgraph.structure import EULER, JUNCTIONS, TWO_PORTS, Bond, Node, Place, Structure
from ...scene.diagram import Channel, Diagram
from ._labels import description, kind_tex, label_tex, readable, signals
from ._sheet import Sheet, Text, reach

# In pixels.
COLUMN, ROW, SHORTEST_BOND, SIGNAL = 64, 72, 42, 20
CLEARANCE, JUNCTION = 5 + 5j, 13 + 13j
FADED = 0.16
AROUND = [cmath.rect(1, -eighth * cmath.pi / 4) for eighth in range(8)]
RIGHT, UP_RIGHT, UP, UP_LEFT, LEFT, DOWN_LEFT, DOWN, DOWN_RIGHT = AROUND
CORNERS = [UP_RIGHT, UP_LEFT, DOWN_RIGHT, DOWN_LEFT]


@dataclass(frozen=True)
class Marks:
    """What is added to the bare graph. `strokes` gives, by bond number, the ends that have one."""

    strokes: Mapping[int, Collection[bool]] = field(default_factory=dict)
    looped: Collection[int] = ()
    newest: Collection[int] = ()
    derivative: Collection[Node] = ()
    numbers: bool = False
    only: Collection[Node] | None = None


def drawing(
    graph: Structure, places: Mapping[Node, Place], spelled: Mapping[str, str], marks: Marks
) -> Diagram:
    return _Drawing(graph, places, spelled, marks).diagram()


class _Drawing:
    def __init__(
        self, graph: Structure, places: Mapping[Node, Place], spelled: Mapping[str, str], marks: Marks
    ) -> None:
        self.graph, self.spelled, self.marks, self.sheet = graph, spelled, marks, Sheet()
        self.texts = {node: self._text(node) for node in graph.nodes}
        self.halves = {n: text.half + CLEARANCE * (1 + (n.kind in EULER)) for n, text in self.texts.items()}
        self.halves |= {node: JUNCTION for node in graph.nodes if node.kind in JUNCTIONS}
        self.centres = self._in_pixels(places)

    def _text(self, node: Node) -> Text:
        """A one-port carries its label with it. The others' go where there is room."""
        color = "force" if node in self.marks.derivative else "ink"
        if node.kind in (*JUNCTIONS, *TWO_PORTS, *EULER):
            return Text(kind_tex(node), 18 if node.kind in JUNCTIONS else 15, color)
        return Text(rf"{kind_tex(node)}\,{{:}}\,{label_tex(node.label, self.spelled)}", 16, color)

    def _in_pixels(self, places: Mapping[Node, Place]) -> dict[Node, complex]:
        """Each column is as far from the last as the texts on one row need."""
        columns: dict[float, float] = {}
        for x in sorted({x for x, _ in places.values()}):
            pixel = max((at + COLUMN * (x - before) for before, at in columns.items()), default=0.0)
            for node in (node for node in places if places[node][0] == x):
                bonded = {bond.other(node) for bond in self.graph.around[node]}
                for other, (left, y) in places.items():
                    if left < x and abs(y - places[node][1]) < 0.5:
                        room = (self.halves[node] + self.halves[other]).real
                        room += SHORTEST_BOND if other in bonded else 8 + self._beside(other, places)
                        pixel = max(pixel, columns[left] + room)
            columns[x] = pixel
        return {node: complex(columns[x], -ROW * y) for node, (x, y) in places.items()}

    def _beside(self, node: Node, places: Mapping[Node, Place]) -> float:
        """A two-port with bonds above and below has its label on its right."""
        sides = {places[bond.other(node)][1] - places[node][1] for bond in self.graph.around[node]}
        if node.kind in TWO_PORTS and min(sides) < 0 < max(sides):
            return 2 * Text(label_tex(node.label, self.spelled), 15).half.real + 8
        return 0

    def _shown(self, *nodes: Node) -> None:
        only = self.marks.only
        self.sheet.opacity = 1 if only is None or all(node in only for node in nodes) else FADED

    def diagram(self) -> Diagram:
        for node in self.graph.nodes:
            self._node(node)
        ends = self._ends()
        for bond, (start, end) in ends.items():
            self._bond(bond, start, end)
        read, fed = signals(self.graph)
        for node in self.graph.nodes:
            if node.kind in TWO_PORTS:
                self._modulus(node)
        for node, names in (*read.items(), *fed.items()):
            self._signal(node, names)
        for node in self.graph.nodes:
            if node.kind in JUNCTIONS and node.label:
                self._variable(node)
        for bond in self.graph.bonds if self.marks.numbers else ():
            self._number(bond, *ends[bond])
        channels = [
            Channel((a.real, a.imag), (b.real, b.imag), readable(f"{bond.tail.name} → {bond.head.name}"))
            for bond, (a, b) in ends.items()
        ]
        return Diagram(
            self.sheet.lines, self.sheet.formulas, self.sheet.box, description(self.graph), channels
        )

    def _node(self, node: Node) -> None:
        self._shown(node)
        centre, half = self.centres[node], self.texts[node].half + 3 + 3j
        self.sheet.write(self.texts[node], centre)
        if node in self.marks.derivative:
            self.sheet.wash(
                [centre + c for c in (-half, half.conjugate(), half, -half.conjugate())], "force", 0
            )
        if node.kind in EULER:
            arcs = [
                (side, cmath.rect(1, side * cmath.pi * (i - 6) / 12)) for side in (1, -1) for i in range(13)
            ]
            outline = [side * (half.real - 5) + 12 * complex(side * z.real, z.imag) for side, z in arcs]
            self.sheet.line([centre + point for point in (*outline, outline[0])], "muted", 1)

    def _ends(self) -> dict[Bond, tuple[complex, complex]]:
        pairs = {bond: frozenset((bond.tail, bond.head)) for bond in self.graph.bonds}
        twins, seen, ends = Counter(pairs.values()), Counter[frozenset[Node]](), {}
        for bond, pair in pairs.items():
            a, b = self.centres[bond.tail], self.centres[bond.head]
            along = (b - a) / abs(b - a)
            shift = 18 * (seen[pair] - (twins[pair] - 1) / 2) * _barb_side(along)
            seen[pair] += 1
            # A slanted stroke reaches back toward the text.
            slant = 9 * abs(along.real * along.imag)
            ends[bond] = (
                a
                + shift
                + along * (reach(self.halves[bond.tail], along) + slant * (bond.tail.kind not in JUNCTIONS)),
                b
                + shift
                - along * (reach(self.halves[bond.head], along) + slant * (bond.head.kind not in JUNCTIONS)),
            )
        return ends

    def _bond(self, bond: Bond, start: complex, end: complex) -> None:
        self._shown(bond.tail, bond.head)
        along = (end - start) / abs(end - start)
        side, gap = _barb_side(along), 2.2 * (bond.size > 1)
        color = "force" if bond.head in self.marks.derivative else "ink"
        for numbers, wash in ((self.marks.looped, "energy"), (self.marks.newest, "solid1")):
            if bond.number in numbers:
                color = wash
                self.sheet.wash([start, end], wash, 13)
        tip = end - gap * side
        self.sheet.line([start - gap * side, tip, tip - (12 + gap) * along + (6 + 1.9 * gap) * side], color)
        if gap:
            self.sheet.line([start + gap * side, end + gap * side - 6 * along], color)
        strokes = self.marks.strokes.get(bond.number, ())
        for at_head, at in ((True, end), (False, start)):
            # Components that disagree get half a stroke at each end.
            stroke = [at - (8 + gap) * side, at + (8 + gap) * side * (len(strokes) < 2)]
            if at_head in strokes:
                self.sheet.line(stroke, color, 2.2)
            else:
                self.sheet.reserve(stroke)

    def _clearest(self, spots: list[tuple[complex, complex]], reluctance: float = 0.05) -> int:
        """The rank of the best of these boxes. Of equals, the first."""
        sheet = self.sheet
        costs = [
            sheet.crowding(*spot) + 0.004 * sheet.overflow(*spot) + reluctance * i
            for i, spot in enumerate(spots)
        ]
        return costs.index(min(costs))

    def _modulus(self, node: Node) -> None:
        self._shown(node)
        tex, centre, own = label_tex(node.label, self.spelled), self.centres[node], self.texts[node].half
        beside, alone = Text(rf"{{:}}\,{tex}", 15), Text(tex, 15)
        height, aside = own.imag + alone.half.imag + 12, alone.half.real + 12
        spots = [
            (beside, own.real + beside.half.real + 3),
            *((alone, complex(shift * aside, up * height)) for shift in (0, 1, -1) for up in (1, -1)),
            (Text(rf"{tex}\,{{:}}", 15), -own.real - beside.half.real - 3),
        ]
        text, offset = spots[self._clearest([(centre + offset, text.half) for text, offset in spots], 0.4)]
        self.sheet.write(text, centre + offset)
        for dot in (4, 8.5) if offset.imag and not offset.real else ():
            at = centre + 1j * offset.imag / height * (own.imag + dot)
            self.sheet.line([at, at + 0.1], width=1.7)

    def _variable(self, node: Node) -> None:
        self._shown(node)
        text = Text(label_tex(node.label, self.spelled), 14.5, "motion" if node.kind == "1" else "force")
        spots = [
            _past(self.centres[node], self.texts[node].half + gap * (1 + 1j), direction, text.half)
            for gap in (3.5, 9, 15)
            for direction in (UP, DOWN, RIGHT, LEFT, *CORNERS)
        ]
        self.sheet.write(text, spots[self._clearest([(spot, text.half) for spot in spots])])

    def _signal(self, node: Node, names: dict[str, bool]) -> None:
        """A full arrow, from the names to a modulated element, or from a junction to its integrals."""
        self._shown(node)
        leaves = node.kind in JUNCTIONS
        tex = ",".join(label_tex(name, self.spelled) for name in names)
        text = Text(rf"∫\!\to {tex}" if leaves else tex, 14, "solid1")
        options = []
        for direction in (UP, LEFT, DOWN, RIGHT, *CORNERS):
            near = self.centres[node] + direction * reach(self.halves[node], direction)
            far = near + direction * SIGNAL * (1 + 0.5 * (direction in CORNERS))
            options.append((near, far, _past(far, 2.5 + 2.5j, direction, text.half)))
        sheet = self.sheet
        near, far, spot = min(
            options,
            key=lambda o: (
                sheet.crowding(o[2], text.half)
                + sheet.crowding((o[0] + 2 * o[1]) / 3, 4 + 4j)
                + 0.01 * sheet.overflow(o[2], text.half)
                + 0.05 * options.index(o)
            ),
        )
        start, end = (near, far) if leaves else (far, near)
        along = (end - start) / abs(end - start)
        for gap in (1.6j, -1.6j) if any(names.values()) else (0,):
            sheet.line([start + gap * along, end + (gap - 7) * along], "solid1", 1.1)
        sheet.line([end, end + (-7 + 3.5j) * along, end + (-7 - 3.5j) * along], "solid1", 1, filled=True)
        sheet.write(text, spot)

    def _number(self, bond: Bond, start: complex, end: complex) -> None:
        self._shown(bond.tail, bond.head)
        text, side = Text(str(bond.number), 13.5, "muted"), _barb_side((end - start) / abs(end - start))
        spots = [
            start + (end - start) * share + sign * side * (reach(text.half, side) + 5.5 + 2 * (bond.size > 1))
            for share in (0.5, 0.35, 0.65)
            for sign in (-1, 1)
        ]
        self.sheet.write(text, spots[self._clearest([(spot, text.half) for spot in spots])])


def _barb_side(along: complex) -> complex:
    """Under the bond, or to the right of an upright one."""
    return max(1j * along, -1j * along, key=lambda side: side.imag + 0.01 * side.real)


def _past(centre: complex, half: complex, direction: complex, other_half: complex) -> complex:
    """The centre of a box that touches another one on this side, or at this corner."""
    total = half + other_half
    return centre + complex(round(direction.real) * total.real, round(direction.imag) * total.imag)
