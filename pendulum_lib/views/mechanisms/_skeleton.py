"""What every drawing reads in a declaration: colours, arms, wheels, and the side from which to look."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from ...mechanics.writing import combination, name_tex, written
from ...mechanisms import Mechanism
from ...mechanisms.parts import ZERO, Body, Drive, Joint, Mark, Rolling, Triple
from ...mechanisms.placing import Placement

GROUND = "0"
COLORS = ("solid1", "solid2", "solid3", "energy", "motion")


class Arm(NamedTuple):
    """From a solid's origin to a point that it holds, or to the start of a slide."""

    solid: str
    at: Triple
    part: Joint | Body | Mark


class Wheel(NamedTuple):
    """It lies on the axis of `shaft`, in the plane that is `shift` along that of `level`."""

    solid: str
    radius: sp.Expr
    shaft: Joint
    level: Joint
    shift: sp.Expr

    def center(self, placed: Placement) -> np.ndarray:
        axis, origin = axis_of(self.level, placed), placed.origins[self.shaft.second]
        return origin + axis * (
            (placed.origins[self.level.second] - origin) @ axis + placed.value(self.shift)
        )


class Road(NamedTuple):
    """The line of `solid` on which `wheel` rolls. `normal` goes from the point `contact` to its centre."""

    solid: str
    wheel: Wheel
    normal: Triple
    contact: str


class Skeleton:
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism, self.parts, self.joints = mechanism, mechanism.parts, mechanism.joints
        self.placing = dict(zip(mechanism.solids[1:], self.joints, strict=False))
        self.closing = self.joints[len(self.placing) :]
        self.moved_by = {joint.by: joint for joint in self.joints if joint.moves}
        self.still = {GROUND}
        for solid, joint in self.placing.items():
            if not joint.moves and joint.first in self.still:
                self.still.add(solid)
        moving = sorted(set(mechanism.solids) - self.still, key=lambda name: (len(name), name))
        self.colors = dict.fromkeys(self.still, "ink")
        self.colors |= {name: COLORS[i % len(COLORS)] for i, name in enumerate(moving)}
        self.bodies = [part for part in self.parts if isinstance(part, Body) and part.solid not in self.still]
        self.drives = {part: self._pair(part) for part in self.parts if isinstance(part, Drive)}
        self.roads = list(self._roads())
        pairs = [wheel for pair in self.drives.values() for wheel in pair]
        self.wheels = [*pairs, *(road.wheel for road in self.roads)]
        self.arms = list(self._arms())
        self.has_loop = any(joint.pitch == 0 for joint in self.closing)

    def owner(self, solid: str, axis: int) -> str:
        """The first solid whose basis holds this unit vector."""
        joint = self.placing.get(solid)
        if joint and (not joint.turns or joint.by == 0 or letter_of(joint.axis) == axis):
            return self.owner(joint.first, axis)
        return solid

    def unit_tex(self, solid: str, axis: int) -> str:
        return rf"\vec{{{'xyz'[axis]}}}_{{{self.owner(solid, axis)}}}"

    def axis_tex(self, joint: Joint) -> str:
        axis = letter_of(joint.axis)
        if axis is None:
            parts = ((part, self.unit_tex(joint.first, i)) for i, part in enumerate(joint.axis) if part != 0)
            return combination((part.n(2) if part.is_number else part, unit) for part, unit in parts)
        return "-" * bool(joint.axis[axis] < 0) + self.unit_tex(joint.first, axis)

    def distinct_wheels(self, placed: Placement) -> list[Wheel]:
        """An idler meshes twice, and is drawn once."""
        return list({(*w[:2], *np.round(w.center(placed), 9)): w for w in self.wheels}.values())

    def is_ring(self, wheel: Wheel, placed: Placement) -> bool:
        """Its mate is the smaller, and lies within it."""
        pairs = [ends for drive, pair in self.drives.items() if drive.point for ends in (pair, pair[::-1])]
        return any(
            max(np.linalg.norm(mate.center(placed) - own.center(placed)), placed.value(mate.radius))
            < placed.value(own.radius)
            for own, mate in pairs
            if own[:2] == wheel[:2]
        )

    def is_rack(self, road: Road) -> bool:
        return road.solid not in self.still and road.wheel.shaft.first in self.still

    def is_rotor(self, solid: str) -> bool:
        """It has an inertia, all that it holds is on its pivot's axis, and no wheel gives it a shape."""
        joint = self.placing[solid]
        if joint.kind != "pivot" or any(wheel.solid == solid for wheel in self.wheels):
            return False
        carries = any(other.first == solid and other.pitch == 0 for other in self.joints)
        reaches = any(any(np.cross(arm.at, joint.axis)) for arm in self.arms if arm.solid == solid)
        return not (carries or reaches) and any(b.solid == solid and any(b.inertia) for b in self.bodies)

    @cached_property
    def normal(self) -> int | None:
        """The axis along which all turns, if the mechanism lies flat across it."""
        turning = [joint for joint in self.joints if joint.turns and joint.by != 0]
        for axis in (2, 1, 0):
            if all(letter_of(j.axis) == axis and j.pitch == 0 for j in turning) and self._lies_across(axis):
                return axis
        return None

    @cached_property
    def side(self) -> int | None:
        """The axis along which to see a screw from the side, if all lies across it before it turns."""
        axes = {letter_of(joint.axis) for joint in self.joints}
        if len(axes) > 1 or None in axes or not any(joint.pitch != 0 for joint in self.joints):
            return None
        off_axis = [
            arm
            for arm in self.arms
            if arm.solid not in self.still and self.placing[arm.solid].turns
            if any(length != 0 and i not in axes for i, length in enumerate(arm.at))
        ]
        if off_axis:
            return None
        return next((k for k in (2, 1, 0) if k not in axes and self._lies_across(k)), None)

    def screen(self, normal: int | None) -> np.ndarray:
        """Its rows are the right, the top and the way to the reader. What falls goes down."""
        up = np.zeros(3)
        falls = [i for i, g in enumerate(self.mechanism.gravity) if g != 0 and i != normal]
        if len(falls) == 1:
            up[falls[0]] = 1 if self.mechanism.gravity[falls[0]].could_extract_minus_sign() else -1
        elif normal is None:
            up[1 if falls or letter_of(self.joints[0].axis) == 1 else 2] = 1
        else:
            up[1 if normal == 2 else 2] = 1
        toward = np.eye(3)[(abs(up).argmax() + 1) % 3 if normal is None else normal]
        if normal == 1 and up[2] > 0:  # x to the right
            toward = -toward
        return np.array([np.cross(up, toward), up, toward])

    def _lies_across(self, axis: int) -> bool:
        slides = (joint.axis for joint in self.joints if not joint.turns)
        return all(vector[axis] == 0 for vector in (*slides, *(arm.at for arm in self.arms)))

    def _pair(self, drive: Drive) -> tuple[Wheel, Wheel]:
        first = self.mechanism.shaft(drive.first, drive.second)
        second = self.mechanism.shaft(drive.second, drive.first)
        return (
            Wheel(drive.first, drive.radii[0], first, first, drive.shift),
            Wheel(drive.second, drive.radii[1], second, first, drive.shift),
        )

    def _roads(self) -> Iterator[Road]:
        for part in self.parts:
            if isinstance(part, Rolling):
                shaft = self.mechanism.shaft(part.second, part.second)
                wheel = Wheel(part.second, part.radius, shaft, shaft, part.shift)
                yield Road(part.first, wheel, part.normal, part.point)
            elif isinstance(part, Joint) and part.contact:
                yield Road(
                    part.first, Wheel(part.second, part.radius, part, part, ZERO), part.normal, part.contact
                )

    def _arms(self) -> Iterator[Arm]:
        yield from (Arm(joint.first, joint.at, joint) for joint in self.joints)
        yield from (Arm(joint.second, joint.to, joint) for joint in self.closing)
        yield from (Arm(body.solid, body.center, body) for body in self.bodies if body.mass != 0)
        yield from (Arm(part.solid, part.at, part) for part in self.parts if isinstance(part, Mark))


