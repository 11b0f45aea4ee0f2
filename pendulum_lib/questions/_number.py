"""A number with its unit. The model computes the answer to each set of data, here and not in the browser."""

import ast
import html
import math
import re
from collections.abc import Mapping, Sequence
from itertools import chain, combinations
from typing import Any

import numpy as np
import sympy as sp

from .. import french
from ..authoring import WrongResult
from ..authoring.formulas import expression, terms
from ..authoring.prose import markdown, mathml
from ..simulation import Parameter, Result, System
from ..simulation.quantities import Quantity
from ._cases import Model, draws, same
from ._entry import field, tex_of, typeset
from ._question import Body, Question, Text
from ._scope import defined, others_of, scope

VARIANTS = 30
DATUM_DIGITS = 3  # for a datum that six digits would not write exactly


def number(
    id: str,
    title: str,
    statement: str,
    *,
    skill: str = "",
    answer: str,
    unit: str,
    data: Mapping[str, Sequence[float] | None],
    solution: str,
    system: System | None = None,
    given: Sequence[Parameter | Result] = (),
    model: Mapping[str, Any] | None = None,
    mistakes: Mapping[str, str] | None = None,
    hints: Sequence[str] = (),
    shown_in: str | None = None,
    tolerance: float = 0.01,
    at: float = 0.0,
    axis: str | None = None,
    of: str | None = None,
    positive: bool = False,
) -> Question:
    """A number with its unit, right to within the relative `tolerance`.

    `answer` is a name of the system at the time `at`, or `name = formula`, which is checked and shown
    in the solution. `data` lists the parameters shown: None keeps one fixed, and (low, high, step),
    in the unit shown, is where « Autres valeurs » draws it. `mistakes` maps formulas to their hints.
    A component may be typed with its `axis`, and a moment with what it is `of`, as "A, 1/0". What is
    `positive` by nature may be given by its square.
    """
    text = Text(id, title, statement, skill, hints, solution)
    source, mistakes = Model(system, given, model), mistakes or {}
    if not 0 < tolerance < 0.25:
        raise ValueError(f"tolerance vaut {tolerance} dans {id} : donnez un écart relatif, comme 0.01.")
    members = source.members(answer)
    shown = [source.parameter(name) for name in data]
    factor = Quantity(sp.Symbol(id), title, unit, shown_in=shown_in).shown_factor()
    others = others_of(source, members[0], shown)
    formulas = [*members, *map(expression, mistakes)]
    variants = _variants(id, source, formulas, len(members), data, tolerance, at, named=[*shown, *others])
    points = np.transpose([variant["point"] for variant in variants])
    others, known = defined(others, points[len(shown) :])
    unit = shown_in or unit
    digits = max(4, 2 - math.floor(math.log10(tolerance)))  # so that the solution shown is itself right
    for rank, variant in enumerate(variants):
        variant["point"] = [float(f"{x:.6g}") for x in (*points[: len(shown), rank], *known[:, rank])]
        variant["givens"] = [
            stated(value, p.shown_in or p.unit) for value, p in zip(variant["data"], shown, strict=True)
        ]
        variant["answer"] = stated(variant["expected"] * factor, unit, digits)

    values, expected = variants[0]["givens"], variants[0]["answer"]
    equation = " = ".join(" ".join(terms(member)) for member in members)
    listed = "".join(
        f'<li title="{html.escape(p.label)}">{mathml(tex_of(p))} = '
        f'<span class="pl-datum">{html.escape(value)}</span></li>'
        for p, value in zip(shown, values, strict=True)
    )
    givens = [f"${tex_of(p)}$ = {markdown(value)}" for p, value in zip(shown, values, strict=True)]
    spec = {"kind": "number", "unit": unit, "factor": factor, "tolerance": tolerance, "variants": variants}
    answers = np.array([variant["expected"] for variant in variants])
    spec |= scope(
        id, members, symbols=shown, others=others, expected=answers, axis=axis, of=of, positive=positive
    )
    body = Body(
        spec=spec | {"at": at},
        asked=f'<ul class="pl-data" aria-live="polite">{listed}</ul>{field(members[0], mistakes)}',
        answer=f'{typeset(members)} <span class="pl-nowrap">= '
        f'<span class="pl-expected">{html.escape(expected)}</span></span>',
        asked_markdown=f"*Données :* {' ; '.join(givens)}." if givens else "",
        answer_markdown=f"${equation}$ = {markdown(expected)}.",
    )
    return Question(text, body)


def _rounded(value: float) -> float:
    """The datum that is shown, and from which the answer is computed: 1/30 is 0.0333, and 1013.25 stays."""
    short = float(f"{value:.6g}")
    return short if math.isclose(short, value, rel_tol=1e-12) else float(f"{value:.{DATUM_DIGITS}g}")


def stated(value: float, unit: str, digits: int = 6) -> str:
    """As a statement writes it: on one line, and in groups of three digits from 10 000."""
    text = french.number(float(f"{value:.{digits}g}"), unit, digits)
    return re.sub(r"^(−?\d{2,3})(?=\d{3}\b)", r"\1 ", text).replace(" ", "\u00a0")


def _variants(
    id: str,
    source: Model,
    formulas: Sequence[ast.expr],
    answers: int,
    data: Mapping[str, Sequence[float] | None],
    tolerance: float,
    at: float,
    named: Sequence[Quantity],
) -> list[dict[str, Any]]:
    """The system's own data if they suit, then others: in each, every mistake gives a distinct number."""
    evaluate, own = source.evaluator([*formulas, *(q.symbol for q in named)]), source.system.values
    factors = {name: source.parameter(name).shown_factor() for name in data}
    fixed = {name: own[name] * factor for name, factor in factors.items()}
    variants: list[dict[str, Any]] = []
    tried: set[tuple[float, ...]] = set()
    for drawn in chain([{}], draws({name: bounds for name, bounds in data.items() if bounds})):
        shown = {name: _rounded(value) for name, value in (fixed | drawn).items()}
        if tuple(shown.values()) in tried:
            continue
        tried.add(tuple(shown.values()))
        used = {name: value / factors[name] for name, value in shown.items()}
        if (row := evaluate(used, at)) is None:
            continue
        values, point = np.split(row, [len(formulas)])
        if not np.isfinite(values).all() or abs(values[0]) < 1e-14:
            continue
        if not same(values[0], values[:answers]):
            raise WrongResult(f"Réponse fausse dans {id} : la formule et le modèle diffèrent pour {shown}.")
        if any(
            abs(a - b) <= 3 * tolerance * max(abs(a), abs(b))
            for a, b in combinations(values[answers - 1 :], 2)
        ):
            continue
        for name in () if variants else own.keys() - data.keys():
            nudged = evaluate(used | {name: own[name] * 1.01}, at)
            if nudged is not None and not same(values[0], nudged[0]):
                raise ValueError(f"La réponse de {id} dépend de {name} : ajoutez ce paramètre à data.")
        variant = {"data": list(shown.values()), "expected": values[0], "mistakes": values[answers:].tolist()}
        variants.append(variant | {"point": point})
        if len(variants) == VARIANTS:
            break
    if not variants:
        raise ValueError(
            f"Aucune donnée de {id} ne donne une réponse finie, non nulle et distincte de chaque erreur : "
            "revoyez data ou mistakes."
        )
    return variants
