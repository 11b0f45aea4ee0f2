"""Questions on a cylinder that rolls down a slope, for the tests."""

import json
import re
from math import pi, radians

import sympy as sp

from pendulum_lib.mechanisms import Mechanism, body, pivot, slider
from pendulum_lib.questions import choice, formula, isolation, number, right, wrong
from pendulum_lib.simulation import Parameter, Result, System

g, m, R, alpha, a, torque = sp.symbols("g m R alpha a torque")
CYLINDER = System(
    name="cylinder",
    title="Cylindre",
    parameters=[
        Parameter(g, "pesanteur", "m/s²", 9.81, (1, 20)),
        Parameter(m, "masse", "kg", 2, (0.1, 10)),
        Parameter(R, "rayon", "m", 0.1, (0.05, 0.5), shown_in="cm"),
        Parameter(alpha, "pente", "rad", radians(20), (0.01, pi / 2), shown_in="°"),
    ],
    declared_results=[
        Result(a, "accélération", "m/s²", m * g * sp.sin(alpha) / (m + m / 2)),
        Result(torque, "moment", "N·m", m * R**2 / 2 * a / R, tex="C"),
    ],
)


def acceleration(**changes):
    options = {
        "skill": "equations",
        "system": CYLINDER,
        "answer": "a = 2/3*g*sin(alpha)",
        "symbols": "g m R alpha",
        "mistakes": {"g*sin(alpha)": "Il roule : il ne glisse pas.", "2/3*g*cos(alpha)": "Essayez à plat."},
        "hints": ["Isolez le cylindre.", r"Son inertie vaut $\frac12 m R^2$."],
        "solution": "Un tiers de l'énergie part en rotation.",
    }
    return formula("acceleration", "Accélération", "Que vaut $a$ ?", **options | changes)


def moment(**changes):
    options = {
        "skill": "equations",
        "system": CYLINDER,
        "answer": "torque",
        "unit": "N·m",
        "data": {"g": None, "m": (1, 9, 1), "R": (10, 40, 5), "alpha": (10, 40, 5)},
        "mistakes": {"m*g*R*sin(alpha)": "Il accélère."},
        "solution": "Le moment dynamique en $G$.",
    }
    return number("moment", "Moment", "Que vaut le moment du frottement ?", **options | changes)


def race(several=False):
    options = [wrong("Le cerceau", "Sa masse est loin."), right("La boule", "Sa masse est près.")]
    options += [right("Le glaçon", "Il ne tourne pas.")] * several
    return choice("course", "Course", "Qui bat le cylindre ?", *options, skill="interpret", several=several)


def spec_of(question):
    return json.loads(re.search(r'json">(.*?)</script>', question._html)[1])


def isolated_arm():
    theta, r, C, F, m, g = sp.symbols("theta r C F m g")
    joints = pivot("0", "1", "O", by=theta, effort=C), slider("1", "2", "G", by=r, effort=F)
    arm = Mechanism("Bras", *joints, body("2", m, point="G"), gravity=(0, 0, -g))
    return isolation("bras", "Le moteur", "Quelle équation donne $C$ ?", arm, wanted=C)
