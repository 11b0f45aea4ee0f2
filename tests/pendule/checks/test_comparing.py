"""Verdicts, on chosen answers and on generated ones."""

import numpy as np
import pytest

from pendule.checks import Draws, Formula, InParts, WrongAnswer

RANGES = {"x y": (0.5, 2), "z": (-3, 3)}
DRAWS = Draws(RANGES, seed=7)
X, Y, Z = (Formula(getattr, name) for name in "xyz")
PAIR = Formula(lambda c: [c.x, c.y])


@pytest.fixture
def verdict(capsys):
    def of(compare, *arguments, **options):
        try:
            assert compare(*arguments, **options) is None  # a number would be read as points
        except WrongAnswer as error:
            return str(error)
        return "carried" if "points accordés" in capsys.readouterr().out else "right"

    return of


def test_draws_are_numpys_in_the_order_of_the_ranges():
    """Were they to change, so could the marks of a class that is graded again."""
    generator = np.random.default_rng(3)
    for rank, case in enumerate(Draws({"a b": (1, 2), "v": ([0, 5], [1, 6], (3, 2))}, seed=3, count=5)):
        assert (case.rank, case.a, case.b) == (rank, generator.uniform(1, 2), generator.uniform(1, 2))
        assert (case.v == generator.uniform([0, 5], [1, 6], (3, 2))).all() and type(case.a) is float
    assert rank == 4


def test_other_draws_leave_the_first_as_they_were():
    before = DRAWS.stacked()
    changed = DRAWS.first(5).at(x=-X).adding(n=lambda c: 2 * c.rank).stacked()
    assert (changed.x == -before.x[:5]).all() and list(changed.n) == [0, 2, 4, 6, 8]
    assert vars(DRAWS.stacked()).keys() == {"rank", *"xyz"} and (DRAWS.stacked().x == before.x).all()


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_answer_keeps_its_verdict_when_rewritten_and_loses_it_when_changed(seed, verdict):
    generator = np.random.default_rng(seed)
    shape = [(), (3,), (12,), (2, 2)][seed % 4]  # 12 is also the number of cases
    weights, powers = generator.uniform(1, 3, (3, *shape)), generator.permutation(6)[:3] - 2.0

    def terms(c):
        return [w * c.x**p * c.y ** (1 - p) for w, p in zip(weights, powers, strict=True)]

    def of(answer):
        mistakes = {"un terme manque.": lambda c: sum(terms(c)[1:]), "double.": 2 * right, "nul.": 0}
        return verdict(
            Draws(RANGES, seed=seed).compare, "f", answer, right, carried=[right * Y], mistakes=mistakes
        )

    right = Formula(lambda c: sum(terms(c)))
    assert of(lambda c: np.exp(np.log(sum(reversed(terms(c))))).tolist()) == "right"
    assert of(Y * right) == "carried"
    assert of(lambda c: right(c) - terms(c)[0]) == "f : un terme manque."
    assert (of(right + right), of(0 * right), of(-right)) == (
        "f : double.",
        "f : nul.",
        "f : le signe est faux.",
    )
    wrong_once = Formula(lambda c: right(c) * (1.001 if c.rank == seed % 12 else 1))
    half_carried = Formula(lambda c: right(c) * (c.y if c.rank % 2 else 1))
    for wrong in (wrong_once, half_carried, right.swapping("x", "y") + 1, right * np.nan):
        assert of(wrong) == "f : le résultat est faux sur les valeurs essayées."


def test_the_right_formula_comes_first_then_a_carried_one_then_a_named_mistake_then_the_sign(verdict):
    assert verdict(DRAWS.compare, "f", X, X, carried=[X], mistakes={"a": X}) == "right"
    assert verdict(DRAWS.compare, "f", -X, X, carried=[-X], mistakes={"a": -X}) == "carried"
    assert verdict(DRAWS.compare, "f", -X, X, mistakes={"a": Y, "b": -X, "c": -X}) == "f : b"
    assert verdict(DRAWS.compare, "f", Y, X, otherwise="relisez.") == "f : relisez."


