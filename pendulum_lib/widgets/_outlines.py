"""Outlines whose size is in screen pixels, and so is known only once Matplotlib has laid the figure out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from ..scene.diagram import PIXELS_PER_INCH
from ..simulation.codegen import Array
from .bundle import constant

NOTHING = Path(np.empty((0, 2)))


class PixelPatch(Patch):
    """`outline` makes its path from `points`, which it receives in pixels."""

    def __init__(self, points: Array, outline: Callable[[Array], Path], **style: Any) -> None:
        super().__init__(**style)
        self._points, self._outline = points, outline
        self.set_in_layout(False)

    def get_transform(self) -> Transform:
        return Affine2D().scale(self.figure.dpi / PIXELS_PER_INCH)

    def get_path(self) -> Path:
        assert self.axes
        return self._outline((self.axes.transData - self.get_transform()).transform(self._points))


def circle(ends: Array, pixels: float) -> Path:
    """From a centre and the end of a horizontal radius, which `pixels` lengthens."""
    radius = ends[1, 0] - ends[0, 0] + pixels
    return Path.circle(ends[0], radius) if radius > 0 else NOTHING


def shaft(line: Array, width: float) -> Path:
    """An arrow up to the base of its head, which shrinks when the arrow is short."""
    distances = np.hypot(*(line - line[-1]).T)
    pixels, widths = constant("HEAD_LENGTH")
    size = np.minimum(pixels + widths * width, constant("HEAD_SHARE") * distances.max())
    if not size > 1:
        return NOTHING
    last = np.flatnonzero(distances >= size)[-1]
    return Path([*line[: last + 1], line[-1] + (line[last] - line[-1]) * size / distances[last]])


def head(line: Array, width: float) -> Path:
    if (path := shaft(line, width)) is NOTHING:
        return NOTHING
    tip, base = line[-1], np.asarray(path.vertices)[-1]
    barb = constant("HEAD_SPREAD") * (base - tip)[::-1] * (-1, 1)
    return Path([tip, base + barb, base - barb, tip], closed=True)
