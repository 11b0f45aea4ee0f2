"""A live mechanism, built part by part."""

import numpy as np
import sympy as sp

from ... import scene as sc
from ...mechanisms.parts import Body, Joint, Spring
from ...mechanisms.placing import Placement
from ._gearing import Gearing
from ._kits import TURN
from ._skeleton import axis_of, letter_of, seat_of
from ._stage import Stage, least_of, most_of

MOST_THREADS = 30


class Machine:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.skeleton, self.placed, self.size = stage, stage.skeleton, stage.placed, stage.size
        self.kit, self.colors = stage.kit, stage.skeleton.colors

    def shapes(self) -> sc.Drawing:
        """In the plane, from back to front."""
        skeleton, kit = self.skeleton, self.kit
        pivots = [joint for joint in skeleton.joints if joint.kind == "pivot"]
        # A rack, or a cart on its wheels, needs no rail.
        racks = {road.solid for road in skeleton.roads if skeleton.is_rack(road)}
        carts = {road.wheel.shaft.first for road in skeleton.roads}
        sliders = [joint for joint in skeleton.joints if not joint.turns and joint.second not in racks]
        moving = [solid for solid in skeleton.placing if solid not in skeleton.still]
        return [
            Gearing(self.stage).shapes(),
            [self._flywheel(body) for body in skeleton.bodies if skeleton.is_rotor(body.solid)],
            [self._stand(joint) for joint in pivots if joint.first in skeleton.still],
            [self._rail(joint) for joint in sliders if joint.second not in carts],
            [self._thread(joint) for joint in skeleton.joints if joint.pitch != 0],
            [self._spring(part) for part in skeleton.parts if isinstance(part, Spring)],
            [self._block(joint) for joint in sliders],
            [kit.bars(self.arms(solid), self.colors[solid]) for solid in moving],
            [self._mass(body) for body in skeleton.bodies if body.mass != 0],
            [self._pivot(joint) for joint in pivots],
        ]

    def arms(self, solid: str) -> list[list[np.ndarray]]:
        """From its origin to each point that it holds: along its joint's axis first."""
        first = letter_of(self.skeleton.placing[solid].axis) or 0
        lines = []
        for at in dict.fromkeys(arm.at for arm in self.skeleton.arms if arm.solid == solid and any(arm.at)):
            corner, line = [sp.S.Zero] * 3, [self.placed.origins[solid]]
            for axis in (i % 3 for i in range(first, first + 3) if at[i % 3] != 0):
                corner[axis] = at[axis]
                line.append(self.placed.place(solid, corner))
            lines.append(line)
        return lines

    def _past_thread(self, joint: Joint) -> sp.Expr:
        """How far back along a pivot's axis the thread of its screw begins."""
        screws = [each for each in self.skeleton.joints if each.first == joint.second and each.pitch != 0]
        origin, axis = self.placed.origins[joint.second], axis_of(joint, self.placed)
        return most_of([0, *((origin - end) @ axis for screw in screws for end in self._travel(screw))])

    def _back(self, joint: Joint) -> sp.Expr:
        """How far a bearing steps back along its axis, to leave its point to a wheel or to the next joint."""
        skeleton, solid = self.skeleton, joint.second
        if self.stage.is_flat or joint in skeleton.closing:
            return sp.S.Zero
        later = [j for j in skeleton.placing.values() if j.first == solid and j.moves and not any(j.at)]
        if later:
            return 3.4 * self.size + most_of(map(self._back, later))
        is_centered = any(body.solid == solid and not any(body.center) for body in skeleton.bodies)
        if any(wheel.solid == solid for wheel in skeleton.wheels) or (
            is_centered and skeleton.is_rotor(solid)
        ):
            return self.stage.name(2.6 * self.size + self._past_thread(joint))
        return self.stage.name(self._past_thread(joint))

    def _pivot(self, joint: Joint) -> sc.Drawing:
        at, frame, back = seat_of(joint, self.placed), self.stage.frame(joint), self._back(joint)
        drawn = self.kit.pivot(at, frame, self.colors[joint.first], self.colors[joint.second], back)
        parent = self.skeleton.placing.get(joint.first)
        if back == 0 or not parent or not parent.moves or any(joint.at):
            return drawn
        # A bracket, around the point that the two joints share.
        foot, step = (
            at - (self._back(parent) - 2 * self.size) * axis_of(parent, self.placed),
            -back * frame[:, 2],
        )
        return drawn, self.kit.bars([[foot, foot + step, at + step]], self.colors[joint.first])

    def _stand(self, joint: Joint) -> sc.Drawing:
        """A pendulum hangs from it."""
        start, up = self.stage.trial.start, self.skeleton.screen(self.skeleton.normal)[1]
        arms = [start.vector(joint.first, arm.at) for arm in self.skeleton.arms if arm.solid == joint.second]
        hangs = any(self.skeleton.mechanism.gravity) and sum(arm @ up for arm in arms) < 0
        at = seat_of(joint, self.placed) - self._back(joint) * axis_of(joint, self.placed)
        return self.kit.stand(at, 1 if hangs else -1)

    def _travel(self, joint: Joint) -> tuple[np.ndarray, np.ndarray]:
        """The ends of a slide, a little past the furthest that its block goes."""

        def slide(placed: Placement) -> sp.Expr:
            return (seat_of(joint, placed) - placed.place(joint.first, joint.at)) @ axis_of(joint, placed)

        least, most = self.stage.span(slide)
        has_spring = any(isinstance(part, Spring) and part.on == joint.by for part in self.skeleton.parts)
        least, most = least - (5 if has_spring else 3) * self.size, most + 3 * self.size
        if joint.first not in self.skeleton.still:
            least, most = least_of([least, 0]), most_of([most, 0])
        start, axis = self.placed.place(joint.first, joint.at), axis_of(joint, self.placed)
        return self.stage.named(start + least * axis), self.stage.named(start + most * axis)

    def _rail(self, joint: Joint) -> sc.Drawing:
        return self.kit.rail(*self._travel(joint), self.stage.frame(joint), self.colors[joint.first])

    def _block(self, joint: Joint) -> sc.Drawing:
        frame = self.stage.frame(joint, joint.second if joint.turns else joint.first)
        return self.kit.block(seat_of(joint, self.placed), frame, self.colors[joint.second])

    def _thread(self, joint: Joint) -> sc.Drawing:
        """It turns with the screw, and its pitch is the true one where that can be seen."""
        (start, end), (first, second, axis) = self._travel(joint), self.stage.frame(joint).T
        turns = least_of([MOST_THREADS, (end - start) @ axis / abs(joint.pitch)])
        angle = self.stage.name(sp.sign(joint.pitch) * turns) * TURN
        helix = (
            start + (end - start) * sc.u + 0.6 * self.size * (first * sp.cos(angle) + second * sp.sin(angle))
        )
        return (
            self.kit.bars([[start, end]], self.colors[joint.first]),
            sc.Path([helix], 10 * MOST_THREADS + 1, width=1),
            [] if joint in self.skeleton.closing else self._block(joint),
        )

    def _flywheel(self, body: Body) -> sc.Drawing:
        joint = self.skeleton.placing[body.solid]
        frame = self.stage.frame(joint, body.solid)
        center = self.placed.points[body.point] - self.stage.name(self._past_thread(joint)) * frame[:, 2]
        return self.kit.wheel(center, frame, 4.5 * self.size, self.colors[body.solid], None)

    def _mass(self, body: Body) -> sc.Drawing:
        """A centre that lies at a joint, or along a link, has a shape already."""
        is_link = any(arm.solid == body.solid and arm.part is not body for arm in self.skeleton.arms)
        if not any(body.center) or self.skeleton.is_rotor(body.solid) or (is_link and any(body.inertia)):
            return []
        at, color = self.placed.points[body.point], self.colors[body.solid]
        if self.stage.is_flat or not any(body.inertia):
            return sc.ball(at, 1.25 * self.size, color)
        return sc.box(at, [2.4 * self.size] * 3, sp.Matrix(self.placed.axes[body.solid]), color=color)

    def _spring(self, spring: Spring) -> sc.Drawing:
        """Those that share their ends lie side by side."""
        joint = self.skeleton.moved_by.get(spring.on)
        if joint and joint.turns:
            return self._spiral(joint) if spring.damping == 0 else []
        start, end, anchors = self._ends(spring)
        normal = np.array(
            [0, 0, 1] if self.stage.is_flat else [0.5, 0.62, 0.6]
        )  # in space, along no usual axis
        side = np.cross(normal, end - start)
        side = self.stage.named(side / sp.sqrt(side @ side + 1e-30))
        mates = [part for part in self.skeleton.parts if isinstance(part, Spring) and part.on == spring.on]
        shift = side * self.size * 1.3 * (mates.index(spring) - (len(mates) - 1) / 2)
        start, end = self.stage.named(start + shift), self.stage.named(end + shift)
        barrel = sc.Path([start + (end - start) * share for share in (0.2, 0.55)], width=7, color="muted")
        drawn = self.kit.spring(start, end, side) if spring.damping == 0 else (sc.Path([start, end]), barrel)
        return drawn, [self.kit.anchor(at) for at in anchors]

    def _ends(self, spring: Spring) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        """Its two ends, and those of them that are on the frame."""
        if joint := self.skeleton.moved_by.get(spring.on):
            start = self._travel(joint)[0]
            end = seat_of(joint, self.placed) - 2.2 * self.size * axis_of(joint, self.placed)
            return start, end, [start] if joint.first in self.skeleton.still else []
        points, carriers = self.placed.points, self.skeleton.mechanism.carriers
        anchors = [points[name] for name in spring.on if carriers[name] in self.skeleton.still]
        return points[spring.on[0]], points[spring.on[1]], anchors

    def _spiral(self, joint: Joint) -> sc.Drawing:
        (first, second, _), turn = self.stage.frame(joint).T, (4.5 * sp.pi + joint.by) * sc.u
        spiral = (first * sp.cos(turn) + second * sp.sin(turn)) * self.size * (2.6 - 2 * sc.u)
        return sc.Path([seat_of(joint, self.placed) + spiral], 73, width=1.2)
