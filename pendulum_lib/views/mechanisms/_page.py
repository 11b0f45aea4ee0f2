"""A page that knows where its ink is, and writes each label on a clear spot.

Points are complex numbers in pixels, with the imaginary axis pointing down.
"""

import cmath
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...scene.diagram import Diagram, Formula, Line, outlined
from ..graphs._sheet import Text, reach

CELL, CELLS, MARGIN = 2, 900, 6
MIDDLE = (CELLS / 2 + 0.5) * (1 + 1j)
NEARBY = np.array([x * CELLS + y for x in range(-2, 3) for y in range(-2, 3) if abs(x * y) < 4])
AROUND = [cmath.rect(1, i * cmath.tau / 16) for i in range(16)]
GAPS = (3, 7, 13, 24, 38, 56, 80)
TIED_FROM = 20  # a label further than this from its point is tied to it by a thread
AXIS_DASHES, DASHES = (11, 4, 1, 4), (5, 4)
ACCENTS = {"\u0301": "acute", "\u0300": "grave", "\u0302": "hat"}
Points = Sequence[complex] | np.ndarray


def words(text: str) -> str:
    """French as LaTeX."""
    letters = (unicodedata.normalize("NFD", letter) for letter in text)
    spelled = (rf"\{ACCENTS[each[1]]}{{{each[0]}}}" if each[1:] in ACCENTS else each for each in letters)
    return r"\mathrm{" + "".join(spelled).replace(" ", r"\ ").replace("'", "’") + "}"


def circle(center: complex, radius: float) -> np.ndarray:
    return center + radius * np.exp(2j * np.pi * np.linspace(0, 1, 13 + 4 * int(radius**0.5 * 0.9)))


