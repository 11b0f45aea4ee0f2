"""What a student may type: the odd is accepted, the wrong is refused in French, with its cause."""

from dataclasses import replace
from fractions import Fraction
from math import inf, nan, pi

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from sample_systems import blow_up, ladder, oscillator

from pendulum_lib import SimulationError, french
from pendulum_lib.simulation import Mode, t
from pendulum_lib.systems import double_pendulum

# A warning goes to stderr, in English, and zeroes a graded cell.
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({"theta10": 1}, TypeError, "« theta10 » n'existe pas. Vouliez-vous dire « theta1_0 »"),
        ({"G": 1}, TypeError, "Vouliez-vous dire « g »"),
        ({"self": 1}, TypeError, "« self » n'existe pas. Noms possibles : g, m1, m2"),
        ({"m1": -1.5}, ValueError, r"m1 \(masse en A\) vaut −1,5 kg : .* strictement positive"),
        ({"r2": 0}, ValueError, "r2 .* vaut 0 m : .* strictement positive"),
        ({"g": -9.8}, ValueError, "g .* positive ou nulle"),
        ({"p1_0": nan}, ValueError, "p1_0 .* vaut NaN : donnez un nombre fini"),
        *(({"m2": huge}, ValueError, "m2 .* donnez un nombre fini") for huge in (inf, sp.oo, -(10**400))),
        ({"m1": "2"}, TypeError, "m1 .* vaut '2' : donnez un nombre réel"),
        *(
            ({"m1": other}, TypeError, "m1 .* donnez un nombre réel")
            for other in (None, True, np.True_, 1j, (1, 5), np.array([1.0, 2.0]), sp.Symbol("m"), sp.I)
        ),
    ],
)
def test_a_wrong_parameter(values, error, message):
    with pytest.raises(error, match=message):
        double_pendulum(**values)


@pytest.mark.parametrize(
    "four", [4, np.int64(4), np.float32(4), np.array(4.0), Fraction(8, 2), sp.Integer(4), sp.Float(4)]
)
def test_any_kind_of_real_number_serves_as_a_parameter_a_time_or_a_step(four):
    system = oscillator().with_values(m=four)
    assert type(system.values["m"]) is float
    assert_allclose(system.simulate(four)["x"], [np.cos(4)], rtol=1e-10)
    assert system.simulate(4, method="euler", step=four)["p"].tolist() == [-16]


def test_exact_expressions_serve_too():
    run = oscillator().with_values(x0=sp.sqrt(2)).simulate([sp.pi / 2], method="gauss", step=sp.pi / 200)
    assert_allclose(run["x"], [-(2**0.5)], rtol=1e-9)


@pytest.mark.parametrize("method", [{}, {"method": "rk4", "step": 0.01}], ids=["adaptive", "rk4"])
@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (0, [0]),
        (1.5, [1.5]),
        (range(3), [0, 1, 2]),
        ((0, 0, 1, 1, 1), [0, 0, 1, 1, 1]),
        (np.arange(2, dtype=np.uint8), [0, 1]),
        ([Fraction(1, 2), sp.pi], [0.5, pi]),
        ([1e-300], [1e-300]),
    ],
)
def test_odd_times_are_accepted(times, expected, method):
    run = oscillator().simulate(times, **method)
    assert run.t.tolist() == expected
    assert_allclose(run["x"], np.cos(2 * run.t), atol=1e-7)


@pytest.mark.parametrize(
    ("times", "error", "message"),
    [
        ([0, 2, 1.5], ValueError, "pas triés : 1,5 s vient après 2 s"),
        (np.array([2, 1], dtype=np.uint8), ValueError, "pas triés"),
        ([-1, 0], ValueError, "indice 0 vaut −1 : le mouvement commence à t = 0"),
        ([0, nan], ValueError, "indice 1 vaut NaN"),
        ([0, inf], ValueError, "indice 1 .* instants finis"),
        ([10**400], ValueError, "indice 0 .* instants finis"),
        ([], ValueError, "liste non vide"),
        (range(5, 0), ValueError, "liste non vide"),
        ([[0, 1], [2, 3]], ValueError, r"de forme \(2, 2\)"),
        (range(10**9), ValueError, "1.000.000.000 instants demandés"),
        (range(10**30), ValueError, "instants demandés"),
        *(
            (other, TypeError, "Les instants valent .* donnez des nombres")
            for other in ("10", ["1", "2"], None, [1, None], [1j], True, {1, 2}, [0, [1, 2]], sp.Symbol("t"))
        ),
    ],
)
def test_wrong_times(times, error, message):
    with pytest.raises(error, match=message):
        oscillator().simulate(times)


