"""The assignment dm1-lagrange: its physics, its marking, and what its student version shows."""

import csv
import re
from copy import deepcopy

import numpy as np
import pytest
from course_folder import NAME, RELEASE, ROOT, SOURCE, copy_course, nbgrader, read, write
from nbgrader.api import Gradebook
from nbgrader.utils import is_grade, is_solution
from nbgrader.validator import Validator
from scipy.integrate import solve_ivp

SOLUTION, BLANK = read(ROOT / SOURCE), read(ROOT / RELEASE)
CODE = {cell.id: cell.source for cell in SOLUTION.cells if cell.cell_type == "code"}
ANSWERS = "\n".join(source for name, source in CODE.items() if name.endswith("-reponse"))
POINTS = {
    cell.id: cell.metadata.nbgrader.points for cell in SOLUTION.cells if is_grade(cell) and cell.id in CODE
}
FUNCTIONS = re.findall(r"^def (\w+)", ANSWERS, re.MULTILINE)

# Lists, `math`, another origin for Ep, a print, a warning, and an argument modified in place.
OTHER_RIGHT_ANSWER = """
import math, warnings
def vitesse_charge(a, v, w, l):
    warnings.warn("brouillon")
    return v + l * w * math.cos(a), l * w * math.sin(a)
def energie_cinetique(a, v, w, M, m, l):
    return 0.5 * M * v * v + 0.5 * m * math.hypot(*vitesse_charge(a, v, w, l)) ** 2
def energie_potentielle(a, m, l, g):
    print(a)
    return 2 * m * g * l * math.sin(a / 2) ** 2 + 12
def matrice_masse(a, M, m, l):
    return [[m + M, m * l * math.cos(a)], [m * l * math.cos(a), m * l * l]]
def second_membre(a, v, w, F, M, m, l, g):
    return [F + m * w * vitesse_charge(a, v, w, l)[1], m * g * l * math.sin(-a)]
def derivee_etat(t, y, F, M, m, l, g):
    y[:] = [*y[2:], *np.linalg.inv(matrice_masse(y[1], M, m, l)) @ second_membre(*y[1:], F, M, m, l, g)]
    return y.copy()
def pulsation(M, m, l, g):
    return (g / l * (1 + m / M)) ** 0.5
def amplitude_residuelle(F, tau, M, m, l, g):
    return F / g / (M + m) * math.sqrt(2 - 2 * math.cos(pulsation(M, m, l, g) * tau))
"""


def edited(*changes):
    """The solution's answers, with each (old, new) replacement made."""
    code = ANSWERS
    for old, new in changes:
        assert old in code
        code = code.replace(old, new)
    return code


def load(answers):
    namespace = {"np": np}
    exec(answers, namespace)
    return namespace


def failures(answers):
    """Run the test cells apart from the answers, sharing only the functions. Return {cell: message}."""
    student = load(answers)
    namespace = {name: student[name] for name in FUNCTIONS if name in student}
    failed = {}
    for name in POINTS:
        try:
            exec(CODE[name], namespace)
        except (AssertionError, NotImplementedError, NameError) as error:
            failed[name] = str(error)
    return failed


# Physics: the solution against Newton's laws in Cartesian coordinates.

RIGHT = load(ANSWERS)
CRANE = M, m, L, G = 1000.0, 2000.0, 8.0, 9.81


def newton(t, state, force):
    """State (x, X, Y) and its rate. The cable's tension keeps the load (X, Y) at a fixed distance."""
    x, X, Y, vx, VX, VY = state
    dx = X - x
    pull = ((VX - vx) ** 2 + VY**2 - G * Y - dx * force / M) / ((dx**2 + Y**2) / m + dx**2 / M)
    return [vx, VX, VY, (force + pull * dx) / M, -pull * dx / m, -pull * Y / m - G]


def integrate(rates, start, duration, *args):
    times = np.linspace(0, duration, 2001)
    return solve_ivp(rates, (0, duration), start, "DOP853", times, args=args, rtol=1e-11, atol=1e-12)


def released(angle):
    return [0, L * np.sin(angle), -L * np.cos(angle), 0, 0, 0]


