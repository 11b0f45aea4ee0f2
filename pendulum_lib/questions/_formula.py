"""A formula. The model gives the points of its domain at which the browser compares answers."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from .. import french
from ..authoring import WrongResult
from ..authoring.formulas import expression, terms
from ..simulation import Parameter, Result, System
from ..simulation.codegen import Array
from ..simulation.quantities import Quantity
from ._cases import Model, draws, same
from ._entry import field, templates, tex_of, typeset
from ._letters import RANGE, letters_of, names_in, of_either_sign
from ._question import Body, Question, Text
from ._scope import defined, others_of, scope

POINTS = 16


def formula(
    id: str,
    title: str,
    statement: str,
    *,
    answer: str,
    skill: str = "",
    symbols: str = "",
    units: Mapping[str, str] | None = None,
    solution: str = "",
    system: System | None = None,
    given: Sequence[Parameter | Result] = (),
    model: Mapping[str, Any] | None = None,
    mistakes: Mapping[str, str] | None = None,
    hints: Sequence[str] = (),
    ranges: Mapping[str, tuple[float, float]] | None = None,
    variables: str = "",
    axis: str | None = None,
    of: str | None = None,
    positive: bool = False,
) -> Question:
    """A formula, which the browser compares by value with `answer`, written `name = formula`.

    >>> formula("periode", "Période", "Exprimez la période du pendule.", answer="T = 2*pi*sqrt(l/g)")
    <Question : Période>

    Students may use the letters of the answer, or else `symbols`. With `units`, as {"l": "m", "g": "m/s²"},
    they are told of a fault of homogeneity. A letter is drawn between 0.2 and 3, over its slider if it has
    one, or over `ranges`, in SI units; a range for "t" follows the motion. If a `system` or a `model` gives
    the name a value, the answer is checked against it. A component may be typed with its `axis`, a moment
    with what it is `of`, as "A, 1/0", and a function with its `variables`, as N(θ). What is `positive` by
    nature may be given by its square.
    """
    text = Text(id, title, statement, skill, hints, solution)
    mistakes, ranges = mistakes or {}, ranges or {}
    letters = letters_of(
        id, answer, symbols=symbols, units=units or {}, ranges=ranges, system=system, given=given, model=model
    )
    if "t" in letters.allowed and not system:
        ranges = {"t": RANGE, **ranges}
    source = Model(system, [*given, *letters.added], letters.bindings)
    members = source.members(answer)
    asked, written = members[0], members[-1]
    allowed = [source.quantity(name) for name in letters.allowed]
    candidates = [written, *map(expression, mistakes)]
    for candidate in candidates:
        for name in names_in(candidate) - {"pi", *letters.allowed}:
            raise ValueError(french.unknown(f"Symbole permis dans {id}", name, letters.allowed))

    checked = [*(q.symbol for q in allowed), asked, *candidates]
    others = others_of(source, asked, allowed)
    rows = _points(id, source, [*checked, *(q.symbol for q in others)], len(allowed), ranges)
    points, (others, known) = rows[: len(checked)], defined(others, rows[len(checked) :])
    *inputs, modelled, expected = points[: len(allowed) + 2]
    if not same(modelled, expected):
        raise WrongResult(f"Réponse fausse dans {id} : le modèle ne vérifie pas « {answer} ».")
    _check_distinct(id, [answer, *mistakes], points[len(allowed) + 1 :])
    _check_varying(id, allowed, inputs)

    moving = _variables(id, allowed, variables.split())
    spec = {
        "kind": "formula",
        "answer": answer.rpartition("=")[2].strip(),
        "points": np.transpose([*inputs, *known]).tolist(),
        "data": _data(source, allowed, moving),
        "mistakes": list(mistakes),
        "variables": moving,
        "unitless": letters.unitless,
    }
    spec |= scope(
        id, members, symbols=allowed, others=others, expected=expected, axis=axis, of=of, positive=positive
    )
    unranged = [parameter.name for parameter in letters.added if parameter.name not in ranges]
    signed = of_either_sign(written, unranged, positive=bool(spec["positive"]))
    spec["eitherSign"] = [rank for rank, name in enumerate(letters.allowed) if name in signed]
    printed = [*map(tex_of, allowed), " ".join(terms(asked))]
    body = Body(
        spec=spec,
        asked=templates(printed, []) + field(asked, mistakes),
        answer=typeset(members),
        asked_markdown=f"Répondez en fonction de {', '.join(f'${tex_of(q)}$' for q in allowed)}.",
        answer_markdown=f"${' = '.join(' '.join(terms(member)) for member in members)}$.",
    )
    return Question(text, body)


def _check_distinct(id: str, formulas: Sequence[str], values: Sequence[Array]) -> None:
    for (a, first), (b, second) in combinations(zip(formulas, values, strict=True), 2):
        if same(first, second):
            raise ValueError(f"Dans {id}, « {b} » vaut la même chose que « {a} » : retirez cette erreur.")


def _check_varying(id: str, allowed: Sequence[Quantity], inputs: Sequence[Array]) -> None:
    for quantity, values in zip(allowed, inputs, strict=True):
        if not np.ptp(values):
            raise ValueError(
                f'Dans {id}, {quantity.name} ne varie pas : donnez une plage, ranges={{"t": (0, 1)}}.'
            )


def _variables(id: str, allowed: Sequence[Quantity], declared: Sequence[str]) -> list[str]:
    """The symbols of which the unknown may be written as a function: those declared, and those that move."""
    names = [quantity.name for quantity in allowed]
    for name in set(declared) - set(names):
        raise ValueError(french.unknown(f"Variable de {id}", name, names))
    return [q.name for q in allowed if q.name in declared or not isinstance(q, Parameter | Result)]


def _data(source: Model, allowed: Sequence[Quantity], moving: Sequence[str]) -> list[float | None]:
    """The model's own values, against which a numerical application is checked. A variable has none."""
    values = source.evaluator([q.symbol for q in allowed])({}, 0)
    return [
        None if values is None or q.name in moving or not np.isfinite(values[i]) else float(values[i])
        for i, q in enumerate(allowed)
    ]


def _points(
    id: str, source: Model, formulas: Sequence[Any], inputs: int, ranges: Mapping[str, tuple[float, float]]
) -> Any:
    """A row for each formula, with its values at the points where the model defines the answer."""
    evaluate, points = source.evaluator(formulas), []
    for name in ranges.keys() - {"t"}:
        source.parameter(name)
    sliders = {p.name: (*p.slider, 1) if p.options else p.slider for p in source.system.parameters}
    for drawn in draws({"t": (0, 0), **sliders, **ranges}):
        time = drawn.pop("t")
        values = evaluate(drawn, time)
        if values is not None and np.isfinite(values[: inputs + 1]).all():
            points.append(values)
        if len(points) == POINTS:
            return np.transpose(points)
    raise ValueError(f"Le modèle de {id} n'est presque jamais défini : resserrez ranges.")
