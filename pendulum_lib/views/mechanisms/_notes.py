"""What is written over a kinematic diagram, and the names of its points and its solids."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...mechanisms.parts import Body
from ..graphs._sheet import Text
from ._page import circle, dotted, heading
from ._schematic import Schematic
from ._skeleton import GROUND, name_of
from ._symbols import across, ring

POINT, ANGLE, ACTION, UNIT = range(4)  # the order in which labels choose their place


class Notes:
    """Lines are drawn at once. Labels wait for `write`, so that they avoid them."""

    def __init__(self, drawn: Schematic) -> None:
        self.drawn, self.page, self.lens = drawn, drawn.page, drawn.lens
        self.skeleton, self.placed = drawn.skeleton, drawn.placed
        self._waiting: list[tuple[int, Callable[[], object]]] = []

    def label(
        self, rank: int, text: Text, anchors: Sequence[complex], toward: complex = 0, clear: float = 0
    ) -> None:
        self._waiting.append((rank, partial(self.page.label, text, anchors, toward, clear)))

    def write(self) -> None:
        for _, write in sorted(self._waiting, key=lambda pair: pair[0]):
            write()
        self._waiting.clear()

    def around(self, center: np.ndarray, axis: np.ndarray, text: Text, rank: int, width: float) -> None:
        """A curved arrow about an axis, where it crosses least. `center` is in pixels, in space."""
        lens = self.lens
        if lens.is_end_on(axis):
            plane = across(axis, np.eye(3))
            turns = [np.linspace(0, 1.7, 11) + start for start in np.arange(12) * np.pi / 6]
            arcs = [lens(ring(center, plane, radius, turn)) for radius in (22, 30, 46) for turn in turns]
        else:
            along, turn = heading(complex(lens(axis))), np.linspace(-2.4, 2.4, 17)
            # The side of the circle that faces the reader is drawn whole.
            facing = -1 if axis @ lens.screen[2] >= 0 else 1
            loop = (15j * np.sin(turn) + 6 * facing * np.cos(turn)) * along
            arcs = [lens(center) + shift * along + loop for shift in (38, -38, 52, -52, 66, -66, 82, -82)]
        arc = arcs[int(np.argmin([self.page.crossing(arc) + 0.1 * i for i, arc in enumerate(arcs)]))]
        self.page.arrow(arc, text.color, width)
        self.label(rank, text, list(arc[[5, 3, 7, 10, 0] if lens.is_end_on(axis) else [3, 13]]))

    def points(self, masses: bool) -> None:
        """Points that coincide share a label."""
        centers = {part.point: part for part in self.skeleton.parts if isinstance(part, Body)}
        hidden = {name for name, body in centers.items() if body.mass == 0 and not any(body.center)}
        hidden |= {name for name, body in centers.items() if not (masses or any(body.center))}
        hidden -= {
            part.point
            for part in self.skeleton.parts
            if not isinstance(part, Body) and hasattr(part, "point")
        }
        groups: dict[complex, list[str]] = {}
        for name in (name for name in self.placed.points if name not in hidden):
            at = self.lens.at(self.placed.points[name])
            at = next((other for other in groups if abs(other - at) < 0.5), at)
            groups.setdefault(at, []).append(name)
        for at, names in groups.items():
            seats = [seat for seat in self.drawn.seats if abs(self.lens(seat.center) - at) < 1]
            body = next((centers[name] for name in names if name in centers and masses), None)
            clear = max((seat.radius for seat in seats), default=2)
            if body and not seats:
                clear = self._center_of_mass(at, body)
            else:
                self.page.dot(at, radius=1.5 if seats else 2.4)
            self.label(POINT, Text(r"\,{=}\,".join(map(name_of, names))), [at], clear=clear)

    def numbers(self) -> None:
        """Each in a ring, tied to its solid."""
        unit = circle(0, 8.5) / 8.5
        for solid, outlines in self.drawn.outlines.items():
            if not outlines or (
                solid != GROUND and solid in self.skeleton.still and self.drawn.outlines.get(GROUND)
            ):
                continue
            longest = sorted(map(dotted, outlines), key=len, reverse=True)[:3]
            anchors = [line[int(k * (len(line) - 1))] for line in longest for k in (0.6, 0.35, 0.8, 0.15)]
            text = Text(rf"\mathbf{{{solid}}}", 12, self.skeleton.colors[solid])
            half = complex(max(8.5, text.half.real + 4), 8.5)
            center, anchor, _ = self.page.spot(half, anchors, clear=6)
            self.page.line([anchor, center], text.color, 0.7)
            self.page.shape(center + half.real * unit.real + 1j * half.imag * unit.imag, text.color, 0.9)
            self.page.write(text, center)
            self.page.keep(center, half)

    def _center_of_mass(self, at: complex, body: Body) -> float:
        """A ball for a point mass. Returns the radius."""
        color, joint = self.skeleton.colors[body.solid], self.skeleton.placing.get(body.solid)
        if joint and joint.turns and body.mass != 0 and not any(body.inertia):
            self.page.shape(circle(at, 8), color, tint=0.45)
            return 8
        self.page.shape(circle(at, 5), color, 1.3)
        for start in (0, np.pi):
            self.page.wash([at, *(at + 5 * np.exp(1j * (start + np.linspace(0, np.pi / 2, 4))))], color, 1)
        return 5