def heading(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-9 else 1


def dotted(points: Points) -> np.ndarray:
    """A dot in each cell that a line crosses."""
    if len(points) == 2:  # most are, and this is five times as quick
        count = 1 + int(abs(points[1] - points[0]) / CELL + 0.5)
        return points[0] + np.arange(count) * complex((points[1] - points[0]) / max(1, count - 1))
    line = np.asarray(points, complex)
    along = np.concatenate([[0], np.cumsum(abs(np.diff(line)))])
    return np.interp(np.arange(0, along[-1] + CELL / 2, CELL), along, line)


class Page:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.formulas: list[Formula] = []
        self.corners: list[complex] = []
        self.boxes: list[tuple[complex, complex]] = []
        # The weight of what is drawn in each cell, and of the heaviest within a few pixels of it.
        self._ink, self._halo = np.zeros((2, CELLS, CELLS), np.float32)

    def line(
        self, points: Points, color: str = "ink", width: float = 2, under: bool = False, **style: Any
    ) -> None:
        line = Line([(p.real, p.imag) for p in map(complex, points)], color, width, **style)
        self.lines.insert(0 if under else len(self.lines), line)
        self.reserve(points, 1 if width > 1.2 else 0.5)

    def reserve(self, points: Points, weight: float = 1) -> None:
        dots = dotted(points)
        cells = _cells(dots)
        for grid, reached in ((self._ink, cells), (self._halo, cells[:, None] + NEARBY)):
            grid.put(reached, np.maximum(grid.take(reached, mode="clip"), weight), mode="clip")
        self.corners += list(points)

    def wash(self, outline: Points, color: str, opacity: float, under: bool = False) -> None:
        line = Line([(p.real, p.imag) for p in map(complex, outline)], color, 0, opacity, filled=True)
        self.lines.insert(0 if under else len(self.lines), line)

    def shape(self, outline: Points, color: str, width: float = 2, tint: float = 0) -> None:
        """It hides what is under it, and no label may lie within it."""
        self.wash(outline, "paper", 1)
        if tint:
            self.wash(outline, color, tint)
        self.line([*outline, outline[0]], color, width)
        middle = np.mean(outline)
        for share in (0.35, 0.7):
            self.reserve(middle + share * (np.asarray(outline) - middle))

    def thread(self, start: complex, end: complex, color: str) -> None:
        """A fine line, which goes under the labels that it meets."""
        dots = dotted([start, end])
        runs = np.split(dots, np.flatnonzero(self._ink.take(_cells(dots), mode="clip") > 1))
        for run in (run for run in runs if len(run) > 3):
            self.line([run[1], run[-1]], color, 0.5, under=True)

    def dot(self, at: complex, color: str = "ink", radius: float = 2.2) -> None:
        self.line([at, at + 0.1], color, 2 * radius)

    def arrow(
        self, points: Points, color: str, width: float = 1, under: bool = False, both: bool = False
    ) -> None:
        line = [complex(point) for point in points]
        length = min(5.5 + 2 * width, len(dotted(line)) * CELL * (0.4 if both else 0.8))
        self.line(line, color, width, under)
        for end in (line, line[::-1])[: 1 + both]:
            before = next((p for p in end[::-1] if abs(p - end[-1]) >= 0.8 * length), end[0])
            back = heading(before - end[-1]) * length
            self.line(
                [end[-1], end[-1] + back * (1 + 0.3j), end[-1] + back * (1 - 0.3j)],
                color,
                width,
                under,
                filled=True,
            )

    def hatch(self, start: complex, end: complex, outward: complex, color: str = "ink") -> None:
        along = heading(end - start)
        slant = 6 * (1j * along * np.sign((outward / along).imag or 1) - 0.8 * along)
        feet = np.linspace(start + 4 * along, end, 2 + int(abs(end - start) / 7))
        self.line([p for foot in feet for p in (foot, foot + slant, foot)], color, 0.9)
        self.line([start, end], color)

    def crossing(self, points: Points) -> float:
        """How much ink lies on a line, or within a few pixels of it."""
        return float(self._halo.take(_cells(dotted(points)), mode="clip").sum())

    def crowding(self, center: complex, half: complex) -> float:
        inside, close = self._ink[_window(center, half, 1.5)], self._ink[_window(center, half, 5)]
        around = close.sum()
        return float(around and inside.sum() + 0.04 * around)

    def is_taken(self, center: complex, half: complex) -> bool:
        return any(
            abs((at - center).real) < (half + other).real + 2
            and abs((at - center).imag) < (half + other).imag + 1
            for at, other in self.boxes
        )

    def spot(
        self, half: complex, anchors: Iterable[complex], toward: complex = 0, clear: float = 0
    ) -> tuple[complex, complex, float]:
        """The centre of a box beside one of `anchors`, that anchor, and the gap past the radius `clear`."""
        ways = [heading(complex(toward or -1 - 1j)) * turn for turn in AROUND]
        anchors = list(map(complex, anchors))
        shifts = [
            (way, _beyond(half, way), (1 - (way / ways[0]).real) * (1.3 if toward else 0.12)) for way in ways
        ]
        best, found = np.inf, (0j, 0j, 0.0)
        for gap in GAPS:
            for rank, anchor in enumerate(anchors):
                for way, shift, detour in shifts:
                    if (cost := 0.22 * gap + 2 * (gap > TIED_FROM) + 0.1 * rank + detour) < best:
                        center = anchor + way * (clear + gap + shift)
                        cost += self.crowding(center, half)
                        if cost < best and (cost := cost + 1e3 * self.is_taken(center, half)) < best:
                            best, found = cost, (center, anchor, gap)
        return found

    def label(self, text: Text, anchors: Sequence[complex], toward: complex = 0, clear: float = 0) -> complex:
        center, anchor, gap = self.spot(text.half, anchors, toward, clear)
        self.write(text, center)
        if gap > TIED_FROM:
            way = heading(center - anchor)
            self.line([anchor + way * clear, center - way * (reach(text.half, way) + 2)], text.color, 0.6)
        return center

    def write(self, text: Text, center: complex) -> None:
        left, _, right, _ = outlined(text.tex)["box"]
        start = center + complex(-(left + right) / 2, 340) * text.size / 1000
        self.formulas.append(Formula((start.real, start.imag), text.tex, text.size, text.color))
        self.keep(center, text.half)

    def keep(self, center: complex, half: complex) -> None:
        self.boxes.append((center, half))
        self.corners += [center - half, center + half]
        self._ink[_window(center, half, 0)] = self._halo[_window(center, half, 2 * CELL)] = 2

    @property
    def box(self) -> tuple[float, float, float, float]:
        corners = np.array(self.corners)
        left, top = (float(np.floor(each.min())) - MARGIN for each in (corners.real, corners.imag))
        right, bottom = (float(np.ceil(each.max())) + MARGIN for each in (corners.real, corners.imag))
        return left, top, right - left, bottom - top

    def diagram(self, description: str) -> Diagram:
        return Diagram(self.lines, self.formulas, self.box, description)


def _cells(dots: np.ndarray) -> np.ndarray:
    """Their ranks in the flattened grid."""
    cells = dots / CELL + MIDDLE
    return cells.real.astype(int) * CELLS + cells.imag.astype(int)


def _window(center: complex, half: complex, pad: float) -> tuple[slice, slice]:
    first, last = ((center + sign * (half + pad + pad * 1j)) / CELL + MIDDLE for sign in (-1, 1))
    return slice(int(first.real), int(last.real) + 1), slice(int(first.imag), int(last.imag) + 1)


def _beyond(half: complex, way: complex) -> float:
    """How far along `way` the centre of a box must go, to leave its start outside."""
    return (reach(half, way) + half.real * abs(way.real) + half.imag * abs(way.imag)) / 2
