"""The dimensions of a kinematic diagram. A length that is a plain number gets none."""

from itertools import pairwise, permutations

import numpy as np
import sympy as sp

from ..graphs._sheet import Text
from ._notes import Notes
from ._page import AXIS_DASHES, heading
from ._skeleton import GROUND, Arm, Wheel, seat_of, tex_of
from ._symbols import ring

OFFSETS = (22, 34, 48, 64, 82)  # pixels, from a length to its dimension line
FAR = 0.13  # what each of those pixels costs, in cells of ink crossed


def lengths(notes: Notes) -> None:
    skeleton, placed, lens = notes.skeleton, notes.placed, notes.lens
    for joint in (joint for joint in skeleton.joints if not joint.turns):
        ends = lens.at(placed.place(joint.first, joint.at)), lens.at(seat_of(joint, placed))
        _dimension(notes, *ends, joint.first, Text(tex_of(joint.by), 15), is_signed=True)
    wheels = {wheel.radius: wheel for wheel in notes.drawn.wheels if wheel.radius.free_symbols}
    for wheel in wheels.values():
        _radius(notes, wheel)
    radii, marked = {symbol for radius in wheels for symbol in radius.free_symbols}, set()
    for arm in sorted(skeleton.arms, key=lambda arm: np.linalg.norm(placed.vector(arm.solid, arm.at))):
        for axis, start, end in _legs(notes, arm):
            length = arm.at[axis]
            if not length.free_symbols <= radii and (arm.solid, axis, length) not in marked:
                marked.add((arm.solid, axis, length))
                _dimension(
                    notes, start, end, arm.solid, _named(length if placed.value(length) > 0 else -length)
                )


def _named(length: sp.Expr, color: str = "muted") -> Text:
    return Text(tex_of(length), 14, color)


def _legs(notes: Notes, arm: Arm) -> list[tuple[int, complex, complex]]:
    """Each with its axis, in the order that best follows what is drawn."""
    placed, axes = notes.placed, tuple(axis for axis in range(3) if arm.at[axis] != 0)

    def corners(order: tuple[int, ...]) -> list[complex]:
        legs = [placed.axes[arm.solid][:, axis] * placed.value(arm.at[axis]) for axis in order]
        return [notes.lens.at(corner) for corner in np.cumsum([placed.origins[arm.solid], *legs], axis=0)]

    order = max(permutations(axes), key=lambda each: notes.page.crossing(corners(each))) if axes[1:] else axes
    if arm.solid in notes.skeleton.still and axes:
        notes.page.line(corners(order), "muted", 0.7, under=True, dashes=AXIS_DASHES)
    return [(axis, *ends) for axis, ends in zip(order, pairwise(corners(order)), strict=True)]


def _dimension(
    notes: Notes, start: complex, end: complex, solid: str, text: Text, is_signed: bool = False
) -> None:
    """In perspective, it is carried aside along one of the solid's axes."""
    if abs(end - start) < 6:
        return
    page, ends, along = notes.page, np.array([start, end]), heading(end - start)
    seen = [] if notes.lens.is_flat else map(heading, notes.lens(notes.placed.axes[solid].T))
    sides = [way for way in seen if abs((way / along).imag) > 0.5] or [1j * along]

    def clutter(shift: complex) -> float:
        stems = sum(page.crossing([tip + 10 * heading(shift), tip + shift]) for tip in ends)
        label = page.crowding(ends.mean() + shift + heading(shift) * 11, text.half)
        return page.crossing(ends + shift) + 0.35 * stems + 0.7 * label

    best, shift = np.inf, 0j
    for tried in (complex(gap * sign * side) for gap in OFFSETS for side in sides for sign in (-1, 1)):
        if FAR * abs(tried) < best and (found := FAR * abs(tried) + clutter(tried)) < best:
            best, shift = found, tried
    for tip in ends:
        page.thread(tip + 5 * heading(shift), tip + shift + 4 * heading(shift), "muted")
    page.arrow(ends + shift, text.color, 0.8, under=True, both=not is_signed)
    anchors = [start + shift + (end - start) * share for share in (0.5, 0.4, 0.6, 0.3, 0.7)]
    page.label(text, anchors, 1j * along * np.sign((shift / along).imag))


def _radius(notes: Notes, wheel: Wheel) -> None:
    (center, plane, radius), lens, page = notes.drawn.rim(wheel), notes.lens, notes.page
    middle, axis = complex(lens(center)), np.cross(*plane)
    if lens.is_flat and not lens.is_end_on(axis):
        _dimension(notes, middle, middle + 1j * complex(lens(axis)) * radius, GROUND, _named(wheel.radius))
        return
    spokes = lens(ring(center, plane, radius, np.linspace(2, 8, 15))) - middle

    def clutter(spoke: complex) -> float:
        return page.crossing([middle, middle + spoke]) + page.crowding(middle + 0.6 * spoke, 12 + 12j) / 2

    spoke = min(spokes[abs(spokes) > 0.7 * radius], key=clutter)
    text = _named(wheel.radius, notes.skeleton.colors[wheel.solid])
    page.arrow([middle, middle + spoke], text.color, 0.7, under=True)
    page.label(text, [middle + share * spoke for share in (0.6, 0.75, 0.45, 1)])
