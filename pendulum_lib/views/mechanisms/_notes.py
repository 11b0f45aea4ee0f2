"""What is written over a kinematic diagram: points, bases, angles, lengths and the solids' numbers."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import sympy as sp

from ...mechanics.writing import written
from ...mechanisms.parts import Body, Joint
from ..graphs._sheet import Text
from ._page import AXIS_DASHES, DASHES, circle, dotted, heading
from ._schematic import Schematic
from ._skeleton import GROUND, Arm, Wheel, axis_of, letter_of, name_of, seat_of
from ._symbols import across, ring

VECTOR, BEYOND = 64, 36  # pixels: the shortest unit vector, and how far one goes past an arm
POINT, ANGLE, ACTION, UNIT, LENGTH = range(5)  # the order in which labels choose their place


def tex_of(value: sp.Expr) -> str:
    return written(value).replace(r"\left", "").replace(r"\right", "")


class Notes:
    """Lines are drawn at once. Labels wait for `finish`, so that they avoid them all."""

    def __init__(self, drawn: Schematic) -> None:
        self.drawn, self.page, self.lens = drawn, drawn.page, drawn.lens
        self.skeleton, self.placed = drawn.skeleton, drawn.placed
        self._waiting: list[tuple[int, Callable[[], object]]] = []
        self._vectors: dict[str, list[tuple[np.ndarray, np.ndarray, float, str]]] = {}

    def label(
        self, rank: int, text: Text, anchors: Sequence[complex], toward: complex = 0, clear: float = 0
    ) -> None:
        self._waiting.append((rank, partial(self.page.label, text, anchors, toward, clear)))

    def finish(self) -> None:
        for _, write in sorted(self._waiting, key=lambda pair: pair[0]):
            write()
        for solid, outlines in self.drawn.outlines.items():
            if outlines and (solid == GROUND or solid not in self.skeleton.still):
                self._number(solid, outlines)

    def points(self, masses: bool) -> None:
        """Points that coincide share a label."""
        centers = {p.point: p for p in self.skeleton.parts if isinstance(p, Body)}
        named = {joint.point for joint in self.skeleton.joints}
        groups: dict[complex, list[str]] = {}
        for name, position in self.placed.points.items():
            body = centers.get(name)
            if not body or name in named or (body.mass != 0 and (masses or any(body.center))):
                at = self.lens.at(position)
                groups.setdefault(next((other for other in groups if abs(other - at) < 0.5), at), []).append(
                    name
                )
        for at, names in groups.items():
            seats = [seat for seat in self.drawn.seats if abs(self.lens(seat.center) - at) < 1]
            body = next((centers[name] for name in names if name in centers and masses), None)
            clear = max((seat.radius for seat in seats), default=2)
            if body and body.mass != 0 and not seats:
                clear = self._center_of_mass(at, body)
            else:
                self.page.dot(at, radius=1.5 if seats else 2.4)
            self.label(POINT, Text(r"{=}\,".join(map(name_of, names))), [at], clear=clear)

    def bases(self) -> None:
        """The ground's vectors, then each angle between the two vectors that define it."""
        angles = [joint for joint in self.skeleton.placing.values() if joint.turns and joint.by != 0]
        for axis in range(3):
            self._vector(GROUND, axis, self.placed.origins[GROUND])
        arcs = [self._sides(joint) for joint in angles]
        for joint in self.skeleton.placing.values():
            if (axis := letter_of(joint.axis)) is not None and joint.moves:
                self._vector(
                    joint.first, axis, self.placed.origins[joint.second], is_optional=self.lens.is_flat
                )
        for arm in self.skeleton.arms:
            for axis in (i for i in range(3) if arm.at[i] != 0):
                self._vector(arm.solid, axis, self.placed.origins[arm.solid], is_optional=True)
        for name, copies in self._vectors.items():
            for start, way, length, color in copies:
                line = self.lens(np.array([start, start + way * length]))
                self.page.arrow(line, color, 0.9, under=True)
                self.label(UNIT, Text(name, 15, color), [line[1]], line[1] - line[0])
        for joint, arc in zip(angles, arcs, strict=True):
            self._angle(joint, *arc)

    def lengths(self) -> None:
        seen: set[sp.Expr] = set()
        for joint in self.skeleton.placing.values():
            if not joint.turns:
                start = self.placed.place(joint.first, joint.at)
                self._dimension(start, seat_of(joint, self.placed), joint.first, joint.by, is_signed=True)
        for wheel in self.drawn.wheels:
            if wheel.radius.free_symbols and wheel.radius not in seen:
                seen.add(wheel.radius)
                self._radius(wheel)
        radii = {s for radius in seen for s in radius.free_symbols}
        marked: set[tuple[str, int, sp.Expr]] = set()
        for arm in sorted(
            self.skeleton.arms, key=lambda arm: np.linalg.norm(self.placed.vector(arm.solid, arm.at))
        ):
            corners = self._corners(arm)
            for (axis, start), (_, end) in zip(corners[1:], corners, strict=False):
                length = arm.at[axis] if self.placed.value(arm.at[axis]) > 0 else -arm.at[axis]
                if not length.free_symbols <= radii and (arm.solid, axis, arm.at[axis]) not in marked:
                    marked.add((arm.solid, axis, arm.at[axis]))
                    self._dimension(end, start, arm.solid, length)

    def around(self, center: np.ndarray, axis: np.ndarray, text: Text, rank: int, width: float) -> None:
        """A curved arrow about an axis, where it crosses least. Pixels, in space."""
        lens = self.lens
        if lens.is_end_on(axis):
            plane = across(axis, np.eye(3))
            turns = [np.linspace(0, 1.7, 11) + start for start in np.arange(12) * np.pi / 6]
            arcs = [lens(ring(center, plane, radius, turn)) for radius in (22, 30, 46) for turn in turns]
        else:
            along = heading(complex(lens(axis)))
            turn = np.linspace(-2.4, 2.4, 17)
            # The side of the circle that faces the reader is drawn whole.
            facing = -1 if axis @ lens.screen[2] >= 0 else 1
            loop = (15j * np.sin(turn) + 6 * facing * np.cos(turn)) * along
            arcs = [lens(center) + shift * along + loop for shift in (38, -38, 52, -52, 66, -66, 82, -82)]
        costs = [self.page.crossing(arc) + 0.1 * rank for rank, arc in enumerate(arcs)]
        arc = arcs[int(np.argmin(costs))]
        self.page.arrow(arc, text.color, width)
        anchors = arc[[5, 3, 7, 10, 0]] if lens.is_end_on(axis) else arc[[3, 13]]
        self.label(rank, text, list(anchors))

    def _center_of_mass(self, at: complex, body: Body) -> float:
        color, joint = self.skeleton.colors[body.solid], self.skeleton.placing.get(body.solid)
        if joint and joint.turns and not any(body.inertia):
            self.page.shape(circle(at, 8), color, tint=0.45)
            return 8
        self.page.shape(circle(at, 5), color, 1.3)
        for start in (0, np.pi):
            self.page.wash([at, *(at + 5 * np.exp(1j * (start + np.linspace(0, np.pi / 2, 4))))], color, 1)
        return 5

    def _vector(self, solid: str, axis: int, position: np.ndarray, is_optional: bool = False) -> None:
        """It goes past whatever lies on its line. One that is optional is left out if it shows elsewhere."""
        lens, name, way = self.lens, self.skeleton.unit_tex(solid, axis), self.placed.axes[solid][:, axis]
        copies, start = self._vectors.get(name, []), lens.pixels(position)
        if lens.is_end_on(way) or (is_optional and copies):
            return
        held = [lens.pixels(point) for point in self.placed.points.values()]
        held += [
            end
            for seat in self.drawn.seats
            for end in (seat.ends[0] + 8 * seat.axis, seat.ends[1] - 8 * seat.axis)
        ]
        for center, plane, radius in map(self.drawn.rim, self.drawn.wheels):
            held += [center + way * (radius - 12)] * bool(abs(np.cross(*plane) @ way) < 0.1)
        reaches = [(p - start) @ way for p in held if np.linalg.norm(np.cross(p - start, way)) < 1]
        shortening = max(0.6, float(abs(lens(way))))
        length = max(
            VECTOR * (1 if lens.is_flat else 1.2) / shortening, max(reaches, default=0) + BEYOND / shortening
        )
        for i, (other, _, other_length, color) in enumerate(copies):
            if np.linalg.norm(np.cross(other - start, way)) < 1:
                ahead = float((other - start) @ way)
                copies[i] = (
                    start + way * min(0, ahead),
                    way,
                    max(length, ahead + other_length) - min(0, ahead),
                    color,
                )
                return
        owner = name[name.index("_{") + 2 : -1]
        color = "muted" if owner in self.skeleton.still else self.skeleton.colors[owner]
        self._vectors[name] = [*copies, (start, way, length, color)]

    def _sides(self, joint: Joint) -> tuple[np.ndarray, np.ndarray]:
        """The angle's two sides: the vector along which the solid reaches out, and the one that it left."""
        placed, origin, axis = self.placed, self.placed.origins[joint.second], letter_of(joint.axis)
        if axis is None:
            first = across(axis_of(joint, placed), placed.axes[joint.first])[0]
            return first, placed.axes[joint.second] @ placed.axes[joint.first].T @ first
        reach = np.zeros(3)
        for arm in (arm for arm in self.skeleton.arms if arm.solid == joint.second):
            slide = arm.part.axis if isinstance(arm.part, Joint) and not arm.part.turns else (0, 0, 0)
            reach += [placed.value(a) + 1e-9 * bool(b) for a, b in zip(arm.at, slide, strict=True)]
        letter = max([(axis + 1) % 3, (axis + 2) % 3], key=lambda i: abs(reach[i]))
        # A pendulum hangs along −y: its angle is marked there, between two lines with no name.
        hangs = reach[letter] < 0 and placed.axes[joint.first][:, letter] @ self.drawn.down < -0.9
        sides = [
            placed.axes[solid][:, letter] * (-1 if hangs else 1) for solid in (joint.first, joint.second)
        ]
        if hangs:
            start = self.lens.pixels(origin)
            self.page.line(
                self.lens(np.array([start, start + 85 * sides[0]])), "muted", 0.9, True, dashes=DASHES
            )
        if self.skeleton.side is None:
            for solid in (joint.first, joint.second)[bool(hangs) :]:
                self._vector(solid, letter, origin)
        return sides[0], sides[1]

    def _angle(self, joint: Joint, first: np.ndarray, second: np.ndarray) -> None:
        lens, axis = self.lens, axis_of(joint, self.placed)
        center, text = lens.pixels(self.placed.origins[joint.second]), Text(tex_of(joint.by), 15)
        angle = float(np.remainder(self.placed.value(joint.by) + np.pi, 2 * np.pi) - np.pi)
        if self.skeleton.side is not None:
            self.around(center, axis, text, ANGLE, 1)
            return
        if letter_of(joint.axis) is None:
            for way in (first, second):
                self.page.line(lens(np.array([center, center + 60 * way])), "muted", 0.9, True, dashes=DASHES)
            self.page.arrow(lens(np.array([center, center + 70 * axis])), "muted", 0.9, under=True)
            self.label(
                UNIT, Text(self.skeleton.axis_tex(joint), 15, "muted"), [lens(center + 70 * axis)], lens(axis)
            )
        plane, turn = np.array([first, np.cross(axis, first)]), np.linspace(0, angle, 5 + int(8 * abs(angle)))
        radii = (26, 32, 40, 48) if abs(angle) > 1.2 else (48, 42, 54, 36) if lens.is_flat else (60, 52, 68)
        arcs = [lens(ring(center, plane, radius, turn)) for radius in radii]
        middle = len(turn) // 2
        outward = heading(complex(arcs[0][middle] - lens(center)))
        arc = min(
            arcs,
            key=lambda arc: round(
                self.page.crossing(arc[1:-1]) / 3
                + self.page.crowding(arc[middle] + 11 * outward, text.half) / 3
            ),
        )
        self.page.arrow(arc, "ink", 0.9)
        self.label(ANGLE, text, [arc[middle]], outward)

    def _corners(self, arm: Arm) -> list[tuple[int, np.ndarray]]:
        """The ends of an arm's legs, in the order that best follows what is drawn."""
        origin, basis = self.placed.origins[arm.solid], self.placed.axes[arm.solid]
        axes = [axis for axis in range(3) if arm.at[axis] != 0]

        def path(order: Sequence[int]) -> list[tuple[int, np.ndarray]]:
            legs = [basis[:, axis] * self.placed.value(arm.at[axis]) for axis in order]
            return list(zip([0, *order], np.cumsum([origin, *legs], axis=0), strict=True))

        orders = [axes[i:] + axes[:i] for i in range(len(axes))] if axes[1:] else []
        corners = max(
            map(path, [*orders, *(order[::-1] for order in orders)]),
            default=path(axes),
            key=lambda each: self.page.crossing([self.lens.at(p) for _, p in each]),
        )
        if arm.solid in self.skeleton.still and axes:
            self.page.line(
                [self.lens.at(p) for _, p in corners], "muted", 0.7, under=True, dashes=AXIS_DASHES
            )
        return corners

    def _dimension(
        self, start: np.ndarray, end: np.ndarray, solid: str, length: sp.Expr, is_signed: bool = False
    ) -> None:
        lens, page = self.lens, self.page
        ends, text = (
            np.array([lens.at(start), lens.at(end)]),
            Text(tex_of(length), 15 if is_signed else 14, "ink" if is_signed else "muted"),
        )
        if abs(ends[1] - ends[0]) < 6:
            return
        along = heading(ends[1] - ends[0])
        seen = [] if lens.is_flat else [heading(complex(way)) for way in lens(self.placed.axes[solid].T)]
        sides = [way for way in seen if abs((way / along).imag) > 0.5] or [1j * along]

        def cost(shift: complex) -> float:
            spot = ends.mean() + shift + heading(shift) * 11
            stems = sum(page.crossing([end + 0.5 * shift, end + shift]) for end in ends)
            return (
                page.crossing(ends + shift)
                + 0.3 * stems
                + 0.7 * page.crowding(spot, text.half)
                + 0.13 * abs(shift)
            )

        shift = min(
            (gap * sign * side for gap in (22, 34, 48, 64) for side in sides for sign in (-1, 1)), key=cost
        )
        for tip in ends:
            page.line([tip + 5 * heading(shift), tip + shift + 4 * heading(shift)], "muted", 0.5, under=True)
        page.arrow(ends + shift, text.color, 0.8, under=True, both=not is_signed)
        normal = 1j * along * np.sign((shift / along).imag)
        anchors = [ends[0] + shift + (ends[1] - ends[0]) * share for share in (0.5, 0.4, 0.6, 0.3, 0.7)]
        page.label(text, anchors, normal)

    def _radius(self, wheel: Wheel) -> None:
        (center, plane, radius), length = self.drawn.rim(wheel), wheel.radius
        middle, axis = complex(self.lens(center)), np.cross(*plane)
        if self.lens.is_flat and not self.lens.is_end_on(axis):
            start = center / self.lens.scale + self.lens.middle
            self._dimension(
                start, start + np.cross(axis, self.lens.screen[2]) * radius / self.lens.scale, GROUND, length
            )
            return
        text = Text(tex_of(length), 14, self.skeleton.colors[wheel.solid])
        tips = [
            tip
            for tip in self.lens(ring(center, plane, radius, np.linspace(2, 8, 15)))
            if abs(tip - middle) > 0.7 * radius
        ]
        tip = min(
            tips,
            key=lambda tip: (
                self.page.crossing([middle, tip])
                + self.page.crowding(middle + 0.6 * (tip - middle), 12 + 12j) / 2
            ),
        )
        self.page.arrow([middle, tip], text.color, 0.7, under=True)
        self.label(LENGTH, text, [middle + share * (tip - middle) for share in (0.6, 0.75, 0.45, 1)])

    def _number(self, solid: str, outlines: Sequence[np.ndarray]) -> None:
        """In a ring, tied to the solid."""
        color, longest = self.skeleton.colors[solid], sorted(map(dotted, outlines), key=len, reverse=True)[:3]
        anchors = [line[int(share * (len(line) - 1))] for line in longest for share in (0.6, 0.35, 0.8, 0.15)]
        text = Text(rf"\mathbf{{{solid}}}", 12, color)
        half = complex(max(8.5, text.half.real + 4), 8.5)
        center, anchor, _ = self.page.spot(half, anchors, clear=6)
        self.page.line([anchor, center], color, 0.7)
        unit = circle(0, 8.5) / 8.5
        self.page.shape(center + half.real * unit.real + 1j * half.imag * unit.imag, color, 0.9)
        self.page.write(text, center)
        self.page.keep(center, half)
