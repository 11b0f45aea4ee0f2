"""The symbols of electric and hydraulic circuits, as a French textbook draws them.

A dipole runs from `start` to `end`, with a symbol of length `size` halfway. Its `name` is LaTeX, and stands
on its left when going from `start` to `end`, or on its right if `flip`.
"""

from dataclasses import dataclass

import sympy as sp

from ._shapes import Disc, Drawing, Label, Path, Point, left_of, point, u, unit


@dataclass(frozen=True)
class _Dipole:
    """The axes of a symbol: x runs from -1 to 1 along it, and y to its left."""

    start: sp.Matrix
    end: sp.Matrix
    along: sp.Matrix

    def at(self, x: sp.Expr, y: sp.Expr = 0) -> sp.Matrix:
        return (self.start + self.end) / 2 + x * self.along + y * left_of(self.along)

    def leads(self, gap: float = 1) -> Drawing:
        return wire(self.start, self.at(-gap)), wire(self.at(gap), self.end)

    def label(self, name: str, height: float, flip: bool, color: str = "ink") -> Drawing:
        side = -1 if flip else 1
        beside = self.at(0, side * height)
        return Label(beside, f"${name}$", side * left_of(self.along), color=color) if name else ()

    def arrow(self, name: str, flip: bool, color: str) -> Drawing:
        """What a round source imposes."""
        y = -1.5 if flip else 1.5
        shaft = Path([self.at(-1.2, y), self.at(1.2, y)], width=2, head=True, color=color)
        return (shaft, self.label(name, 1.6, flip, color)) if name else ()


def _dipole(start: Point, end: Point, size: sp.Expr) -> _Dipole:
    a, b = point(start), point(end)
    return _Dipole(a, b, unit(b - a) * size / 2)


def wire(*points: Point) -> Drawing:
    """A perfect conductor, or a pipe with no loss."""
    return Path(points)


def node(at: Point, name: str = "", side: Point = (0, 1), color: str = "ink") -> Drawing:
    """The dot where wires or pipes meet."""
    return Disc(at, pixels=2.5), Label(at, f"${name}$", side, color=color) if name else ()


def current(start: Point, end: Point, name: str, flip: bool = False) -> Drawing:
    """The positive direction of a current or a flow, as an arrowhead at `end` on a wire already drawn."""
    across = left_of(point(end) - point(start))
    return (
        Path([start, end], width=2, head=True, color="motion"),
        Label((point(start) + 3 * point(end)) / 4, f"${name}$", -across if flip else across, color="motion"),
    )


def earth(at: Point, size: sp.Expr) -> Drawing:
    """The reference of potentials, hanging from `at`."""
    bar = point(at) - point(0, size / 2)
    hatch = bar + point(size * (u - 0.5), 0)
    return (
        wire(at, bar),
        wire(bar - point(size / 2, 0), bar + point(size / 2, 0)),
        Path([hatch, hatch - point(size / 5, size / 3), hatch], samples=4, width=1),
    )


def resistor(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """A rectangle."""
    axes = _dipole(start, end, size)
    corners = [axes.at(x, y) for x, y in ((-1, -0.35), (1, -0.35), (1, 0.35), (-1, 0.35))]
    return axes.leads(), Path(corners, fill=0), axes.label(name, 0.35, flip)


def coil(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """Four arches."""
    axes = _dipole(start, end, size)
    arches = axes.at(2 * u - 1 - sp.sin(8 * sp.pi * u) / 14, 0.4 * abs(sp.sin(4 * sp.pi * u)))
    return axes.leads(), Path([arches], samples=65), axes.label(name, 0.1 if flip else 0.4, flip)


def capacitor(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """Two plates."""
    axes = _dipole(start, end, size)
    plates = [Path([axes.at(x, -0.7), axes.at(x, 0.7)], width=2.5) for x in (-0.2, 0.2)]
    return axes.leads(0.2), plates, axes.label(name, 0.7, flip)


def voltage_source(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """A circle that the wire runs through. It raises the potential from `start` to `end`."""
    axes = _dipole(start, end, size)
    return Disc(axes.at(0), size / 2, fill=0), wire(start, end), axes.arrow(name, flip, "force")


def current_source(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """A circle barred across the wire. It drives its current from `start` to `end`."""
    axes = _dipole(start, end, size)
    bar = wire(axes.at(0, -1), axes.at(0, 1))
    return axes.leads(), Disc(axes.at(0), size / 2, fill=0), bar, axes.arrow(name, flip, "motion")


def motor(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """An M in a circle, between two brushes."""
    axes = _dipole(start, end, size)
    brushes = [axes.at(x, y) for x, y in ((-1.25, -0.3), (1.25, -0.3), (1.25, 0.3), (-1.25, 0.3))]
    return (
        axes.leads(1.25),
        Path(brushes, fill=0.6),
        Disc(axes.at(0), size / 2, fill=0),
        Label(axes.at(0), "M"),
        axes.label(name, 1, flip),
    )


def restriction(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """A pipe pinched between two arcs: a hydraulic resistance."""
    axes, x = _dipole(start, end, size), 2 * u - 1
    arcs = [Path([axes.at(x, side * (0.22 + 0.4 * x**2))], samples=13) for side in (-1, 1)]
    return wire(start, end), arcs, axes.label(name, 0.55, flip)


def pump(start: Point, end: Point, size: sp.Expr, name: str = "", flip: bool = False) -> Drawing:
    """A circle whose full triangle points to the delivery, at `end`."""
    axes = _dipole(start, end, size)
    return (
        axes.leads(),
        Disc(axes.at(0), size / 2, fill=0),
        Path([axes.at(0.95), axes.at(0.3, 0.38), axes.at(0.3, -0.38)], fill=1, width=1),
        axes.label(name, 1, flip, "motion"),
    )
