"""Every formula of a revision sheet is checked, and by a check that a slip would fail."""

import re
from contextlib import suppress

import jupytext
import pytest
import sympy as sp
from book_files import HEADER, PAGES, code_cell, one_page_book, pendule, source

from pendulum_lib import authoring
from pendulum_lib.authoring import WrongResult, check_condition, check_formulas
from pendulum_lib.authoring.sheets import CELL, MATHS, SHEET, unchecked

SHEETS = [page for page in PAGES if "\n## Fiche\n" in source(page)]
SLIPS = {"+": "-", "-": "+", "<": ">", ">": "<", r"\leq": r"\geq", r"\geq": r"\leq", r"\neq": "="}
SLIPS |= {r"\sin": r"\cos", r"\cos": r"\sin"}
a, b = sp.symbols("a b")


def slips(formula):
    """Each sign or comparison turned round, then the last member negated, or made 1 if it is zero."""
    for found in re.finditer("|".join(map(re.escape, SLIPS)), formula):
        yield formula[: found.start()] + SLIPS[found[0]] + formula[found.end() :]
    if found := re.fullmatch(r"(.*(?:=|\\simeq))(.*)", formula, re.DOTALL):
        yield f"{found[1]} 1" if found[2].strip() in ("0", r"\vec 0") else f"{found[1]} -({found[2]})"


def test_each_page_of_revision_has_its_sheet():
    assert [page for page in PAGES if page.startswith("book/revisions/")] == SHEETS
    assert len(SHEETS) == 4


@pytest.mark.parametrize("page", SHEETS)
def test_no_formula_is_left_unchecked(page):
    assert unchecked(source(page)) is None
    prose = CELL.sub("", SHEET.search(source(page))[1])
    assert not re.search("[=≤≥×]", MATHS.sub("", prose)), "a formula is written outside dollars"


@pytest.mark.parametrize("page", SHEETS)
def test_a_slip_in_the_prose_alone_is_noticed(page):
    text = source(page)
    start, end = SHEET.search(text).span(1)
    prose = CELL.sub(lambda cell: " " * len(cell[0]), text[start:end])
    changed = [
        text[: start + maths.start(1)] + slip + text[start + maths.end(1) :]
        for maths in MATHS.finditer(prose)
        for slip in (f"-{maths[1]}", *slips(maths[1]))
    ]
    assert len(changed) > 50 and all(map(unchecked, changed))


@pytest.mark.parametrize("page", SHEETS)
def test_a_slip_copied_into_its_check_is_refused_by_the_model(page, monkeypatch):
    tried, accepted = [], []

    def slipping(check):
        def checking(*arguments, **model):
            formulas = [each for each in arguments if isinstance(each, str)]
            for slip in (slip for formula in formulas for slip in slips(formula)):
                tried.append(slip)
                # A slip inside a name leaves a formula that cannot be read, or whose sizes differ.
                with suppress(WrongResult, ValueError, TypeError):
                    check(slip, *arguments[len(formulas) :], **model)
                    accepted.append(slip)
            assert not re.search("[-+]", re.sub(r"_\{.*?\}", "", "".join(model.get("tex", {}).values())))
            return check(*arguments, **model)

        return checking

    for name in ("boxed", "checked", "check_formulas", "check_condition"):
        monkeypatch.setattr(authoring, name, slipping(getattr(authoring, name)))
    cells = jupytext.reads(source(page).partition("## Quiz")[0], fmt="md:myst").cells
    exec("\n".join(cell.source for cell in cells if cell.cell_type == "code"), {})
    assert len(tried) > 25 and not accepted


def sheet(prose, *claims):
    calls = "".join(f"check_formulas({claim!r}, where={{'y': 1}})\n" for claim in claims)
    checks = code_cell(f"from pendulum_lib.authoring import check_formulas\n{calls}")
    return f"{HEADER}# Titre\n\n## Fiche\n\n{prose}\n\n{checks}## Quiz\n\n$1 = 2$\n"


@pytest.mark.parametrize(
    ("prose", "claims", "left"),
    [
        (r"$\vec V(A \in 1)$, $(Q, \vec x)$, $A_{12}$ et $y=2\,a$", ["y = 2 a"], None),
        ("$m g$", [], "m g"),
        ("$a^2$", [], "a^2"),
        ("| $1$ | $4$ |", ["y = 1", "y = 4"], None),
        ("| $4$ | $1$ |", ["y = 1", "y = 4"], "1"),
        ("$y = 1$, $y = 1$", ["y = 1"], "y = 1"),
        ("$$\n\\begin{gathered}\ny = 1 \\\\\ny = 2\n\\end{gathered}\n$$", ["y = 1"], "y = 2"),
    ],
)
def test_each_formula_needs_its_own_check_in_its_turn(prose, claims, left):
    assert unchecked(sheet(prose, *claims)) == left


def test_a_sign_flipped_in_a_sentence_fails_the_build(tmp_path):
    one_page_book(tmp_path, sheet("On a $y = 2 + 1$.", "y = 2 - 1"))
    done = pendule("build", cwd=tmp_path)
    assert done.returncode != 0
    assert "$y = 2 + 1$ de la fiche book/page n'est pas vérifiée" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("tex", "value"),
    [
        (r"a - b - 12", a - b - 12),
        (r"-a^2 b/4", -(a**2) * b / 4),
        (r"a/2 b", a / (2 * b)),
        (r"\frac12 a^{-1}", 1 / (2 * a)),
        (r"\left(a + b\right)\cos\theta_1", (a + b) * sp.cos(sp.Symbol("theta1"))),
        (r"(a, 0, 0) \wedge 2\,(0, b, 0)", sp.Matrix([0, 0, 2 * a * b])),
        (r"\lVert (3, 4) \rVert \lvert -a \rvert", 5 * a),
        (r"\partial {a^2 b} / \partial a", 2 * a * b),
        (r"\begin{pmatrix} a & b \\ 0 & 1 \end{pmatrix}^{\mathsf T} (1, 0)", sp.Matrix([a, b])),
    ],
)
def test_latex_is_read_as_a_reader_reads_it(tex, value):
    check_formulas(f"y = {tex}", where={"y": value})
    with pytest.raises(WrongResult):
        check_formulas(f"y = {tex}", where={"y": 2 * value})


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        ("a = a", "Rien ne relie"),
        ("y < 2", "check_condition"),
        (r"y = \vec a", "vec a"),
        ("y = (a", "à la fin"),
    ],
)
def test_a_formula_that_cannot_be_checked_is_refused(tex, message):
    with pytest.raises(ValueError, match=message):
        check_formulas(tex, where={"y": 1})


def test_a_condition_needs_a_case_on_either_side():
    with pytest.raises(ValueError, match="un cas où elle est fausse"):
        check_condition("y > 0", [({"y": 1}, True)])
    with pytest.raises(WrongResult, match="contredit"):
        check_condition("y > 0", [({"y": 1}, True), ({"y": 0}, True)])
