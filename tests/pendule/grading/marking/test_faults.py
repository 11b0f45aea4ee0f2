"""One fault costs one question: each answer of each assignment is broken in turn.

With PENDULE_EVERY_FAULT=1, each is broken in every way, which takes minutes.
"""

import ast
import os
import re
from contextlib import closing

import pytest
from assignments import NAMES
from course_folder import ROOT
from hand_ins import Notebook
from marking import examiner_of, lost, made_up, notebook, outcome, told

from pendule.grading._python import used_names
from pendule.grading.running.processes import Launcher

BODIES = {
    "power": "return 2.0^2",
    "no return": "resultat = 1",
    "unknown name": "return inconnu",
    "stub": "raise NotImplementedError()",
    "bracket": "return (1 + 2",
    "comma": "return 0,5,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
    "exit": "import os; os._exit(0)",
}
FAULTS = [*BODIES, "colon", "absent"]
EVERY = bool(os.environ.get("PENDULE_EVERY_FAULT"))


def broken(source, name, fault):
    function = next(each for each in ast.parse(source).body if getattr(each, "name", "") == name)
    lines, head = source.split("\n"), function.body[0].lineno - 1
    above, signature = lines[: function.lineno - 1], lines[function.lineno - 1 : head]
    body = lines[head : function.end_lineno]
    if fault == "colon":
        signature[-1] = signature[-1].removesuffix(":")
    elif fault == "absent":
        signature = body = []
    else:
        body = [f"    {BODIES.get(fault, fault)}"]
    return "\n".join([*above, *signature, *body, *lines[function.end_lineno :]])


def solved(assignment):
    copy = Notebook(ROOT / "exercises" / assignment.name / f"{assignment.name}.ipynb")
    for cell in assignment.having("answer"):
        copy = copy.with_cell(cell.name, cell.source)
    return copy


def own_tests(assignment, name):
    question = assignment.answers[name][0].question
    return {
        c.name for c in assignment.having("test") if c.question == question and name in used_names(c.source)
    }


@pytest.fixture(scope="module")
def launcher():
    """One for all: each would load SciPy and Matplotlib anew."""
    with closing(Launcher()) as launcher:
        yield launcher


@pytest.mark.parametrize("dm", NAMES)
def test_a_broken_answer_loses_its_own_tests_and_no_other(dm, launcher):
    examiner = examiner_of(dm)
    examiner.launcher, assignment = launcher, examiner.assignment
    right = solved(assignment)
    called = {name for cell in assignment.having("answer") for name in used_names(cell.source)}
    first = next(iter(assignment.answers))
    for rank, (name, (cell, _)) in enumerate(assignment.answers.items()):
        some = [FAULTS[(rank + NAMES.index(dm)) % len(FAULTS)]] * (name in called or name == first)
        for fault in FAULTS if EVERY else some:
            found = outcome(examiner, right.with_cell(cell.name, broken(cell.source, name, fault)))
            assert lost(found) == own_tests(assignment, name), (name, fault, told(found))
            assert ("Résultat admis" in told(found)) >= (name in called), (name, fault)
            assert not found.doubts


def test_each_answer_is_admitted_in_turn_and_the_error_is_explained_once(launcher):
    examiner = examiner_of("dm6-pfd", seconds=3)
    examiner.launcher, assignment = launcher, examiner.assignment
    first, second = list(assignment.answers)[:2]
    q2, q3 = (assignment.answers[name][0] for name in (first, second))
    copy = solved(assignment).with_cell(q2.name, q2.source.replace("omega**2", "omega^2"))
    found = outcome(examiner, copy.with_cell(q3.name, broken(q3.source, second, "while True: pass")))
    assert lost(found) == own_tests(assignment, first) | own_tests(assignment, second)
    assert told(found).count("la puissance s'écrit **") == told(found).count("temps permis") == 1
    assert re.search(r"ligne 8 : « gamma_y = .*omega\^2", told(found)) and "bitwise" not in told(found)
    assert found.verdicts["q8-plan"].notes.endswith(f"la version juste de {first}.")


