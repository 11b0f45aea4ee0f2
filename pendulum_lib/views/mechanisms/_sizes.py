"""Lengths and angles with which a mechanism reads well, where the declaration has only symbols."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import sympy as sp

from ... import french
from ...mechanisms import MechanismError
from ...mechanisms.parts import Body, Joint, Spring
from ...mechanisms.placing import Placement
from ._skeleton import Skeleton, axis_of, seat_of

ANGLE, LOOP_ANGLE, SLOPE = map(math.radians, (27, 50, 18))
ROLLED = math.radians(68)  # a wheel has then left the point from which it started
TRIES, TRIES_TO_CLOSE = 50, 600
ROOM, SPRING = 0.2, 0.5  # between two points, and a spring's length, as shares of the whole drawing
GOOD_ENOUGH = 0.02


def chosen(skeleton: Skeleton, given: Mapping[Any, float]) -> Placement:
    """Each length starts from what its role suggests. A seeded search then parts the points that crowd."""
    mechanism, fixed = skeleton.mechanism, _checked(skeleton, given)
    start = _first_guess(skeleton, fixed)
    names = [name for name in start if name not in fixed]
    steps = np.array([0.1 if mechanism.quantities[name].unit == "rad" else 0.3 for name in names])
    random, best, logs, found = np.random.default_rng(0), math.inf, np.zeros(len(names)), None
    for attempt in range(TRIES_TO_CLOSE if names else 1):
        moved = steps * random.normal(size=len(names)) * (random.random(len(names)) < 0.6)
        tried = logs + moved * (bool(attempt) if found else min(attempt, 4))
        values = start | {name: start[name] * math.exp(log) for name, log in zip(names, tried, strict=True)}
        for way in mechanism.closed(values) if skeleton.has_loop else [values]:
            placed = mechanism.placed(way)
            cost = _crowding(skeleton, placed) + 0.004 * float(np.sum((tried / steps) ** 2))
            cost += sum(_gap(skeleton, name, way[name], value) for name, value in fixed.items())
            if cost < best:
                best, logs, found = cost, tried, placed
        if best < GOOD_ENOUGH or (found and attempt >= TRIES):
            break
    if found is None:
        raise MechanismError(
            "Avec ces longueurs, une boucle reste ouverte ou un rayon est négatif : changez-en une."
        )
    return found


def _checked(skeleton: Skeleton, given: Mapping[Any, float]) -> dict[str, float]:
    known = skeleton.mechanism.quantities
    for name, value in given.items():
        if str(name) not in known:
            raise ValueError(french.unknown("Grandeur à dessiner", name, known))
        if not isinstance(value, int | float | sp.Expr | np.number) or not sp.sympify(value).is_comparable:
            raise ValueError(f"{name} vaut {value!r} : donnez un nombre, en unités SI.")
        if not math.isfinite(value):
            raise ValueError(f"{name} vaut {value} : donnez un nombre fini.")
    return {str(name): float(value) for name, value in given.items()}


def _first_guess(skeleton: Skeleton, fixed: Mapping[str, float]) -> dict[str, float]:
    known, lengths = skeleton.mechanism.quantities, list(_lengths(skeleton))
    placed = [
        (formula.xreplace({s: fixed.get(s.name, s) for s in formula.free_symbols}), usual)
        for formula, usual in lengths
    ]
    scales = [
        abs(float(length)) / usual for length, usual in placed if sp.sympify(length).is_number and length != 0
    ]
    scale, values = float(np.median(scales or [1])), dict(fixed)
    for joint in skeleton.joints:
        for symbol in joint.by.free_symbols if joint.turns else ():
            values.setdefault(symbol.name, _angle(skeleton, joint))
    directions = [(value, 1.0) for joint in skeleton.joints for value in joint.axis]
    for formula, usual in (*lengths, *directions):
        for name in sorted(s.name for s in formula.free_symbols if s.name in known):
            values.setdefault(name, ANGLE if known[name].unit == "rad" else usual * scale)
    if skeleton.has_loop:
        tied = {joint.by for joint in skeleton.joints if joint.moves} - set(skeleton.mechanism.coordinates)
        return {name: value for name, value in values.items() if name not in set(map(str, tied))}
    return values


def _angle(skeleton: Skeleton, joint: Joint) -> float:
    if not joint.moves:
        return SLOPE
    if skeleton.side is not None:
        return 0
    if joint.contact:
        return ROLLED
    # Coaxial wheels each need their own angle, and so does depth.
    before = skeleton.joints[: skeleton.joints.index(joint)]
    coaxial = sum(
        (other.first, other.at, other.axis) == (joint.first, joint.at, joint.axis) for other in before
    )
    usual = LOOP_ANGLE if skeleton.has_loop else ANGLE * (1.25 if skeleton.normal is None else 1)
    return usual + 3.8 * ANGLE * coaxial


def _lengths(skeleton: Skeleton) -> Iterator[tuple[sp.Expr, float]]:
    """Each with its usual size. A symbol takes that of the first formula that holds it."""
    for first, second in skeleton.drives.values():
        yield from [(first.radius, 0.7), (second.radius, 1.1), (first.shift, 1.2)]
    for road in skeleton.roads:
        yield from [(road.wheel.radius, 1.0), (road.wheel.shift, 1.2)]
    leaders = {j.second for j in skeleton.placing.values() if j.by in skeleton.mechanism.coordinates}
    wheels = {wheel.solid for wheel in skeleton.wheels}
    for arm in skeleton.arms:
        if isinstance(arm.part, Joint):
            usual = 2.8 if skeleton.drives else 1.7
            if skeleton.has_loop:
                usual = 1.1 if arm.solid in leaders else 2.3 if arm.solid == arm.part.second else 3.0
        elif arm.solid in skeleton.still:
            usual = 2.4
        else:
            carries = any(joint.first == arm.solid for joint in skeleton.joints)
            usual = 0.55 if arm.solid in wheels else 0.9 if carries or skeleton.has_loop else 1.5
            usual *= 1 if isinstance(arm.part, Body) else 1.35
        yield from ((length, usual) for length in arm.at)
    for joint in skeleton.joints:
        if not joint.turns:
            yield joint.by, 2.4 if skeleton.wheels or skeleton.side is not None else 2.0
        yield joint.pitch, 0.2


def _crowding(skeleton: Skeleton, placed: Placement) -> float:
    radii = [placed.value(wheel.radius) for wheel in skeleton.wheels]
    points = np.array([*placed.points.values(), *(placed.place(arm.solid, arm.at) for arm in skeleton.arms)])
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    extent = max(gaps.max(), 2 * max(radii, default=0)) or 1
    if min(radii, default=1) <= 0:
        return math.inf
    distances = np.array([*gaps[gaps > 1e-9 * extent], *(1.3 * radius for radius in radii)])
    shares = np.unique(np.round(distances / extent, 9))
    cost = float(np.sum(np.maximum(0, 1 - shares / ROOM) ** 2))
    for part in skeleton.parts:
        if isinstance(part, Spring) and not isinstance(part.on, sp.Symbol):
            start, end = (placed.points[name] for name in part.on)
            cost += 2 * max(0, 1 - float(np.linalg.norm(end - start)) / (SPRING * extent)) ** 2
    if not skeleton.has_loop:
        return cost
    # A loop reads well above its base, with its sliders out and its links far from aligned.
    up = skeleton.screen(skeleton.normal)[1]
    cost += 0.3 * max(0, -(points @ up).min() / extent)
    for joint in (joint for joint in skeleton.placing.values() if joint.moves):
        value = placed.value(joint.by)
        cost += 0.5 * max(0, 1 - abs(math.sin(value)) / 0.3) ** 2 if joint.turns else float(value < 0)
    for joint in skeleton.closing:
        if not joint.turns:
            slide = (seat_of(joint, placed) - placed.place(joint.first, joint.at)) @ axis_of(joint, placed)
            cost += float(slide < 0)
    return cost


def _gap(skeleton: Skeleton, name: str, found: float, wanted: float) -> float:
    """The value given to a coordinate within a loop chooses how it closes."""
    if skeleton.mechanism.quantities[name].unit == "rad":
        return 10 * abs(math.remainder(found - wanted, math.tau))
    return 10 * abs(found - wanted) / (abs(found) + abs(wanted) or 1)
