"""Where each joint's symbol goes, and the lines that join those of one solid."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from ...mechanisms.parts import Joint
from ...mechanisms.placing import Placement
from ._lens import Lens
from ._page import Page, dotted
from ._skeleton import Skeleton, axis_of, seat_of
from ._symbols import RADIUS, STOP, Seat, across

SHAFT, STEP, DETOUR = STOP + 6, 50, 24  # pixels: half a shaft, between two symbols, and around a sleeve
Wire = list[np.ndarray]


class Terminal(NamedTuple):
    """A point that a solid must reach. A sleeve is reached from the side, across its `axis`."""

    at: np.ndarray
    axis: np.ndarray | None = None


def seats(skeleton: Skeleton, placed: Placement, lens: Lens) -> list[Seat]:
    """A symbol may lie anywhere on its axis. The last joints choose first, and keep their point."""
    joints = [joint for joint in skeleton.joints[::-1] if joint.moves and not joint.contact]
    found: list[Seat] = []
    for joint in sorted(joints, key=lambda joint: (not joint.turns, joint.pitch == 0)):
        choices = list(_choices(skeleton, placed, lens, joint, found))
        costs = [rank + _clash(skeleton, placed, lens, seat, found) for rank, seat in enumerate(choices)]
        found.append(choices[int(np.argmin(costs))])
    return found


def _choices(
    skeleton: Skeleton, placed: Placement, lens: Lens, joint: Joint, found: Sequence[Seat]
) -> Iterator[Seat]:
    point, axis = lens.pixels(seat_of(joint, placed)), axis_of(joint, placed)
    plane, outer, inner = across(axis, placed.axes[joint.first]), joint.first, joint.second
    is_nut = (
        joint.pitch != 0
        and joint in skeleton.closing
        and outer in skeleton.placing
        and skeleton.placing[outer].turns
    )
    if is_nut or inner in skeleton.still:
        outer, inner = inner, outer
    if lens.is_end_on(axis):
        within = sum(bool(abs(lens(seat.center - point)) < 1) for seat in found)
        yield Seat(joint, point, axis, plane, outer, inner, (point, point), RADIUS + 4.5 * within)
        return
    arms = [placed.vector(arm.solid, arm.at) for arm in skeleton.arms if arm.solid == joint.second]
    if (
        not joint.turns
        and outer not in skeleton.still
        and all(
            abs(arm @ axis) * lens.scale < 1 or np.linalg.norm(np.cross(arm, axis)) * lens.scale > 1
            for arm in arms
        )
    ):
        # A block on a rail.
        start = lens.pixels(placed.place(joint.first, joint.at))
        slide = (point - start) @ axis
        least, most = min(-slide, -SHAFT - 10), max(-slide, SHAFT + 10)
        yield Seat(joint, point, axis, plane, inner, outer, (point + least * axis, point + most * axis))
    low = -1 if lens(axis).imag <= 0 or not joint.turns else 1  # a bearing goes down, rather than up
    for shift in (0, low, -low, 2 * low, -2 * low, 3 * low)[not joint.turns :]:
        reach = sorted(
            [shift * STEP - SHAFT - 6 * (not joint.turns), shift * STEP + SHAFT + 6 * (not joint.turns), 0]
        )
        ends = point + reach[0] * axis, point + reach[2] * axis
        yield Seat(joint, point + shift * STEP * axis, axis, plane, outer, inner, ends)
    for side in () if joint.turns else (*plane, *-plane):
        if not lens.is_end_on(side):
            center = point + STEP * side
            yield Seat(
                joint,
                center,
                axis,
                plane,
                outer,
                inner,
                (center - (SHAFT + 6) * axis, center + (SHAFT + 6) * axis),
            )


def _clash(skeleton: Skeleton, placed: Placement, lens: Lens, seat: Seat, found: Sequence[Seat]) -> float:
    if lens.is_end_on(seat.axis):
        return 0
    center, own = lens(seat.center), seat_of(seat.joint, placed)
    is_block = not seat.joint.turns and seat.outer == seat.joint.second
    cost = sum(
        30 * max(0, 1 - abs(lens(other.center) - center) / (30 if lens.is_end_on(other.axis) else 44)) ** 0.5
        for other in found
        if not (is_block and lens.is_end_on(other.axis))
    )
    points = [p for p in placed.points.values() if np.linalg.norm(p - own) * lens.scale > 1]
    cost += 3 * sum(abs(lens.at(point) - center) < 26 for point in points)
    for wheel in skeleton.wheels:
        offset, radius = wheel.center(placed), placed.value(wheel.radius) * lens.scale
        gap = abs(lens.at(offset) - center)
        cost += 10 * (gap < radius + 16 if lens.is_end_on(axis_of(wheel.shaft, placed)) else gap < 40)
    if not seat.joint.turns and not is_block:
        if any(joint.first == seat.inner and joint.turns and not any(joint.at) for joint in skeleton.joints):
            cost += 4 * (
                0 < (seat.center - lens.pixels(own)) @ seat.axis < 1.5 * STEP
            )  # where its angle goes
        shaft = dotted(lens(np.array(seat.ends)))
        others = [
            np.array([lens.at(placed.origins[other.inner]), *lens(np.array(other.ends))])
            for other in found
            if other.inner != seat.inner
        ]
        others += [
            np.array([lens.at(placed.origins[arm.solid]), lens.at(placed.place(arm.solid, arm.at))])
            for arm in skeleton.arms
            if arm.solid not in (seat.inner, *skeleton.still)
        ]
        for other in others:
            cost += 0.5 * max(0, np.sum(abs(shaft[:, None] - dotted(other)).min(axis=1) < 9) - 9)
    return cost


def wires(
    page: Page,
    lens: Lens,
    basis: np.ndarray,
    start: Sequence[Wire],
    terminals: Sequence[Terminal],
    root: Terminal,
) -> list[Wire]:
    """Lines along a solid's own axes, from what it has at the `start` to each terminal, the nearest first."""
    drawn: list[Wire] = []
    for terminal in sorted(terminals, key=lambda each: float(np.linalg.norm(each.at - root.at))):
        segments = [pair for wire in (*start, *drawn) for pair in pairwise(wire)]
        anchors = sorted(
            (_foot(terminal.at, *pair) for pair in segments),
            key=lambda a: float(np.linalg.norm(a - terminal.at)),
        )
        if abs(lens(anchors[0] - terminal.at)) < 1 and terminal.axis is None:
            continue
        routes = [route for anchor in anchors[:3] for route in _routes(lens, basis, anchor, terminal)]
        routes = [route for route in routes if route[1:]]
        if root.axis is not None:
            sideways = [
                r
                for r in routes
                if np.linalg.norm(r[0] - root.at) > 1 or not _is_along(r[1] - r[0], root.axis)
            ]
            routes = sideways or [route[::-1] for route in _routes(lens, basis, terminal.at, root)]
        if routes:
            drawn.append(min(routes, key=lambda route: _cost(page, lens, route, start[0][0] - root.at)))
    return drawn


