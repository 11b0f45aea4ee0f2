"""What the panel is told, on generated graphs. `all_laws` knows nothing of causality or of states."""

import json
import random
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from random_graphs import all_laws, lines_of, ports, random_bonds

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.live.shell import overdue
from pendulum_lib.workshop.study import STAGES, report

OSCILLATOR = "Se:F > 1:v > I:m\n1:v > C:1/K\n1:v > R:b"
NAME = re.compile(r"([a-z])_\{((?:[^{}]|\{\w*\})*)\}")
COMMANDS = r"dot|frac|left|right|mathrm|mathbf|text|begin|end|q?quad|times|pm|sqrt|omega|xi|tau|lambda"


def asked(stage, text, **choices):
    def whole(block):
        return block | {"tex": "".join(block["pieces"])} if "pieces" in block else block

    return json.loads(json.dumps(report(None, stage, text, **choices), allow_nan=False), object_hook=whole)


def blocks_of(answer, *kinds):
    for block in answer["blocks"]:
        yield from blocks_of(block, *kinds) if block["kind"] == "fold" else [block] * (block["kind"] in kinds)


def words(answer):
    return " ".join(f"{b['title']} {b['text']}" for b in blocks_of(answer, "paragraph")).replace(
        "\u00a0", " "
    )


def as_python(tex):
    """A line of the panel, read back as a reader would: its name, and its formula."""
    text = NAME.sub(
        lambda name: name[1] + re.sub(r"\\mathrm|[\W_]", "", name[2]), re.sub(r"\\dot\{(.)\}", r"d_\1", tex)
    )
    for old, new in {"{,}": ".", r"\,": "*", r"\times": "*", r"\left": "", r"\right": "", "^": "**"}.items():
        text = text.replace(old, new)
    text = text.replace("}{", ")/(").replace(r"\frac{", "(").replace("{", "(").replace("}", ")")
    return text.split(" = ")


def generated(seed):
    bonds, values = random_bonds(seed, 1 + seed % 5)
    lines = [*lines_of(bonds), *(f"{name} = {float(x)}".replace(".", ",") for name, x in values.items())]
    return bonds, values, "\n".join(lines)


def test_the_equations_on_screen_are_those_of_the_graph():
    compared = 0
    for seed in range(60):
        bonds, values, text = generated(seed)
        told = asked("causality", text)
        if told["state"] != "sound" or (answer := asked("equations", text, junctions="open")).get("state"):
            continue
        lines = dict(as_python(block["tex"]) for block in blocks_of(answer, "formula"))
        states = [name.removeprefix("d_") for name in lines if name.startswith("d_")]

        def value(name, x, lines=lines, states=states, values=values):
            return float(
                eval(
                    lines[name], {k: float(v) for k, v in values.items()} | dict(zip(states, x, strict=True))
                )
            )

        free, *moved = (
            [value(f"d_{y}", x) for y in states] for x in np.eye(len(states) + 1, len(states), -1)
        )
        A = (np.reshape(moved, (len(states),) * 2) - free).T
        # A derivative store follows a jump of its source, of which state equations say nothing.
        s = 0 if told["marks"]["derivative"] else 1.7
        matrix, sources = all_laws(bonds, values, s)
        if np.linalg.cond(matrix) > 1e8:
            continue
        x, truth = np.linalg.solve(s * np.eye(len(states)) - A, free), np.linalg.solve(matrix, sources)
        digits = 1e-2 if "avec vos valeurs" in words(answer) else 1e-9  # numbers are shown with four
        for name, ((bond, _), *_) in ports(bonds).items():
            if name[2:] in lines:
                expected = truth[bond + len(bonds) * (name[0] == "1")]
                assert value(name[2:], x) == pytest.approx(expected, abs=digits * (1 + abs(truth).max())), (
                    text
                )
        for pole in np.linalg.eigvals(A) if digits < 1e-6 else ():
            assert np.linalg.cond(all_laws(bonds, values, pole)[0]) > 1e8, text
        compared += 1
    assert compared > 30


