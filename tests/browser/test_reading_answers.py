"""How typed numbers and formulas are read and judged."""

import math
import random

import pytest
from sample_questions import acceleration, spec_of

RUN = """async ([spec, inputs, task]) => {
    const { Unreadable } = await import("./questions/js/reading.js");
    const { judgeFormula } = await import("./questions/js/formula.js");
    const { judgeNumber } = await import("./questions/js/number.js");
    const { parse } = await import("./questions/js/parser.js");
    const { valueOf } = await import("./questions/js/algebra.js");
    const { treesOf } = await import("./questions/js/equation.js");
    const { typeset } = await import("./questions/js/preview.js");
    const glyph = () => document.createTextNode("x");
    const tasks = {
        formula: (typed) => (typeset(treesOf(spec, typed), glyph), judgeFormula(spec, typed)),
        number: (typed) => judgeNumber(spec, spec, typed),
        value: (typed) => ({ value: valueOf(parse(typed, spec.symbols), spec.point) }),
    };
    return inputs.map((typed) => {
        try {
            return tasks[task](typed);
        } catch (error) {
            if (error instanceof Unreadable) return { outcome: "unclear", message: error.message };
            throw new Error(`${JSON.stringify(typed)}: ${error.stack}`);
        }
    });
}"""
POINT = {
    "m": 1.3,
    "L": 0.7,
    "R": 2.1,
    "g": 9.8,
    "a": 0.4,
    "m1": 1.7,
    "alpha": 0.6,
    "omega": 1.9,
    "theta": 0.8,
}
POINT |= {"theta_dot": -1.1, "theta_ddot": 2.3, "theta1": 0.3, "theta1_dot": 1.4, "p_theta": 2.9, "x_0": 3.1}
SYMBOLS = {"symbols": [{"name": name} for name in POINT], "point": list(POINT.values())}
SCOPE = {"symbols": [], "point": [], "unknown": {"name": "C"}}


@pytest.fixture(scope="module")
def run(browser, modules_url):
    page = browser.new_page()
    page.goto(modules_url)
    return lambda task, spec, *inputs: page.evaluate(RUN, [spec, list(inputs), task])


@pytest.fixture(scope="module")
def slope():
    return spec_of(acceleration())


def value_of(python):
    return eval(python, vars(math) | POINT)


def expecting(value, unit, mistakes=()):
    return {"expected": value, "unit": unit, "tolerance": 0.01, "mistakes": list(mistakes)} | SCOPE


@pytest.mark.parametrize(
    ("python", "spellings"),
    [
        (
            "2/3*g*sin(alpha)",
            ["2/3 g sin(alpha)", "2g sin α/3", "⅔gsinα", "(2÷3)·g·SIN[α]", "2/3.g.sin(α)"],
        ),
        ("m*L**2/3", ["mL²/3", "m*L**2/3", "1/3mL^2", "m L^{2} / 3"]),
        ("m*R**2/2", ["0,5*m*R^2", "0.5mR²", "½ m R²", "5e-1 m R R"]),
        ("sqrt(g/L)", ["sqrt(g/L)", "√(g/L)", "√g/√L", "(g/L)^(1/2)", "racine(gL⁻¹)", "(g/L)^0,5"]),
        ("theta_dot**2", ["theta'^2", "θ’²", "θ\u0307²", "theta_dot**2", "(ϑ′)²", "thêta'²"]),
        ("theta_ddot", ["theta''", 'θ"', "θ\u0308", "theta_ddot", "θ’’"]),
        ("m1*theta1_dot", ["m1theta1'", "m_1 θ'_1", "m₁θ\u0307₁", "m_{1}θ1_point"]),
        ("p_theta*x_0", ["pθ x0", "p_theta x(0)", "p_θx_0"]),
        ("sin(alpha)**2*cos(theta)", ["sin²α cos θ", "sin^2(α)cosθ", "sin(α)²cos(θ)", "sin²αcosθ"]),
        ("sin(2*alpha)*m", ["sin 2α m", "m sin2α"]),
        ("a*sin(theta)", ["asinθ", "a sin(θ)"]),
        ("-L**2", ["-L^2", "−L²", "L*-L"]),
        ("2**(3**2)", ["2^3^2"]),
        ("exp(-omega*a)", ["e^(-wa)", "exp(−ωa)", "1/exp ωa"]),
        ("2*pi/omega", ["2pi/omega", "2π/ω", "2πω^-1"]),
        ("g/L*m", ["g/L m", "g/Lm", r"\frac gL m", r"{g \div L} \times m"]),
        (
            "theta_dot",
            ["thetap", "θ_p", "dθ/dt", "d(θ)/dt", "d/dt θ(t)", r"\dot\theta", r"\frac{d\theta}{dt}"],
        ),
        ("theta_ddot", ["thetapp", "d²θ/dt²", "d2theta/dt2", "dθ'/dt", r"\ddot{\theta}(t)", "θ¨"]),
        (
            "theta1_dot*x_0",
            [r"\dot{\theta}_1 x_{0}", r"\dot{\theta_1}\,x_0", r"{\dot\theta}_1 xo", "dθ1/dt x₀"],
        ),
        ("tan(alpha)+atan(a)", ["tg α + arctg a", "tanα + tan⁻¹a", r"\tan\alpha + \tan^{-1}(a)"]),
        ("abs(a-L)*g**(1/3)", ["|a-L| g^(1/3)", r"\left|a-L\right|\sqrt[3]{g}"]),
        ("sin(2*alpha)", ["sin 2 α", r"\sin 2\alpha", "cos(90° - 2α)"]),
    ],
)
def test_a_formula_is_read_as_students_write_it(run, python, spellings):
    assert run("value", SYMBOLS, *spellings) == [{"value": pytest.approx(value_of(python))}] * len(spellings)