def test_the_tolerance_is_relative_above_one_and_absolute_below(verdict):
    assert verdict(DRAWS.compare, "f", 1e9 * X + 100, 1e9 * X) == "right"
    assert verdict(DRAWS.compare, "f", 1e-7 * PAIR, 0) == "right"
    assert "faux" in verdict(DRAWS.compare, "f", 1.001 * X, X)
    assert verdict(DRAWS.compare, "f", 1.001 * X, X, tolerance=2e-3) == "right"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "unusable", [lambda c: c.absent, X / 0, np.sqrt(-X), np.inf, np.nan, None, "x", lambda c: [c.y] * 3]
)
def test_an_unusable_earlier_answer_is_not_carried_and_hides_nothing(unusable, verdict):
    options = {"carried": [unusable], "mistakes": {"a": unusable, "b": 2 * PAIR}}
    assert verdict(DRAWS.compare, "f", 2 * PAIR, PAIR, **options) == "f : b"
    assert not DRAWS.agree(PAIR, unusable) and not DRAWS.agree(unusable, PAIR)


def test_constants_are_carried_unless_the_draws_forbid_it(verdict):
    strict = Draws(RANGES, seed=7, carry_constants=False).first(5)
    assert verdict(DRAWS.compare, "f", 0 * X, X, carried=[0]) == "carried"
    assert "faux" in verdict(strict.compare, "f", 0 * X, X, carried=[0])
    assert verdict(strict.compare, "f", Y, X, carried=[Y]) == "carried"


def test_an_error_in_the_answer_comes_out_as_it_is():
    with pytest.raises(ZeroDivisionError):
        DRAWS.compare("f", lambda c: c.x / 0, X)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: DRAWS.first(0).compare("f", X, Y), "aucun tirage"),
        (lambda: DRAWS.compare("f", X, PAIR), r"forme \(2,\), et la réponse \(\)"),
        (lambda: DRAWS.compare("f", X, np.sqrt(Z)), "NaN ou l'infini"),
        (lambda: DRAWS.compare("f", X, X / 0), "NaN ou l'infini"),
        (lambda: DRAWS.at(w=0), "« w » n'existe pas"),
        (lambda: DRAWS.adding(x=0), "« x » est déjà pris"),
        (lambda: Draws({"a b": (0, 1), "b": (1, 2)}, seed=1), "« b » est déjà pris"),
        (lambda: Draws({"at": (0, 1)}, seed=1), "« at » est déjà pris"),
        (lambda: Draws({"a, b": (0, 1)}, seed=1), "« a, »"),
        (lambda: in_parts(PAIR).compare("trois"), "« trois » n'existe pas"),
    ],
)
def test_a_teachers_slip_is_an_error_and_not_a_verdict(slip, words):
    with pytest.raises(ValueError, match=words):
        slip()


def in_parts(answer, *carried):
    parts = {"un": lambda f: f[0], "deux": lambda f: f[1]}
    mistakes = {"double.": 2 * PAIR, "tardive.": lambda c: [c.x, 2 * c.y], "autre.": PAIR * [3, -1]}
    return InParts(DRAWS, answer, PAIR, parts, carried, mistakes)


@pytest.mark.parametrize(
    ("factors", "carried", "expected"),
    [
        ([1, 1], [], ["right", "right"]),
        ([2, 2], [], ["un : double.", "carried"]),
        ([-1, -1], [], ["un : le signe est faux.", "carried"]),
        # Of two mistakes that fit a part, the one that fits the first part too.
        ([1, 2], [], ["right", "deux : tardive."]),
        ([1, -1], [], ["right", "deux : le signe est faux."]),
        ([2, -1], [], ["un : double.", "deux : le signe est faux."]),
        ([5, 0], [PAIR * [5, 0]], ["carried", "carried"]),
        ([1, 0], [PAIR * [5, 0]], ["right", "deux : le résultat est faux sur les valeurs essayées."]),
    ],
)
def test_a_mistake_costs_only_the_first_part_that_it_spoils(factors, carried, expected, verdict):
    marked = in_parts(PAIR * factors, *carried)
    assert [verdict(marked.compare, label) for label in marked.parts] == expected


@pytest.mark.parametrize("unit", [1e6, 1, 1e-3, 1e-6, 1e-8])
def test_a_verdict_does_not_depend_on_the_size_of_the_values(unit):
    right, rotor = unit * (X + Y / 50), unit * X
    DRAWS.compare("J", unit * X + unit * Y / 50, right)
    DRAWS.compare("J", rotor, right, carried=[rotor.not_zero()])
    for answer, cause in ((rotor, "charge"), (unit * (X + Y / 200), "autre"), (0 * X, "autre")):
        with pytest.raises(WrongAnswer, match=cause):
            DRAWS.compare("J", answer, right, mistakes={"charge": rotor}, otherwise="autre")
        assert not DRAWS.agree(answer, right)


def test_a_zero_may_keep_its_round_off():
    DRAWS.compare("N", 0 * X, 1e4 * X * np.cos(np.pi / 2))
