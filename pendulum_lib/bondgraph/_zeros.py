"""The roots of a polynomial with exact coefficients, each to round-off, however far apart they lie."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from sympy.polys.sqfreetools import dup_sqf_list

Roots = np.ndarray[Any, np.dtype[np.complex128]]

ROUND_OFF = 1e-15
ON_AXIS = 1e-13  # a smaller share of a root is not told from zero
MOST_SWEEPS = 500
MOST_ROOTS = 120  # they take a few seconds, and twice as many would take ten times longer
BITS = 100  # so that a real part far smaller than its root keeps its own digits


def roots(coefficients: Sequence[sp.Rational]) -> Roots:
    """From the constant term up. The slowest root comes first, and a multiple one is repeated."""
    scale = math.lcm(*(each.q for each in coefficients))
    whole = [each.p * (scale // each.q) for each in coefficients]
    at_zero = next(power for power, each in enumerate(whole) if each)
    if (count := len(whole) - 1 - at_zero) > MOST_ROOTS:
        raise ValueError(
            f"Il y a {count} pôles ou zéros à calculer, pour {MOST_ROOTS} au plus : regroupez des I et des C."
        )
    found = [0j] * at_zero
    for factor, multiplicity in dup_sqf_list(whole[at_zero:][::-1], sp.ZZ)[1]:
        for root in map(_on_its_axis, _simple_roots(list(map(int, factor)))):
            if root.imag >= 0:
                found += ([root, root.conjugate()] if root.imag else [root]) * multiplicity
    return np.array(sorted(found, key=lambda root: (abs(root), root.real, -root.imag)), complex)


def _on_its_axis(root: complex) -> complex:
    return complex(*(part if abs(part) > ON_AXIS * abs(root) else 0.0 for part in (root.real, root.imag)))


def _simple_roots(descending: list[int]) -> list[complex]:
    """By Aberth's method: Newton's, where each estimate is also repelled by the others."""
    estimates = _starts(descending[::-1])
    moving = set(range(len(estimates)))
    for _ in range(MOST_SWEEPS):
        for i in sorted(moving):
            root = estimates[i]
            step = _newton_step(descending, root)
            repulsion = sum(1 / (root - other) for other in estimates if other != root)
            estimates[i] -= step / (1 - step * repulsion or 1)
            if abs(step) <= ROUND_OFF * abs(root):
                moving.remove(i)
        if not moving:
            return estimates
    raise ValueError("Le calcul des pôles et des zéros ne converge pas : rapprochez les ordres de grandeur.")


def _starts(ascending: list[int]) -> list[complex]:
    """On circles, whose radii are those at which two terms outweigh all others (Newton's polygon)."""
    sizes = {power: math.log(abs(each)) for power, each in enumerate(ascending) if each}

    def slope(low: int, high: int) -> float:
        return (sizes[high] - sizes[low]) / (high - low)

    corners = [0]
    while later := [power for power in sizes if power > corners[-1]]:
        corners.append(max(reversed(later), key=lambda power: slope(corners[-1], power)))
    if any(abs(slope(*side)) > math.log(1e100) for side in pairwise(corners)):
        raise ValueError("Un pôle ou un zéro sort de 10⁻¹⁰⁰ à 10¹⁰⁰ rad/s : vérifiez les valeurs.")
    return [
        cmath.exp(complex(-slope(low, high), 0.7 + low + math.tau * k / (high - low)))
        for low, high in pairwise(corners)
        for k in range(high - low)
    ]


def _newton_step(descending: list[int], at: complex) -> complex:
    """f/f', in whole numbers: in floating point, the terms of f would cancel and leave only noise."""
    shift = max(0, BITS - math.frexp(abs(at))[1])
    x, y = round(math.ldexp(at.real, shift)), round(math.ldexp(at.imag, shift))
    a = b = c = d = 0  # f = a + ib and f' = c + id, but for powers of two
    for rank, coefficient in enumerate(descending):
        c, d = c * x - d * y + a, c * y + d * x + b
        a, b = a * x - b * y + (coefficient << shift * rank), a * y + b * x
    norm = (c * c + d * d or 1) << shift
    return complex((a * c + b * d) / norm, (b * c - a * d) / norm)