def test_the_steps_end_on_the_strokes_and_each_remark_holds():
    seen = {"conflict": 0, "loop": 0, "derivative": 0}
    for seed in range(250):
        bonds, _, text = generated(seed)
        told = asked("causality", text)
        marks = told["marks"]
        assert {n: at for step in told["steps"] for n, at in step["strokes"].items()} == marks["strokes"]
        if told["state"] == "conflict":
            seen["conflict"] += 1
            assert all(marks["faulty"]["nodes"][0] in bonds[n - 1] for n in marks["faulty"]["bonds"])
            assert marks["faulty"]["bonds"]
        for block in blocks_of(told, "paragraph"):
            if remedy := re.search(r"un petit ([IC]) sur (\S+)\.", block["text"]):
                seen["loop"] += 1
                mended = BondGraph.parse("\n".join([*lines_of(bonds), f"{remedy[2]} > {remedy[1]}:small"]))
                assert mended.causality().derivative == tuple(marks["derivative"]), text
                assert mended.causality().looped != set(marks["looped"]), text
            if block["tone"] == "derivative":
                seen["derivative"] += 1
                assert block["title"].split()[0] in marks["derivative"]
    assert min(seen.values()) >= 10, seen


def test_a_derivative_store_is_told_what_it_follows():
    told = asked(
        "causality", "Se:C > 1:a > I:J1\n1:a > TF:r > 1:b > I:J2\n1:b > C:c\nSe:U > 0:u > C:k\n0:u > R:R"
    )
    assert "I:J2 est en causalité dérivée Son flux lui est imposé par I:J1 :" in words(told)
    assert "C:k est en causalité dérivée Son effort lui est imposé par Se:U :" in words(told)


def test_a_nonlinear_loop_shows_what_is_solved():
    text = "Se:P > 1:Q > R:a\n1:Q > C:c\na(f) = k*f**3"
    assert "La loi de R:a est à inverser" in words(asked("causality", text))
    text += "\n1:Q > R:b"
    assert "La loi de R:a n’est pas linéaire" in words(asked("causality", text))
    rate, constraint, *_ = (as_python(each["tex"]) for each in blocks_of(asked("equations", text), "formula"))
    # With a flow of 2, the two resistors take 3·2³ + 5·2 = 34, and the store the 3 that are left.
    values = {"Q": 2, "f2": 2, "k": 3, "b": 5, "P": 37, "qQ": 12, "c": 4}
    assert eval(constraint[0], values) == pytest.approx(eval(constraint[1], values))
    assert eval(rate[1], values) == pytest.approx(2)
    assert next(blocks_of(asked("simulation", text), "player"))


def test_a_conflict_shows_both_strokes_where_they_clash():
    told = asked("causality", "Sf:a > 1:v > R:r\nSf:b > 1:v")
    assert told["marks"]["strokes"] == {"1": "tail", "2": "tail", "3": "both"}
    assert told["marks"]["faulty"] == {"nodes": ["1:v", "Sf:a", "Sf:b"], "bonds": [3]}
    assert [step["strokes"].get("3") for step in told["steps"]] == [None, "head", "both"]


def test_an_unfinished_graph_is_no_fault():
    told = asked("causality", f"{OSCILLATOR}\nR:c")
    assert (told["state"], told["blocks"][0]["tone"], "marks" in told) == ("unfinished", "plain", False)


def test_a_large_loop_falls_back_on_numbers_and_says_so():
    rungs = [f"1:i{k} > R:a{k}\n1:i{k} > 0:u{k} > R:b{k}\n0:u{k} > 1:i{k + 1}" for k in range(7)]
    text = "\n".join(["Se:E > 1:i0", *rungs, "1:i7 > R:a7\n1:i7 > C:C"])
    # A ladder of unit resistors has the resistance of a ratio of Fibonacci numbers.
    answer = asked("equations", text)
    assert "avec vos valeurs" in words(answer)
    rate = as_python(next(blocks_of(answer, "formula"))["tex"])[1]
    assert eval(rate, {"qi7": 0}) - eval(rate, {"qi7": 1}) == pytest.approx(610 / 987, rel=1e-3)


def test_a_calculation_that_is_stopped_leaves_the_next_one_sound(monkeypatch):
    def stop(*_):
        raise overdue(4)

    with monkeypatch.context() as patched:
        patched.setattr("pendulum_lib.bondgraph._graph.solve", stop)
        assert asked("equations", f"{OSCILLATOR} # lent") == {"late": True}
    first = next(blocks_of(asked("equations", f"{OSCILLATOR} # lent"), "formula"))
    assert first["tex"] == r"\dot{p}_{v} = F - K\,q_{v} - \frac{b}{m}\,p_{v}"