def test_large_motion_follows_newton():
    force, start = 5000.0, 1.2
    x, X, Y, vx, VX, VY = integrate(newton, released(start), 6, force).y
    position, theta, speed, rate = integrate(RIGHT["derivee_etat"], [0, start, 0, 0], 6, force, *CRANE).y
    np.testing.assert_allclose([position, theta], [x, np.arctan2(X - x, -Y)], atol=1e-6)
    np.testing.assert_allclose(RIGHT["vitesse_charge"](theta, speed, rate, L), [VX, VY], atol=1e-6)
    kinetic = RIGHT["energie_cinetique"](theta, speed, rate, M, m, L)
    np.testing.assert_allclose(kinetic, (M * vx**2 + m * (VX**2 + VY**2)) / 2, atol=0.01)
    np.testing.assert_allclose(RIGHT["energie_potentielle"](theta, m, L, G), m * G * Y, atol=0.01)
    # The motion alone leaves the scale of each equation free; the energy fixes it.
    rates = np.array([speed[700], rate[700]])
    assert rates @ RIGHT["matrice_masse"](theta[700], M, m, L) @ rates / 2 == pytest.approx(kinetic[700])


def test_pulsation_follows_newton():
    run = integrate(newton, released(1e-3), 10, 0.0)
    angle = (run.y[1] - run.y[0]) / L
    np.testing.assert_allclose(angle, 1e-3 * np.cos(RIGHT["pulsation"](*CRANE) * run.t), atol=2e-8)


@pytest.mark.parametrize("tau", [0.5, 1.64, 3.276, 4.4])
def test_residual_swing_follows_newton(tau):
    pushed = integrate(newton, released(0), tau, 10.0).y[:, -1]
    x, X, *_ = integrate(newton, pushed, 4, 0.0).y
    expected = RIGHT["amplitude_residuelle"](10.0, tau, *CRANE)
    assert abs(X - x).max() / L == pytest.approx(expected, abs=1e-8)


def test_written_solution_follows_newton():
    start = np.radians(10)
    x, X, _, vx, VX, _ = integrate(newton, released(start), 4, 0.0).y
    np.testing.assert_allclose(M * vx + m * VX, 0, atol=1e-5)
    np.testing.assert_allclose(x, m * L / (M + m) * (np.sin(start) - (X - x) / L), atol=1e-8)
    [answer] = [cell.source for cell in SOLUTION.cells if cell.id == "q8-reponse"]
    assert f"soit {np.ptp(x):.2f}".replace(".", ",") in answer


# Marking, in process.

SIGN_ERROR = ("[F + m * l", "[F - m * l")
COUPLING = "couplage = m * l * np.cos(theta)"
CROSS_TERM = "couplage = m * l * x_point * theta_point * np.cos(theta)"
GRAVITY = "-m * g * l * np.sin(theta)"
OMEGA = "np.sqrt((M + m) * g / (M * l))"

