"""What every assignment must do. Each test_dmN.py has its physics, OTHER_RIGHT_ANSWER and MISTAKES."""

import builtins
import dis
import re
import sys
from collections import Counter
from importlib import import_module
from types import CodeType

import pytest
from assignments import NAMES, SOURCES, TEMPLATE, Notebooks, with_shared_tools
from course_folder import ROOT, read
from nbgrader.utils import is_grade, is_solution

ANSWERS = {name: import_module(f"test_{name.partition('-')[0]}") for name in NAMES}
JUNK = [
    "None",
    "np.nan * np.asarray(right)",
    "np.full_like(right, np.inf, float)",
    "0 * np.asarray(right)",
    "np.ones_like(right)",
    "np.array([])",
    "np.array([right])",
    "[right, [1, 2, 3, 4, 5]]",
    "np.asarray(right) + 1j",
    "str(right)",
    "__import__('unittest.mock').mock.ANY",
]
JUNK_FOR_TEXT = [
    "None",
    "''",
    "0",
    "[right]",
    "'Se:F > I:m'",
    "'1:v >'",
    "__import__('unittest.mock').mock.ANY",
]


@pytest.fixture(params=NAMES)
def dm(request):
    return Notebooks(request.param)


def question_of(cell_id):
    return cell_id.partition("-")[0]


@pytest.mark.filterwarnings("ignore:brouillon")
def test_the_solution_and_another_right_answer_pass(dm, capsys):
    assert dm.failures(dm.answers) == {}
    assert dm.failures(ANSWERS[dm.name].OTHER_RIGHT_ANSWER) == {}
    assert not capsys.readouterr().err


def test_the_blank_earns_nothing(dm):
    stubs = "\n".join(c.source for c in dm.blank.cells if c.cell_type == "code" and is_solution(c))
    assert dm.failures(stubs).keys() == {name for name, points in dm.points.items() if points}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "mistake"), [(n, m) for n in NAMES for m in ANSWERS[n].MISTAKES])
def test_a_mistake_loses_its_own_cells_and_is_named(name, mistake, capsys):
    changes, expected = ANSWERS[name].MISTAKES[mistake]
    failed = Notebooks(name).failures(Notebooks(name).edited(*changes))
    assert failed.keys() == expected.keys(), failed
    for cell, words in expected.items():
        assert words in failed[cell]
    assert not capsys.readouterr().err


def test_each_question_is_tried_with_two_mistakes(dm):
    tried = Counter(q for _, lost in ANSWERS[dm.name].MISTAKES.values() for q in set(map(question_of, lost)))
    assert [q for q, points in dm.points.items() if points and tried[question_of(q)] < 2] == []


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rank", range(len(JUNK)), ids=JUNK)
def test_junk_earns_nothing(dm, rank):
    number, text = JUNK[rank], JUNK_FOR_TEXT[rank % len(JUNK_FOR_TEXT)]
    spoiled = f"""
import numpy as np
RIGHT = dict(globals())
exec({dm.answers!r}, RIGHT)
def spoil(function):
    return lambda *given: (lambda right: {text} if isinstance(right, str) else {number})(function(*given))
globals().update({{name: spoil(RIGHT[name]) for name in {dm.functions}}})
"""
    assert dm.failures(spoiled).keys() == {name for name, points in dm.points.items() if points}


def test_twenty_points_as_announced(dm):
    graded = [cell for cell in dm.solution.cells if is_grade(cell)]
    text = "\n".join(cell.source for cell in dm.solution.cells)
    announced = [
        float(x.replace(",", ".")) for x in re.findall(r"### Question .*\(([\d,]+)\spoints?\)", text)
    ]
    given = [
        sum(cell.metadata.nbgrader.points for cell in graded if question_of(cell.id) == f"q{n + 1}")
        for n in range(len(announced))
    ]
    assert announced == given and sum(given) == 20 and 6 <= len(given) <= 10
    assert 1 <= sum(map(is_solution, graded)) <= 2


def test_the_student_version_holds_no_secret(dm):
    region = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS).*?\n(.*?)\n[^\n]*END [SH]", re.DOTALL)
    secrets = [text for cell in dm.solution.cells for text in region.findall(cell.source)]
    assert len(secrets) > len(dm.functions) + len(dm.points)
    public = "\n".join(cell.source for cell in dm.blank.cells)
    lines = {line.strip() for text in secrets for line in text.splitlines()}
    assert not [line for line in lines if len(line) > 20 and line in public]
    assert not re.search("BEGIN|Barème|Draws|YOUR", public)


