"""The actions on a kinematic diagram: gravity, actuators, loads, springs and dampers."""

import numpy as np
import sympy as sp

from ...mechanisms.parts import Joint, Load, Reducer, Spring, Triple
from ..graphs._sheet import Text
from ._notes import ACTION, Notes
from ._page import circle, heading
from ._skeleton import axis_of, seat_of, tex_of

ARROW = 44  # pixels


def actuators(notes: Notes) -> None:
    """And the torques of the loads: each goes where there is room."""
    lens, placed = notes.lens, notes.placed
    for joint in (joint for joint in notes.skeleton.joints if joint.effort != 0):
        center, axis = lens.pixels(seat_of(joint, placed)), axis_of(joint, placed)
        text, sign = _named(joint.effort, "C" if joint.turns else "F", joint.second)
        if joint.turns:
            notes.around(center, axis * sign, text, ACTION, 1.8)
        else:
            way = heading(complex(lens(axis))) * sign
            shifts = [way * (along + 1j * side) for side in (17, -17, 28, -28) for along in (0, -20, 20)]
            _arrow(notes, [lens(center) + shift + way * np.array([-18, 18]) for shift in shifts], text)
    for load in (part for part in notes.skeleton.parts if isinstance(part, Load) and any(part.torque)):
        text, axis = _vector(notes, load, load.torque, "C")
        notes.around(lens.pixels(placed.points[load.point]), axis, text, ACTION, 1.8)


def gravity(notes: Notes) -> None:
    """In a corner, once all else is drawn."""
    page, weight = notes.page, notes.placed.vector("0", notes.skeleton.mechanism.gravity)
    if not weight.any():
        return
    text, (left, top, width, height) = Text(r"\vec{g}", 15, "force"), page.box
    corners = [complex(x, y) for y in (top + 26, top + height - 26) for x in (left + width - 30, left + 14)]
    spots = [*corners, complex(left + width + 6, top + 26)]
    at = next((spot for spot in spots if not page.crowding(spot + 8, 20 + 24j)), spots[-1])
    if notes.lens.is_end_on(weight / np.linalg.norm(weight)):
        _end_on(notes, at, weight)
        page.label(text, [at], 1, 6)
    else:
        way = heading(complex(notes.lens(weight)))
        page.arrow([at - 17 * way, at + 17 * way], "force", 1.6)
        page.label(text, [at], -1j * way)


def springs(notes: Notes) -> None:
    """Those that share their ends lie side by side."""
    groups: dict[object, list[Spring]] = {}
    for part in notes.skeleton.parts:
        if isinstance(part, Spring):
            groups.setdefault(part.on if isinstance(part.on, sp.Symbol) else frozenset(part.on), []).append(
                part
            )
    for group in groups.values():
        joint = notes.skeleton.moved_by.get(group[0].on)
        if joint and joint.turns:
            _torsion(notes, joint, group)
        else:
            _side_by_side(
                notes, *(_beside(notes, joint, len(group)) if joint else _between(notes, group[0])), group
            )


def reducers(notes: Notes) -> None:
    """A box with the ratio, tied to the two joints."""
    page = notes.page
    for part in (part for part in notes.skeleton.parts if isinstance(part, Reducer)):
        joints = [notes.skeleton.moved_by[q] for q in (part.driver, part.driven)]
        ends = [notes.lens.at(seat_of(joint, notes.placed)) for joint in joints]
        text = Text(f"{tex_of(part.driven)} = {tex_of(part.ratio * part.driver)}", 13)
        half = text.half + 5 + 4j
        center, _, _ = page.spot(half, [(ends[0] + ends[1]) / 2], -1j, clear=26)
        for end in ends:
            page.line([center, end], "muted", 0.9, under=True, dashes=(2, 3))
        page.shape(center + np.array([half, half.conjugate(), -half, -half.conjugate()]), "muted", 1)
        page.write(text, center)
        page.keep(center, half)


def action_tex(value: sp.Expr, letter: str, index: str) -> str:
    """A short formula as it is; a number or a long law under a name."""
    return tex_of(value) if value.free_symbols and sp.count_ops(value) < 2 else f"{letter}_{{{index}}}"


def _named(value: sp.Expr, letter: str, index: str) -> tuple[Text, int]:
    """Its label, and −1 where the arrow takes the minus sign."""
    sign = -1 if value.could_extract_minus_sign() and not value.is_Add else 1
    return Text(action_tex(sign * value, letter, index), 15, "force"), sign


def _vector(notes: Notes, load: Load, components: Triple, letter: str) -> tuple[Text, np.ndarray]:
    (first, *others) = [i for i in range(3) if components[i] != 0]
    if others:
        way = notes.placed.vector(load.basis, components)
        return Text(rf"\vec{{{letter}}}", 15, "force"), way / (np.linalg.norm(way) or 1)
    text, sign = _named(components[first], letter, load.solid)
    return text, notes.placed.axes[load.basis][:, first] * sign


