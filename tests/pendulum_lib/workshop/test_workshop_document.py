"""The workshop's document: values as students type them, and errors that know their place."""

import math
import random

import pytest
from sympy.physics import units as si

from pendulum_lib.workshop.model import Unfinished, marks_of, read
from pendulum_lib.workshop.values import quantity

OSCILLATOR = "Se:F > 1:v > I:m\n1:v > C:1/K\n1:v > R:b"
UNITS = {
    "mH": si.milli * si.henry,
    "µF": si.micro * si.farad,
    "μF": si.micro * si.farad,
    "uF": si.micro * si.farad,
    "kΩ": si.kilo * si.ohm,
    "k\u2126": si.kilo * si.ohm,
    "bar": si.bar,
    "hPa": si.hecto * si.pascal,
    "cm²": si.cm**2,
    "cm^3": si.cm**3,
    "mm2": si.mm**2,
    "L/min": si.liter / si.minute,
    "km/h": si.km / si.hour,
    "km.h-1": si.km / si.hour,
    "g·cm⁻³": si.gram / si.cm**3,
    "g.cm²": si.gram * si.cm**2,
    "daN/mm": si.deca * si.newton / si.mm,
    "mN m / A": si.milli * si.newton * si.meter / si.ampere,
    "N/(cm/s)": si.newton / (si.cm / si.second),
    "tr/min": math.tau / si.minute,
    "V/(tr/min)": si.volt * si.minute / math.tau,
    "t": si.tonne,
    "ms": si.ms,
}


def in_si(unit):
    base = [si.kg, si.meter, si.second, si.ampere]
    return float(si.convert_to(unit, base).subs(dict.fromkeys(base, 1)))


def spellings(digits, power):
    """Of the number 0.digits × 10^power."""
    raised = str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    yield from (f"0,{digits}e{power}", f"0.{digits}E{power:+}", f",{digits} × 10^{power}".replace("-", "−"))
    yield from (f"0,{digits}.10^({power})", f"0,{digits}·10{raised}", f"0.{digits}*10**{power}")
    grouped = f"{int(digits) / 1e6 * 10.0**power:,.12f}".replace(",", "\u202f").replace(".", ",")
    yield from (grouped, grouped.replace("\u202f", "\u00a0"))


@pytest.mark.parametrize("typed", UNITS)
def test_a_value_is_the_same_however_it_is_typed(typed):
    dice, size = random.Random(typed), in_si(UNITS[typed])
    digits, power = str(dice.randint(100_000, 999_999)), dice.randint(-4, 7)
    for number in spellings(digits, power):
        sign, gap = dice.choice(["", "-", "−", "+"]), dice.choice(["", " ", "\u00a0"])
        expected = float(f"0.{digits}e{power}") * size * (-1 if sign in ("-", "−") else 1)
        assert quantity(f"{sign}{number}{gap}{typed}")[0] == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "typed",
    [
        "3 nm",
        "2 ms-1",
        "20 °C",
        "1500 t/min",
        "2 N/m.ms",
        "2 kgs",
        "1.000,5",
        "1,000,000",
        "12 34",
        "1e999",
        "1e-999",
        "2 m*",
        "1/3 kg",
        "2.10^3*a",
    ],
)
def test_what_could_be_misread_is_refused_at_its_line(typed):
    with pytest.raises(ValueError, match="Ligne 4") as refused:
        read(f"{OSCILLATOR}\nm = {typed}")
    assert marks_of(refused.value)["line"] == 4


def test_values_stay_letters_and_formulas_do_not():
    model = read(
        f"\ufeff{OSCILLATOR}\nm = 250 g # à vide\nK = 2*k\nq_v_0 = 1,5 cm\nz = 3".replace("\n", "\r\n")
    )
    assert model.values == {"m": 0.25, "q_v_0": 0.015}
    assert model.units == {"m": "g", "q_v_0": "cm"}
    assert (model.unvalued, model.unused) == (("F", "k", "b"), ("z",))
    assert str(list(model.graph.equations().values())) == "[F - b*p_v/m - 2*k*q_v, p_v/m]"
    assert str(list(model.numeric.graph.equations().values())) == "[-4*p_v - 2*q_v + 1, 4*p_v]"


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("m = 2\n\n# a\u2028b\nSe:F > 1:v\nI:m > 1:v", {"line": 5, "nodes": ["I:m"], "bonds": [2]}),
        (f"m = 2\n{OSCILLATOR}\nm = 3", {"line": 5, "nodes": [], "bonds": []}),
        (f"m = 2*a\n{OSCILLATOR}\nm = 3", {"line": 5, "nodes": [], "bonds": []}),
        (f"{OSCILLATOR}\n1:v > R:2b", {"line": 4, "nodes": ["R:2b"], "bonds": []}),
    ],
)
def test_an_error_has_its_place(text, marks):
    with pytest.raises(ValueError, match=f"^Ligne {marks['line']}") as refused:
        read(text)
    assert marks_of(refused.value) == marks


def test_an_unfinished_graph_says_all_that_is_left_to_join():
    with pytest.raises(Unfinished) as waiting:
        read("R:b\nI:m\nSe:F > 1:v > TF:k\nI:m > 0:u")
    assert str(waiting.value) == (
        "Il reste à relier R:b et I:m. La jonction 0:u attend un deuxième lien. "
        "TF:k attend un lien qui en sorte."
    )


def test_positions_that_cannot_serve_cost_nothing():
    text = f"{OSCILLATOR}\n# positions: Se:F -1.5 0 ; 1:v -1.5 0 ; R:gone 3 3 ; I:m nan 0 ; C:1/K ; R:b 0 2"
    assert {node.name: at for node, at in read(text).graph.positions.items()} == {
        "Se:F": (-1.5, 0),
        "R:b": (0, 2),
    }


@pytest.mark.parametrize(("text", "limit"), [("#" * 20_001, "20.000"), ("1:v > R:b\n" * 200, "200")])
def test_the_limits_are_stated(text, limit):
    with pytest.raises(ValueError, match=limit):
        read(text)


@pytest.mark.parametrize(
    "formula", ["max(t - 0,6, 0)", "min(t,0,5)", "2*max(sin(t), 1,5)", "[0,5, 1]", "diag(1, 2,5)"]
)
def test_a_decimal_comma_never_passes_for_a_separator(formula):
    with pytest.raises(ValueError, match=r"^Ligne 4\. .* se lit de deux façons"):
        read(f"{OSCILLATOR}\nF = {formula}")


@pytest.mark.parametrize(
    "formula", ["max(t-1,0) + min(t, 2)", "max(0,5*t)", "max(a1,0, 0.5,1, 1,0.5)", "1\nM = [[1,0], [0,1]]"]
)
def test_commas_that_can_only_separate_are_read(formula):
    assert "F" not in read(f"{OSCILLATOR}\nF = {formula}").unvalued


def test_a_function_is_not_taken_for_a_unit():
    with pytest.raises(ValueError, match=r"un \* pour chaque produit"):
        read(f"{OSCILLATOR}\nF = 3sin(2t)")
