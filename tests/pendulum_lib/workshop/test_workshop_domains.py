"""What the units of the values settle, and what they must leave open."""

import random

import pytest
from sympy.physics import units as si
from sympy.physics.units.systems.si import SI

from pendulum_lib.workshop.model import read
from pendulum_lib.workshop.study import report

SERIES = "Se:E > 1:v > I(p):a\n1:v > C(q):1/k\n1:v > R:b\n1:v > 0:u > C:c\nx = integral(v)"
# Units for E, a, k, b and c, then those of an effort and of a flow.
TYPED = [
    ("daN g N/mm N/(m/s) mm/N", si.N, si.m / si.s),
    ("mN·m kg.m2 N·m/° N·m·s/rad rad/(N·m)", si.N * si.m, 1 / si.s),
    ("mV mH V/C kΩ µF", si.V, si.A),
    ("bar kg/m^4 bar/L bar/(L/min) cm³/bar", si.Pa, si.m**3 / si.s),
]


def dimension(unit):
    return SI.get_dimension_system().get_dimensional_dependencies(SI.get_dimensional_expr(unit))


def shown(unit):
    names = {name: getattr(si, name) for name in ("kg", "m", "s", "N", "V", "A", "Pa", "Wb")}
    code = unit.replace("·", "*").replace("²", "**2").replace("³", "**3")
    return dimension(eval(code, names | {"rad": si.m / si.m, "C": si.coulomb}))


def simulated(text, **choices):
    answer = report(None, "simulation", text, **choices)
    return answer["blocks"][0]["spec"], dict(answer["fields"][0]["options"])


@pytest.mark.parametrize(("units", "effort", "flow"), TYPED)
def test_any_one_unit_settles_the_domain(units, effort, flow):
    lines = [f"{name} = 2 {unit}" for name, unit in zip("Eakbc", units.split(), strict=True)]
    expected = {"v": flow, "u": effort, "p": effort * si.s, "q": flow * si.s, "x": flow * si.s}
    expected |= {"e(R:b)": effort, "f(Se:E)": flow}
    for given in [*([line] for line in lines), random.Random(units).sample(lines, 5)]:
        found = read("\n".join([SERIES, *given])).domains
        assert not found.clashes
        for key, unit in expected.items():
            assert shown(found.measures[key].unit) == dimension(unit), (given, key)


@pytest.mark.parametrize("values", ["", "a = 2", "b = 2 N/m/s", "a = 2 SI", "E = 3 K", "a = 2 kg\nb = 3 Ω"])
def test_what_is_not_settled_gets_no_unit(values):
    assert not read(f"{SERIES}\n{values}").domains.measures


def test_a_domain_stops_at_a_gyrator_and_reaches_the_axes_and_the_words():
    text = "Se:U > 1:i > C(q):C\n1:i > GY:k > 1:w > I:J\nC = 2 mF"
    spec, options = simulated(text, first="q", second="w")
    assert [plot["y"]["unit"] for plot in spec["plots"]] == ["C", ""]
    assert options["q"] == "q, charge de C:C"
    spec, options = simulated(f"{text}\nJ = 3 g·cm²", first="q", second="w", numeric=True)
    assert [plot["y"]["unit"] for plot in spec["plots"]] == ["C", "rad/s"]
    assert options["p_w"] == "pw, moment cinétique de I:J"


def test_a_heat_flow_times_a_temperature_is_shown_as_no_power():
    spec, options = simulated("Sf:P > 0:T > C:c\n0:T > R:r\nc = 900 J/K", first="T", second="f(R:r)")
    assert [plot["y"]["unit"] for plot in spec["plots"]] == ["K", "W"]
    assert not spec["diagrams"] and "energy" not in options


@pytest.mark.parametrize(
    ("label", "value", "remedy"),
    [("C:k", "100 N/m", "C:1/k"), ("C:1/k", "2 µF", "C:k"), ("R:k", "3 W/K", "R:1/k")],
)
def test_a_label_upside_down_is_refused(label, value, remedy):
    told = report(None, "causality", f"Se:F > 1:v > {label}\n1:v > R:b\nk = {value}")
    assert told["marks"]["faulty"]["nodes"] == [label]
    assert told["blocks"][0]["text"].endswith(f"écrivez {remedy}.")


def test_units_that_clash_and_a_misspelt_name_are_pointed_out():
    note = report(None, "causality", f"{SERIES}\na = 2 kg\nb = 10 K\nK = 3")["note"]
    assert "Vouliez-vous dire k" in note
    assert "Les unités de I:a et R:b ne vont pas ensemble" in note