@pytest.mark.parametrize("name", ["phi", "varphi"])
def test_phi_has_every_spelling_whichever_its_author_chose(run, name):
    spec = {"symbols": [{"name": name}, {"name": f"{name}_dot"}], "point": [2, 3]}
    spellings = ["φφ'", "ϕ ϕ\u0307", "phi*phi_dot", "varphi varphi'"]
    assert run("value", spec, *spellings) == [{"value": 6}] * 4


@pytest.mark.parametrize(
    ("typed", "outcome", "message"),
    [
        ("g sinα − g sinα/3", "right", ""),
        ("4g sin(α/2) cos(α/2) m/(3m)", "right", ""),
        ("2/3 g √(1 − cos²α)", "right", ""),  # true on the physical domain only
        ("-2/3 g sinα", "wrong", "erreur de signe"),
        ("1/3 g sinα", "wrong", "trop petit d’un facteur 2"),
        ("-5/7 g sinα", "wrong", "facteur constant, 1,07. Le signe"),
        ("2/3 m g sinα", "wrong", "elle donne une force, et l’on attend une accélération"),
        ("g sinα + R", "wrong", "additionne une accélération et une longueur"),
        ("g sin(R)", "wrong", "l’argument de sin doit être sans dimension"),
        ("2/3 g α", "wrong", "cas limite"),
        ("g √(α − 1)", "wrong", "pas définie"),
        ("g/0", "wrong", "pas définie"),
        ("0", "wrong", "pas nul"),
        ("2mg sinα/3m", "right", "parenthèses"),
        ("2g α sinα/3α", "unclear", "parenthèses"),
        ("2g sinα/1+2", "unclear", "parenthèses"),
        ("2/3*g*np.sin(alpha)", "right", ""),
        ("0,667 g sinα", "unclear", "arrondi"),
        ("2/3 g sin(beta)", "unclear", "« beta » est inconnu"),
        ("2/3 gamma", "unclear", "« gamma » est inconnu"),
        ("g r", "unclear", "Les majuscules comptent : « R »"),
        ("g R2", "unclear", "« R2 » est inconnu"),
        ("g α'", "unclear", "« α' » est inconnu"),
        ("2/3 g sin(α", "unclear", "parenthèse fermante"),
        ("g)", "unclear", "ne ferme rien"),
        ("g *", "unclear", "après « * »"),
        ("2 3 g", "unclear", "entre « 2 » et « 3 »"),
        (r"\int g", "unclear", "« \\int » : écrivez votre réponse sans elle"),
        ("a = C/(mR) + C/(mR) = 2/3 g sinα", "right", ""),
        ("2mg cosα/3m + mg/2m", "wrong", "est homogène, mais"),
        ("g log(α)", "unclear", "s’écrit ln"),
        ("  ", "unclear", "Écrivez d’abord"),
        ("constructor", "unclear", "inconnu"),
        ("g+" * 200 + "g", "unclear", "401 caractères"),
        ("(" * 25 + "g" + ")" * 25, "unclear", "20 niveaux"),
        ("g^" * 25 + "g", "unclear", "20 niveaux"),
        ("√" * 25 + "g", "unclear", "20 niveaux"),
    ],
    ids=lambda value: value[:20],
)
def test_feedback_on_a_formula(run, slope, typed, outcome, message):
    [verdict] = run("formula", slope, typed)
    assert verdict["outcome"] == outcome and message in verdict["message"].replace("\u00a0", " ")


