"""The unit vectors of a kinematic diagram, and each angle between the two that define it."""

from typing import NamedTuple

import numpy as np

from ...mechanisms.parts import Joint
from ..graphs._sheet import Text
from ._notes import ANGLE, UNIT, Notes
from ._page import DASHES, heading
from ._skeleton import GROUND, axis_of, letter_of, tex_of
from ._symbols import across, ring

SHORTEST, BEYOND = 64, 34  # pixels: a unit vector, and how far one goes past a point on its line


class Ray(NamedTuple):
    """In pixels, in space."""

    start: np.ndarray
    way: np.ndarray
    length: float
    color: str


class Bases:
    def __init__(self, notes: Notes) -> None:
        self.notes, self.page, self.lens = notes, notes.page, notes.lens
        self.skeleton, self.placed = notes.skeleton, notes.placed
        self._rays: dict[str, list[Ray]] = {}

    def draw(self) -> None:
        joints, origins = self.skeleton.placing.values(), self.placed.origins
        for axis in range(3):
            self._add(GROUND, axis, origins[GROUND])
        angles = {joint: self._first_side(joint) for joint in joints if joint.turns and joint.by != 0}
        for joint in joints:
            if joint.moves and (letter := letter_of(joint.axis)) is not None:
                self._add(joint.first, letter, origins[joint.second], is_optional=self.lens.is_flat)
            elif joint.moves:
                ray = Ray(self.lens.pixels(origins[joint.second]), axis_of(joint, self.placed), 70, "muted")
                self._rays[self.skeleton.axis_tex(joint)] = [ray]
        for arm in self.skeleton.arms:
            for axis in (i for i in range(3) if arm.at[i] != 0):
                self._add(arm.solid, axis, origins[arm.solid], is_optional=True)
        lines = [(name, self._cleared(ray), ray.color) for name, rays in self._rays.items() for ray in rays]
        for name, line, color in lines:
            self.page.arrow(line, color, 0.9, under=True)
            self.notes.label(UNIT, Text(name, 15, color), [line[1]], line[1] - line[0])
        for joint, side in angles.items():
            self._angle(joint, side)

    def _add(self, solid: str, axis: int, position: np.ndarray, is_optional: bool = False) -> None:
        """An optional vector is left out if it shows elsewhere. Two on one line become one."""
        name, way = self.skeleton.unit_tex(solid, axis), self.placed.axes[solid][:, axis]
        rays, start = self._rays.get(name, []), self.lens.pixels(position)
        if self.lens.is_end_on(way) or (is_optional and rays):
            return
        length = self._length(start, way)
        for i, ray in enumerate(rays):
            if np.linalg.norm(np.cross(ray.start - start, way)) < 1:
                ahead = float((ray.start - start) @ way)
                back = min(0, ahead)
                rays[i] = ray._replace(
                    start=start + way * back, length=max(length, ahead + ray.length) - back
                )
                return
        owner = self.skeleton.owner(solid, axis)
        color = "muted" if owner in self.skeleton.still else self.skeleton.colors[owner]
        self._rays[name] = [*rays, Ray(start, way, length, color)]

    def _length(self, start: np.ndarray, way: np.ndarray) -> float:
        """Past the points on its line, and out of the wheel at whose centre it starts."""
        drawn, shortening = self.notes.drawn, max(0.6, float(abs(self.lens(way))))
        held = [self.lens.pixels(point) for point in self.placed.points.values()]
        for center, plane, radius in map(drawn.rim, drawn.wheels):
            if abs(np.cross(*plane) @ way) < 0.1:
                held.append(center + way * (radius - 12))
        offsets = np.array(held) - start
        reaches = (offsets @ way)[np.linalg.norm(np.cross(offsets, way), axis=1) < 1]
        shortest = SHORTEST * (1 if self.lens.is_flat else 1.2)
        return max(shortest / shortening, reaches.max(initial=0) + BEYOND / shortening)

    def _cleared(self, ray: Ray) -> np.ndarray:
        """On the page, and long enough for its head to leave what it runs along."""
        start, tip = self.lens(np.array([ray.start, ray.start + ray.way * ray.length]))
        way = heading(tip - start)
        tips = (tip + way * more for more in range(0, 220, 8))
        return np.array(
            [start, next((t for t in tips if self.page.crossing([t - 12 * way, t + 8 * way]) < 1), tip)]
        )

    def _first_side(self, joint: Joint) -> np.ndarray:
        """The angle starts from the vector along which its solid reaches out, before it turns."""
        placed, origin, axis = self.placed, self.placed.origins[joint.second], letter_of(joint.axis)
        if axis is None:
            first = across(axis_of(joint, placed), placed.axes[joint.first])[0]
            self._dashed(origin, first)
            self._dashed(origin, placed.axes[joint.second] @ placed.axes[joint.first].T @ first)
            return first
        reach = np.zeros(3)
        for arm in (arm for arm in self.skeleton.arms if arm.solid == joint.second):
            slide = arm.part.axis if isinstance(arm.part, Joint) and not arm.part.turns else (0, 0, 0)
            reach += [placed.value(a) + 1e-9 * bool(b) for a, b in zip(arm.at, slide, strict=True)]
        letter = max([(axis + 1) % 3, (axis + 2) % 3], key=lambda i: abs(reach[i]))
        first = placed.axes[joint.first][:, letter]
        # A pendulum hangs along −y: its angle is marked there, from a line with no name.
        if reach[letter] < 0 and first @ self.notes.drawn.down < -0.9:
            self._dashed(origin, -first)
            self._add(joint.second, letter, origin)
            return -first
        if self.skeleton.side is None:
            self._add(joint.first, letter, origin)
            self._add(joint.second, letter, origin)
        return first

    def _dashed(self, position: np.ndarray, way: np.ndarray) -> None:
        start = self.lens.at(position)
        self.page.line([start, start + 80 * complex(self.lens(way))], "muted", 0.9, under=True, dashes=DASHES)

    def _angle(self, joint: Joint, first: np.ndarray) -> None:
        lens, page, axis = self.lens, self.page, axis_of(joint, self.placed)
        center, text = lens.pixels(self.placed.origins[joint.second]), Text(tex_of(joint.by), 15)
        if self.skeleton.side is not None:
            self.notes.around(center, axis, text, ANGLE, 1)
            return
        angle = float(np.remainder(self.placed.value(joint.by) + np.pi, 2 * np.pi) - np.pi)
        plane, turn = np.array([first, np.cross(axis, first)]), np.linspace(0, angle, 5 + int(8 * abs(angle)))
        radii = (48, 42, 54, 36, 30) if lens.is_flat else (60, 52, 68)
        arcs = [lens(ring(center, plane, r, turn)) for r in ((26, 32, 40, 48) if abs(angle) > 1.2 else radii)]
        middle = len(turn) // 2
        outward = heading(complex(arcs[0][middle] - lens(center)))

        def clutter(arc: np.ndarray) -> int:
            return round(
                (page.crossing(arc[1:-1]) + page.crowding(arc[middle] + 11 * outward, text.half)) / 3
            )

        arc = min(arcs, key=clutter)
        page.arrow(arc, "ink", 0.9)
        self.notes.label(ANGLE, text, [arc[middle]], outward)
