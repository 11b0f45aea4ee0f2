"""Solids in space. `axes` is a rotation matrix whose columns are the solid's own axes."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from ._shapes import Drawing, Point, Surface, point, u, unit

FACETS = 20


def revolved(start: Point, axis: Point, profile: Sequence[tuple[sp.Expr, sp.Expr]], **style: Any) -> Drawing:
    """The solid of revolution about the vector `axis` through `start`.

    Each point of `profile` is (fraction of `axis`, radius).
    """
    x, y, z = unit(point(axis))
    # Duff et al.'s orthonormal basis: it divides by zero for no direction.
    side = sp.Piecewise((1, z >= 0), (-1, True))
    k = -1 / (side + z)
    first, second = (
        point(1 + side * k * x**2, side * k * x * y, -side * x),
        point(k * x * y, side + k * y**2, -y),
    )
    outward = first * sp.cos(2 * sp.pi * u) + second * sp.sin(2 * sp.pi * u)
    rings = [point(start) + point(axis) * along + outward * radius for along, radius in profile]
    return Surface(rings, FACETS + 1, **{"color": "solid1", **style})


def cylinder(start: Point, end: Point, radius: sp.Expr, **style: Any) -> Drawing:
    """A closed cylinder between the centres of its two faces."""
    # Short faces sort well in depth against whatever crosses a long shaft.
    side = [(sp.Rational(i, 4), radius) for i in range(5)]
    return revolved(start, point(end) - point(start), [(0, 0), *side, (1, 0)], **style)


def cone(apex: Point, axis: Point, radius: sp.Expr, **style: Any) -> Drawing:
    """An open cone, whose rim of radius `radius` is centred on `apex + axis`."""
    return revolved(apex, axis, [(0, 0), (1, radius)], **style)


def sphere(center: Point, radius: sp.Expr, **style: Any) -> Drawing:
    """A faceted ball."""
    latitudes = [sp.pi * i / 10 for i in range(11)]
    profile = [(-sp.cos(a).evalf(6), radius * sp.sin(a).evalf(6)) for a in latitudes]
    return revolved(center, (0, 0, radius), profile, **style)


def box(center: Point, size: Point, axes: sp.Matrix | None = None, **style: Any) -> Drawing:
    """A rectangular block with the three edge lengths `size`."""
    axes = sp.eye(3) if axes is None else axes
    a, b, c = point(size) / 2
    corner = sp.pi / 4 + 2 * sp.pi * u
    x, y = sp.sqrt(2) * a * sp.cos(corner), sp.sqrt(2) * b * sp.sin(corner)
    profile = [(0, 0, -c), (x, y, -c), (x, y, c), (0, 0, c)]
    return Surface([point(center) + axes * point(p) for p in profile], 5, **{"color": "solid1", **style})