def test_a_symbol_of_the_model_may_have_any_name(run, slope):
    odd = [{"name": name, "label": "", "tex": name} for name in (r"\alpha_{x}", "(", "_", "constructor")]
    assert run("formula", slope | {"others": odd}, "a = 2/3 g sinα")[0]["outcome"] == "right"


def test_a_foreseen_mistake_is_known_in_any_form(run, slope):
    verdicts = run("formula", slope, "g cos(π/2 − α)", "2g cosα/3")
    assert [verdict["mistake"] for verdict in verdicts] == [0, 1]


@pytest.mark.parametrize(
    ("value", "unit", "spellings"),
    [
        (
            10.48,
            "N·m",
            ["10,48 N·m", "1,048e1 Nm", "1,048×10^1 N.m", "10.5 N m", "1,048.10¹ N*m", "C ≈ 10,48J"],
        ),
        (10.48, "N·m", ["1,048 x 10^(1) kg.m2.s-2", "10 480 mN·m", "1048 N·cm", "10,48 kgm²/s²", "10,48 mN"]),
        (0.841, "rad", ["48,2°", "0,841 rad", "48,2 degrés", "841 mrad", "0,1338 tr", ",841rad"]),
        (math.pi / 4, "°", ["π/4 rad", "45º", "pi / 4 rad"]),
        (25, "m/s", ["90 km/h", "25 m·s⁻¹", "25 ms^-1", "90km.h-1", "25 m/s."]),
        (
            100 * math.pi,
            "rad/s",
            ["3000 tr/min", "3 000 tr.min⁻¹", "314 s^-1", "314 /s", "100π rad/s", "50 tr/s"],
        ),
        (-1200, "N", ["−1,2 kN", "-120 daN", "- 1 200 N", "-1.2E+3 N"]),
        (1e-3, "s", ["1 ms", "1*10-3 s", "10^-3 s", "10⁻³ s", "1000 µs"]),
        (4, "kg/(m·s)", ["4 kg/m/s", "4 kg/m.s", "4 Pa·s"]),
        (6.9, "kg·m²/s", ["6,9 kg.m².rad/s", "6,9 J·s"]),
        (4.7e-9, "C", ["4,7 nC", "4,7e-9 A·s", "0,0047 µC"]),
        (2.2e-10, "F", ["220 pF", "0,22 nF", "220 pC/V", "2,2e-10 farad"]),
        (5e-3, "H", ["5 mH", "0,005 Ω·s"]),
        (2 / 3, "", ["2/3", "0,667", "66,7 %"]),
    ],
)
def test_equal_quantities_are_the_same_answer(run, value, unit, spellings):
    verdicts = run("number", expecting(value, unit), *spellings)
    assert {typed: v for typed, v in zip(spellings, verdicts, strict=True) if v["outcome"] != "right"} == {}


@pytest.mark.parametrize(
    ("value", "unit", "typed", "outcome", "message"),
    [
        (10.48, "N·m", "10,48 N", "wrong", "« N » mesure une force, et l’on attend une énergie ou un moment"),
        (10.48, "N·m", "10,48 kg·m³", "wrong", "une grandeur en kg·m³"),
        (2, "rad/s", "2 Hz", "wrong", "une fréquence, et l’on attend une vitesse angulaire"),
        (2e-6, "F", "2 µC", "wrong", "une charge électrique, et l’on attend une capacité"),
        (0.5, "", "0,5 rad", "wrong", "mesure un angle"),
        (10.48, "N·m", "-10,48 Nm", "wrong", "erreur de signe"),
        (10.48, "N·m", "21 Nm", "wrong", "trop grand d’un facteur 2"),
        (0.841, "rad", "0,841°", "wrong", "degrés des radians"),
        (10.48, "N·m", "10,7 Nm", "wrong", "pas loin"),
        (10.48, "N·m", "0 Nm", "wrong", "pas la valeur"),
        (10.48, "N·m", "10 Nm", "unclear", "trop arrondi"),
        (10.48, "N·m", "10,48", "unclear", "manque l’unité"),
        (0.841, "rad", "0,841", "unclear", "degrés (°) ou des radians"),
        (10.48, "N·m", "10,48 nm", "unclear", "« Nm »"),
        (10.48, "N·m", "10,48 pommes", "unclear", "l’unité « pommes »"),
        (10.48, "N·m", "dix Nm", "unclear", "pas de nombre"),
        (10.48, "N·m", "1e999 Nm", "unclear", "pas un nombre fini"),
        (10.48, "N·m", "10,4,8 Nm", "unclear", "Je ne sais pas lire"),
        (10.48, "N·m", "1 " + "m " * 100, "unclear", "trop longue"),
    ],
)
def test_feedback_on_a_number(run, value, unit, typed, outcome, message):
    [verdict] = run("number", expecting(value, unit), typed)
    assert verdict["outcome"] == outcome and message in verdict["message"].replace("\u00a0", " ")


