"""The table of an isolation, against the symbolic engine and against choices made by hand."""

import random

import pytest
import sympy as sp
from sample_mechanisms import PARTS, sample
from sample_questions import spec_of

from pendulum_lib.mechanisms import Isolation, Mechanism, body, fixed, pivot, point, reducer, slider, wheel
from pendulum_lib.questions import isolation
from pendulum_lib.questions._equations import Equations

theta, phi, psi, r, C, F, m, h, k = sp.symbols("theta phi psi r C F m h k")
ARM = Mechanism(
    "Bras",
    pivot("0", "1", "O", by=theta, effort=C),
    slider("1", "2", "G", by=r, effort=F),
    body("2", m, point="G"),
    point("1", "A", (0, 0, h)),
)
Z = ARM.basis("0").z


def offered(mechanism, wanted):
    return Equations(mechanism, str(wanted), mechanism.points, {})


def faults(mechanism, wanted):
    """By choice, written as "12 TMD O z0"."""
    table = offered(mechanism, wanted)

    def written(solids, equation):
        axis = None if equation.axis is None else "".join(table.axes[equation.axis][0][::-1])
        return " ".join(filter(None, ["".join(solids), equation.theorem, equation.point, axis]))

    return {written(s, each): table.fault(s, each) for s in table.sets for each in table.equations}


@pytest.mark.parametrize("name", PARTS)
def test_the_table_holds_the_unknowns_that_the_engine_finds(name):
    mechanism, draw = sample(name), random.Random(name)
    table = offered(mechanism, mechanism.coordinates[0])
    choices = [(draw.choice(table.sets), draw.choice(table.equations)) for _ in range(12)]
    for choice in [*choices, (draw.choice(table.sets), table.equations[0])]:
        expected = mechanism.unknowns(table.isolation(*choice))
        assert [term.symbol for term in table.left(*choice)] == expected, choice


@pytest.mark.parametrize(
    ("wanted", "right"),
    [
        (C, {"12 TMD O z0", "12 TMD A z0"}),
        (theta, {"12 TMD O z0", "12 TMD A z0"}),
        (F, {"2 TRD x1"}),
        (r, {"2 TRD x1"}),
        ("Y12", {"2 TRD y1"}),
        ("Z01", {"12 TRD z0"}),
        ("M01", {"12 TMD O y0"}),
    ],
)
def test_every_right_choice_is_accepted_and_no_other(wanted, right):
    assert {choice for choice, fault in faults(ARM, wanted).items() if not fault} == right


@pytest.mark.parametrize(
    ("wanted", "choice", "told"),
    [
        (C, "1 TMD O z0", "glissière entre 1 et 2"),
        (C, "2 TMD O z0", "ne s'exerce pas"),
        (C, "12 TRD z0", "disparaît"),
        (C, "12 TMD G z0", "autour de son axe"),
        (C, "12 TEC", "autre actionneur"),
        (F, "12 TRD x1", "intérieure"),
        ("X01", "12 TRD x1", "mais avec $Y_{01}$"),
        (theta, "2 TRD x1", "est la loi de $r$"),
        (theta, "12 TEC", "mêle"),
    ],
)
def test_a_wrong_choice_is_told_why(wanted, choice, told):
    assert told in faults(ARM, wanted)[choice]


def test_the_energy_of_a_slope_says_nothing_and_a_wheel_has_two_laws():
    rolling = wheel("1", "2", "G", (0, h, 0), by=theta, radius=h)
    told = faults(Mechanism("", fixed("0", "1", "O", angle=phi), rolling, body("2", m, point="G")), theta)
    assert "0 = 0" in told["1 TEC"]
    assert {choice for choice, fault in told.items() if not fault} == {"2 TEC", "2 TMD I z0", "12 TEC"}


def test_a_reducer_with_one_side_within_the_set_does_no_work():
    joints = [pivot(a, b, "O", by=q) for a, b, q in [("0", "1", theta), ("0", "2", phi), ("2", "3", psi)]]
    geared = Mechanism("", *joints, reducer(theta, psi, k))
    assert geared.unknowns(Isolation(("1", "2", "3"), "TEC")) == []
    assert "réducteur entre 1 et 3" in faults(geared, theta)["1 TMD O z0"]


def test_the_solution_lists_the_housing_of_a_reducer():
    shafts = pivot("0", "1", "O", by=theta, effort=C), pivot("0", "2", "O", by=psi), body("2", m, (h, 0, 0))
    question = isolation("carter", "Carter", "?", Mechanism("", *shafts, reducer(theta, psi, k)), wanted=C)
    assert "carter du réducteur entre 1 et 2" in question._repr_mimebundle_()[0]["text/html"]


def test_the_hint_of_an_author_holds_along_its_axis():
    mistake = Isolation(("1",), "TMD", "O", ARM.basis("1").z)
    spec = spec_of(isolation("q", "", "", ARM, wanted=C, mistakes={mistake: "Prévu."}))
    table = offered(ARM, C)
    hints = {
        each.point: spec["outcomes"][outcome]["mistake"]
        for each, outcome in zip(table.equations, spec["table"][0], strict=True)
        if each.theorem == "TMD" and each.axis == 2
    }
    assert hints["O"] == hints["A"] != hints["G"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wanted": "N01"}, "N01"),
        ({"wanted": C, "points": ["K"]}, "K"),
        ({"wanted": C, "points": ["G"]}, "aucune équation"),
        ({"wanted": C, "names": {"Q": "N"}}, "Q"),
        ({"wanted": C, "mistakes": {Isolation(("1", "2"), "TMD", "A", Z): "Non."}}, "bonne réponse"),
        ({"wanted": C, "mistakes": {Isolation(("1",), "TRD", axis=2 * Z): "Non."}}, "pas proposé"),
    ],
)
def test_an_unsound_question_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        isolation("q", "", "", ARM, **options)
