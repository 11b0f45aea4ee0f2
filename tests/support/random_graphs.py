"""Seeded random graphs, with cycles, and their laws written with no thought of causality."""

import itertools
import random

import numpy as np
import sympy as sp


def random_bonds(seed, junctions):
    """Bonds as (tail, head). Each element has its own label, a parameter."""
    dice, count = random.Random(seed), itertools.count()
    nodes = [f"{dice.choice('01')}:j{i}" for i in range(junctions)]
    pairs = [(dice.choice(nodes[:i]), nodes[i]) for i in range(1, junctions)]
    pairs += [tuple(dice.sample(nodes, 2)) for _ in range(dice.choice([0, 0, 1, 2]) * (junctions > 1))]
    bonds = []
    for pair in pairs:
        a, b = dice.sample(pair, 2)
        middle = dice.choice(["", "TF", "GY"])
        bonds += [(a, name := f"{middle}:c{next(count)}"), (name, b)] if middle else [(a, b)]
    for node in nodes:
        for kind in dice.choices(
            ["I", "C", "R", "Se", "Sf"], [4, 4, 4, 1, 1], k=dice.choice([1, 2]) + (junctions < 2)
        ):
            name = f"{kind}:c{next(count)}"
            bonds.append((name, node) if kind[0] == "S" and dice.random() < 0.7 else (node, name))
    values = {f"c{i}": sp.Rational(dice.randint(5, 30), 10) for i in range(next(count))}
    return bonds, values


def lines_of(bonds, values=None):
    def written(name):
        kind, label = name.split(":")
        return f"{kind}:{(values or {}).get(label, label)}"

    chains = []
    for tail, head in bonds:
        chains.append(f"{chains.pop() if tail[:2] in ('TF', 'GY') else written(tail)} > {written(head)}")
    return chains


def ports(bonds):
    """For each node, its bonds and +1 for those that enter it."""
    around = {}
    for i, (tail, head) in enumerate(bonds):
        around.setdefault(tail, []).append((i, -1))
        around.setdefault(head, []).append((i, 1))
    return around


def all_laws(bonds, values, s):
    """Every law at once, as one linear system in all efforts and flows, in the Laplace domain."""
    n, rows = len(bonds), []
    e, f, one = np.eye(2 * n + 1)[:n], np.eye(2 * n + 1)[n:], np.eye(2 * n + 1)[-1]
    for name, around in ports(bonds).items():
        kind, label = name.split(":")
        c, i, j = float(values.get(label, 0)), around[0][0], around[-1][0]
        if kind in "01":
            common, summed = (e, f) if kind == "0" else (f, e)
            rows += [common[k] - common[i] for k, _ in around[1:]] + [
                sum(sign * summed[k] for k, sign in around)
            ]
        else:
            rows += {
                "Se": [e[i] - c * one],
                "Sf": [f[i] - c * one],
                "R": [e[i] - c * f[i]],
                "I": [e[i] - s * c * f[i]],
                "C": [f[i] - s * c * e[i]],
                "TF": [f[j] - c * f[i], e[i] - c * e[j]],
                "GY": [e[j] - c * f[i], e[i] - c * f[j]],
            }[kind]
    rows = np.array(rows)
    return rows[:, :-1], -rows[:, -1]
