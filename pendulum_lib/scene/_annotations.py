"""What is written over a mechanism: vectors, angles, lengths and bases. Names are LaTeX."""

from collections.abc import Sequence

import sympy as sp

from ._shapes import Drawing, Label, Path, Point, left_of, point, polar, u, unit


def vector(
    at: Point, arrow: Point, name: str = "", color: str = "force", side: Point | None = None
) -> Drawing:
    """An arrow from `at`, named past its tip or on its `side`. Scale `arrow` to the scene's lengths."""
    tip = point(at) + point(arrow)
    shaft = Path([at, tip], width=2, head=True, color=color)
    return (shaft, Label(tip, f"${name}$", arrow if side is None else side, color=color)) if name else shaft


def angle(
    center: Point, start: sp.Expr, end: sp.Expr, radius: sp.Expr, name: str, color: str = "ink"
) -> Drawing:
    """An oriented arc between two directions, counted anticlockwise from the x axis."""
    arc = point(center) + polar(radius, start + u * (end - start))
    middle = polar(radius, (start + end) / 2)
    return (
        Path([arc], samples=33, width=1.3, head=True, color=color),
        Label(point(center) + middle, f"${name}$", middle, color=color),
    )


def dimension(start: Point, end: Point, offset: sp.Expr, name: str, color: str = "muted") -> Drawing:
    """A length, marked at `offset` to the left of the segment from `start` to `end`."""
    a, b = point(start), point(end)
    shift = left_of(unit(b - a)) * offset
    middle = (a + b) / 2 + shift
    return (
        [Path([tip + 0.25 * shift, tip + 1.15 * shift], width=0.8, color=color) for tip in (a, b)],
        [Path([middle, tip + shift], width=1, head=True, color=color) for tip in (a, b)],
        Label(middle, f"${name}$", shift, color=color),
    )


def basis(at: Point, axes: Sequence[Point], names: Sequence[str], color: str = "muted") -> Drawing:
    """The named vectors of a basis, in the plane or in space."""
    return [vector(at, axis, name, color) for axis, name in zip(axes, names, strict=True)]
