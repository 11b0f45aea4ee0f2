"""Boxed results, checked numbers and figures."""

import re

import pytest
import sympy as sp

from pendulum_lib import scene as sc
from pendulum_lib.authoring import COLORS, WrongResult, boxed, chart, check_numbers, checked, draw, figure

a, b, x = sp.symbols("a b x")


@pytest.mark.parametrize(
    ("text", "value", "latex"),
    [
        ("x*b*a", a * b * x, r"x\,b\,a"),
        ("b - (a - x)", b - a + x, r"b {} - (a {} - x)"),
        ("-(a + b)*x", -(a + b) * x, r"-(a {} + b)\,x"),
        ("a*-b", -a * b, r"a\,(-b)"),
        ("-a/b", -a / b, r"-\frac{a}{b}"),
        ("(-a + b)/x", (b - a) / x, r"\frac{-a {} + b}{x}"),
        ("(-a)**2", a**2, r"(-a)^{2}"),
        ("(a*b)**2", a**2 * b**2, r"(a\,b)^{2}"),
        ("1/2*a", a / 2, r"\frac{1}{2} a"),
        ("2*3*a", 6 * a, r"2 \cdot 3 a"),
        ("0.5*a", a / 2, r"0{,}5 a"),
        ("sin(x)*a", a * sp.sin(x), r"\sin x \cdot a"),
        ("cos(a - b)**2", sp.cos(a - b) ** 2, r"\cos^{2} (a {} - b)"),
        ("[[a, b]].T", sp.Matrix([a, b]), r"\begin{pmatrix} a & b \end{pmatrix}^{\mathsf{T}}"),
    ],
)
def test_a_result_is_typeset_as_it_is_written(text, value, latex):
    assert f"y {{}} = {latex} \\end" in checked(f"y = {text}", y=value)._repr_latex_()


@pytest.mark.parametrize(
    "equation",
    [
        "y = a*sin(x) - b",
        "y = a*sin(x) + 1.000001*b",
        "y = a*cos(x) + b",
        "y = a*sin(x) + c",
        "y = a*sin(x) + b = b",
        "y = [a*sin(x) + b, 0]",
        "y = (a*sin(x) + b)*(1 + 1/(a - a))",
    ],
)
def test_a_wrong_result_is_refused(equation):
    with pytest.raises(WrongResult, match="Résultat faux"):
        boxed(equation, y=a * sp.sin(x) + b)


def test_symbols_are_matched_by_name():
    mass = sp.Symbol("m", positive=True)
    assert r"\boxed" in boxed("diff(E, m) = 2*m", E=mass**2)._repr_latex_()


@pytest.mark.parametrize(
    ("equation", "message"),
    [("a = a", "Rien ne relie"), ("y", "égalité"), ("y = a^2", r"\*\*"), ("y = (a", "illisible")],
)
def test_a_result_that_cannot_be_checked_is_refused(equation, message):
    with pytest.raises(ValueError, match=message):
        boxed(equation, y=a**2)


@pytest.mark.parametrize(
    ("written", "computed"),
    [("13,41", 13.416), ("-13,41", 13.41), ("2,0", 2.06), ("140", 141), ("1", float("nan"))],
)
def test_a_number_must_be_right_to_its_last_digit(written, computed):
    with pytest.raises(WrongResult, match=written):
        check_numbers({written: computed})


def test_a_figure_follows_the_theme_and_keeps_its_caption_as_text():
    with chart("x", "y") as ax:
        ax.plot([0, 0.5], [0, 1], color=COLORS["force"])
    made = figure(ax, caption="a < b et $x<1$.", alt='Une "droite".')
    markup = made._repr_html_()
    assert "stroke: var(--pl-force," in markup
    assert "a &lt; b" in markup and "<mo>&lt;</mo>" in markup and "&quot;droite&quot;" in markup
    assert "0{,}1" in ax.get_xticklabels()[1].get_text()
    assert made._repr_png_().startswith(b"\x89PNG")


def test_every_shade_of_a_solid_follows_the_theme_in_its_own_colour():
    for role in COLORS.keys() - {"paper"}:
        ball = sc.Scene(sc.sphere((0, 0, 0), 1, color=role), "", size=(2, 2), camera=sc.Camera())
        markup = figure(draw(ball), caption="", alt="")._repr_html_()
        assert set(re.findall(r"(?:fill|stroke): (#|color-mix\(in srgb,var\(--pl-\w+)", markup)) == {
            f"color-mix(in srgb,var(--pl-{role}"
        }