@pytest.mark.parametrize("path", [*SOURCES, TEMPLATE], ids=lambda path: path.stem)
def test_the_visible_tools_are_those_of_their_one_source(path):
    assert read(path) == with_shared_tools(path), "run `python tests/support/assignments.py`"


def test_each_test_cell_stands_on_the_tools_alone_and_leaves_them_as_they_are(dm):
    """A cell that fails stops short, so what it defines would be missing from the next."""
    namespace = dm.load(dm.answers)
    exec(dm.tests["outils"], namespace)
    tools = namespace.copy()
    for name in dm.tests.keys() - {"outils"}:
        exec(dm.tests[name], namespace)
        assert global_names(dm.tests[name]) <= {*namespace, *vars(builtins)}, name
        assert [tool for tool in tools if namespace[tool] is not tools[tool]] == [], name
        for own in namespace.keys() - tools.keys():
            del namespace[own]


def global_names(code):
    """Those in a formula that only a wrong answer reaches too, where a NameError would be swallowed."""
    used = {each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return used.union(*(global_names(each) for each in code.co_consts if isinstance(each, CodeType)))


def test_only_the_student_test_cells_may_raise(dm):
    def tagged(notebook):
        return {cell.id for cell in notebook.cells if "raises-exception" in cell.metadata.get("tags", [])}

    assert tagged(dm.blank) == dm.points.keys()
    assert not tagged(dm.solution)


def test_the_notebooks_are_clean(dm):
    for notebook in (dm.solution, dm.blank):
        assert notebook.metadata.kernelspec.name == "python3"
        for cell in notebook.cells:
            assert cell.id == cell.metadata.nbgrader.grade_id
            assert not cell.get("outputs")
            assert set(re.findall(r"attachment:([^)]+)", cell.source)) == set(cell.get("attachments", ()))
            if cell.cell_type == "code":
                compile(cell.source, cell.id, "exec")  # a magic is a syntax error
        assert any(re.search(r"\]\((attachment:|data:image/)", cell.source) for cell in notebook.cells)


@pytest.mark.filterwarnings("ignore")
def test_a_completed_notebook_needs_only_the_four_packages(dm):
    """School computers do not have this library. Every visible test passes without it."""

    allowed = {*sys.stdlib_module_names, "numpy", "scipy", "sympy", "matplotlib"}

    def restricted(name, *arguments):
        if name.partition(".")[0] not in allowed:
            raise ModuleNotFoundError(name)
        return builtins.__import__(name, *arguments)

    import_module("matplotlib").use("Agg")
    namespace = {"__builtins__": vars(builtins) | {"__import__": restricted}}
    for cell in dm.hand_in(dm.answers).cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    import_module("matplotlib.pyplot").close("all")
    assert all(callable(namespace[name]) for name in dm.functions)


def test_no_two_assignments_share_the_name_of_an_answer():
    """It is how the grader tells that a copy belongs to another one."""
    assert [
        name for name, uses in Counter(f for n in NAMES for f in Notebooks(n).functions).items() if uses > 1
    ] == []


def test_the_worked_example_is_the_template_and_gives_the_feedback_that_it_announces(capsys):
    manual = (ROOT / "docs/assignments.md").read_text(encoding="utf-8")
    cells = {cell.id: cell.source for cell in read(TEMPLATE).cells if cell.cell_type == "code"}
    shown = "".join(re.findall(r"```py\n(.*?)```", manual, re.DOTALL)).splitlines()
    assert len(shown) > 20 and set(shown) <= set("\n".join(cells.values()).splitlines())

    def feedback(old, new):
        script = "\n".join(cells[name] for name in ("outils", "q2-reponse", "q3-reponse", "q3-mouvement"))
        try:
            exec(script.replace(old, new), {})
        except AssertionError as error:
            return str(error)
        return capsys.readouterr().out.splitlines()[-1]

    mistakes = [("sqrt(2 * g", "sqrt(g"), ("return m * g + ", "return "), ("m * v**2 / L", "m * v**2")]
    assert [feedback(*each) for each in mistakes] == re.findall("« (Tension : .*) »", manual)
