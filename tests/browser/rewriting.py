"""Answers made from a question's own: rewritings that must stay right, and mutations that must not.

Python and SymPy decide which is which. Nothing here uses the browser's reading of a formula.
"""

import ast
import math
import re
import unicodedata

import pytest
import sympy as sp

from pendulum_lib.authoring.formulas import expression, spelled, terms, value

FUNCTIONS = vars(math) | {"ln": math.log, "arcsin": math.asin, "arccos": math.acos, "arctan": math.atan}
# Those that LaTeX and Unicode name differently.
LETTERS = {"ell": "ℓ", "lambda": "λ", "Lambda": "Λ"}

# U is the unknown, A its value, N/D that value as one fraction, E its expansion, and K a symbol or a number.
EQUIVALENT = [
    "{A}",
    "{E}",
    "{U} = {A}",
    "{A} = {U}",
    "{U} ≈ {E}",
    "{U} - ({A}) = 0",
    "0 = {E} - {U}",
    "-{U} = -({A})",
    "{K} * {U} = {K} * ({A})",
    "({A}) / {K} = {U} / {K}",
    "{K} * ({U} - ({A})) = 0",
    "({D}) * {U} = {N}",
    "1 / {U} = ({D}) / ({N})",
    "{U} / ({A}) = 1",
    "3 * {U} - ({A}) = 2 * {U}",
    "({U})^3 = ({A})^3",
    "{U} = {E} = {A}",
    "{A} = {U} = {A}",
]
# A is right in all of these.
NOT_EQUIVALENT = [
    "-{U} = {A}",
    "{K} * {U} = {A}",
    "{A} = {U} / {K}",
    "1 / {U} = {A}",
    "({U})^2 = {A}",
    "sin({U}) = {A}",
    "{K} = {A}",
    "Z = {A}",
    "{U} + ({A}) = 0",
    "{U} - ({A})",
    "{U} ≠ {A}",
    "0 = 0",
    "{A} = {A}",
    "{U} = {U}",
    "{U} + ({A}) = {A} + {U}",
    "0 * {U} = 0 * ({A})",
    "{U} * ({U} - ({A})) = 0",
    "({U} - ({A})) * ({U} - 2 * ({A})) = 0",
    "({U} - ({A})) * ({U} + 3 * ({A}))^2 = 0",
    "{U} = -({A}) = {A}",
    "{U} = {A} = 2 * ({A})",
    "{U} = {K} * {U} = {A}",
    "{U} = Z = {A}",
    "{U}(1) = {A}",
    "{U}(Z,0/1) = {A}",
]
# Q is a value with its unit, and the others are its opposite, its double and a value 5 % off.
EQUAL = ["{Q}", "~{Q}", "{U} = {Q}", "{Q} = {U}", "{U} ≈ {Q}", "-{U} = {minus}", "2*{U} = {twice}"]
EQUAL += ["{U} - ({Q}) = 0", "{U} = {twice_in_si}/2 = {Q}"]
NOT_EQUAL = ["{off}", "{minus}", "{U} = {twice}", "-{U} = {Q}", "2*{U} = {Q}", "1/{U} = {Q}", "({U})^2 = {Q}"]
NOT_EQUAL += [
    "sin({U}) = {Q}",
    "Z = {Q}",
    "{U} > {Q}",
    "{U} = {off} = {Q}",
    "{U} = {Q} = {twice}",
    "{U} + ({Q}) = 0",
]
NOT_EQUAL += ["{Q} = {Q}", "{U} = {U}", "{U} = Z = {Q}", "{U}(1) = {Q}"]
# For each SI unit of the book's answers: other ways to write it, and other units with their size.
UNITS = {
    "": {"": 1, "%": 0.01},
    "m": {"m": 1, "mètres": 1, "cm": 0.01, "mm": 1e-3},
    "s": {"s": 1, "sec": 1, "ms": 1e-3, "min": 60},
    "kg": {"kg": 1, "Kg": 1, "g": 1e-3, "tonnes": 1e3},
    "N": {"N": 1, "newtons": 1, "daN": 10, "kN": 1e3, "kg.m.s-2": 1},
    "J": {"J": 1, "joules": 1, "kJ": 1e3},
    "W": {"W": 1, "J/s": 1, "mW": 1e-3},
    "rad": {"rad": 1, "°": math.pi / 180, "deg": math.pi / 180, "trs": math.tau},
    "1/s": {"s-1": 1, "/s": 1, r"\mathrm{s}^{-1}": 1},
    "m/s": {"m/s": 1, "ms-1": 1, "kmh": 1 / 3.6, "km.h⁻¹": 1 / 3.6},
    "m/s²": {"m/s2": 1, "m.s^-2": 1, "m/s/s": 1},
    "rad/s": {"rads/s": 1, "rad.s-1": 1, "trs/min": math.pi / 30, "°/s": math.pi / 180},
    "rad/s²": {"rad/s^2": 1, "rad s⁻²": 1, "tr/s²": math.tau},
    "N·m": {"Nm": 1, "N.m": 1, "J": 1, "N.mm": 1e-3},
    "N·s/m": {"Ns/m": 1, "N/(m/s)": 1, "kg/s": 1},
    "kg·m²": {"kg.m2": 1, "kgm²": 1, "g.cm^2": 1e-7},
    "kg·m²/s": {"kg.m².s-1": 1, "J.s": 1, "N.m.s": 1},
}
SI = {"g": "kg", "°": "rad", "tr": "rad", "°/s": "rad/s", "km/h": "m/s", "cm": "m", "ms": "s", "kN": "N"}


def letter(command):
    name, case = command.removeprefix("var"), "CAPITAL" if command.istitle() else "SMALL"
    return LETTERS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")


