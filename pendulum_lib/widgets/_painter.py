"""Draw shapes with Matplotlib, as js/player/painter.js does on a canvas. A test compares their pictures."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from ..scene.diagram import PIXELS_PER_INCH
from ..scene.glyphs import is_formula
from ..simulation.codegen import Array
from ._drawings import Data
from ._outlines import PixelPatch, circle, head, shaft
from .bundle import constant
from .style import COLORS, shade

POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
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
        """In space, from back to front; in the plane, as the shapes come."""
        self.painted += 1
        return 1e4 + float(np.nan_to_num(points[..., 2].mean())) if self.camera else 2 + self.painted

    def _fill(self, patch: Callable[..., Any], shape: Data, tint: float, order: float) -> None:
        """Colour over paper, rather than their mixture, follows the page's theme."""
        color = tint * shape["opacity"]
        paper = (shape["opacity"] - color) / (1 - color) if color < 1 else 0
        for role, alpha in [("paper", paper), (shape["color"], color)]:
            if alpha:
                style = {"facecolor": COLORS[role], "edgecolor": "none", "alpha": alpha, "zorder": order}
                self.ax.add_artist(patch(**style))

    def _path(self, shape: Data) -> None:
        points = self._points(shape).reshape(-1, 3)
        if shape["head"]:
            self._arrow(shape, points)
        elif shape["fill"] is not None:
            line, order = points[:, :2], self._order(points)
            self._fill(partial(Polygon, line), shape, shape["fill"], order)
            edge = Polygon(
                line, fill=False, joinstyle="round", label=shape["legend"], **_pen(shape), zorder=order
            )
            self.ax.add_artist(edge)
            self._make_room(line)
        elif self.camera and not shape["dashed"]:
            for ends in pairwise(points):  # each at its own depth, for a line may go round a solid
                self._line(shape, np.array(ends), self._order(np.array(ends)))
        else:
            self._line(shape, points, self._order(points))

    def _line(self, shape: Data, points: Array, order: float, **style: Any) -> None:
        self.ax.plot(*points[:, :2].T, **_pen(shape) | {"label": shape["legend"]} | style, zorder=order)

    def _arrow(self, shape: Data, points: Array) -> None:
        order = ON_TOP if self.camera else self._order(points)  # in sight, even inside a solid
        line, width = points[:, :2], shape["width"]
        pen = _pen(shape) | {"capstyle": "butt" if shape["dashed"] else "round", "joinstyle": "round"}
        self.ax.add_artist(PixelPatch(line, partial(shaft, width=width), fill=False, **pen, zorder=order))
        self._fill(partial(PixelPatch, line, partial(head, width=width)), shape, 1, order)
        self._make_room(line)

    def _disc(self, shape: Data) -> None:
        center, radius = self._points(shape)[0, 0], shape["at"](self.now, 0)[1]
        pixel = self.ax.figure.dpi / PIXELS_PER_INCH / self.ax.transData.get_affine().get_matrix()[0, 0]
        order = self._order(center + np.array([0, 0, radius + shape["pixels"] * pixel]))  # its nearest point
        ends = center[:2] + np.array([[0, 0], [radius, 0]])
        patch = partial(PixelPatch, ends, partial(circle, pixels=shape["pixels"]))
        if shape["fill"] is not None:
            self._fill(patch, shape, shape["fill"], order)
        self.ax.add_artist(patch(fill=False, **_pen(shape), zorder=order))
        self._make_room(ends[:1])

    def _make_room(self, points: Array) -> None:
        """Have the axes of a plot include these."""
        self.ax.update_datalim(points)
        self.ax.autoscale_view()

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
        rows = np.array([shape["at"](values, 0) for values in self.history])
        track = np.where(rows[:, :1], rows[:, 2:], np.nan) @ camera_axes(self.camera).T
        if not shape["seconds"]:
            self._line(shape, track, self._order(track), solid_capstyle="butt")
            return
        pieces = constant("TAIL_PIECES")
        instants = self.now[0] - shape["seconds"] * (1 - np.arange(pieces + 1) / pieces)
        counts = np.searchsorted([values[0] for values in self.history], instants, side="right")
        for rank, (start, end) in enumerate(pairwise(counts), 1):
            if len(piece := track[max(0, start - 1) : end]):
                alpha = shape["opacity"] * constant("TAIL_OPACITY") * rank / pieces
                label = shape["legend"] if rank == pieces else ""
                self._line(shape, piece, self._order(piece), solid_capstyle="butt", alpha=alpha, label=label)

    def _surface(self, shape: Data) -> None:
        grid, (darkest, lightening) = self._points(shape), constant("SHADING")
        faces = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)
        seam = constant("SEAM") * POINTS_PER_PIXEL if shape["opacity"] == 1 else 0
        style = {"alpha": shape["opacity"], "linewidth": seam, "joinstyle": "round"}
        for face in faces.reshape(-1, 4, 3):
            normal = np.cross(face[2] - face[0], face[3] - face[1])
            if area := np.linalg.norm(normal):
                tint = darkest - lightening * abs(normal @ constant("LIGHT")) / area
                color = shade(shape["color"], round(100 * tint))
                polygon = Polygon(face[:, :2], color=color, **style, zorder=self._order(face))
                self.ax.add_artist(polygon)


def _pen(shape: Data) -> dict[str, Any]:
    pen = {"color": COLORS[shape["color"]], "alpha": shape["opacity"]}
    if shape.get("dashed") and shape["width"]:  # Matplotlib counts dashes in widths of the line
        pen["linestyle"] = (0, [length / shape["width"] for length in constant("DASHES")])
    return pen | {"linewidth": shape["width"] * POINTS_PER_PIXEL}
