"""A declared system: its results, its immutability, and the faults of a declaration."""

from dataclasses import FrozenInstanceError, replace
from math import pi

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose, assert_array_equal
from sample_systems import capstan, ladder, oscillator

from pendulum_lib.simulation import (
    POSITIVE,
    Condition,
    Domain,
    Event,
    Linear,
    Mode,
    Output,
    Parameter,
    Result,
    SimulationError,
    State,
    System,
    t,
)

a, b, c, k, x, z = sp.symbols("a b c k x z")


def decay(**changes):
    """ẋ = −k x from x = 1, with k = 2."""
    fields = {
        "parameters": [Parameter(k, "taux", "1/s", 2, (0, 5))],
        "states": [State(x, "position", "m", 1)],
        "modes": [Mode({x: -k * x})],
    }
    return System(name="decay", title="Décroissance", **fields | changes)


def result(symbol, value):
    return Result(symbol, "résultat", "", value)


@pytest.mark.parametrize(("speed", "T2"), [(0, 4337.621217645429), (10, 2642.5727305872574)])
def test_the_capstan_matches_a_polygon_of_pegs(speed, T2):
    """The values are the limit of 2**60 frictional pegs, each in exact force balance."""
    assert capstan().with_values(speed=speed).results["T2"] == pytest.approx(T2, rel=1e-9)


@pytest.mark.parametrize("method", [{}, {"method": "gauss", "step": 0.3}])
def test_a_system_with_no_state_has_outputs_in_time(method):
    turning = decay(states=[], modes=[Mode()], outputs=[Output(z, "cote", "m", sp.sin(k * t))])
    assert_allclose(turning.simulate([0, 1, 2], **method)["z"], np.sin([0, 2, 4]))
    run = capstan().simulate([0, 1], **method)
    assert (run.t.tolist(), list(run)) == ([0, 1], [])


def test_a_run_gives_states_then_outputs_by_name_or_symbol():
    times = np.linspace(0, 3, 7)
    run = oscillator().with_values(m=2, k=18, x0=0.5).simulate(times)
    assert list(run) == ["x", "p", "energy"]
    assert_allclose(run["x"], 0.5 * np.cos(3 * times), atol=1e-10)
    assert_allclose(run["energy"], 18 * 0.5**2 / 2, rtol=1e-10)
    assert_array_equal(run[x], run["x"])


@pytest.mark.parametrize("vector", [tuple, list, sp.Matrix])
def test_a_vector_result_is_an_array_and_shifts_no_other(vector):
    results = decay(declared_results=[result(a, vector([k, k**2, 7])), result(b, 1 / k)]).results
    assert results["a"].tolist() == [2, 4, 7]
    assert results["b"] == 0.5
    assert type(results["b"]) is float


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [sp.sqrt(-k), sp.asin(k), sp.Piecewise((1, k < 0)), sp.I * k, sp.zoo])
def test_a_result_that_does_not_exist_is_nan(value):
    assert np.isnan(decay(declared_results=[result(a, value)]).results["a"])


def test_definitions_solves_and_results_build_on_each_other_in_any_order():
    """a + b = c and a − b = k, where c = 3k: a = 2k and b = k."""
    system = decay(
        declared_results=[result(z, a * b + (a + 1) ** 2 + sp.sqrt(a + 1))],
        solves=[Linear([a, b], [[1, 1], [1, -1]], [c, k])],
        definitions={c: 3 * k},
        states=[State(x, "position", "m", z)],
    )
    assert system.results["z"] == pytest.approx(8 + 25 + 5**0.5, rel=1e-14)
    assert system.simulate(0)["x"][0] == system.results["z"]


def test_names_that_python_or_the_generated_code_uses_are_harmless():
    symbols = sp.symbols("lambda y p v0 c0 numpy solve", positive=True)
    parameters = [Parameter(symbol, "poids", "", 10**i, (0, 1)) for i, symbol in enumerate(symbols)]
    system = decay(parameters=parameters, modes=[Mode({x: sum(sp.Symbol(s.name) for s in symbols)})])
    assert_allclose(system.simulate(1)["x"], 1 + 1_111_111)


def test_a_float_in_a_formula_keeps_all_its_digits():
    assert decay(declared_results=[result(a, pi * k)]).results["a"] == 2 * pi


def test_the_scale_of_a_state_sets_its_accuracy():
    tiny = decay(states=[State(x, "charge", "C", 1e-15, scale=1e-15)])
    assert_allclose(tiny.simulate(2)["x"], 1e-15 * np.exp(-4), rtol=1e-9)


def test_a_singular_linear_system_is_reported():
    solves = [Linear([a, b], [[1, 1], [2, k]], [1, 0])]
    with pytest.raises(SimulationError, match="a n'est pas définie à t = 1 s"):
        decay(solves=solves, outputs=[Output(a, "effort", "N")]).simulate(1)


def test_with_values_leaves_the_original_alone():
    stiff = oscillator().with_values(k=9)
    heavy = stiff.with_values(m=4)
    assert [system.results["omega"] for system in (oscillator(), stiff, heavy)] == [2, 3, 1.5]
    assert repr(heavy) == "oscillator(m=4, k=9, x0=1)"


def test_a_system_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        oscillator().title = "Autre"
    with pytest.raises(FrozenInstanceError):
        oscillator().parameters[0].value = -1
    for mapping in (oscillator().values, oscillator().results, oscillator().modes[0].rates):
        with pytest.raises(TypeError):
            mapping["m"] = 2