def test_the_player_has_the_units_the_curves_and_the_duration_asked_for():
    text = f"{OSCILLATOR}\nm = 250 g\nK = 2 N/cm"
    answer = asked("simulation", text, first="e(R:b)", second="gone", duration="1,5 min")
    spec = next(blocks_of(answer, "player"))["spec"]
    shown = {p["name"]: (p["label"], p["value"] * p["factor"], p["unit"]) for p in spec["parameters"]}
    assert (shown["m"], shown["K"]) == (("inertie de I:m", 250, "g"), ("raideur de C:1/K", 2, "N/cm"))
    assert [plot["shapes"][0]["legend"] for plot in spec["plots"]] == [
        "effort de R:b",
        "déplacement de C:1/K",
    ]
    assert "[90.0]" in spec["duration"]["js"]
    assert "La durée « 3 kg » ne convient pas" in words(asked("simulation", text, duration="3 kg"))


@pytest.mark.parametrize("text", ["Se:E > 1 > R:R", "1:v > I:m\n1:v > C:c", "Sf:V > I:m", "Se:F > I:m"])
def test_a_bare_graph_still_has_something_to_show(text):
    assert not any(asked(stage, text).get("state") for stage in STAGES[1:])
    spec = next(blocks_of(asked("simulation", text), "player"))["spec"]
    assert len(spec["plots"]) == 2
    assert text.startswith("S") or any(p["value"] for p in spec["parameters"] if p["name"].endswith("_0"))


def test_the_transfer_follows_the_choice_and_a_nonlinear_element_is_named():
    text = f"{OSCILLATOR}\nm = 2\nK = 50\nb = 2"
    lines = [block["tex"] for block in blocks_of(asked("linear", text, output="q_v"), "formula")]
    assert r"H(p) = \frac{0{,}02}{1 + 0{,}04\,p + 0{,}04\,p^{2}}" in lines
    assert "Instable" in words(asked("linear", f"{OSCILLATOR}\nb = -1"))
    assert "R:b (ligne 3) est non linéaire" in words(asked("linear", f"{OSCILLATOR}\nb(f) = f**3"))


def test_hostile_labels_stay_text():
    """A junction's label takes almost any sign. A parameter's takes any letter."""
    dice, sound = random.Random(0), 0
    signs = [
        "\\href",
        "\\def",
        "{",
        "}",
        "$",
        "$$",
        "&lt",
        '"',
        "'",
        "`",
        "%",
        "^",
        "_",
        "/*",
        "\\",
        "${",
        "é",
    ]
    names = [
        "__proto__",
        "constructor",
        "_",
        "a__b",
        "x_",
        "Math",
        "solve",
        "v",
        "p",
        "lambda_",
        "字",
        "x_dot",
        "energy",
    ]
    for name in names:
        label = "".join(dice.choices(signs, k=3)) + "PWN" + "".join(dice.choices(signs, k=3))
        text = f"Se:F > 1:{label} > I:{name}\n1:{label} > R:PWN # <b>PWN</b> \\(x\\)\n{name} = 2"
        for stage in STAGES:
            answer = asked(stage, text, **{"matrices": "open"} if stage == "linear" else {})
            sound += answer.get("state", "sound") == "sound"
            formulas = [
                *blocks_of(answer, "formula"),
                *(e for b in blocks_of(answer, "legend") for e in b["entries"]),
            ]
            for tex in (piece for each in formulas for piece in each.get("pieces", [each["tex"]])):
                assert all(
                    re.fullmatch(COMMANDS, word) for word in re.findall(r"(?<!\\)\\([a-zA-Z]+)", tex)
                ), tex
                assert tex.count("{") == tex.count("}") and not re.search(
                    r"""[$%#"'`<]|(?<!\\)_[_}]""", tex.replace("p'", "")
                ), tex
            assert not any("PWN" in block["markup"] for block in blocks_of(answer, "figure"))
            for spec in (block["spec"] for block in blocks_of(answer, "player")):
                assert "PWN" not in "".join(re.findall(r'"js": "(.*?)"', json.dumps(spec)))
                drawing = ElementTree.fromstring(spec["diagrams"][0]["svg"])
                assert "PWN" in drawing.attrib.pop("aria-label")
                assert b"PWN" not in ElementTree.tostring(drawing)
    assert sound == len(names) * len(STAGES)