def random_formula(draw, depth):
    """One formula as (Python, a student's spelling, precedence), with no more parentheses than it needs."""
    if depth == 0:
        leaves = [
            ("m", "m"),
            ("L", "L"),
            ("m1", "m_1"),
            ("alpha", "α"),
            ("theta_dot", "theta'"),
            ("2.5", "2,5"),
        ]
        return (*draw.choice(leaves), 3)
    (a, left, i), (b, right, j) = (random_formula(draw, draw.randrange(depth)) for _ in range(2))

    def bracketed(text, needed):
        return draw.choice(["({})", "[{}]", "( {} )"]).format(text) if needed else text

    match draw.choice("+-*/^f"):
        case "+" | "-" as sign:
            return f"({a}{sign}{b})", f"{left} {sign} {bracketed(right, j == 0)}", 0
        case "*":
            sign = draw.choice(["*", "·", " × "] + [" "] * (not right[0].isdigit()))
            return f"({a}*{b})", bracketed(left, i == 0) + sign + bracketed(right, j <= 1), 1
        case "/":
            return f"({a}/{b})", f"{bracketed(left, i == 0)}/{bracketed(right, j <= 1)}", 1
        case "^":
            return f"({a}**2)", bracketed(left, i <= 2) + draw.choice(["²", "^2", "**2"]), 2
    name = draw.choice(["sin", "cos"])
    return f"{name}({a})", f"{name}({left})", 3


def test_any_formula_has_the_value_that_python_gives_it(run):
    draw, cases = random.Random(1), {}
    while len(cases) < 500:
        python, typed, _ = random_formula(draw, 5)
        try:
            cases[typed] = value_of(python)
        except ZeroDivisionError:
            continue
    for (typed, value), read in zip(cases.items(), run("value", SYMBOLS, *cases), strict=True):
        assert read == {"value": pytest.approx(value, rel=1e-9, abs=1e-9)}, typed


def test_any_number_survives_any_notation(run):
    draw = random.Random(2)
    for _ in range(60):
        value = draw.choice([-1, 1]) * 10 ** draw.uniform(-6, 6)
        unit, factor = draw.choice([("m/s", 1), ("km/h", 1 / 3.6), ("mm·s⁻¹", 1e-3), ("m/min", 1 / 60)])
        mantissa, exponent = f"{value / factor:.3e}".split("e")
        forms = [f"e{exponent}", f"×10^{int(exponent)}", f" * 10^({int(exponent)})", f".10^{int(exponent)}"]
        typed = [f"{mantissa.replace('.', ',')}{form} {unit}" for form in forms]
        assert {v["outcome"] for v in run("number", expecting(value, "m/s"), *typed)} == {"right"}, typed
        assert {v["outcome"] for v in run("number", expecting(1.03 * value, "m/s"), *typed)} == {"wrong"}, (
            typed
        )


@pytest.mark.parametrize("task", ["formula", "number"])
def test_noise_always_gets_a_verdict_in_words(run, slope, task):
    draw = random.Random(3)
    pieces = [
        *"gmRαs0123 ,.+-*/^()[]{}|$²⁻'_==aC√°e<>\\\"\u0307\u200b😀",
        "sin",
        "sqrt",
        "10^",
        "kg",
        "pi",
        "__proto__",
        r"\frac",
        r"\dot",
        r"\sqrt",
    ]
    noise = ["".join(draw.choices(pieces, k=draw.randint(0, 9))) for _ in range(4000)]
    verdicts = run(task, slope if task == "formula" else expecting(10.48, "N·m"), *noise)
    assert {verdict["outcome"] for verdict in verdicts} == {"wrong", "unclear"}
    for typed, verdict in zip(noise, verdicts, strict=True):
        assert verdict["message"] and not {"NaN", "undefined"} & set(verdict["message"].split()), typed
