"""Each mistake in a declaration is told in French, with its place and its remedy."""

import subprocess
import sys

import pytest
import sympy as sp

from pendulum_lib.mechanics import dot, inertia
from pendulum_lib.mechanisms import (
    Isolation,
    Mechanism,
    belt,
    body,
    gear,
    load,
    pivot,
    reducer,
    rolling,
    slider,
    spring,
    wheel,
)

a, b, c, m, L = sp.symbols("a b c m L")
ONE, TWO = pivot("0", "1", "A", by=a), pivot("0", "2", "B", at=(3, 0, 0), by=b)
THREE = pivot("0", "3", "C", at=(0, 4, 0), by=c)
MESH, BOB = gear("1", "2", "I", (1, 2)), body("1", m, (L, 0, 0))


def made(*parts, **options):
    return Mechanism("Essai", *parts, **options)


FAULTS = {
    "bloqué.*a, b et c": lambda: made(
        ONE, TWO, THREE, MESH, gear("1", "3", "J", (1, 3)), gear("2", "3", "K", (2, 3))
    ),
    "bloqué.*pivot en C": lambda: made(ONE, TWO, pivot("1", "2", "C", at=(1, 1, 0), to=(-2, 1, 0))),
    "bloqué.*pivot en D": lambda: made(ONE, pivot("0", "1", "D", at=(1, 0, 0), to=(1, 0, 0))),
    "bloqué.*pivot en E": lambda: made(ONE, THREE, pivot("0", "1", "E", at=(1, 0, 0), to=(1, 0, 0))),
    "redondant : réducteur en B": lambda: made(ONE, TWO, MESH, reducer(a, b, -0.5)),
    "solides 2 et 3 au bâti": lambda: made(ONE, pivot("2", "3", "B", by=b)),
    'soit \\("0", "1"': lambda: made(pivot("1", "0", "A", by=a)),
    "Solide relié au bâti : « 2 »": lambda: made(ONE, body("2", m)),
    "aucune liaison mobile": lambda: made(BOB),
    "relie 1 à lui-même": lambda: made(ONE, pivot("1", "1", "B", by=b)),
    "coordonnée a est déclarée deux fois": lambda: made(ONE, slider("1", "2", "B", by=a)),
    "masse du solide 1 est déclarée deux fois": lambda: made(ONE, BOB, BOB),
    "« A » désigne deux points": lambda: made(ONE, pivot("1", "2", "A", at=(L, 0, 0), by=b)),
    "retirez son « to »": lambda: made(pivot("0", "1", "A", by=a, to=(1, 0, 0))),
    "à la distance 3 .* somme des rayons, 2": lambda: made(ONE, TWO, gear("1", "2", "I", (1, 1))),
    "doivent être parallèles": lambda: made(
        ONE, pivot("0", "2", "B", (3, 0, 0), "x", b), belt("1", "2", (1, 1))
    ),
    "roue 2 n'a pas d'axe": lambda: made(ONE, slider("0", "2", "B", by=b), MESH),
    "normale .* n'est pas perpendiculaire": lambda: made(ONE, rolling("0", "1", "I", 1, normal="z")),
    "normale z de la roue 1": lambda: wheel("0", "1", "A", by=a, radius=1, normal="z"),
    "ne repèrent pas.*mobilité 1": lambda: made(ONE, TWO, MESH, coordinates=[a, b]),
    "Point : « Z »": lambda: made(ONE, load("1", "Z", (1, 0, 0))),
    "Coordonnée : « b »": lambda: made(ONE, spring(b, 1)),
    "extrémités valent": lambda: made(ONE, spring(("A", "A"), 1)),
    "L'axe vaut « w »": lambda: pivot("0", "1", "A", axis="w", by=a),
    "vecteur non nul": lambda: pivot("0", "1", "A", axis=(0, 0, 0), by=a),
    "position de A vaut \\(1, 0\\)": lambda: pivot("0", "1", "A", at=(1, 0), by=a),
    "coordonnée en A vaut 'theta'": lambda: pivot("0", "1", "A", by="theta"),
    "Le nom 0 ne convient pas": lambda: pivot(0, 1, "A", by=a),
    "n'est pas une expression": lambda: body("1", "m"),
    "valeur nan": lambda: body("1", float("nan")),
    "inertie de -2": lambda: body("1", -2),
    "donnez inertia": lambda: body("1", m, inertia=0.3),
    "masse, une longueur.*dépend de a": lambda: made(ONE, body("1", m, (a, 0, 0))),
    "masse, une longueur.*dépend de t": lambda: made(pivot("0", "1", "A", (sp.Symbol("t"), 0, 0), by=a)),
    "Commencez par le titre": lambda: Mechanism(ONE, BOB),
    "n'est pas une pièce": lambda: made([ONE, BOB]),
    "2 mobilités": lambda: made(ONE, TWO).equivalent_inertia(),
    "0 liaison.*entre 1 et 2": lambda: made(ONE, TWO, MESH).action("1", "2"),
    "sans le bâti": lambda: Isolation(("0", "1"), "TEC"),
    "manque la valeur de m et L": lambda: made(ONE, BOB).system(),
    "« l » n'existe pas. Vouliez-vous dire « L »": lambda: made(ONE, BOB).system(m=1, l=1),
    "m .masse de 1. vaut −1 kg": lambda: made(ONE, BOB).system(m=-1, L=1),
    "aucune inertie ne s'oppose au mouvement de b ": lambda: made(ONE, TWO, BOB).system(m=1, L=1),
    "nommez l'effort": lambda: made(ONE, BOB).system(m=1, L=1, imposed={dot(dot(a)): 0}),
    "Accélération imposée : « a »": lambda: made(ONE, BOB).system(m=1, L=1, imposed={a: 0}),
    "b se déduit": lambda: made(ONE, TWO, MESH, BOB).system(m=1, L=1, start={b: 1}),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_explained(message):
    with pytest.raises((ValueError, TypeError), match=message):
        FAULTS[message]()


def test_a_loop_in_space_is_refused():
    axes = "zxyzxy"
    chain = [
        pivot(str(i), str(i + 1), f"P{i}", (1, i, 1), axis, sp.Symbol(f"q{i}")) for i, axis in enumerate(axes)
    ]
    with pytest.raises(ValueError, match="fermée en Q n'est pas plane"):
        made(*chain, pivot("6", "0", "Q", (1, 0, 0), "z"))


def test_an_unknown_action_never_takes_the_name_of_a_symbol():
    F12 = sp.Symbol("F12")
    pair = made(ONE, TWO, MESH, load("2", "B", torque=(0, 0, F12)))
    assert pair.contact_actions() == {sp.Symbol("F12b"): F12 / 2}


def test_symbols_take_their_units_from_their_places():
    J, k = sp.symbols("J k")
    lever = made(ONE, body("1", m, (L / 2, 0, 0), inertia(0, 0, J)), spring(a, k))
    units = {name: quantity.unit for name, quantity in lever.quantities.items()}
    assert units == {
        "a": "rad",
        "a_dot": "rad/s",
        "a_ddot": "rad/s²",
        "m": "kg",
        "L": "m",
        "J": "kg·m²",
        "k": "N·m/rad",
    }


def test_deriving_and_simulating_load_no_heavy_package():
    script = """
import sys, sympy
from pendulum_lib.mechanisms import Mechanism, body, pivot, solutions
a = sympy.Symbol("a")
arm = Mechanism("Bras", pivot("0", "1", "A", by=a), body("1", 1, (1, 0, 0)), gravity=(0, -9, 0))
solutions.equation(arm, a), arm.system().simulate([1])
print(*{"matplotlib", "scipy", "IPython", "numba"} & set(sys.modules))
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )
