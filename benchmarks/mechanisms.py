"""Equations of motion of chains of 2 to 6 joints, against SymPy's KanesMethod followed by trigsimp.

Each derivation has a fresh process, so that no cache helps it. Times are CPU seconds, without the imports.
"""

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable

import numpy as np
import sympy as sp
from sympy.physics import mechanics as me

from pendulum_lib.mechanics import dot, inertia
from pendulum_lib.mechanisms import Mechanism, body, pivot, slider
from pendulum_lib.mechanisms.parts import Part

# A letter a joint: a capital for a pivot about that axis, a small one for a slider along it.
CHAINS = ["ZZ", "YZ", "YZx", "YZZ", "YZxX", "ZZZZ", "xyZZx", "xyzYZx"]
PATIENCE = 150  # seconds, after which the peer is given up
g = sp.Symbol("g")


def symbols(i: int) -> list[sp.Symbol]:
    """Of solid i: its coordinate, the distance to its joint and to its centre, its mass and its moments."""
    return [sp.Symbol(f"{letter}{i}") for letter in "qLamABC"]


def ours(chain: str) -> list[sp.Expr]:
    parts: list[Part] = []
    for i, letter in enumerate(chain, 1):
        q, length, center, mass, A, B, C = symbols(i)
        joint = pivot if letter.isupper() else slider
        parts += [
            joint(str(i - 1), str(i), f"P{i}", at=(length, 0, 0), axis=letter.lower(), by=q),
            body(str(i), mass, center=(center, 0, 0), inertia=inertia(A, B, C)),
        ]
    return [
        side.rhs - side.lhs for side in Mechanism("Chaîne", *parts, gravity=(0, -g, 0)).equations().values()
    ]


def kane(chain: str) -> list[sp.Expr]:
    ground, origin = me.ReferenceFrame("B0"), me.Point("O")
    origin.set_vel(ground, 0)
    qs, us = (me.dynamicsymbols(f"{letter}1:{len(chain) + 1}") for letter in "qu")
    frame, point, bodies, loads = ground, origin, [], []
    for i, (letter, q, u) in enumerate(zip(chain, qs, us, strict=True), 1):
        _, length, center, mass, A, B, C = symbols(i)
        axis, turns = getattr(frame, letter.lower()), letter.isupper()
        before, point = point, point.locatenew(f"P{i}", length * frame.x + (0 if turns else q) * axis)
        point.v2pt_theory(before, ground, frame)
        if turns:
            parent, frame = frame, frame.orientnew(f"B{i}", "Axis", (q, axis))
            frame.set_ang_vel(parent, u * axis)
        else:
            point.set_vel(ground, point.vel(ground) + u * axis)
        middle = point.locatenew(f"G{i}", center * frame.x)
        middle.v2pt_theory(point, ground, frame)
        bodies.append(me.RigidBody(f"S{i}", middle, frame, mass, (me.inertia(frame, A, B, C), middle)))
        loads.append((middle, -mass * g * ground.y))
    method = me.KanesMethod(ground, qs, us, [q.diff() - u for q, u in zip(qs, us, strict=True)])
    method.kanes_equations(bodies, loads)
    # Entry by entry, which is far quicker than on the whole equations.
    equations = sp.trigsimp(method.forcing) - sp.trigsimp(method.mass_matrix) * sp.Matrix(us).diff()
    names: dict[sp.Expr, sp.Symbol] = {}
    for i, (q, u) in enumerate(zip(qs, us, strict=True), 1):
        plain = symbols(i)[0]
        names |= {u.diff(): dot(dot(plain)), u: dot(plain), q: plain}
    return list(equations.xreplace(names))


def give_up(*_: object) -> None:
    raise TimeoutError


def measured(derive: Callable[[str], list[sp.Expr]], chain: str) -> tuple[float, int, list[float]]:
    """The time, the number of operations in the result, and its value at one point."""
    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    start = time.process_time()
    equations = derive(chain)
    signal.setitimer(signal.ITIMER_PROF, 0)
    seconds = time.process_time() - start
    names = [s for i in range(1, 7) for s in (*symbols(i), dot(symbols(i)[0]), dot(dot(symbols(i)[0])))]
    point = dict(zip([g, *names], np.random.default_rng(0).uniform(0.5, 2, len(names) + 1), strict=True))
    return seconds, sum(map(sp.count_ops, equations)), [float(e.xreplace(point)) for e in equations]


def alone(derive: Callable[[str], list[sp.Expr]], chain: str) -> tuple[float, int, list[float]] | None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply(measured, (derive, chain))
        except TimeoutError:
            return None


if __name__ == "__main__":
    print("| Chain | Ours (s) | Kane (s) | Ratio | Operations, ours | Kane |\n|---|---|---|---|---|---|")
    for chain in sys.argv[1:] or CHAINS:
        mine, peer = alone(ours, chain), alone(kane, chain)
        assert mine
        if peer is None:
            print(f"| {chain} | {mine[0]:.2f} | given up | | {mine[1]} | |", flush=True)
            continue
        np.testing.assert_allclose(mine[2], peer[2], rtol=1e-9)
        print(
            f"| {chain} | {mine[0]:.2f} | {peer[0]:.1f} | {peer[0] / mine[0]:.0f} | {mine[1]} | {peer[1]} |",
            flush=True,
        )
