"""A copy gets the same marks in WebAssembly as in a native process.

With PENDULE_EVERY_FAULT=1, every mishap and every typical mistake is tried, which takes some ten minutes.
"""

import os
import shutil
from contextlib import closing
from importlib import import_module

import pytest
from assignments import NAMES, Notebooks
from course_folder import ROOT, SOURCE
from hand_ins import PERIOD, graded, write_folder
from marking import examiner_of, lost, made_up, outcome
from nbformat import writes
from test_mishaps import FULL, mishaps, page_of

from pendule.errors import CommandError
from pendule.grading.marking._doubts import NeedsInstalledModule
from pendule.grading.marking.rehearsal import check_solution

EVERY = bool(os.environ.get("PENDULE_EVERY_FAULT"))
# Those that WebAssembly handles in a way of its own.
SAMPLE = ("lambdified", "endless", "hog", "hard exit", "garbles the pipe", "patches")
PLOTS = """
import matplotlib.pyplot as plt
from scipy.integrate import solve_ivp
figure, axes = plt.subplots()
axes.plot(solve_ivp(lambda t, y: -y, (0, 1), [1]).y[0])
from outils import DEUX
"""
NEEDS_SCIPY = "from scipy.constants import pi\nreturn 2 * pi * np.sqrt(L / g)"


def test_mishaps_and_missing_modules(new_course, blank):
    expected = {name: each for name, each in mishaps(blank).items() if EVERY or name in SAMPLE}
    assert expected.keys() >= set(SAMPLE)
    right, course = blank.solved(), new_course()
    shutil.copytree(ROOT / SOURCE.parent, course / SOURCE.parent)
    plots = right.plus(PLOTS, after="donnees").period(PERIOD.replace("2", "DEUX"))
    helpers = {"outils.py": b"import numpy\nDEUX = numpy.loadtxt('deux.csv')", "deux.csv": b"2"}
    expected["plots"] = ({"demo.ipynb": plots, **helpers}, FULL, "")
    expected["scipy"] = (right.period(NEEDS_SCIPY), "", "module scipy, absent du bac à sable")
    threads = f"import threading\nthreading.Thread(target=print).start()\n{PERIOD}"
    expected["threads"] = (right.period(threads), "", "module threading, absent du bac à sable")
    copies = write_folder(course / "copies", {name: hand_in for name, (hand_in, *_) in expected.items()})
    rows = graded(course, copies, seconds=0.6, sandbox="wasm")
    assert {name: row["Points automatiques"] for name, row in rows.items()} == {
        name: points for name, (_, points, _) in expected.items()
    }
    for name, (_, _, words) in expected.items():
        assert words in rows[name]["Statut"] + page_of(course, rows[name]).text, name
    assert "--regrade scipy --sandbox none" in rows["scipy"]["Statut"]


@pytest.fixture(scope="module")
def demo(new_course):
    with closing(examiner_of("demo", new_course(), sandbox="wasm")) as examiner:
        yield examiner


PYPLOT = "import matplotlib.pyplot as plt\n"
WITH_TWO = PERIOD.replace("2", "DEUX")


@pytest.mark.parametrize(
    ("above", "body", "expected"),
    [
        (
            f"{PYPLOT}DEUX = 0\nfor i in range(2):\n    plt.plot([0,\n  i], label='é'); DEUX += 1",
            WITH_TWO,
            "right",
        ),
        (f"{PYPLOT}with plt.style.context('ggplot'):\n    plt.plot([1]); DEUX = 2", WITH_TWO, "right"),
        ("", f"{PYPLOT}figure, axes = plt.subplots()\naxes.plot([L])\n{PERIOD}", "right"),
        ("from matplotlib.pyplot import *", f"plot([L])\n{PERIOD}", "right"),
        ("from scipy import *\nfrom scipy.optimize import *", PERIOD.replace("L", "longueur"), "wrong"),
        ("from scipy.constants import g", "return L", "wrong"),
        ("DEUX = float(np.array([2e6]).astype(int)[0] ** 2) / 2e12", WITH_TWO, "right"),
        ("DEUX = float(np.linspace(2e6, 2e6, 1, dtype=int)[0] ** 2) / 2e12", WITH_TWO, "right"),
        ("DEUX = np.arange(3.0)[np.array([2.0]).astype(int)][0]", WITH_TWO, "right"),
        ("from scipy.constants import *", PERIOD.replace("np.pi", "pi"), "scipy"),
        (
            "",
            "try:\n    from scipy.constants import pi\n    return pi\nexcept Exception:\n    return 0.0",
            "scipy",
        ),
        (
            f"{PYPLOT}k = [0]\nfor axes in plt.subplots(2)[1]:\n    k[0] += 1",
            PERIOD.replace("2", "k[0]"),
            "matplotlib",
        ),
    ],
    ids=range(12),
)
def test_drawing_costs_nothing_and_a_missing_module_never_gives_a_wrong_mark(
    demo, blank, above, body, expected
):
    copy = blank.solved().plus(above, after="donnees").period(body)
    if expected in ("right", "wrong"):
        assert lost(outcome(demo, copy)) == ({"q1-periode"} if expected == "wrong" else set())
    else:
        with pytest.raises(NeedsInstalledModule, match=expected):
            outcome(demo, copy)


def test_a_solution_that_needs_scipy_stops_the_run_and_names_the_remedies(tmp_path):
    cells = [
        ("q1-reponse", "from scipy.constants import pi\ndef f(): return pi"),
        ("q1-test", "assert f()", 1),
    ]
    made_up(tmp_path, cells, {"q1-reponse": "def f(): ..."})
    with (
        closing(examiner_of("essai", tmp_path, sandbox="wasm")) as examiner,
        pytest.raises(CommandError, match=r"scipy.*NumPy et SymPy.*--sandbox none"),
    ):
        check_solution(examiner)


@pytest.mark.parametrize("name", NAMES)
def test_solutions_and_typical_mistakes(name):
    """They lose the tests that test_assignments.py finds in a native process, and no others."""
    dm, answers = Notebooks(name), import_module(f"test_{name.partition('-')[0]}")
    copies = [(dm.edited(*changes), failed.keys()) for changes, failed in answers.MISTAKES.values()]
    copies += [(dm.answers, set()), (answers.OTHER_RIGHT_ANSWER, set())]
    with closing(examiner_of(name, sandbox="wasm")) as examiner:
        for code, expected in copies if EVERY else copies[:1]:
            hand_in = {f"{name}.ipynb": writes(dm.hand_in(code)).encode()}
            if "scipy" in code:
                with pytest.raises(NeedsInstalledModule):
                    outcome(examiner, hand_in)
            else:
                assert lost(outcome(examiner, hand_in)) == expected, code
