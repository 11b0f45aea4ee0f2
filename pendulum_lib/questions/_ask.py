"""A question from a worked solution of a mechanism."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sympy import MatrixBase
from sympy.physics.vector import Vector

from ..mechanics import Torsor
from ..mechanics.writing import name_tex, written
from ..mechanisms.solutions import Solution
from ._display import glyph
from ._entry import longest, templates
from ._notation import text_of
from ._question import Body, Question, Text, markup_of
from ._setting import Setting, names_in
from ._spatial import Asked, spatial_body


def ask(
    id: str,
    title: str,
    solution: Solution,
    statement: str | None = None,
    *,
    skill: str = "",
    hints: Sequence[str] | None = None,
    points: Sequence[str] | None = None,
) -> Question:
    """The `vector`, `torsor`, `matrix` or `formula` that a solution answers, with its mistakes and its steps.

    >>> import sympy as sp
    >>> from pendulum_lib.mechanisms import Mechanism, body, pivot, solutions
    >>> m, L, theta = sp.symbols("m L theta")
    >>> rod = Mechanism("Tige", pivot("0", "1", "A", by=theta), body("1", m, center=(L, 0, 0)))
    >>> ask("tige-vitesse", "Vitesse", solutions.velocity(rod, "G1"))
    <Question : Vitesse>

    `statement` and `hints` replace the solution's own. `points` is as for `torsor`.
    """
    return Question(*_made(id, title, solution, statement, skill, hints, points))


def markup(
    id: str,
    title: str,
    solution: Solution,
    statement: str | None = None,
    *,
    skill: str = "",
    hints: Sequence[str] | None = None,
    points: Sequence[str] | None = None,
) -> str:
    """The HTML of `ask`'s question, data included, with no widget. `mountQuestion` brings it to life."""
    return markup_of(*_made(id, title, solution, statement, skill, hints, points))


def _made(
    id: str,
    title: str,
    solution: Solution,
    statement: str | None,
    skill: str,
    hints: Sequence[str] | None,
    points: Sequence[str] | None,
) -> tuple[Text, Body]:
    if not isinstance(solution, Solution):
        raise TypeError(
            f'{id} reçoit {solution!r:.60} : donnez un corrigé, comme solutions.velocity(bras, "B").'
        )
    text = Text(
        id, title, statement or solution.question, skill, solution.hints if hints is None else hints, ""
    )
    setting, value = Setting(id, solution.mechanism, {}, {}), solution.value
    asked = Asked("vector", solution.name, value, solution.mistakes, [str(solution.unit)])
    if isinstance(value, Torsor):
        body = spatial_body(replace(asked, kind="torsor", units=solution.unit, points=points), setting)
    elif isinstance(value, MatrixBase):
        where = f"{name_tex(solution.point)}, {solution.basis}"
        body = spatial_body(
            replace(asked, kind="matrix", units=[str(solution.unit)] * 6, where=where), setting
        )
    else:
        body = spatial_body(asked, setting) if isinstance(value, Vector) else _formula_body(solution, setting)
    return text, replace(body, steps=solution.steps)


def _formula_body(solution: Solution, setting: Setting) -> Body:
    mechanism, values = solution.mechanism, [solution.value, *(wrong for wrong, _ in solution.mistakes)]
    unknown = _unknown(solution)
    # The acceleration that is asked gives those that are tied to it, which so have no value of their own.
    following = {f"{q.name}_ddot" for q in mechanism.tied} if unknown["name"].endswith("_ddot") else set()
    names = setting.symbols(names_in(values), moves=False, unwanted={unknown["name"], *following})
    barred = [name for name in names if name in _to_eliminate(solution) - names_in(values)]
    names = [name for name in names if name not in barred]
    # The steps of a chain may still use those that are barred, so the points keep their values.
    spec, moving = (
        setting.spec([*names, *barred]),
        {q.name for q in (*mechanism.coordinates, *mechanism.tied)},
    )
    spec["others"] = spec["symbols"][len(names) :] + setting.others({unknown["name"], *names, *barred})
    spec["symbols"] = spec["symbols"][: len(names)]
    letters = [letter["tex"] for letter in spec["symbols"]]
    answer, *mistakes = map(text_of, values)
    spec |= {
        "kind": "formula",
        "answer": answer,
        "mistakes": mistakes,
        "unknown": unknown,
        "unit": solution.unit,
        "data": [None] * len(names),
        "variables": [s["name"] for s, name in zip(spec["symbols"], names, strict=True) if name in moving],
        "positive": False,
        "tied": bool(mechanism.tied),
        "longest": longest([answer], mistakes),
    }
    result = f"{solution.name} = {written(solution.value)}"
    field = f'<div class="pl-field"><span>{glyph(solution.name + " =")}</span></div>'
    return Body(
        spec=spec,
        asked=field + templates([*letters, unknown["tex"]], [hint for _, hint in solution.mistakes]),
        answer="",
        asked_markdown=f"Répondez en fonction de {', '.join(f'${tex}$' for tex in letters)}.",
        answer_markdown="",
        result=result,
    )


def _to_eliminate(solution: Solution) -> set[str]:
    """What is tied, and leaves a ratio or a law only half found. An energy or a power may keep it."""
    if solution.unit in ("J", "W"):
        return set()
    mechanism, kept = solution.mechanism, names_in([solution.value])
    positions = {q.name for q in mechanism.tied}
    rates = {name + dots for name in positions for dots in ("_dot", "_ddot")}
    # What depends on the position, as in a loop, may be written with any of its angles.
    varies = kept & {*positions, *(q.name for q in mechanism.coordinates)}
    return (set() if kept & rates else rates) | (set() if varies else positions)


def _unknown(solution: Solution) -> dict[str, str]:
    """A symbol of the mechanism, or a name such as J_eq or E_c(1+2/0)."""
    tex, _, motion = solution.name.removesuffix(")").partition("(")
    own = (name for name in solution.mechanism.quantities if name_tex(name) == tex)
    name = next(own, re.sub(r"\\math\w+|\W", "", tex))
    return {"name": name, "label": "l’inconnue", "unit": "", "tex": tex} | (
        {"motion": motion} if motion else {}
    )
