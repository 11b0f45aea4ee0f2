"""A live mechanism, built part by part."""

import math
from collections.abc import Iterator

import numpy as np
import sympy as sp

from ... import scene as sc
from ...mechanisms.parts import Body, Joint, Mark, Spring
from ...mechanisms.placing import Placement
from ._kits import TURN, Flat, Solid, Teeth
from ._skeleton import Road, Wheel, axis_of, letter_of, seat_of
from ._stage import Stage

FEWEST_TEETH, MOST_TEETH = 10, 90


class Machine:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.skeleton, self.placed, self.size = stage, stage.skeleton, stage.placed, stage.size
        self.kit = Flat(stage.size) if stage.is_flat else Solid(stage.size)
        self.colors, self.start = self.skeleton.colors, stage.trial.start
        self.wheels = list({wheel[:2] + wheel[4:]: wheel for wheel in self.skeleton.wheels}.values())
        self._teeth: dict[tuple[object, ...], Teeth] = {}
        self._pitch = self._usual_pitch()

    def shapes(self) -> sc.Drawing:
        """In the plane, from back to front."""
        pivots = [joint for joint in self.skeleton.joints if joint.kind == "pivot"]
        sliders = [joint for joint in self.skeleton.joints if not joint.turns]
        self._mesh()
        roads = list(map(self._road, self.skeleton.roads))
        return [
            [self._wheel(wheel) for wheel in sorted(self.wheels, key=lambda w: -self.start.value(w.radius))],
            [self._flywheel(body) for body in self.skeleton.bodies],
            [self._stand(joint) for joint in pivots if joint.first in self.skeleton.still],
            roads,
            list(self._belts()),
            [self._rail(joint) for joint in sliders],
            [self._thread(joint) for joint in self.skeleton.joints if joint.pitch != 0],
            [self._spring(part) for part in self.skeleton.parts if isinstance(part, Spring)],
            [self.kit.block(seat_of(j, self.placed), self.frame(j), self.colors[j.second]) for j in sliders],
            [
                self.kit.bars(self.arms(solid), self.colors[solid])
                for solid in self.skeleton.placing
                if solid not in self.skeleton.still
            ],
            [self._mass(body) for body in self.skeleton.bodies if body.mass != 0],
            [self._pivot(joint) for joint in pivots],
        ]

    def frame(self, joint: Joint, solid: str | None = None) -> np.ndarray:
        """Three unit vectors of a solid, by default the joint's first. The last is the joint's axis."""
        if (letter := letter_of(joint.axis)) is None:
            axis = np.array([self.start.value(component) for component in joint.axis])
            first = np.cross(np.array(joint.axis), np.eye(3, dtype=int)[abs(axis).argmin()])
            first = first / sp.sqrt(first @ first)
            own = np.column_stack([first, np.cross(np.array(joint.axis), first), joint.axis])
        else:
            sign = int(joint.axis[letter])
            own = np.eye(3, dtype=int)[:, [(letter + 1) % 3, (letter + 2) % 3, letter]] * [1, sign, sign]
        return self.stage.named(self.placed.axes[solid or joint.first] @ own)

    def arms(self, solid: str) -> list[list[np.ndarray]]:
        """From its origin to each point that it holds: along its joint's axis first."""
        first = letter_of(self.skeleton.placing[solid].axis) or 0
        lines = []
        for at in dict.fromkeys(arm.at for arm in self.skeleton.arms if arm.solid == solid and any(arm.at)):
            order = [i % 3 for i in range(first, first + 3) if at[i % 3] != 0]
            corners = [
                [at[i] if i in order[:count] else sp.S.Zero for i in range(3)]
                for count in range(len(order) + 1)
            ]
            lines.append([self.placed.place(solid, corner) for corner in corners])
        return lines

    def _back(self, joint: Joint) -> sp.Expr:
        """How far a bearing steps back along its axis, to leave its point to a wheel or to the next joint."""
        if self.stage.is_flat or joint in self.skeleton.closing:
            return sp.S.Zero
        later = [
            j for j in self.skeleton.placing.values() if j.first == joint.second and j.moves and not any(j.at)
        ]
        bodies = [
            body for body in self.skeleton.bodies if body.solid == joint.second and not any(body.center)
        ]
        if later:
            return (3.4 + max(self._back(j) / self.size for j in later)) * self.size
        has_wheel = any(w.solid == joint.second for w in self.wheels) or any(map(self._is_rotor, bodies))
        return 3 * self.size if has_wheel else sp.S.Zero

    def _pivot(self, joint: Joint) -> sc.Drawing:
        at, frame, back = seat_of(joint, self.placed), self.frame(joint), self._back(joint)
        drawn = [self.kit.pivot(at, frame, self.colors[joint.first], self.colors[joint.second], back)]
        parent = self.skeleton.placing.get(joint.first)
        if (
            back != 0 and parent and parent.moves and not any(joint.at)
        ):  # a bracket, around their common point
            foot = at - (self._back(parent) - 2 * self.size) * axis_of(parent, self.placed)
            step = -back * frame[:, 2]
            drawn.append(self.kit.bars([[foot, foot + step, at + step]], self.colors[joint.first]))
        return drawn

    def _stand(self, joint: Joint) -> sc.Drawing:
        return self.kit.stand(
            seat_of(joint, self.placed) - self._back(joint) * axis_of(joint, self.placed), self.frame(joint)
        )

    def _travel(self, joint: Joint) -> tuple[np.ndarray, np.ndarray]:
        """The ends of a slide, a little past the furthest that its block goes."""

        def slide(placed: Placement) -> sp.Expr:
            return (seat_of(joint, placed) - placed.place(joint.first, joint.at)) @ axis_of(joint, placed)

        least, most = self.stage.span(slide)
        if joint.first not in self.skeleton.still:
            least, most = sp.Min(least, 3 * self.size), sp.Max(most, -3 * self.size)
        if any(isinstance(part, Spring) and part.on == joint.by for part in self.skeleton.parts):
            least -= 3 * self.size  # room for the coils
        start, axis = self.placed.place(joint.first, joint.at), axis_of(joint, self.placed)
        return self.stage.named(start + (least - 3 * self.size) * axis), self.stage.named(
            start + (most + 3 * self.size) * axis
        )

    def _rail(self, joint: Joint) -> sc.Drawing:
        if any(
            road.solid == joint.second or road.wheel.shaft.first == joint.second
            for road in self.skeleton.roads
        ):
            return []
        return self.kit.rail(*self._travel(joint), self.frame(joint), self.colors[joint.first])

    def _thread(self, joint: Joint) -> sc.Drawing:
        """It turns with the screw, and its pitch is the true one where that can be seen."""
        (start, end), frame = self._travel(joint), self.frame(joint)
        hand = sp.sign(joint.pitch)
        length = sp.sqrt((end - start) @ (end - start))
        angle = self.stage.name(hand * sp.Min(30, length / abs(joint.pitch))) * TURN
        helix = (
            start
            + (end - start) * sc.u
            + 0.6 * self.size * (frame[:, 0] * sp.cos(angle) + frame[:, 1] * sp.sin(angle))
        )
        color = self.colors[joint.first]
        nut = (
            []
            if joint in self.skeleton.closing
            else self.kit.block(
                seat_of(joint, self.placed), self.frame(joint, joint.second), self.colors[joint.second]
            )
        )
        return (
            self.kit.bars([[self.placed.place(joint.first, joint.at), end]], color),
            sc.Path([helix], 301, color=color),
            nut,
        )

    def _is_rotor(self, body: Body) -> bool:
        """It turns about its own centre, and nothing else gives it a shape."""
        joint = self.skeleton.placing[body.solid]
        if (
            joint.kind != "pivot"
            or not any(body.inertia)
            or any(wheel.solid == body.solid for wheel in self.wheels)
        ):
            return False
        reaches = [arm.at for arm in self.skeleton.arms if arm.solid == body.solid]
        carries = any(other.first == body.solid and other.pitch == 0 for other in self.skeleton.joints)
        return not carries and not any(any(np.cross(np.array(at), np.array(joint.axis))) for at in reaches)

    def _flywheel(self, body: Body) -> sc.Drawing:
        if not self._is_rotor(body):
            return []
        frame = self.frame(self.skeleton.placing[body.solid], body.solid)
        return self.kit.wheel(
            self.placed.points[body.point], frame, 4.5 * self.size, self.colors[body.solid], None
        )

    def _mass(self, body: Body) -> sc.Drawing:
        """A centre that lies at a joint, or within a wheel, has a shape already."""
        if not any(body.center) or self._is_rotor(body):
            return []
        at = self.placed.points[body.point]
        is_inside = any(arm.solid == body.solid and isinstance(arm.part, Joint) for arm in self.skeleton.arms)
        if is_inside and any(body.inertia):
            return []
        return self.kit.mass(
            at,
            self.placed.axes[body.solid],
            self.colors[body.solid],
            self.stage.is_flat or not any(body.inertia),
        )

    def _wheel(self, wheel: Wheel) -> sc.Drawing:
        center, teeth = self.stage.named(wheel.center(self.placed)), self._teeth.get(wheel[:2] + wheel[4:])
        drawn = self.kit.wheel(
            center,
            self.frame(wheel.shaft, wheel.solid),
            wheel.radius,
            self.colors[wheel.solid].replace("ink", "muted"),
            teeth,
        )
        if self.stage.is_flat or wheel.solid in self.skeleton.still:
            return drawn
        return drawn, self.kit.bars([[self.placed.origins[wheel.solid], center]], self.colors[wheel.solid])

    def _usual_pitch(self) -> float:
        """Per radian: the one that best divides every radius."""
        radii = np.array([self.start.value(wheel.radius) for wheel in self.wheels] or [1])
        pitches = np.maximum(
            radii.min() / np.arange(FEWEST_TEETH, 2 * FEWEST_TEETH), radii.max() / MOST_TEETH
        )
        return min(
            pitches, key=lambda pitch: round(float(abs(radii / pitch - np.round(radii / pitch)).max()), 2)
        )

    def _mesh(self) -> None:
        for drive, pair in self.skeleton.drives.items():
            if drive.point:
                first, second = pair[:: -1 if pair[1][:2] + pair[1][4:] in self._teeth else 1]
                distance = np.linalg.norm(first.center(self.start) - second.center(self.start))
                rings = [distance < self.start.value(wheel.radius) for wheel in (first, second)]
                rings = [
                    rings[0] and self.start.value(first.radius - second.radius) > 0,
                    rings[1] and self.start.value(second.radius - first.radius) > 0,
                ]
                phase = self._cut(first, drive.point, 0, rings[0])
                # A ring's outline follows its pinion's; two pinions put a tooth in a gap.
                self._cut(second, drive.point, phase if any(rings) else math.pi - phase, rings[1])

    def _cut(self, wheel: Wheel, contact: str, phase: float, is_ring: bool) -> float:
        """Teeth with this `phase` at the contact, unless the wheel has some. Returns their phase there."""
        own = np.array(
            sp.Matrix(self.frame(wheel.shaft, wheel.solid))
            .xreplace(self.stage.definitions)
            .applyfunc(self.start.value),
            float,
        )
        x, y, _ = self.stage.turn @ (self.start.points[contact] - wheel.center(self.start)) @ own
        usual, smallest = (
            max(3, round(self.start.value(wheel.radius) / self._pitch)),
            min(self.wheels, key=lambda w: self.start.value(w.radius)),
        )
        pitch = smallest.radius * self._pitch / self.start.value(smallest.radius)
        count = self.stage.name(sp.floor(wheel.radius / pitch + 0.5))
        made = Teeth(count, usual, usual * math.atan2(y, x) - phase, self.stage.name(1.15 * pitch), is_ring)
        return usual * math.atan2(y, x) - self._teeth.setdefault(wheel[:2] + wheel[4:], made).phase

    def _belts(self) -> Iterator[sc.Drawing]:
        for drive, (first, second) in self.skeleton.drives.items():
            if not drive.point:
                a, b = (self.stage.named(wheel.center(self.placed)) for wheel in (first, second))
                distance = self.stage.name(sp.sqrt((b - a) @ (b - a)))
                along, cosine = (b - a) / distance, (first.radius - second.radius) / distance
                side = np.cross(axis_of(first.shaft, self.placed), along) * sp.sqrt(sp.Max(0, 1 - cosine**2))
                for way in (along * cosine + side, along * cosine - side):
                    yield sc.Path([a + first.radius * way, b + second.radius * way], width=3)

    def _road(self, road: Road) -> sc.Drawing:
        wheel, placed = road.wheel, self.placed

        def along(placed: Placement) -> np.ndarray:
            return np.cross(placed.vector(road.solid, road.normal), axis_of(wheel.shaft, placed))

        def reached(placed: Placement) -> sp.Expr:
            return (placed.points[road.contact] - placed.origins[road.solid]) @ along(placed)

        (least, most), normal = self.stage.span(reached), placed.vector(road.solid, road.normal)
        zero, way = placed.points[road.contact] - reached(placed) * along(placed), along(placed)
        least, most = sp.Min(least - wheel.radius, 0), sp.Max(most + wheel.radius, 0)
        start = self.stage.named(zero + least * way)
        if road.solid in self.skeleton.still or wheel.shaft.first not in self.skeleton.still:
            return self.kit.road(start, self.stage.named(zero + most * way), normal)
        phase = self._cut(wheel, road.contact, 0, False)
        teeth = self._teeth[wheel[:2] + wheel[4:]]
        run = (least + (most - least) * sc.u - reached(self.start)) * teeth.count / wheel.radius
        top = -teeth.height * sp.tanh(2.2 * sp.cos(run + phase))
        return self.kit.rack(start, way, normal, most - least, top, 600, self.colors[road.solid])

    def _spring(self, spring: Spring) -> sc.Drawing:
        joint = next((joint for joint in self.skeleton.joints if joint.by == spring.on), None)
        if joint and joint.turns:
            frame, turn = self.frame(joint), (2.25 * 2 * sp.pi + joint.by) * sc.u
            spiral = (frame[:, 0] * sp.cos(turn) + frame[:, 1] * sp.sin(turn)) * self.size * (2.6 - 2 * sc.u)
            return (
                sc.Path([seat_of(joint, self.placed) + spiral], 73, width=1.2) if spring.damping == 0 else []
            )
        if joint:
            side = (
                self.frame(joint)[:, 0]
                if not self.stage.is_flat
                else np.cross([0, 0, 1], axis_of(joint, self.placed))
            )
            start = self._travel(joint)[0]
            end = seat_of(joint, self.placed) - 2.2 * self.size * axis_of(joint, self.placed)
            anchors = [start] * (joint.first in self.skeleton.still)
        else:
            (start, end), side = (self.placed.points[name] for name in spring.on), np.array([0, 0, 1])
            marks = [
                part
                for part in self.skeleton.parts
                if isinstance(part, Mark) and part.solid in self.skeleton.still
            ]
            anchors = [self.placed.points[mark.point] for mark in marks if mark.point in spring.on]
            side = self.stage.named(
                _across(end - start, side if self.stage.is_flat else np.array([0.5, 0.62, 0.6]))
            )
        mates = [part for part in self.skeleton.parts if isinstance(part, Spring) and part.on == spring.on]
        shift = side * self.size * 1.6 * (mates.index(spring) - (len(mates) - 1) / 2)
        start, end = self.stage.named(start + shift), self.stage.named(end + shift)
        if spring.damping == 0:
            return self.kit.spring(start, end, side), [self.kit.anchor(at) for at in anchors]
        barrel = [start + (end - start) * share for share in (0.15, 0.55)]
        return (
            sc.Path([start, end], width=2),
            sc.Path(barrel, width=8, color="muted"),
            [self.kit.anchor(at) for at in anchors],
        )


def _across(vector: np.ndarray, other: np.ndarray) -> np.ndarray:
    side = np.cross(other, vector)
    return side / sp.sqrt(side @ side + 1e-30)
