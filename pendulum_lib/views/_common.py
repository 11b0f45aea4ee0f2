"""What several systems' views draw alike."""

import sympy as sp

from .. import scene as sc

AXIS_COLORS = ("solid1", "solid2", "solid3")
# A full turn, as a curve is sampled.
COS, SIN = sp.cos(2 * sp.pi * sc.u), sp.sin(2 * sp.pi * sc.u)


def turned_about(center: sc.Point, angle: sp.Expr, at: sc.Point) -> sp.Matrix:
    """Where a point of the plane goes in this rotation."""
    return sc.point(center) + sp.rot_ccw_axis3(angle) * (sc.point(at) - sc.point(center))


def block(left: sp.Expr, right: sp.Expr, half_height: sp.Expr, color: str, axis: float = 0) -> sc.Drawing:
    """A round part seen from the side, whose axis is at the height `axis`."""
    corners = [(left, -half_height), (right, -half_height), (right, half_height), (left, half_height)]
    return sc.body(corners, (0, axis), color=color)


def area_under(x: sp.Expr, y: sp.Expr) -> sc.Path:
    """The safe region of a plot, between the horizontal axis and the curve (x, y)."""
    # The first and last samples come down to the axis, to close the region.
    edge = sp.Piecewise((y, abs(sc.u - 0.5) < 0.499), (0, True))
    return sc.Path([(x, edge)], 200, fill=1, width=0.5, color="motion", opacity=0.15)


def link(
    start: sc.Point, angle: sp.Expr, length: sp.Expr, radii: tuple[sp.Expr, sp.Expr], color: str
) -> sc.Path:
    """A bar between two pins, with a round end about each."""
    # The first half of the samples goes around the start, and the second around the end.
    turn = angle + sp.pi / 2 + 2 * sp.pi * sc.u
    ends = sc.polar(radii[0], turn), sc.polar(length, angle) + sc.polar(radii[1], turn)
    edge = [
        sp.Piecewise((near, (sc.u < 0.5) | (sc.u > 0.999)), (far, True))
        for near, far in zip(*ends, strict=True)
    ]
    return sc.Path([sc.point(start) + sc.point(edge)], 50, fill=0.35, width=2, color=color)
