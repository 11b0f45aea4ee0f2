"""The parts of which a live mechanism is built: flat ones, and solid ones with the same names.

A point is an array of three formulas. A `frame` has a part's own axis as its last column.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import sympy as sp

from ... import scene as sc
from .._common import COS, SIN

TURN = 2 * sp.pi * sc.u
Vector = np.ndarray


@dataclass(frozen=True)
class Teeth:
    """`count` may follow the sliders. A tooth lies where count × angle = `phase`."""

    count: sp.Expr
    usual: int
    phase: float
    height: sp.Expr
    is_ring: bool

    def radius(self, pitch_radius: sp.Expr) -> sp.Expr:
        return pitch_radius + self.profile(self.count * TURN - self.phase)

    def profile(self, phase: sp.Expr) -> sp.Expr:
        return self.height * sp.tanh(2.2 * sp.cos(phase))


def outward(frame: np.ndarray) -> Vector:
    return frame[:, 0] * COS + frame[:, 1] * SIN


@dataclass(frozen=True)
class Flat:
    size: sp.Expr

    def bars(self, lines: Sequence[Sequence[Vector]], color: str) -> sc.Drawing:
        """One outline around them all."""
        points = [point for line in lines for point in (*line, *line[-2::-1])]
        pens = (12, color, 1), (8.5, "paper", 1), (8.5, color, 0.3)
        return [sc.Path(points, width=w, color=c, opacity=o) for w, c, o in pens] if points else []

    def pivot(self, at: Vector, frame: np.ndarray, first: str, second: str, back: sp.Expr) -> sc.Drawing:
        return sc.pivot(at, second)

    def stand(self, at: Vector, side: int) -> sc.Drawing:
        """`side` is 1 above the pin, and −1 below."""
        return sc.fixed_pivot(at, 1.9 * self.size, side * sp.pi / 2)

    def rail(self, start: Vector, end: Vector, frame: np.ndarray, color: str) -> sc.Drawing:
        if color != "ink":
            return self.bars([[start, end]], color)
        side = np.array([frame[1, 2], -frame[0, 2], 0]) * 1.35 * self.size
        return sc.ground(start + side, end + side, 30)

    def road(self, start: Vector, end: Vector, normal: Vector) -> sc.Drawing:
        way = end - start
        turning = sp.sympify(way[0] * normal[1] - way[1] * normal[0])
        return [
            sc.group(sc.ground(a, b, 40), when=holds)
            for a, b, holds in ((start, end, turning >= 0), (end, start, turning < 0))
        ]

    def block(self, at: Vector, frame: np.ndarray, color: str) -> sc.Drawing:
        along, side = (
            frame[:, 2] * 2.2 * self.size,
            np.array([-frame[1, 2], frame[0, 2], 0]) * 1.3 * self.size,
        )
        return sc.Path(
            [at + along + side, at + along - side, at - along - side, at - along + side],
            fill=0.3,
            width=2,
            color=color,
        )

    def wheel(
        self, center: Vector, frame: np.ndarray, radius: sp.Expr, color: str, teeth: Teeth | None
    ) -> sc.Drawing:
        if teeth is None:
            rim: sc.Drawing = sc.Disc(center, radius, fill=0.4, width=2, color=color)
        else:
            inner = sc.Path(
                [center + outward(frame) * teeth.radius(radius)],
                14 * teeth.usual + 1,
                fill=0 if teeth.is_ring else 0.4,
                color=color,
            )
            if teeth.is_ring:
                mark = [center + frame[:, 0] * (radius + k * teeth.height) for k in (1.5, 4)]
                return (
                    sc.Disc(center, radius + 4 * teeth.height, fill=0.25, color=color),
                    inner,
                    sc.Path(mark, width=3, color=color),
                )
            rim = inner
        spoke = center + 0.72 * radius * outward(frame)
        return (
            rim,
            sc.Disc(center, 0.72 * radius, fill=0.08, width=1, color=color),
            sc.Path([center, spoke, center], samples=4, width=3, color=color),
            sc.Disc(center + 0.5 * radius * frame[:, 0], pixels=3, color=color),
        )

    def spring(self, start: Vector, end: Vector, side: Vector) -> sc.Drawing:
        return sc.spring(start, end, 1.1 * self.size)

    def anchor(self, at: Vector) -> sc.Drawing:
        return sc.Path(
            [at + self.size * np.array([x, y, 0]) for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))],
            fill=0.2,
            color="muted",
        )


@dataclass(frozen=True)
class Solid:
    size: sp.Expr

    def tube(
        self,
        at: Vector,
        frame: np.ndarray,
        profile: Sequence[tuple[sp.Expr, sp.Expr]],
        color: str,
        samples: int = 13,
    ) -> sc.Drawing:
        """Each point of `profile` is a distance along the axis, and a radius."""
        return sc.Surface(
            [at + frame[:, 2] * z + outward(frame) * r for z, r in profile], samples, color=color
        )

    def drum(
        self, at: Vector, frame: np.ndarray, half: sp.Expr, radius: sp.Expr, color: str, samples: int = 13
    ) -> sc.Drawing:
        profile = [(-half, 0), (-half, radius), (0, radius), (half, radius), (half, 0)]
        return self.tube(at, frame, profile, color, samples)

    def bars(self, lines: Sequence[Sequence[Vector]], color: str) -> sc.Drawing:
        """In short pieces, which sort well in depth."""
        legs = [(start, end) for line in lines for start, end in pairwise(line)]
        return [sc.Path([start + (end - start) * sc.u], 9, width=7, color=color) for start, end in legs]

    def pivot(self, at: Vector, frame: np.ndarray, first: str, second: str, back: sp.Expr) -> sc.Drawing:
        """The bearing lies `back` along the axis."""
        center, axis, s = at - back * frame[:, 2], frame[:, 2], self.size
        stubs = [
            [center - 1.3 * s * axis, center - 2 * s * axis],
            [center + 1.3 * s * axis, at + 2 * s * axis if back == 0 else at],
        ]
        return self.drum(center, frame, 1.2 * s, s, first.replace("ink", "muted")), self.bars(stubs, second)

    def stand(self, at: Vector, side: int) -> sc.Drawing:
        return sc.box(
            at + np.array([0, 0, side * 1.5 * self.size]), np.array([4, 4, 0.6]) * self.size, color="muted"
        )

    def rail(self, start: Vector, end: Vector, frame: np.ndarray, color: str) -> sc.Drawing:
        sides = [k * 1.15 * self.size * frame[:, 0] for k in (1, -1)]
        return [
            sc.Path([start + side + (end - start) * sc.u], 25, width=3.5, color=color.replace("ink", "muted"))
            for side in sides
        ]

    def road(self, start: Vector, end: Vector, normal: Vector) -> sc.Drawing:
        return sc.Path([start + (end - start) * sc.u], 25, width=4, color="muted")

    def block(self, at: Vector, frame: np.ndarray, color: str) -> sc.Drawing:
        return sc.box(at, np.array([2.8, 2.2, 3.4]) * self.size, sp.Matrix(frame), color=color)

    def wheel(
        self, center: Vector, frame: np.ndarray, radius: sp.Expr, color: str, teeth: Teeth | None
    ) -> sc.Drawing:
        half, color = 0.5 * self.size, color.replace("ink", "muted")
        edge, samples = (teeth.radius(radius), 6 * teeth.usual + 1) if teeth else (radius, 25)
        inner = radius + 4 * teeth.height if teeth and teeth.is_ring else 0.7 * radius
        profile = [(-half, inner), (-half, edge), (half, edge), (half, inner), (-half, inner)]
        spokes = sc.Path([center, center + inner * outward(frame), center], 4, width=4, color=color)
        return self.tube(center, frame, profile, color, samples), [] if teeth and teeth.is_ring else spokes

    def spring(self, start: Vector, end: Vector, side: Vector) -> sc.Drawing:
        swell = sp.Min(1, 12 * sc.u, 12 - 12 * sc.u) * 0.7 * self.size
        other = np.cross(side, end - start) / sp.sqrt((end - start) @ (end - start) + 1e-6 * self.size**2)
        coil = swell * (side * sp.cos(8 * TURN) + other * sp.sin(8 * TURN))
        return sc.Path([start + (end - start) * sc.u + coil], 97)

    def anchor(self, at: Vector) -> sc.Drawing:
        return sc.box(at, np.array([2, 2, 2]) * self.size, color="muted")
