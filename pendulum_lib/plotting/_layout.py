"""A chart laid out in the unit square, which the page and the printed picture both follow."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import french
from . import _thinning
from ._curves import Array, Curve, Mark, Pen
from ._scales import Scale, drawable

FILL_OPACITY = 0.16
NOTHING = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Stroke:
    """`area` may reach out of the square. In `line`, a row of NaN lifts the pen."""

    pen: Pen
    line: Array
    dots: Array
    area: Array


@dataclass(frozen=True)
class Layout:
    """A tick is a share of its axis and a text. `ratio`, width over height, is set by equal scales only."""

    title: str
    names: tuple[str, str]
    ticks: tuple[Sequence[tuple[float, str]], Sequence[tuple[float, str]]]
    ratio: float | None
    strokes: Sequence[Stroke]
    legend: Sequence[tuple[str, Pen]]
    notes: Sequence[str]
    description: str
    rules: Sequence[float] = ()  # the shares of the abscissae that have a faint line and no text


def curve_stroke(curve: Curve, x: Scale, y: Scale) -> Stroke:
    points, pen = np.column_stack([x.share(curve.x), y.share(curve.y)]), curve.pen
    gaps = np.isnan(points).any(axis=1)
    points[gaps] = np.nan
    area = points[~gaps][:: 1 + len(points) // _thinning.MOST_SEGMENTS] if pen.filled else NOTHING
    if pen.filled:
        points = np.vstack([points, points[:1]])
    line = _thinning.line(points) if pen.width else NOTHING
    return Stroke(pen, line, _thinning.dots(points) if pen.dot else NOTHING, area)


def mark_stroke(mark: Mark, x: Scale, y: Scale) -> Stroke:
    low, high = (x if mark.axis == "x" else y).share([mark.low, mark.high])
    corners = np.array([(low, 0), (low, 1), (high, 1), (high, 0)])[:, :: 1 if mark.axis == "x" else -1]
    if np.isnan(corners).any():
        corners = NOTHING
    if mark.pen.filled:
        return Stroke(mark.pen, NOTHING, NOTHING, corners.clip(0, 1))
    return Stroke(mark.pen, _thinning.line(corners[:2]), NOTHING, NOTHING)


def note(curve: Curve, x: Scale, y: Scale) -> str:
    """Why a curve is absent or stops short. A NaN in its midst is taken for a gap that was meant."""
    subject = f"La courbe « {curve.name} »" if curve.name else "Une courbe"
    finite = np.flatnonzero(~np.isnan(drawable(curve.x, False) + drawable(curve.y, False)))
    if not len(curve.x):
        return f"{subject} n'a aucun point."
    if not len(finite):
        return f"{subject} n'a que des valeurs infinies ou indéfinies (NaN)."
    if finite[-1] < len(curve.x) - 1:
        last = french.number(curve.x[finite[-1]], digits=4)
        return f"{subject} devient infinie ou indéfinie (NaN) après l'abscisse {last}."
    for scale, values in ((x, curve.x), (y, curve.y)):
        if scale.log and ((values < 0).any() or not (values > 0).any()):
            return f"{subject} a des valeurs négatives ou nulles, que l'échelle logarithmique ne montre pas."
    return ""


def summary(curve: Curve) -> str:
    """For a reader who cannot see it."""
    finite = np.isfinite(curve.x) & np.isfinite(curve.y)
    if not finite.any():
        return ""
    x, y = curve.x[finite], curve.y[finite]
    x0, y0, x1, y1, low, high = (
        french.number(value, digits=3) for value in (x[0], y[0], x[-1], y[-1], y.min(), y.max())
    )
    if len(x) == 1:
        return f"{curve.name or 'Point'} : ({x0} ; {y0})."
    return f"{curve.name or 'Courbe'} : de ({x0} ; {y0}) à ({x1} ; {y1}), minimum {low}, maximum {high}."
