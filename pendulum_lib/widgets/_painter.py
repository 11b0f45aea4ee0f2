"""Draw shapes with Matplotlib, as js/player/painter.js does on a canvas."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, Polygon
from matplotlib.path import Path

from ..scene.glyphs import is_formula
from ..simulation.codegen import Array
from ._drawings import Data
from .style import COLORS

POINTS_PER_PIXEL = 0.75
LIGHT = np.array([-0.35, 0.55, 0.76])
ON_TOP = 1e9


def camera_axes(camera: Data | None) -> Array:
    """The rows are the screen's right, its top, and the direction of the reader."""
    if not camera:
        return np.eye(3)
    ca, sa, ce, se = (f(camera[angle]) for angle in ("azimuth", "elevation") for f in (np.cos, np.sin))
    return np.array([[-sa, ca, 0], [-se * ca, -se * sa, ce], [ce * ca, ce * sa, se]])


@dataclass
class Painter:
    """Paints at the instant of the vector `now`. Traces follow the vectors of `history`."""

    ax: Axes
    now: Array
    history: Sequence[Array]
    layers: Collection[str]
    camera: Data | None = None
    painted: int = 0

    def paint(self, shapes: Sequence[Data]) -> None:
        for shape in shapes:
            shown = shape["layer"] is None or shape["layer"] in self.layers
            if shown and (shape["kind"] == "trace" or shape["at"](self.now, 0)[0]):
                draw: Callable[[Data], None] = getattr(self, f"_{shape['kind']}")
                draw(shape)

    def _points(self, shape: Data) -> Array:
        """For each sample, its points as (right, up, depth)."""
        rows = [
            shape["at"](self.now, u)[2:].reshape(-1, 3) for u in np.linspace(0, 1, shape.get("samples", 1))
        ]
        return np.array(rows) @ camera_axes(self.camera).T

    def _order(self, points: Array) -> float:
        self.painted += 1
        return 1e4 + float(np.nanmean(points[..., 2])) if self.camera else 2 + self.painted

    def _stroke(self, shape: Data) -> dict[str, Any]:
        return {
            "color": COLORS[shape["color"]],
            "alpha": shape["opacity"],
            "linewidth": shape["width"] * POINTS_PER_PIXEL,
            "linestyle": (0, (4, 3)) if shape.get("dashed") else "-",
        }

    def _tinted(self, patch: Callable[..., Any], shape: Data, tint: float, order: float) -> None:
        # Colour over paper, rather than a mixed colour, follows the page's theme.
        if shape["opacity"] == 1:
            self.ax.add_patch(patch(facecolor=COLORS["paper"], edgecolor="none", zorder=order))
        color = COLORS[shape["color"]]
        self.ax.add_patch(
            patch(facecolor=color, edgecolor="none", alpha=tint * shape["opacity"], zorder=order)
        )

    def _path(self, shape: Data) -> None:
        points = self._points(shape).reshape(-1, 3)
        line, order = points[:, :2], self._order(points)
        if shape["fill"] is not None:
            self._tinted(lambda **style: Polygon(line, **style), shape, shape["fill"], order)
            line = np.concatenate([line, line[:2]])
        if not shape["head"]:
            self.ax.plot(*line.T, **self._stroke(shape), zorder=order, label=shape["legend"])
        elif np.isfinite(line).all() and np.ptp(line, axis=0).any():
            head = {"arrowstyle": "-|>,head_width=0.17", "mutation_scale": 9 + 2.5 * shape["width"]}
            order += ON_TOP if self.camera else 0
            self.ax.add_patch(FancyArrowPatch(path=Path(line), **head, **self._stroke(shape), zorder=order))

    def _disc(self, shape: Data) -> None:
        points = self._points(shape)
        center, radius, order = tuple(points[0, 0, :2]), shape["at"](self.now, 0)[1], self._order(points)
        if radius:
            if shape["fill"] is not None:
                self._tinted(lambda **style: Circle(center, radius, **style), shape, shape["fill"], order)
            self.ax.add_patch(Circle(center, radius, fill=False, **self._stroke(shape), zorder=order))
        else:
            stroke = self._stroke(shape)
            face = {None: "none", 0: COLORS["paper"]}.get(shape["fill"], stroke["color"])
            size = 2 * shape["pixels"] * POINTS_PER_PIXEL
            self.ax.plot(
                *center, "o", ms=size, mfc=face, mew=stroke["linewidth"], c=stroke["color"], zorder=order
            )

    def _label(self, shape: Data) -> None:
        at, side = self._points(shape)[0, :, :2]
        side = side / (np.hypot(*side) or 1)
        column, row = (1 + int(np.sign(c)) if abs(c) > 0.38 else 1 for c in side)
        self.ax.annotate(
            shape["text"],
            tuple(at),
            tuple(4 * side),
            textcoords="offset points",
            ha=("right", "center", "left")[column],
            va=("top", "center", "bottom")[row],
            color=COLORS[shape["color"]],
            fontsize=13.5 if is_formula(shape["text"]) else 10.5,
            parse_math=is_formula(shape["text"]),
            zorder=2 * ON_TOP,
        )

    def _trace(self, shape: Data) -> None:
        since = self.now[0] - shape["seconds"] if shape["seconds"] else -np.inf
        rows = np.array([shape["at"](values, 0) for values in self.history if values[0] >= since]).reshape(
            -1, 5
        )
        points = np.where(rows[:, :1], rows[:, 2:], np.nan) @ camera_axes(self.camera).T
        stroke = self._stroke(shape) | ({"alpha": 0.4 * shape["opacity"]} if shape["seconds"] else {})
        self.ax.plot(*points[:, :2].T, **stroke, zorder=self._order(points), label=shape["legend"])

    def _surface(self, shape: Data) -> None:
        grid = self._points(shape)
        faces = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(
            -1, 4, 3
        )
        for face in faces:
            normal = np.cross(face[2] - face[0], face[3] - face[1])
            if area := np.linalg.norm(normal):
                tint = 0.85 - 0.55 * abs(normal @ LIGHT) / area
                self._tinted(lambda f=face, **s: Polygon(f[:, :2], **s), shape, tint, self._order(face))
