"""Graph questions of every kind that the judge must handle, apart from those of the book."""

import json
import random
import re
from functools import cache

import sympy as sp
from graph_rewriting import REWRITINGS, move_alike, mutants, rewritten

from pendulum_lib import scene as sc
from pendulum_lib.questions import graph
from pendulum_lib.workshop.judging.verdict import judge

# In a symmetric graph, another edit undoes a mutation as well.
AS_GOOD = {"place": ["swap"], "swap": ["junction"], "junction": ["swap"]}

x = sp.Symbol("x")
CART = sc.Scene(
    [
        sc.ground((0, 0), (1.6, 0), 24),
        sc.spring((0, 0.2), (0.6 + x, 0.2), 0.1),
        sc.block((0.8 + x, 0.2), 0.4, 0.4, "m"),
    ],
    "Un chariot retenu par un ressort.",
    size=(1.8, 0.6),
    center=(0.8, 0.2),
)
STILL = sc.Scene([sc.block((0, 0), 1, 0.5, "m")], "Un bloc.", size=(3, 1))

SAMPLES = {
    "chariot": {
        "answer": "Se:F > 1:v > I:m \n 1:v > C:1/K \n 1:v > R:b",
        "figure": CART,
        "data": {
            "F": ("force", "N", 10),
            "m": ("masse", "kg", 2),
            "K": ("raideur", "N/m", 50),
            "b": ("amortissement", "N·s/m", 2),
        },
        "observed": {"v": ("vitesse", "m/s"), "x": ("position", "m", "integral(v)")},
        "curves": "x",
        "mistakes": {("C:1/K", "C:K"): "L'étiquette d'un C est une souplesse."},
        "hints": ["Une seule vitesse."],
        "solution": "Tout va à la vitesse $v$.",
    },
    "deux-masses": {
        "answer": "Se:F > 1:v1 > I:m1 \n 1:v1 > 0:T > 1:v2 > I:m2 \n 0:T > C:1/K",
        "data": "F m1 m2 K",
        "observed": "v2",
    },
    "moteur": {
        "answer": """
            Se:U > 1:i > GY:k > 1:omega > TF:r > 1:w > Se:Cr
            1:i > I:L
            1:i > R:R
            1:omega > I:Jm
            1:w > I:J
            1:w > R:f
        """,
        "data": "U k r Cr L R Jm J f",
        "observed": "w i",
    },
    "filtre": {
        "answer": "Se:U > 1:i > R:R \n 1:i > C:C",
        "data": "U R C",
        "observed": {"u": ("u", "V", "e(C:C)")},
    },
    "chute": {
        "answer": "Se:F > 1:v > I:m \n 1:v > R:air \n air(f) = c*f*abs(f)",
        "data": "F m c",
        "observed": "v",
        "ranges": {"F": (-2, 2)},
    },
    "cuve": {
        "answer": "Sf:Q > 0:P > C:S \n 0:P > R:trou \n trou(e) = k*sign(e)*sqrt(abs(e))",
        "data": "Q S k",
        "observed": "P",
    },
    "pendule": {
        "answer": """
            1:omega > I:m*L**2
            1:omega > R:b
            1:omega > MTF:L*sin(theta) > 1:vz > Se:m*g
            theta = integral(omega)
        """,
        "data": "m L b g theta0",
        "observed": {"omega": ("vitesse", "rad/s"), "theta": ("angle", "rad", "integral(omega)")},
        "starts": {"theta": "theta0"},
    },
    "lacher": {
        "answer": "1:v > I:m \n 1:v > C(x):1/K",
        "data": "m K x0",
        "observed": "v",
        "starts": {"x": "x0"},
    },
    "butee": {
        "answer": "Se:F > 1:v > I:m \n 1:v > C:E \n E(q) = K*q**2/2 + a*q**4/4",
        "data": "F m K a",
        "observed": "v",
    },
    "lame": {
        "answer": "Se:U > 1:i > R:R \n 1:i > C:E \n 1:v > C:E \n 1:v > I:m \n E(q, x) = q**2/(2*(C + a*x))",
        "data": "U R m C a",
        "observed": "v",
    },
    "demi-voiture": {
        "answer": """
            Sf:V1*step(T - t) > 0:A > 1:vA
            Sf:V2*sin(omega*t) > 0:B > 1:vB
            0:A > 1:dA > C:1/K1
            1:dA > R:b1
            0:B > 1:dB > C:1/K2
            1:dB > R:b2
            1:vA > 0:FA > 1:v > I:M
            1:vB > 0:FB > 1:v
            0:FA > TF:1/a > 1:w > I:J
            0:FB > TF:-1/c > 1:w
        """,
        "data": "V1 V2 T omega K1 K2 b1 b2 M J a c",
        "observed": "v w",
    },
}


def made(name, **changes):
    arguments = {"figure": STILL, "duration": 6} | SAMPLES[name] | changes
    for key, row in (("data", ("", 1)), ("observed", ("",))):
        if isinstance(arguments[key], str):
            arguments[key] = {letter: (f"grandeur {letter}", *row) for letter in arguments[key].split()}
    return graph(name, name.capitalize(), "Construisez le graphe.", **arguments)


@cache
def task_of(name):
    return task_in(made(name))


def task_in(question):
    return json.loads(re.search("<script.*?>(.*?)</script>", question._html)[1])["task"]


def verdict(task, text, plays=False):
    return judge(lambda output: None, task, text, plays)


def check_rewritings(task, seed):
    """Two graphs, which have been through all the rewritings between them."""
    task = task | {"pressures": []}  # a rewriting may reverse every variable, which a pressure forbids
    chance = random.Random(seed)
    shuffled = chance.sample(REWRITINGS, len(REWRITINGS))
    for rewritings in (shuffled[::2], shuffled[1::2]):
        text = rewritten(task, chance, rewritings)
        assert (said := verdict(task, text))["outcome"] == "right", (text, said)


def check_mutants(task, seed, count):
    """One of each kind. Counts those that are wrong, and those that are told the very edit that was made."""
    chance, found = random.Random(seed), list(mutants(task))
    of_each_kind = {mutant.fault: mutant for mutant in chance.sample(found, len(found))}
    wrong = exact = 0
    for mutant in chance.sample(list(of_each_kind.values()), min(count, len(of_each_kind))):
        said = verdict(task, mutant.text)
        if said["outcome"] == "right" or "signe d'une pression" in said["message"]:
            assert move_alike(task, mutant.text), mutant
            continue
        assert said["outcome"] == "wrong", (mutant, said)
        assert said["cause"] in (mutant.fault, *AS_GOOD.get(mutant.fault, ())), (mutant, said)
        assert said["marks"]["nodes"] or said["marks"]["bonds"]
        is_marked = not mutant.nodes or bool({*mutant.nodes} & {*said["marks"]["nodes"]})
        wrong, exact = wrong + 1, exact + (said["cause"] == mutant.fault and is_marked)
    return wrong, exact
