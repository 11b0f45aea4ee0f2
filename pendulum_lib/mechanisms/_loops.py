"""The positions of a closed planar chain, in closed form.

Three joints of a loop follow from the others. With a pivot on each side of the third, the distance between
those pivots gives it. With two sliders, the sum of the angles gives the pivot, and the rest is linear.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import sympy as sp

from .. import french
from ..mechanics.arranging import arranged
from ._probing import value_of
from ._ties import Ties
from ._tree import Link, MechanismError, Tree
from .parts import Joint

Positions = dict[sp.Symbol, sp.Expr]
Choice = Callable[[Positions, Sequence[Positions]], Positions]


@dataclass(frozen=True)
class Move:
    """A translation in the plane, then a rotation. One that a joint makes has its `coordinate`."""

    shift: sp.Matrix
    angle: sp.Expr = sp.S.Zero
    coordinate: sp.Symbol | None = None

    def __mul__(self, after: "Move") -> "Move":
        return Move(self.shift + _turned(after.shift, self.angle), self.angle + after.angle)

    def backward(self) -> "Move":
        return Move(-_turned(self.shift, -self.angle), -self.angle, self.coordinate)


class Assembly(NamedTuple):
    """Each position may use those before it. A loop closes, and is regular, if its margin is positive."""

    positions: Positions
    margins: dict[str, sp.Expr]


def planar_loops(tree: Tree, ties: Ties) -> dict[Link, list[Move]]:
    """The loops that constant ratios do not describe, each as the moves that go once around it."""
    twins = [c.twin for i, c in enumerate(ties.working) if c.twin and i not in ties.steady]
    return {twin: _moves(tree, twin) for twin in twins}


def assembled(tree: Tree, ties: Ties, choose: Choice) -> Assembly:
    """The tied coordinates from the free ones. `choose` picks one of the ways to close a loop."""
    found: Positions = {}
    margins = {}
    loops = planar_loops(tree, ties)
    rows = [ties.closure(i) for i in ties.steady] + [q - value for q, value in ties.positions.items()]
    while unknown := {q for q in ties.tied if q not in found}:
        row = next((row for row in rows if len(row.free_symbols & unknown) == 1), None)
        twin = next((twin for twin, moves in loops.items() if _can_close(moves, unknown)), None)
        if row is not None:
            (q,) = row.free_symbols & unknown
            found[q] = -row.xreplace({q: 0}) / row.diff(q)
        elif twin:
            ways, margins[twin.joint.point] = _closed(loops.pop(twin), unknown)
            found |= choose(found, ways)
        elif loops:
            raise MechanismError(
                f"Les positions {french.listed(sorted(unknown, key=str))} ne se déduisent pas boucle après "
                f"boucle de {french.listed(ties.free)} : choisissez d'autres coordonnées, avec "
                f"coordinates=[…]."
            )
        else:  # rolling whose ratio varies: nothing but the history fixes the angle
            found[next(q for q in ties.tied if q in unknown)] = sp.S.Zero
    return Assembly(found, margins)


def nearest(tree: Tree, at: Mapping[str, float], guesses: Mapping[sp.Symbol, float]) -> Choice:
    """Closes each loop nearest to the `guesses`, or else with its slides longest, then above the ground."""

    def distance(found: Positions, way: Positions) -> tuple[float, float, float]:
        numbers = dict(at)
        for q, value in (found | way).items():
            numbers[q.name] = value_of(value, numbers).real
        gaps = {q: numbers[q.name] - guess for q, guess in guesses.items() if q in way}
        slides = [q for q in way if not tree.moved_by[q].joint.turns]
        missed = sum((gap if q in slides else math.remainder(gap, math.tau)) ** 2 for q, gap in gaps.items())
        standing = [q for q in way if q not in slides and not tree.moved_by[q].ancestors[1:]]
        reach = float(f"{sum(numbers[q.name] for q in slides):.9g}")
        return missed, -reach, -sum(math.sin(numbers[q.name]) for q in standing)

    def choose(found: Positions, ways: Sequence[Positions]) -> Positions:
        try:
            return min(ways, key=lambda way: distance(found, way))
        except (TypeError, ZeroDivisionError):  # it cannot close, which its margin will show
            return ways[0]

    return choose


def substituted(positions: Mapping[sp.Symbol, sp.Expr]) -> Positions:
    """With none of them left in another."""
    done: Positions = {}
    for q, value in positions.items():
        done[q] = value.xreplace(done)
    return done


def _moves(tree: Tree, twin: Link) -> list[Move]:
    solid = tree.solids[twin.joint.second]
    out, back = ([link for link in a.line if link not in b.line] for a, b in ((twin, solid), (solid, twin)))
    joints = [link.joint for link in (*out, *back)]
    normal = next((k for k in range(3) if all(_is_planar(joint, k) for joint in joints)), None)
    if normal is None:
        raise MechanismError(
            f"La boucle fermée en {twin.joint.point} n'est pas plane : ses pivots doivent avoir la même "
            "direction, x, y ou z, et ses glissières leur être perpendiculaires."
        )

    def flat(values: Sequence[sp.Expr]) -> sp.Matrix:
        return sp.Matrix([values[(normal + 1) % 3], values[(normal + 2) % 3]])

    def along(links: Sequence[Link]) -> list[Move]:
        moves = []
        for joint in (link.joint for link in links):
            slide = sp.zeros(2, 1) if joint.turns else flat(joint.axis) * joint.by
            own = Move(slide, joint.by * joint.axis[normal], joint.by if joint.moves else None)
            moves += [Move(flat(joint.at)), own]
        return moves

    return along(out) + [move.backward() for move in [*along(back), Move(flat(twin.joint.to))][::-1]]


def _is_planar(joint: Joint, normal: int) -> bool:
    if joint.kind == "glissière":
        return joint.axis[normal] == 0
    return joint.by == 0 or (joint.kind in ("pivot", "encastrement") and abs(joint.axis[normal]) == 1)


def _can_close(moves: Sequence[Move], unknown: set[sp.Symbol]) -> bool:
    turning = [move.angle != 0 for move in moves if move.coordinate in unknown]
    return turning == [False, False] or (len(turning) == 3 and any(turning))


def _closed(moves: list[Move], unknown: set[sp.Symbol]) -> tuple[list[Positions], sp.Expr]:
    joints = [i for i, move in enumerate(moves) if move.coordinate in unknown]
    pivots = [i for i in joints if moves[i].angle != 0]
    total = sp.Add(*(move.angle for move in moves))
    if len(pivots) < 2:
        return _two_sliders(
            moves, {moves[i].coordinate: _root(total, moves[i].coordinate) for i in pivots}, unknown
        )
    start = next(i for i in pivots if joints[joints.index(i) - 1] in pivots)
    moves = moves[start:] + moves[:start]
    _, j, k = (i for i, move in enumerate(moves) if move.coordinate in unknown)
    before, after, rest = (_chained(moves[a + 1 : b]) for a, b in ((0, j), (j, k), (k, len(moves))))
    target = rest.backward().shift
    values, margin = _middle(before, moves[j], after, arranged(target.dot(target)))
    reach = (before * moves[j] * after).shift
    first, middle, last = (moves[i].coordinate for i in (0, j, k))
    others = {first: _angle(reach, target) * first / moves[0].angle, last: _root(total, last)}
    return [{middle: value} | others for value in values], margin


def _middle(before: Move, joint: Move, after: Move, square: sp.Expr) -> tuple[list[sp.Expr], sp.Expr]:
    """The two values of the joint that put the pivots at this squared distance."""
    q, a, b = joint.coordinate, before.shift, _turned(after.shift, before.angle)
    if joint.angle == 0:
        way = _turned(joint.shift.diff(q), before.angle)
        margin = arranged(square - _wedge(a + b, way) ** 2)
        return [sign * sp.sqrt(margin) - arranged((a + b).dot(way)) for sign in (1, -1)], margin
    # |a + b turned by q|² = square, that is A cos q + B sin q = C.
    A, B, C = arranged(2 * a.dot(b)), arranged(2 * _wedge(b, a)), arranged(square - a.dot(a) - b.dot(b))
    margin = A**2 + B**2 - C**2
    roots = (sign * sp.sqrt(margin) for sign in (1, -1))
    return [sp.atan2(B * C + A * root, A * C - B * root) * q / joint.angle for root in roots], margin


def _two_sliders(
    moves: list[Move], angle: Positions, unknown: set[sp.Symbol]
) -> tuple[list[Positions], sp.Expr]:
    gap = _chained(moves).shift.xreplace(angle)
    first, second = (move.coordinate for move in moves if move.coordinate in unknown - set(angle))
    u, v, rest = gap.diff(first), gap.diff(second), gap.xreplace({first: 0, second: 0})
    sine = sp.trigsimp(_wedge(u, v))
    lengths = {first: sp.trigsimp(_wedge(v, rest)) / sine, second: sp.trigsimp(_wedge(rest, u)) / sine}
    return [angle | lengths], sine**2


def _chained(moves: Sequence[Move]) -> Move:
    return reduce(Move.__mul__, moves, Move(sp.zeros(2, 1)))


def _root(linear: sp.Expr, q: sp.Symbol) -> sp.Expr:
    return -linear.xreplace({q: 0}) / linear.diff(q)


def _turned(vector: sp.Matrix, angle: sp.Expr) -> sp.Matrix:
    return sp.Matrix([[sp.cos(angle), -sp.sin(angle)], [sp.sin(angle), sp.cos(angle)]]) * vector


def _wedge(a: sp.Matrix, b: sp.Matrix) -> sp.Expr:
    return a[0] * b[1] - a[1] * b[0]


def _angle(start: sp.Matrix, end: sp.Matrix) -> sp.Expr:
    return sp.atan2(arranged(_wedge(start, end)), arranged(start.dot(end)))