MISTAKES = {
    "velocity-sign": ([("[x_point + l", "[x_point - l")], {"q1-horizontale": "vers la droite"}),
    "axis-downwards": (
        [(", l * theta_point * np.sin", ", -l * theta_point * np.sin")],
        {"q1-verticale": "signe"},
    ),
    "no-cross-term": ([(CROSS_TERM, "couplage = 0")], {"q2-couplage": "double produit"}),
    "potential-sign": ([("-m * g * l * np.cos", "m * g * l * np.cos")], {"q2-potentielle": "minimale"}),
    "trolley-alone": ([("[[M + m,", "[[M,")], {"q3-chariot": "aussi la charge"}),
    "double-coupling": ([(COUPLING, f"{COUPLING} * 2")], {"q3-couplage": "deux fois trop grand"}),
    "inertia-unit": ([("m * l**2]]", "m * l]]")], {"q3-charge": "kg·m²"}),
    "inertial-sign": ([SIGN_ERROR], {"q4-chariot": "signe"}),
    "frozen-cosine": ([("F + m * l * theta_point**2 * np.sin(theta)", "F")], {"q4-chariot": "dériver"}),
    "force-on-load": ([(GRAVITY, f"{GRAVITY} + F * l * np.cos(theta)")], {"q4-force": "au chariot"}),
    "gravity-sign": ([(GRAVITY, f"-({GRAVITY})")], {"q4-pesanteur": "signe"}),
    "leftover-term": (
        [(GRAVITY, f"{GRAVITY} + m * l * x_point * theta_point * np.sin(theta)")],
        {"q4-charge": "∂L/∂θ"},
    ),
    "product-for-solve": ([("np.linalg.solve", "np.dot")], {"q5-etat": "résoudre"}),
    "fixed-pivot": ([(OMEGA, "np.sqrt(g / l)")], {"q6-pulsation": "point fixe"}),
    "frequency": ([(OMEGA, f"{OMEGA} / 2 / np.pi")], {"q6-limite": "fréquence", "q6-pulsation": "fréquence"}),
    "half-amplitude": ([("return 2 * F", "return F")], {"q7-maximum": "facteur 2"}),
    "no-absolute-value": ([("abs(np.sin", "(np.sin")], {"q7-duree": "négative"}),
    "no-half-angle": ([("tau / 2", "tau")], {"q7-duree": "angle moitié"}),
    # Carried through every later question, and charged once.
    "carried-velocity-sign": (
        [("[x_point + l", "[x_point - l"), ("couplage = m", "couplage = -m"), SIGN_ERROR],
        {"q1-horizontale": "signe"},
    ),
    "carried-potential-sign": (
        [("-m * g * l", "m * g * l")],
        {"q2-potentielle": "minimale"},
    ),
    "carried-half-coupling": (
        [
            ("couplage = m", "couplage = 0.5 * m"),
            ("[F + m * l", "[F + 0.5 * m * l"),
            (OMEGA, "np.sqrt((M + m) * g / ((M + 0.75 * m) * l))"),
            ("return 2 * F", "return F"),
        ],
        {"q2-couplage": "trop petit"},
    ),
    "carried-division": (
        [("[couplage, m * l**2]", "[np.cos(theta), l]"), (GRAVITY, "-g * np.sin(theta)")],
        {"q3-couplage": "symétrique", "q3-charge": "simplifiée"},
    ),
    "second-mistake-still-counts": (
        [("[x_point + l", "[x_point - l"), (CROSS_TERM, f"{CROSS_TERM} * -2")],
        {"q1-horizontale": "signe", "q2-couplage": "faux"},
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("changes", "expected"), MISTAKES.values(), ids=MISTAKES)
def test_mistake_loses_its_own_cell_and_is_named(changes, expected, capsys):
    failed = failures(edited(*changes))
    assert failed.keys() == expected.keys()
    for name, words in expected.items():
        assert words in failed[name]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    "value",
    [
        "None",
        "np.nan * right",
        "np.full_like(right, np.inf)",
        "0 * right",
        "np.ones_like(right)",
        "np.array([])",
        "np.array([right])",
        "[right, [1, 2, 3, 4, 5]]",
        "right + 0j",
        "str(right)",
        "__import__('unittest.mock').mock.ANY",
    ],
)
def test_junk_earns_nothing(value):
    junk = f"""
def spoil(function):
    return lambda *arguments: (lambda right: {value})(function(*arguments))
"""
    names = "\n".join(f"{name} = spoil(RIGHT['{name}'])" for name in FUNCTIONS)
    failed = failures(f"RIGHT = {{'np': np}}\nexec({ANSWERS!r}, RIGHT)\n{junk}\n{names}")
    assert failed.keys() == {name for name, points in POINTS.items() if points}


def test_later_questions_count_when_earlier_ones_are_skipped():
    failed = failures(f"{ANSWERS}\ndel vitesse_charge, energie_cinetique, energie_potentielle")
    assert {name[:2] for name in failed} == {"q1", "q2"}


# Marking, by stock nbgrader.


def hand_in(answers):
    notebook = deepcopy(BLANK)
    first, *others = [cell for cell in notebook.cells if is_solution(cell) and cell.cell_type == "code"]
    first.source = answers
    for cell in others:
        cell.source = ""
    return notebook