def letter_of(vector: Triple) -> int | None:
    """0, 1 or 2 for a vector along x, y or z."""
    along = [i for i, component in enumerate(vector) if component != 0]
    return along[0] if len(along) == 1 and vector[along[0]].is_number else None


def axis_of(joint: Joint, placed: Placement) -> np.ndarray:
    return placed.vector(joint.first, joint.axis)


def frame_of(joint: Joint, solid: str, placed: Placement) -> np.ndarray:
    """Three unit vectors that turn with `solid`, as columns. The last is the joint's axis."""
    axis, letter = sp.Matrix(joint.axis), letter_of(joint.axis)
    if letter is None:
        first = axis.cross(sp.eye(3)[:, 0 if any(axis[1:]) else 1])
        first /= sp.sqrt(first.dot(first))
    else:
        first = sp.eye(3)[:, (letter + 1) % 3]
    return np.column_stack([placed.vector(solid, column) for column in (first, axis.cross(first), axis)])


def seat_of(joint: Joint, placed: Placement) -> np.ndarray:
    """Where the second solid holds the joint."""
    return placed.place(joint.second, joint.to)


def tex_of(value: sp.Expr) -> str:
    """With parentheses that do not grow: Matplotlib sets those badly."""
    return written(value).replace(r"\left", "").replace(r"\right", "")


def name_of(point: str) -> str:
    """LaTeX that Matplotlib can set, whatever the letters."""
    return name_tex(point) if point.isascii() and point[0].isalpha() else rf"\mathrm{{{point}}}"


def described(skeleton: Skeleton) -> str:
    """The joints in plain sentences, for a reader who does not see the drawing."""

    def called(solid: str) -> str:
        return "le bâti" if solid == GROUND else f"le solide {solid}"

    sentences = []
    for joint in skeleton.joints:
        link = "roule sur" if joint.contact else f"est en liaison {joint.kind} en {joint.point} avec"
        sentences.append(f"{called(joint.second)} {link} {called(joint.first)}")
    for part in skeleton.parts:
        if isinstance(part, Drive):
            link = f"engrènent en {part.point}" if part.point else "sont reliées par une courroie"
            sentences.append(f"les roues {part.first} et {part.second} {link}")
        elif isinstance(part, Rolling):
            sentences.append(f"la roue {part.second} roule en {part.point} sur {called(part.first)}")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)