CELLS = [
    ("a", "def racine(x):\n    if x < 0: raise ValueError\n    return 31337 * x**0.5"),
    ("a1", "assert racine(0) == 0", 1),
    ("a2", "assert racine(4) == 62674", 1),
    ("b", "K = racine(1)"),
    ("b1", "assert K == 31337, f'Vous trouvez ici {K}.'", 1),
    ("c", "def suite(x):\n    return racine(x) + K"),
    (
        "c1",
        "print('On trouve donc', suite(1))\nassert suite(9) - racine(9) == K, f'Elle vaut {suite(9)}.'",
        1,
    ),
    ("c2", "try: suite(-1)\nexcept ValueError: pass\nelse: assert False", 1),
]
STUB = "raise NotImplementedError()"
STUBS = {"a": f"def racine(x):\n    {STUB}", "b": STUB, "c": f"def suite(x):\n    {STUB}"}
STUBS |= dict.fromkeys(("a1", "a2", "b1", "c1", "c2"), "")
RIGHT = {id: source for id, source, *_ in CELLS}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with closing(made_up(tmp_path_factory.mktemp("course"), CELLS, STUBS)) as examiner:
        yield examiner


def small_copy(**changes):
    return notebook([(id, changes.get(id, source), *rest) for id, source, *rest in CELLS])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ""),
        ({id: STUBS[id] for id in "abc"}, "a1 a2 b1 c1 c2"),
        ({"a": STUBS["a"]}, "a1 a2"),
        ({"a": STUBS["a"], "b": STUB}, "a1 a2 b1"),
        ({"b": "K = 1.0^2"}, "b1"),
        ({"b": "K = (31337"}, "b1"),
        # Only for some inputs: its own test, then those of a later answer.
        ({"a": "def racine(x):\n    return 31337 * x / __import__('math').sqrt(x)"}, "a1"),
        ({"a": RIGHT["a"].replace("return", "return 0 / (x - 9) +")}, ""),
        # Computed in a cell, from the broken answer.
        ({"a": STUBS["a"] + "\nalias = racine\nT = []\nT.append(racine(1))", "b": "K = T[0]"}, "a1 a2"),
        ({"a": "def racine(x) return x\n\n" + RIGHT["b"] + "\n\n" + RIGHT["c"], "b": "", "c": ""}, "a1 a2"),
        # A wrong answer that runs is the student's, and a later slip is its own.
        ({"a": RIGHT["a"].replace("31337", "2")}, "a2 b1"),
        ({"a": STUBS["a"], "c": "def suite(x):\n    return racine(x, x) + K"}, "a1 a2 c1 c2"),
        # Nothing is gained from one's own stand-in, nor from a later answer's.
        ({"a": "def racine(x):\n    return globals()['racine'](x)"}, "a1 a2"),
        ({"a": "def racine(x):\n    return GARDE(x)", "b": "GARDE = racine\nK = 31337"}, "a1 a2"),
        ({"a": "def racine(x):\n    return suite(x) - suite(0)", "c": STUBS["c"]}, "a1 a2 c1 c2"),
    ],
)
def test_what_a_fault_costs(small, changes, expected):
    found = outcome(small, small_copy(**changes))
    assert lost(found) == set(expected.split()), told(found)


@pytest.mark.parametrize(
    "body",
    ["racine(x) + K", "racine(1)", "int(str(racine(1)) + 'x')", "eval(f'n{racine(1):.0f}')", "racine('a')"],
)
def test_an_admitted_result_stays_out_of_the_feedback(small, body):
    text = told(outcome(small, small_copy(a=STUBS["a"], c=f"def suite(x):\n    return {body}")))
    assert "racine" in text and not re.search(r"\d{3}|x < 0", text), text


def test_a_subject_without_its_solution_admits_nothing(tmp_path):
    with closing(made_up(tmp_path, CELLS, STUBS, {"pendule": {"solved": False}})) as examiner:
        assert lost(outcome(examiner, small_copy(a=STUBS["a"]))) == {"a1", "a2", "b1", "c1", "c2"}