def test_a_system_shares_nothing_with_its_caller():
    rates, times = {x: -k * x}, np.array([0.0, 1.0])
    modes = [Mode(rates)]
    system = decay(modes=modes, declared_results=[result(a, (k, k))])
    run = system.simulate(times)
    rates.clear()
    modes.clear()
    times[:] = run["x"][:] = system.results["a"][:] = 9
    assert dict(system.modes[0].rates) == {x: -k * x}
    assert run.t.tolist() == [0, 1]
    assert system.results["a"].tolist() == [2, 2]
    assert system.simulate(0)["x"].tolist() == [1]


def test_a_broken_condition_quotes_the_parameters_involved():
    expected = "décolle du tambour.*Valeurs reçues : T1 = 100 N ; linear_mass = 0,4 kg/m ; speed = 20 m/s.$"
    with pytest.raises(ValueError, match=expected):
        capstan().with_values(speed=20)


def test_conditions_are_checked_once_all_the_values_have_changed():
    """On the boundary, all the tension is centrifugal and friction adds none."""
    assert capstan().with_values(speed=20, T1=160).results["T2"] == pytest.approx(160)


def test_a_value_may_leave_the_slider_but_not_the_domain():
    assert ladder().with_values(theta0=1.55).values["theta0"] == 1.55
    with pytest.raises(ValueError, match="strictement comprise entre 0 rad et 1,5708 rad"):
        ladder().with_values(theta0=pi / 2)


@pytest.mark.parametrize(
    ("domain", "inside", "outside", "remedy"),
    [
        (Domain(0), 0, -1, "positive ou nulle"),
        (Domain(1.5), 1.5, 1, "supérieure ou égale à 1,5 m"),
        (Domain(high=-1, strict=True), -2, -1, "strictement inférieure à −1 m"),
        (Domain(0, 1), 1, 2, "comprise entre 0 m et 1 m"),
    ],
)
def test_a_domain_says_what_it_accepts(domain, inside, outside, remedy):
    assert inside in domain
    assert outside not in domain
    assert domain.remedy("m") == f"donnez une valeur {remedy}"


@pytest.mark.parametrize(
    ("unit", "shown_in", "si", "shown"),
    [("rad", "°", pi, 180), ("rad/s", "tr/min", 2 * pi, 60), ("m/s", "km/h", 10, 36), ("N", "kN", 500, 0.5)],
)
def test_display_units(unit, shown_in, si, shown):
    assert si * Output(z, "grandeur", unit, shown_in=shown_in).shown_factor() == pytest.approx(shown)


def event(**fields):
    return decay(modes=[Mode({x: -x}, events=[replace(Event("hit", x), **fields)])])


@pytest.mark.parametrize(
    ("declare", "error", "message"),
    [
        (lambda: decay(modes=[Mode({x: -z})]), ValueError, "Symbole : « z » n'existe pas"),
        (lambda: decay(modes=[Mode()]), ValueError, "ne donne pas la dérivée de x"),
        (lambda: decay(modes=[Mode({x: 1, z: 1})]), ValueError, "État cité par le mode main : « z »"),
        (lambda: decay(modes=[Mode({x: 1})] * 2), ValueError, "« main » sert 2 fois"),
        (lambda: decay(modes=[Mode({x: "-x"})]), TypeError, "'-x' n'est pas une expression"),
        (lambda: decay(modes=[Mode({x: sp.Function("f")(t)})]), TypeError, "fonction inconnue"),
        (lambda: decay(modes=[Mode({x: sp.meijerg([], [], [0], [], x)})]), ValueError, "ne se traduit pas"),
        (lambda: decay(outputs=[Output(k, "taux", "", 1)]), ValueError, "« k » sert 2 fois"),
        (lambda: decay(outputs=[Output(t, "tension", "N", 1)]), ValueError, "« t » sert 2 fois"),
        (lambda: decay(outputs=[Output(z, "cote", "m")]), ValueError, "« z » n'existe pas"),
        (lambda: decay(definitions={k: 1}), ValueError, "« k » est déjà un paramètre"),
        (lambda: decay(definitions={a: b, b: a}, modes=[Mode({x: a})]), ValueError, "circulaire : a → b → a"),
        (lambda: decay(declared_results=[result(a, x)]), ValueError, "« x » n'existe pas"),
        (lambda: decay(conditions=[Condition(k < 1, "Trop rapide.")]), ValueError, "Trop rapide.*k = 2"),
        (lambda: decay(conditions=[Condition(k == 2, "Il faut 2.")]), ValueError, "Il faut 2"),
        (lambda: event(then="mian"), ValueError, "« mian » n'existe pas. Vouliez-vous dire « main »"),
        (lambda: event(reset={k: 0}), ValueError, "État cité par le mode main : « k »"),
        (lambda: event(direction=2), ValueError, "sens de l'événement hit vaut 2"),
        (lambda: event(guard=x > 1), TypeError, "« x > 1 » : donnez une expression qui change de signe"),
        (lambda: Linear([a, b], [[1, 2]], [1, 2]), ValueError, "matrice 2×2.*reçu : 1×2"),
        (lambda: State("x", "position", "m", 0), TypeError, "« x » n'est pas un symbole"),
        (lambda: State(x, "position", "m", 0, scale=0), ValueError, "L'échelle de x vaut 0"),
        (lambda: Parameter(k, "taux", "", 1, (2, 1)), ValueError, "curseur de k va de 2 à 1"),
        (lambda: Parameter(k, "taux", "", 1, (0, 2), POSITIVE), ValueError, "prises dans son domaine"),
        (lambda: Output(z, "aire", "m²", shown_in="cm"), ValueError, "Unité d'affichage de z"),
    ],
)
def test_a_faulty_declaration_is_refused_in_french(declare, error, message):
    with pytest.raises(error, match=message):
        declare()
