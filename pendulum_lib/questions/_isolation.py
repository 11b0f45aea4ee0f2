"""The reader isolates solids on the joint graph, then chooses a theorem, a point and an axis."""

import html
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import sympy as sp

from ..authoring.prose import prose
from ..mechanics.writing import name_tex
from ..mechanisms import Isolation, Mechanism
from ..mechanisms.solutions import Step
from ._causality import image
from ._display import glyph
from ._entry import templates
from ._equations import Equation, Equations, source
from ._question import Body, Question, Text

Choice = tuple[tuple[str, ...], Equation]
THEOREMS = {"TRD": "résultante", "TMD": "moment", "TEC": "énergie"}
USAGE = "Touchez les solides à isoler. Au clavier : Tab, puis Espace."
ON_PAPER = "Entourez ce que vous isolez, puis nommez le théorème, avec son point et son axe s'il en a."
MOST_OTHERS = 6


def isolation(
    id: str,
    title: str,
    statement: str,
    mechanism: Mechanism,
    *,
    wanted: sp.Symbol | str,
    points: Sequence[str] | None = None,
    names: Mapping[str, str] | None = None,
    mistakes: Mapping[Isolation, str] | None = None,
    skill: str = "",
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """One equation for `wanted`: a free coordinate, an actuator's effort, or a component such as "Y01".

    >>> from pendulum_lib.mechanisms import body, pivot
    >>> m, L, theta = sp.symbols("m L theta")
    >>> rod = Mechanism("Tige", pivot("0", "1", "A", by=theta), body("1", m, center=(L, 0, 0)))
    >>> isolation("tige-loi", "Une équation", "Laquelle donne le mouvement ?", rod, wanted=theta)
    <Question : Une équation>

    `points` are those offered, by default all. `names` gives unknowns the page's names, as {"Y01": "N"}.
    """
    text = Text(id, title, statement, skill, hints, solution)
    if not isinstance(mechanism, Mechanism):
        raise TypeError(f"{id} reçoit {mechanism!r:.60} : donnez un Mechanism.")
    offered = Equations(mechanism, str(wanted), points or mechanism.points, names or {})
    faults = _faults(id, offered, mistakes or {})
    right = sorted((choice for choice in faults if not faults[choice]), key=lambda c: _cost(offered, c))
    if not right:
        raise ValueError(
            f"Dans {id}, aucune équation ne donne {wanted} à elle seule : "
            "proposez un autre point, ou cherchez une autre grandeur."
        )
    graph, told = mechanism.graph(), list(dict.fromkeys(filter(None, faults.values())))
    answer = str(offered.isolation(*right[0]))
    body = Body(
        spec=_spec(offered, faults, told) | {"graph": _outline(graph.layout, offered.solids)},
        asked=f'<p class="pl-note">{prose(USAGE)}</p><div class="pl-board">{graph.svg()}</div>'
        f"{_choosers(offered)}{_remaining(offered)}{templates([], told)}",
        answer=prose(answer),
        asked_markdown=f"{image(graph)}\n\n{ON_PAPER} {_convention(offered)}",
        answer_markdown=answer,
        steps=_steps(offered, right, graph.layout),
    )
    return Question(text, body)


def _faults(id: str, offered: Equations, mistakes: Mapping[Isolation, str]) -> dict[Choice, str]:
    faults = {(s, each): offered.fault(s, each) for s in offered.sets for each in offered.equations}
    for mistake, hint in mistakes.items():
        if not isinstance(mistake, Isolation):
            raise TypeError(f'Donnez les erreurs de {id} ainsi : mistakes={{Isolation(…): "indice"}}.')
        for choice in offered.same_as(mistake):
            if not faults[choice]:
                raise ValueError(f"Dans {id}, cette erreur est une bonne réponse : « {mistake} » Retirez-la.")
            faults[choice] = hint
    return faults


def _cost(offered: Equations, choice: Choice) -> tuple[bool, int]:
    """The solution gives the PFD if it can, across the fewest unknowns."""
    solids, equation = choice
    return equation.theorem == "TEC", sum(term.crosses(solids) for term in offered.unknowns)


def _spec(offered: Equations, faults: Mapping[Choice, str], told: Sequence[str]) -> dict[str, Any]:
    rank = {term: i for i, term in enumerate(offered.unknowns)}
    outcomes: dict[tuple[tuple[int, ...], int | None], int] = {}

    def outcome(choice: Choice) -> int:
        left = tuple(rank[term] for term in offered.left(*choice))
        return outcomes.setdefault(
            (left, told.index(faults[choice]) if faults[choice] else None), len(outcomes)
        )

    table = [[outcome((solids, each)) for each in offered.equations] for solids in offered.sets]
    return {
        "kind": "isolation",
        "axes": len(offered.axes),
        "cut": [[i for term, i in rank.items() if term.crosses(solids)] for solids in offered.sets],
        "table": table,
        "outcomes": [{"left": left, "mistake": mistake} for left, mistake in outcomes],
    }


def _outline(layout: Mapping[str, Any], solids: Sequence[str]) -> dict[str, Any]:
    """What the script draws over the graph. An outer action comes from no solid."""
    centers = {solid["name"]: solid["at"] for solid in layout["solids"]}
    lines = [([edge["first"], edge["second"]], edge) for edge in layout["edges"]]
    lines += [(["", action["solid"]], action) for action in layout["actions"]]
    return {
        "radius": layout["radius"],
        "solids": [{"name": name, "at": centers[name]} for name in solids],
        "lines": [{"ends": ends, "name": line["name"], "points": line["points"]} for ends, line in lines],
    }


def _choosers(offered: Equations) -> str:
    theorems = {name: f"{name} <small>{what}</small>" for name, what in THEOREMS.items()}
    points = [glyph(name_tex(point)) for point in offered.points]
    axes = [glyph(" = ".join(rf"\vec{{{letter}}}_{{{s}}}" for s, letter in axis)) for axis in offered.axes]
    spoken = [" ou ".join(letter + solid for solid, letter in axis) for axis in offered.axes]
    return (
        _chooser("theorem", "Théorème", theorems.values(), (f"{n} {what}" for n, what in THEOREMS.items()))
        + _chooser("point", "Point", points, offered.points)
        + _chooser("axis", "Axe", axes, spoken)
    )


def _chooser(name: str, legend: str, shown: Iterable[str], spoken: Iterable[str]) -> str:
    options = "".join(
        f'<label><input type="radio" name="{name}" value="{rank}" aria-label="{html.escape(label)}">'
        f"<span>{markup}</span></label>"
        for rank, (markup, label) in enumerate(zip(shown, spoken, strict=True))
    )
    return f'<fieldset class="pl-chips"><legend>{legend}</legend>{options}</fieldset>'


def _remaining(offered: Equations) -> str:
    """Every unknown, by joint. The script hides those that an equation does not hold."""
    rows = ""
    for name, terms in groupby(enumerate(offered.unknowns), lambda pair: source(pair[1])):
        symbols = "".join(
            f'<span data-unknown="{rank}"{" data-wanted" * (term.symbol == offered.wanted.symbol)}>'
            f"{glyph(offered.tex(term))}</span>"
            for rank, term in terms
        )
        rows += f"<div hidden><span>{html.escape(name)}</span>{symbols}<i>aucune</i></div>"
    return (
        f'<div class="pl-remaining" aria-live="polite"><b></b>{rows}</div>'
        f'<p class="pl-note">{prose(_convention(offered))}</p>'
    )


def _convention(offered: Equations) -> str:
    known = "" if offered.is_law else "Le mouvement est supposé connu. "
    return f"{known}L'action de $i$ sur $j$ s'écrit au point de leur liaison, dans la base $i$."


def _steps(offered: Equations, right: Sequence[Choice], layout: Mapping[str, Any]) -> list[Step]:
    (solids, _), wanted = right[0], f"${offered.tex(offered.wanted)}$"
    cut = [edge for edge in layout["edges"] if (edge["first"] in solids) != (edge["second"] in solids)]
    actions = [f"{_named(edge)}, entre {edge['first']} et {edge['second']}" for edge in cut]
    actions += [f"{_named(a)} sur {a['solid']}" for a in layout["actions"] if a["solid"] in solids]
    actions += [
        f"Couple de réaction du carter du réducteur entre {term.ends[0]} et {term.ends[1]}"
        for term in offered.unknowns
        if term.kind == "réducteur" and term.crosses(solids) and set(term.ends) <= set(solids)
    ]
    result = (
        f"Aucune inconnue de liaison ne reste dans cette équation : c'est la loi du mouvement en {wanted}."
        if offered.is_law
        else f"De toutes les inconnues, seule {wanted} reste dans cette équation."
    )
    steps = [
        Step("Bilan des actions mécaniques extérieures (BAME)", tuple(f"- {each}" for each in actions)),
        Step("Pourquoi ce choix", (result,)),
    ]
    others = [f"- {_in_short(offered, *choice)}" for choice in right[1 : 1 + MOST_OTHERS]]
    return [*steps, Step("Autres choix justes", tuple(others))] if others else steps


def _named(action: Mapping[str, str]) -> str:
    detail = action["detail"] and f" ${action['detail']}$"
    return action["name"].capitalize() + detail


def _in_short(offered: Equations, solids: Sequence[str], equation: Equation) -> str:
    where = f" en ${name_tex(equation.point)}$" if equation.point else ""
    if equation.axis is not None:
        solid, letter = offered.axes[equation.axis][0]
        where += rf" selon $\vec{{{letter}}}_{{{solid}}}$"
    return f"{equation.theorem}{where}, en isolant {' + '.join(solids)}"