def as_printed(tex):
    r"""What a reader types for a printed symbol: \dot{\theta}_{1} is θ_1'."""
    primes = "''" if r"\ddot" in tex else "'" * (r"\dot" in tex)
    bare = re.sub(r"\\(?:d?dot|mathrm)|\^\{\*\}", "", tex)
    return re.sub(r"[{} ]", "", re.sub(r"\\([A-Za-z]+)", lambda word: letter(word[1]), bare)) + primes


def styles(spec):
    """Each way to write: a function for a formula of the author's, and the name of the unknown."""
    tex = {symbol["name"]: symbol["tex"] for symbol in spec["symbols"]}
    unknown = spec["unknown"]

    def by_hand(text, index="_"):
        named = re.sub(r"[A-Za-zλ]\w*", lambda w: as_printed(tex.get(w[0], w[0])).replace("_", index), text)
        return named.replace(" ", "").replace("**2", "²").replace("**", "^").replace("sqrt", "√")

    def with_no_signs(text):
        # A number after a symbol would be its index, and a factor after a quotient its denominator.
        return re.sub(r"(/[^-+*]*\*)|\*(?![\d-])", lambda sign: sign[1] or "", by_hand(text, index=""))

    def in_latex(text):
        return " ".join(terms(spelled(expression(text), tex))).replace("{} ", "").replace(r"\frac", r"\dfrac")

    return {
        "python": (str, unknown["name"]),
        "printed": (lambda text: by_hand(text).replace("*", "·"), as_printed(unknown["tex"])),
        "bare": (with_no_signs, as_printed(unknown["tex"]).replace("_", "")),
        "latex": (in_latex, unknown["tex"]),
    }


def values_of(spec, text):
    names = [symbol["name"] for symbol in spec["symbols"]]
    code = compile(text, "<answer>", "eval")
    return [eval(code, FUNCTIONS | dict(zip(names, point, strict=False))) for point in spec["points"]]


def mutant(text, names, draw, units=()):
    """With one sign, number, function, symbol or unit vector changed."""
    swaps = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult}
    tree = ast.parse(text, mode="eval").body
    match node := draw.choice(list(ast.walk(tree))):
        case ast.BinOp(op=op):
            node.op = swaps[type(op)]()
        case ast.Constant():
            node.value += 1
        case ast.Name(name) if name in units:
            node.id = draw.choice(units)
        case ast.Name(name):
            node.id = draw.choice(names) if name in [*names, "pi"] else {"sin": "cos"}.get(name, "sin")
    return ast.unparse(tree)


def mutation(spec, draw):
    """A mutant of the answer whose value differs."""
    names, expected = [symbol["name"] for symbol in spec["symbols"]], values_of(spec, spec["answer"])
    while True:
        try:
            values = values_of(spec, text := mutant(spec["answer"], names, draw))
        except (ArithmeticError, ValueError):
            continue
        if values != [pytest.approx(each, rel=1e-6) for each in expected]:
            return text


def formula_cases(spec, draw):
    """Pairs of an answer and whether it is right."""
    exact = value(expression(spec["answer"]), {})
    above, below = sp.fraction(sp.together(exact))
    parts = {"A": spec["answer"], "E": str(sp.expand(exact)), "N": str(above), "D": str(below)}
    signed = "axis" in spec or min(values_of(spec, spec["answer"])) < 0
    for style, (write, unknown) in styles(spec).items():
        forms = {key: write(text) for key, text in parts.items()} | {"U": unknown}

        def typed(template, write=write, style=style, forms=forms, **changes):
            factor = draw.choice([write(draw.choice(spec["symbols"])["name"]), "2", "7"])
            text = template.format(**forms | changes, K=factor)
            return f"${text}$" if style == "latex" else text

        yield from ((typed(template), True) for template in EQUIVALENT)
        yield from ((typed(template), False) for template in draw.sample(NOT_EQUIVALENT, 11))
        for template in draw.sample([each for each in EQUIVALENT if "{A}" in each], 8):
            yield typed(template, A=write(mutation(spec, draw))), False
        if spec["positive"] or signed:
            yield typed("({U})^2 = ({A})^2"), not signed
        if axis := spec.get("axis"):
            yield typed(f"({{A}}) {axis}"), True
            yield typed(f"({{A}}) {'y' if axis[0] == 'x' else 'x'}0"), False


def number_cases(spec, variant, draw):
    """Pairs of an answer and whether it is right."""
    unknown, expected = spec["unknown"], variant["expected"]

    def written(number):
        mantissa, power = f"{number:.3e}".split("e")
        comma = mantissa.replace(".", ",")
        powers = [f"{mantissa}e{power}", f"{comma}×10^{int(power)}", rf"{comma}\cdot 10^{{{int(power)}}}"]
        decimal = f"{float(f'{number:.4g}'):.12f}".rstrip("0").rstrip(".").replace(".", ",")
        return draw.choice([*powers, decimal, f"{comma}.10{int(power):+}"])

    for unit, size in UNITS[SI.get(spec["unit"], spec["unit"])].items():
        ratios = {"Q": 1, "minus": -1, "twice": 2, "off": 1.05}
        forms = {key: f"{written(ratio * expected / size)} {unit}".strip() for key, ratio in ratios.items()}
        forms["U"] = draw.choice([unknown["tex"], as_printed(unknown["tex"])])
        forms["twice_in_si"] = f"{2 * expected:.5g}"
        yield from ((template.format(**forms), True) for template in EQUAL)
        for template in draw.sample(NOT_EQUAL, 9):
            # Close to 1, a number is its own square and its own inverse.
            if not (re.match(r"1/|\(", template) and abs(abs(expected) - 1) < 0.05):
                yield template.format(**forms), False