@pytest.mark.filterwarnings("ignore:Object of type <Submitted")
def test_stock_nbgrader_from_source_to_marks(tmp_path):
    course = copy_course(tmp_path)
    nbgrader(course, "generate_assignment", NAME)
    assert (course / RELEASE).read_text(encoding="utf-8") == (ROOT / RELEASE).read_text(encoding="utf-8")
    copies = {
        "corrige": hand_in(ANSWERS),
        "variante": hand_in(OTHER_RIGHT_ANSWER),
        "signe": hand_in(edited(SIGN_ERROR)),
        "blanche": BLANK,
    }
    for student, notebook in copies.items():
        write(notebook, course / "submitted" / student / NAME / RELEASE.name)
    nbgrader(course, "autograde", NAME)
    nbgrader(course, "export")

    with (course / "grades.csv").open() as file:
        marks = {row["student_id"]: (float(row["score"]), row["max_score"]) for row in csv.DictReader(file)}
    assert marks == {
        "corrige": (17, "20.0"),
        "variante": (17, "20.0"),
        "signe": (16, "20.0"),
        "blanche": (0, "20.0"),
    }
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_grade("q4-chariot", NAME, NAME, "signe").score == 0

    def outputs(student):
        graded = read(course / "autograded" / student / NAME / RELEASE.name)
        return [(cell.id, output) for cell in graded.cells for output in cell.get("outputs", [])]

    assert {name for name, output in outputs("blanche") if output.output_type == "error"} <= POINTS.keys()
    assert [name for name, output in outputs("corrige") if output.get("name") != "stdout"] == ["essai"]
    assert "image/png" in dict(outputs("corrige"))["essai"].data


def test_stock_validate_sees_through_the_tag():
    failed = Validator().validate(str(ROOT / RELEASE))["failed"]
    assert len(failed) == sum(1 for cell in BLANK.cells if is_grade(cell) and cell.metadata.nbgrader.points)


# The two files.


def test_twenty_points_with_one_manual_question():
    graded = [cell for cell in SOLUTION.cells if is_grade(cell)]
    assert [cell.id for cell in graded if is_solution(cell)] == ["q8-reponse"]
    text = "\n".join(cell.source for cell in SOLUTION.cells)
    announced = [int(points) for points in re.findall(r"### Question .*\((\d)\spoints?\)", text)]
    given = [sum(c.metadata.nbgrader.points for c in graded if c.id[:2] == f"q{n}") for n in range(1, 9)]
    assert announced == given == [2, 3, 3, 4, 1, 2, 2, 3]


def test_student_version_holds_no_secret():
    region = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS).*?\n(.*?)\n[^\n]*END [SH]", re.DOTALL)
    secrets = [text for cell in SOLUTION.cells for text in region.findall(cell.source)]
    assert len(secrets) == len(FUNCTIONS) + len(POINTS) + 1
    public = "\n".join(cell.source for cell in BLANK.cells)
    lines = {line.strip() for text in secrets for line in text.splitlines()}
    assert not [line for line in lines if len(line) > 20 and line in public]
    assert not re.search("BEGIN|Barème|default_rng|YOUR", public)


def test_only_the_student_test_cells_may_raise():
    def tagged(notebook):
        return {cell.id for cell in notebook.cells if "raises-exception" in cell.metadata.get("tags", [])}

    assert tagged(BLANK) == POINTS.keys()
    assert not tagged(SOLUTION)


@pytest.mark.parametrize("notebook", [SOLUTION, BLANK], ids=["solution", "student"])
def test_notebook_is_clean_and_self_contained(notebook):
    assert notebook.metadata.kernelspec.name == "python3"
    for cell in notebook.cells:
        assert cell.id == cell.metadata.nbgrader.grade_id
        assert not cell.get("outputs")
        if cell.cell_type == "code":
            compile(cell.source, cell.id, "exec")  # a magic is a syntax error
            assert not re.search("pendulum_lib|sympy", cell.source)
    [figure] = [cell for cell in notebook.cells if "attachment:" in cell.source]
    assert re.findall(r"attachment:([^)]+)", figure.source) == list(figure.attachments)
