"""What holds a liquid."""

import sympy as sp

from ._shapes import Drawing, Path, Point, point


def _liquid(corner: sp.Matrix, width: sp.Expr, height: sp.Expr) -> Drawing:
    corners = [corner + point(x, y) for x, y in ((0, 0), (width, 0), (width, height), (0, height))]
    return Path(corners, fill=0.22, width=1, color="solid1")


def tank(bottom: Point, width: sp.Expr, height: sp.Expr, level: sp.Expr = 0) -> Drawing:
    """An open vessel, filled to `level` above the middle of its `bottom`. A small empty one is a sump."""
    corner = point(bottom) - point(width / 2, 0)
    walls = [corner + point(x, y) for x, y in ((0, height), (0, 0), (width, 0), (width, height))]
    return _liquid(corner, width, level) if level != 0 else (), Path(walls, width=2)


def jack(bottom: Point, length: sp.Expr, bore: sp.Expr, stroke: sp.Expr) -> Drawing:
    """A cylinder that points right from `bottom`, with oil up to its piston, which is `stroke` away.

    The rod ends at `stroke + length` from the bottom.
    """

    def at(x: sp.Expr, y: sp.Expr) -> sp.Matrix:
        return point(bottom) + point(x, y * bore / 2)

    back = stroke + bore / 5
    barrel = [(length, 0.3), (length, 1), (0, 1), (0, -1), (length, -1), (length, -0.3)]
    piston = [(stroke, 1), (back, 1), (back, 0.16), (stroke + length, 0.16)]
    outline = [at(x, y) for x, y in piston] + [at(x, -y) for x, y in reversed(piston)]
    return (
        _liquid(at(0, -1), stroke, bore),
        Path(outline, fill=0.3, color="solid2"),
        Path([at(x, y) for x, y in barrel], width=2),
    )