def fork(seat: Seat, basis: np.ndarray, terminals: Sequence[Terminal]) -> list[Wire]:
    """The yoke by which a solid leaves both ends of its shaft, toward a terminal that faces the sleeve."""
    for terminal in terminals:
        offset = terminal.at - seat.center
        radial = (offset - seat.axis * (offset @ seat.axis)) @ basis
        if abs(offset @ seat.axis) < 1 and abs(radial).max() > DETOUR + 8:
            way = basis[:, abs(radial).argmax()] * np.sign(radial[abs(radial).argmax()]) * DETOUR
            if terminal.axis is None or not _is_along(way, terminal.axis):
                return [[seat.ends[0], seat.ends[0] + way, seat.ends[1] + way, seat.ends[1]]]
    return []


def _routes(lens: Lens, basis: np.ndarray, anchor: np.ndarray, terminal: Terminal) -> list[Wire]:
    direct = list(_staircases(basis, anchor, terminal.at))
    if terminal.axis is None:
        return direct
    if sideways := [
        route for route in direct if route[1:] and not _is_along(route[-1] - route[-2], terminal.axis)
    ]:
        return sideways
    sides = [
        way
        for way in (*across(terminal.axis, basis), *-across(terminal.axis, basis))
        if not lens.is_end_on(way)
    ]
    return [
        [*route, terminal.at]
        for way in sides
        for route in _staircases(basis, anchor, terminal.at + DETOUR * way)
    ]


def _staircases(basis: np.ndarray, start: np.ndarray, end: np.ndarray) -> Iterator[Wire]:
    legs = [basis[:, i] * length for i, length in enumerate((end - start) @ basis) if abs(length) > 0.5]
    for order in permutations(legs):
        yield list(np.cumsum([start, *order], axis=0))


def _cost(page: Page, lens: Lens, route: Wire, shaft: np.ndarray) -> float:
    """Short, with few bends, clear of the rest, and straight on from the solid's shaft if it can."""
    line, first = lens(np.array(route)), route[1] - route[0]
    goes_on = shaft.any() and _is_along(first, shaft / np.linalg.norm(shaft))
    return float(abs(np.diff(line)).sum()) + 8 * len(line) + 5 * page.crossing(line) - 25 * goes_on


def _foot(point: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    span = end - start
    return start + span * np.clip((point - start) @ span / (span @ span or 1), 0, 1)


def _is_along(vector: np.ndarray, axis: np.ndarray) -> bool:
    return bool(abs(vector @ axis) > 0.9 * np.linalg.norm(vector))