def forces(notes: Notes) -> None:
    """Those of the loads, which have no choice but their point."""
    for load in (part for part in notes.skeleton.parts if isinstance(part, Load) and any(part.force)):
        (text, force), at = (
            _vector(notes, load, load.force, "F"),
            notes.lens.at(notes.placed.points[load.point]),
        )
        if notes.lens.is_end_on(force):
            _end_on(notes, at + 16 - 16j, force)
            notes.label(ACTION, text, [at + 16 - 16j], clear=6)
        else:
            way = heading(complex(notes.lens(force)))
            _arrow(notes, [at + way * np.array(ends) for ends in ((0, ARROW), (-ARROW - 7, -7))], text)


def _arrow(notes: Notes, lines: list[np.ndarray], text: Text) -> None:
    line = min(lines, key=lambda line: round(notes.page.crossing(line) / 3))
    notes.page.arrow(line, "force", 1.8)
    notes.label(ACTION, text, [line.mean(), *line[::-1]])


def _end_on(notes: Notes, at: complex, vector: np.ndarray) -> None:
    notes.page.shape(circle(at, 6), "force", 1.4)
    if vector @ notes.lens.screen[2] > 0:
        notes.page.dot(at, "force", 1.6)
    else:
        notes.page.line(at + 4 * np.array([1 + 1j, -1 - 1j, 0, 1 - 1j, -1 + 1j]), "force", 1.2)


def _between(notes: Notes, spring: Spring) -> tuple[complex, complex]:
    start, end = (notes.lens.at(notes.placed.points[name]) for name in spring.on)
    for arm in notes.skeleton.arms:
        if (
            arm.solid in notes.skeleton.still
            and arm.part.point in spring.on
            and not isinstance(arm.part, Joint)
        ):
            at, other = (start, end) if arm.part.point == spring.on[0] else (end, start)
            way = heading(at - other)
            notes.page.hatch(at - 14j * way, at + 14j * way, way)
    return start, end


def _beside(notes: Notes, joint: Joint, count: int) -> tuple[complex, complex]:
    """A slider's spring runs along it, between a post on each solid."""
    lens, page, colors = notes.lens, notes.page, notes.skeleton.colors
    seat = next(seat for seat in notes.drawn.seats if seat.joint is joint)
    end, axis = lens.at(seat_of(joint, notes.placed)), heading(complex(lens(seat.axis)))
    is_still = joint.first in notes.skeleton.still
    start = lens.at(notes.placed.place(joint.first, joint.at))
    if abs(end - start) < 60:
        start = end - 70 * axis
    start += 0 if is_still else 0.2 * (end - start)
    shift = min(
        ((14 + 16 * count) * way * 1j * axis for way in (-1, 1, -1.4, 1.4)),
        key=lambda s: round(page.crossing([start + s, end + s]) / 3),
    )
    page.line([end, end + shift], colors[joint.second], under=True)
    if is_still:
        page.hatch(start + shift - 14j * axis, start + shift + 14j * axis, start - end)
    else:
        page.line([start, start + shift], colors[joint.first], under=True)
    return start + shift, end + shift


def _side_by_side(notes: Notes, start: complex, end: complex, group: list[Spring]) -> None:
    page, way, length = notes.page, heading(end - start), abs(end - start)
    middle, half = (start + end) / 2, min(0.36 * length, 32)
    offsets = 20j * (np.arange(len(group)) - (len(group) - 1) / 2)
    for spring, offset in zip(group, offsets, strict=True):
        if spring.damping == 0:
            coils = np.linspace(-0.8 * half, 0.8 * half, 17) + 6j * np.sin(np.arange(17) * np.pi / 2)
            strokes = [[-half, *coils[[0, *range(1, 17, 2), 16]], half]]
        else:
            strokes = [[-half, -9], [9 + 6j, -9 + 6j, -9 - 6j, 9 - 6j], [4j, -4j, 0, half]]
        for stroke in (
            *strokes,
            [-length / 2 - offset, -half - offset, -half],
            [half, half - offset, length / 2 - offset],
        ):
            page.line(middle + way * (offset + np.array(stroke)), "ink", 1.3, under=True)
        notes.label(ACTION, _coefficient(spring), [middle + way * offset], way * offset, clear=7)


def _torsion(notes: Notes, joint: Joint, group: list[Spring]) -> None:
    center, turn = notes.lens.at(seat_of(joint, notes.placed)), np.linspace(0, 1, 49)
    if all(spring.damping != 0 for spring in group):
        return  # Friction in a pivot has no symbol, and its letter alone would name nothing.
    notes.page.line(center + (8 + 12 * turn) * np.exp(1j * np.pi * (0.5 - 4 * turn)), "ink", 1, under=True)
    text = Text(r",\,".join(_coefficient(spring).tex for spring in group), 14)
    notes.label(ACTION, text, [center], clear=16)


def _coefficient(spring: Spring) -> Text:
    value, letter = (spring.stiffness, "k") if spring.damping == 0 else (spring.damping, r"\mu")
    return Text(action_tex(value, letter, "").removesuffix("_{}"), 14)
