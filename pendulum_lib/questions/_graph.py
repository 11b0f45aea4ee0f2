"""The reader builds the bond graph of a mechanism or a circuit."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from textwrap import dedent
from typing import Any

import sympy as sp

from .. import french
from ..authoring.prose import markdown, prose
from ..bondgraph import BondGraph
from ..bondgraph.structure import JUNCTIONS
from ..scene.diagram import openings
from ..simulation import Output, Parameter
from ..widgets.bundle import notebook_module, style_sheet
from ..widgets.formulas import formulas_of
from ..workshop.judging.checks import checked
from ..workshop.judging.task import RANGE, Task, formula
from ..workshop.judging.verdict import judge
from ..workshop.model import parameters_of, states_of
from ._causality import image
from ._code import listing, rewritten
from ._entry import templates, tex_of
from ._graph_figures import pictured, response_widget
from ._kernel import KernelQuestion
from ._number import stated
from ._question import Body, Question, Text

HERE = Path(__file__).parent
SHEETS = (
    "questions/questions.css",
    "live/live.css",
    "questions/code.css",
    "workshop/editor.css",
    "workshop/question.css",
)
SOLVED = "Voici un graphe qui convient."
VARIABLE = re.compile(r"([ef])\((.+:.+)\)")
INTEGRAL = re.compile(r"integral\((\w+)\)")
SIDES = {"0": "e", "1": "f"}


class GraphQuestion(KernelQuestion):
    _esm = notebook_module(HERE / "js/graph_notebook.js")
    _css = style_sheet(*(HERE.parent / sheet for sheet in SHEETS))
    _targets = (judge,)


def graph(
    id: str,
    title: str,
    statement: str,
    answer: str,
    *,
    figure: Any,
    data: Mapping[str, Sequence[Any]],
    observed: Mapping[str, Sequence[str]],
    duration: float,
    positions: Any = None,
    starts: Mapping[str, str] | None = None,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    mistakes: Mapping[tuple[str, ...], str] | None = None,
    curves: str = "",
    shown_in: Mapping[str, str] | None = None,
    tex: Mapping[str, str] | None = None,
    stub: str = "",
    view: Mapping[str, Any] | None = None,
    skill: str = "",
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """A bond graph to build. Any graph that behaves like `answer` is right.

    >>> from pendulum_lib import scene as sc
    >>> cart = sc.Scene([sc.block((0, 0), 1, 0.5, "m")], "Un chariot.", size=(3, 1))
    >>> graph("chariot", "Chariot", "Une force $F$ le pousse.", "Se:F > 1:v > I:m", figure=cart, duration=2,
    ...       data={"F": ("force", "N", 10), "m": ("masse", "kg", 2)}, observed={"v": ("vitesse", "m/s")})
    <Question : Chariot>
    """
    text, mistakes, ranges = Text(id, title, statement, skill, hints, solution), mistakes or {}, ranges or {}
    answer, stub, shown_in, tex = dedent(answer).strip(), dedent(stub).strip(), shown_in or {}, tex or {}
    for name in sorted({*shown_in} - {*data, *observed} | {*ranges} - {*data}):
        raise ValueError(french.unknown(f"Lettre de {id}", name, [*data, *observed]))
    letters = [_letter(id, name, row, shown_in.get(name), tex.get(name)) for name, row in data.items()]
    quantities = [
        Output(sp.Symbol(name), row[0], row[1], shown_in=shown_in.get(name), tex=tex.get(name))
        for name, row in observed.items()
    ]
    true = BondGraph.parse(answer, positions, tex)
    task = Task(
        answer=answer,
        mistakes=[rewritten(id, answer, edits) for edits in mistakes],
        letters={p.name: (p.label, p.value, ranges.get(p.name, RANGE)) for p in letters},
        **_observed(id, true, data, observed),
        starts={name: str(start) for name, start in (starts or {}).items()},
        duration=float(duration),
        pressures=[each.name for each in quantities if each.unit == "Pa"],
    )
    _check_starts(id, task, true)
    plotted = curves.split() or [*observed][:2]
    widget = response_widget(id, checked(id, task), letters, quantities, figure, plotted, view or {})
    true.sample = _sample(task, letters, true)
    slots = list(formulas_of(widget.system, repr).slots)
    spec = {"kind": "graph", "task": asdict(task), "stub": stub, "curves": plotted, "slots": slots}
    picture, printed_picture = pictured(figure, widget.system, title)
    watched = _watched([each for each in quantities if each.name in (*task.measured, *plotted)])
    # The figure comes last, so that a phone shows it with the board.
    asked = (
        f'{_listed(letters)}<p class="pl-note">{prose(watched)}</p>{picture}{stub and listing(stub)}'
        f'{templates([], mistakes.values())}<div class="pl-driven" hidden>{widget.script}</div>'
    )
    printed = _paragraphs(printed_picture, _printed_data(letters), _fenced(stub))
    shown, printed_answer = _solution(true)
    return GraphQuestion(text, Body(spec, asked, shown, printed, printed_answer))


def _solution(true: BondGraph) -> tuple[str, str]:
    """Its drawing, and the laws that a drawing does not show. In HTML, and in Markdown."""
    drawn, laws = true.draw(), "\n".join(line.strip() for line in true.text.splitlines() if "=" in line)
    return (
        f'{SOLVED}<span class="pl-board">{drawn.svg()}</span>{openings(drawn)}{laws and listing(laws)}',
        _paragraphs(SOLVED, image(drawn), _fenced(laws)),
    )


def _fenced(text: str) -> str:
    return text and f"```text\n{text}\n```"


def _letter(id: str, name: str, row: Sequence[Any], shown_in: str | None, tex: str | None) -> Parameter:
    if isinstance(row, str) or len(row) not in (3, 4) or not (row[2] or row[3:]):
        raise ValueError(
            f"Dans {id}, {name} vaut {row!r} : donnez (sens, unité, valeur non nulle), "
            "puis les bornes de son curseur si vous voulez."
        )
    label, unit, value, *slider = row
    low, high = slider[0] if slider else sorted((value / 5, 3 * value))
    return Parameter(sp.Symbol(name), label, unit, value, (low, high), shown_in=shown_in, tex=tex)


def _observed(
    id: str, true: BondGraph, data: Mapping[str, Any], observed: Mapping[str, Sequence[str]]
) -> dict[str, Any]:
    """As a `Task` has them."""
    kinds: dict[str, dict[str, Any]] = {"measured": {}, "integrals": {}, "formulas": {}}
    known = ["t", *data]
    for name, (_, _, *rest) in observed.items():
        how = "".join(rest)
        if name in known:
            raise ValueError(f"Dans {id}, {name} est à la fois donné et observé : renommez l'un des deux.")
        if not how or VARIABLE.fullmatch(how):
            kinds["measured"][name] = _variable(id, true, name, how)
        else:
            integral = INTEGRAL.fullmatch(how)
            kinds["integrals" if integral else "formulas"][name] = read = integral[1] if integral else how
            for stranger in sorted({*map(str, formula(read).free_symbols)} - {*known}):
                raise ValueError(french.unknown(f"Grandeur que lit {name}, dans {id}", stranger, known))
        known.append(name)
    if not kinds["measured"]:
        raise ValueError(f"{id} n'observe aucune variable du graphe : nommez une jonction dans observed.")
    return kinds


def _variable(id: str, true: BondGraph, name: str, how: str) -> tuple[int, str]:
    written = true.written
    if asked := VARIABLE.fullmatch(how):
        node, side = written.named(asked[2]), asked[1]
    else:
        junctions = {node.label: node for node in written.nodes if node.kind in JUNCTIONS and node.label}
        if name not in junctions:
            unknown = french.unknown(f"Jonction observée dans {id}", name, junctions)
            raise ValueError(f'{unknown} Sinon, dites comment l\'obtenir : "integral(v)" ou "e(C:C)".')
        node, side = junctions[name], SIDES[junctions[name].kind]
    bond, *others = written.around[node]
    if bond.size > 1 or (others and SIDES.get(node.kind) != side):
        raise ValueError(
            f"Dans {id}, {name} désigne plusieurs variables de {node.name} : observez-en une seule."
        )
    return bond.number, side


def _check_starts(id: str, task: Task, true: BondGraph) -> None:
    known = [*_states(true), *task.integrals]
    for name, start in task.start_formulas.items():
        if name not in known:
            raise ValueError(french.unknown(f"État qui a un départ, dans {id}", name, known))
        for stranger in sorted({*map(str, start.free_symbols)} - {*task.letters}):
            raise ValueError(french.unknown(f"Lettre du départ de {name}, dans {id}", stranger, task.letters))


def _states(true: BondGraph) -> list[str]:
    return [state.name for state in states_of(true)]


def _sample(task: Task, letters: Sequence[Parameter], true: BondGraph) -> str:
    """The lines that give the solution its values in the workshop."""
    used, typical = parameters_of(true), {p.symbol: p.value for p in letters}
    lines = [f"{p.name} = {p.value:g} {p.unit}".strip() for p in letters if p.name in used]
    starts = {name: start for name, start in task.start_formulas.items() if name in _states(true)}
    return "\n".join(
        [*lines, *(f"{x}_0 = {float(start.xreplace(typical)):g}" for x, start in starts.items())]
    )


def _value(letter: Parameter) -> str:
    return stated(letter.value * letter.shown_factor(), letter.shown_in or letter.unit, 4)


def _listed(letters: Sequence[Parameter]) -> str:
    items = (
        f'<li><span class="pl-nowrap">{prose(f"${tex_of(p)}$")} = {html.escape(_value(p))}</span> '
        f"<span>{prose(p.label)}</span></li>"
        for p in letters
    )
    return f'<ul class="pl-letters">{"".join(items)}</ul>'


def _printed_data(letters: Sequence[Parameter]) -> str:
    givens = (f"${tex_of(p)}$ = {markdown(_value(p))} ({markdown(p.label)})" for p in letters)
    return f"*Données :* {' ; '.join(givens)}."


def _watched(quantities: Sequence[Output]) -> str:
    listed = french.listed(f"${tex_of(each)}$ ({each.label})" for each in quantities)
    return f"Les étiquettes s'écrivent avec ces lettres. On observe {listed}."


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