@pytest.mark.parametrize(
    ("method", "step", "message"),
    [
        ("RK4", 0.1, "« RK4 » n'existe pas. Vouliez-vous dire « rk4 »"),
        ("verlet", 0.1, "Noms possibles : adaptive, euler, rk4, midpoint, gauss"),
        (np.array([1, 2]), None, "Méthode : .* n'existe pas"),
        ("adaptive", 0.1, "retirez step"),
        *(
            ("euler", step, "euler demande un pas strictement positif")
            for step in (None, 0, -0.1, nan, inf, "0.1", True, [0.1])
        ),
        ("rk4", 1e-9, "fait 10.000.000.000 pas, pour 2.000.000 au plus"),
        ("rk4", 1e-320, "augmentez step"),
    ],
)
def test_a_wrong_method_or_step(method, step, message):
    with pytest.raises(ValueError, match=message):
        oscillator().simulate(10, method=method, step=step)


def test_a_wrong_name_gets_the_right_ones():
    run = ladder().simulate(0.1)
    with pytest.raises(KeyError, match=r"^Grandeur : « teta » n'existe pas. Vouliez-vous dire « theta »"):
        run["teta"]
    with pytest.raises(KeyError, match="Noms possibles : leaves_wall, hits_floor"):
        run.events["chute"]
    with pytest.raises(KeyError, match="Résultat de ladder : « period » n'existe pas"):
        ladder().results["period"]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({}, "diverge : à t = 1 s, y vaut .* vérifiez les paramètres"),
        ({"method": "rk4", "step": 0.01}, r"diverge : à t = 1,0\d s, y vaut .* réduisez step"),
        ({"method": "gauss", "step": 0.01}, "« Gauss-Legendre » ne converge pas .* réduisez step"),
    ],
)
def test_a_solution_that_blows_up(method, message):
    assert_allclose(blow_up().simulate(0.5, **method)["y"], 1 / (1 - 0.5), rtol=1e-7)
    with pytest.raises(SimulationError, match=message):
        blow_up().simulate(2, **method)


def test_an_unstable_step_is_blamed():
    with pytest.raises(SimulationError, match=r"diverge .* réduisez step"):
        oscillator().simulate(1000, method="euler", step=1)


def test_equations_that_become_singular():
    """ẏ = −1/y gives y = √(1 − 2t), which ends at t = ½."""
    y = sp.Symbol("y")
    with pytest.raises(SimulationError, match="à t = 0,5 s : les équations y deviennent singulières"):
        replace(blow_up(), modes=[Mode({y: -1 / y})]).simulate(1)


@pytest.mark.parametrize(
    ("values", "duration"),
    [({}, 1e9), ({"p1_0": 1e8}, 20), ({"p1_0": 1e30}, 1)],
    ids=["long", "fast", "absurd"],
)
def test_a_hopeless_run_is_given_up_within_a_hundredth_of_the_limit(values, duration):
    with pytest.raises(SimulationError, match=r"Après 1?\d.\d00 pas, .* Réduisez la durée"):
        double_pendulum(**values).simulate(duration)


def test_a_run_that_starts_well_then_stalls_is_given_up_early():
    y = sp.Symbol("y")
    racing = sp.Piecewise((0, t < 1), (sp.cos(1e9 * t), True))
    with pytest.raises(SimulationError, match=r"Après 5.000 pas, .* t = 1 s .* les fréquences"):
        replace(blow_up(), modes=[Mode({y: racing})]).simulate(2)


def test_a_momentum_whose_square_overflows():
    with pytest.raises(SimulationError, match="diverge à t = 0 s"):
        double_pendulum(p1_0=1e200).simulate(1)


def test_huge_masses_are_not_mistaken_for_a_divergence():
    """From rest, the angles depend on the ratio of the masses alone."""
    light, heavy = (double_pendulum(m1=2 * m, m2=m, p1_0=0).simulate(1) for m in (1, 1e15))
    assert_allclose(heavy["theta2"], light["theta2"], rtol=1e-9)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (french.number(-1234.5, "N"), "−1234,5 N"),
        (french.number(-0.0), "0"),
        (french.number(pi, digits=3), "3,14"),
        (french.number(2.5e-7), "2,5\u00a0×\u00a010⁻⁷"),
        (french.unknown("Nom", "x", []), "Nom : « x » n'existe pas. Noms possibles : aucun."),
    ],
)
def test_french_wording(text, expected):
    assert text == expected
