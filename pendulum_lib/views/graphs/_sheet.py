"""A sheet that knows what is already drawn on it, and finds a clear spot for the next label.

Points are complex numbers in pixels, with the imaginary axis pointing down.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...scene.diagram import Formula, Line, outlined

MARGIN = 8


@dataclass(frozen=True)
class Text:
    tex: str
    size: float = 16
    color: str = "ink"

    @property
    def half(self) -> complex:
        """Half the width and half the height, about the middle of a capital letter."""
        left, bottom, right, top = outlined(self.tex)["box"]
        return complex((right - left) / 2, max(top - 340, 340 - bottom, 340)) * self.size / 1000


def reach(half: complex, direction: complex) -> float:
    """From the centre of a box to its edge, along a unit vector."""
    return min(half.real / (abs(direction.real) + 1e-9), half.imag / (abs(direction.imag) + 1e-9))


class Sheet:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.formulas: list[Formula] = []
        self.opacity = 1.0
        self.ink = np.zeros(0, complex)

    def line(
        self, points: Sequence[complex], color: str = "ink", width: float = 1.4, filled: bool = False
    ) -> None:
        self.lines.append(Line([(p.real, p.imag) for p in points], color, width, self.opacity, filled))
        self.reserve(points)

    def wash(self, points: Sequence[complex], color: str, width: float) -> None:
        """A pale band under everything else."""
        self.lines.insert(0, Line([(p.real, p.imag) for p in points], color, width, 0.22, len(points) > 2))

    def reserve(self, points: Sequence[complex]) -> None:
        dots = [np.linspace(a, b, 2 + int(abs(b - a) / 3)) for a, b in pairwise(points)]
        self.ink = np.concatenate([self.ink, *dots])

    def write(self, text: Text, centre: complex) -> None:
        left, _, right, _ = outlined(text.tex)["box"]
        start = centre + complex(-(left + right) / 2, 340) * text.size / 1000
        self.formulas.append(Formula((start.real, start.imag), text.tex, text.size, text.color, self.opacity))
        half = text.half
        self.reserve(
            [centre + corner for corner in (-half, half.conjugate(), half, -half.conjugate(), -half, half)]
        )

    def crowding(self, centre: complex, half: complex) -> float:
        """How much is drawn in a box, and a little for what comes close to it."""
        offsets = self.ink - centre
        gap = np.maximum(abs(offsets.real) - half.real, abs(offsets.imag) - half.imag)
        return float(np.sum(gap < 1.5) + 0.03 * np.sum(gap < 5))

    def overflow(self, centre: complex, half: complex) -> float:
        """By how many pixels a box would widen the drawing."""
        return max(
            0, centre.real + half.real - self.ink.real.max(), self.ink.real.min() - centre.real + half.real
        )

    @property
    def box(self) -> tuple[float, float, float, float]:
        left, top = self.ink.real.min() - MARGIN, self.ink.imag.min() - MARGIN
        return left, top, self.ink.real.max() + MARGIN - left, self.ink.imag.max() + MARGIN - top
