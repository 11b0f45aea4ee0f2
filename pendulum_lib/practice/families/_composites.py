"""Rotors made of usual solids, for their matrices of inertia."""

import sympy as sp

from ...mechanics import inertia
from ...mechanisms import (
    body,
    fixed,
    pivot,
)
from ...mechanisms.parts import Body, Values
from ._parts import (
    H,
    L,
    R,
    Variant,
    a,
    alpha,
    b,
    d,
    h,
    mass,
    theta,
)

AXLE = pivot("0", "1", "A", by=theta)


def _uniform(name: str, center: Values, spreads: Values) -> Body:
    """`spreads` are the means of x², y² and z² over the solid."""
    m, (x, y, z) = sp.Symbol(f"m{name}"), map(sp.sympify, spreads)
    return body(name, m, center, inertia(*(sp.factor(m * pair) for pair in (y + z, x + z, x + y))))


def _block(name: str, sides: Values, center: Values) -> Body:
    return _uniform(name, center, [sp.sympify(side) ** 2 / 12 for side in sides])


def _rod(name: str, axis: str, length: sp.Expr, center: Values) -> Body:
    return _block(name, [length if letter == axis else 0 for letter in "xyz"], center)


def _cylinder(name: str, axis: str, radius: sp.Expr, height: sp.Expr | int) -> Body:
    spreads = [sp.sympify(height) ** 2 / 12 if letter == axis else radius**2 / 4 for letter in "xyz"]
    return _uniform(name, (0, 0, 0), spreads)


COMPOSITES = (
    Variant(
        "maillet",
        1,
        "Maillet",
        "Le manche 1 est une tige de longueur $L$, et la tête 2 une masse ponctuelle.",
        [AXLE, _rod("1", "x", L, (L / 2, 0, 0)), fixed("1", "2", "B", (L, 0, 0)), mass("2")],
    ),
    Variant(
        "balancier",
        1,
        "Balancier d'horloge",
        "La tige 1, de longueur $L$, porte la lentille 2, un disque mince de rayon $R$.",
        [
            AXLE,
            _rod("1", "y", L, (0, -L / 2, 0)),
            fixed("1", "2", "B", (0, -L, 0)),
            _cylinder("2", "z", R, 0),
        ],
    ),
    Variant(
        "manivelle",
        2,
        "Manivelle",
        "Le plateau 1, un disque mince de rayon $R$, porte le maneton 2, une tige de longueur $h$ parallèle "
        "à l'axe.",
        [AXLE, _cylinder("1", "z", R, 0), fixed("1", "2", "B", (a, 0, 0)), _rod("2", "z", h, (0, 0, h / 2))],
    ),
    Variant(
        "equerre",
        2,
        "Clé coudée",
        "Les deux branches 1 et 2 sont des tiges perpendiculaires, de longueurs $a$ et $b$.",
        [
            AXLE,
            _rod("1", "x", a, (a / 2, 0, 0)),
            fixed("1", "2", "B", (a, 0, 0)),
            _rod("2", "y", b, (0, b / 2, 0)),
        ],
    ),
    Variant(
        "girouette",
        2,
        "Girouette",
        "La tige 1, de longueur $L$, porte l'empennage 2, une plaque mince de côtés $a$ et $b$.",
        [
            AXLE,
            _rod("1", "x", L, (0, 0, 0)),
            fixed("1", "2", "B", (L / 2, 0, 0)),
            _block("2", (a, 0, b), (0, 0, b / 2)),
        ],
    ),
    Variant(
        "arbre-a-came",
        2,
        "Arbre à excentrique",
        "L'arbre 1 est une tige de longueur $L$ ; l'excentrique 2, un disque mince de rayon $R$, est décalé "
        "de $a$.",
        [AXLE, _rod("1", "z", L, (0, 0, L / 2)), fixed("1", "2", "B", (a, 0, d)), _cylinder("2", "z", R, 0)],
    ),
    Variant(
        "volant",
        1,
        "Volant en porte-à-faux",
        "L'arbre 1, une tige de longueur $L$, porte le volant 2, un cylindre plein de rayon $R$ et "
        "d'épaisseur $h$.",
        [AXLE, _rod("1", "z", L, (0, 0, L / 2)), fixed("1", "2", "B", (0, 0, L)), _cylinder("2", "z", R, h)],
    ),
    Variant(
        "masselottes",
        2,
        "Roue et ses masselottes",
        "La roue 1, un disque mince de rayon $R$, reçoit deux masselottes ponctuelles 2 et 3, une sur chaque "
        "flanc.",
        [
            AXLE,
            _cylinder("1", "z", R, 0),
            fixed("1", "2", "B", (R, 0, d)),
            fixed("1", "3", "C", (0, R, -d)),
            mass("2"),
            mass("3"),
        ],
    ),
    Variant(
        "satellite",
        3,
        "Satellite",
        "Le corps 1 est un cube d'arête $a$ ; le panneau 2 est une plaque mince de côtés $L$ et $b$.",
        [
            AXLE,
            _block("1", (a, a, a), (0, 0, 0)),
            fixed("1", "2", "B", (d, 0, h)),
            _block("2", (L, b, 0), (0, 0, 0)),
        ],
    ),
    Variant(
        "plateau",
        3,
        "Plateau oscillant",
        "Sur l'arbre 1, une tige de longueur $L$, le disque mince 2, de rayon $R$, est incliné de $\\alpha$.",
        [
            AXLE,
            _rod("1", "z", L, (0, 0, 0)),
            fixed("1", "2", "B", (0, 0, d), "y", alpha),
            _cylinder("2", "z", R, 0),
        ],
    ),
    Variant(
        "agitateur",
        3,
        "Agitateur",
        "Sur l'arbre 1, une tige de longueur $H$, la pale 2, une tige de longueur $L$, est inclinée de "
        "$\\alpha$.",
        [
            AXLE,
            _rod("1", "z", H, (0, 0, H / 2)),
            fixed("1", "2", "B", (0, 0, H), "x", alpha),
            _rod("2", "y", L, (0, 0, 0)),
        ],
    ),
)
