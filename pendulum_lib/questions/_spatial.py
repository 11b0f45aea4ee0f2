"""Vectors, torsors and matrices of inertia. The browser compares them by value, whatever their bases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any, TypeVar

import numpy as np
import sympy as sp
from sympy.physics.vector import Vector

from .. import french
from ..mechanics import Torsor
from ..mechanics.writing import name_tex, written
from ..mechanisms import Mechanism
from ._display import braces, glyph
from ._entry import longest, templates
from ._notation import text_of, typed_name
from ._question import Body, Question, Text
from ._setting import Setting, bases_spec, names_in, scalars_of

Value = TypeVar("Value", Vector, Torsor, sp.Matrix)
Mistakes = Mapping[Value, str] | Sequence[tuple[Value, str]]
Ranges = Mapping[str, tuple[float, float]]
UPPER = [(i, j) for i in range(3) for j in range(i, 3)]
SLOT = '<span class="pl-slot"></span>'
TYPES = {"vector": Vector, "torsor": Torsor, "matrix": sp.MatrixBase}


@dataclass(frozen=True)
class Asked:
    """A value with its LaTeX `name`. `where` is the LaTeX of a matrix's point and basis."""

    kind: str
    name: str
    value: Any
    mistakes: Sequence[tuple[Any, str]]
    units: Sequence[str] | None = None
    points: Sequence[str] | None = None
    where: str = ""
    products: bool = True
    aliases: Mapping[str, str] | None = None


def vector(
    id: str,
    title: str,
    statement: str,
    *,
    name: str,
    answer: Vector,
    mechanism: Mechanism | None = None,
    mistakes: Mistakes[Vector] = (),
    products: bool = True,
    aliases: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    ranges: Ranges | None = None,
    skill: str = "",
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    r"""A vector, which students type in any mixture of bases. `name` is its LaTeX.

    >>> from pendulum_lib.mechanics import Galilean
    >>> R, theta = sp.symbols("R theta")
    >>> R0 = Galilean(theta)
    >>> A = R0.O.locatenew("A", R * R0.turned("1", theta, R0.z).x)
    >>> vector("vitesse", "Vitesse", "Exprimez-la.", name=r"\vec{V}(A/0)", answer=R0.velocity(A))
    <Question : Vitesse>

    A `mechanism` gives the bases, the units and the ties; its own vectors need not name it. Otherwise, give
    `units` as to `formula`: those of rates and of the angles of bases go without saying. Without
    `products`, a result that keeps a ∧ or a dot product is not counted. `aliases` gives a symbol a second
    name, as {"theta_dot": "omega"}.
    """
    text = Text(id, title, statement, skill, hints, solution)
    asked = Asked("vector", name, answer, _pairs(id, mistakes), products=products, aliases=aliases)
    return _checked(text, asked, mechanism, units, ranges)


def torsor(
    id: str,
    title: str,
    statement: str,
    *,
    answer: Torsor,
    name: str = "",
    points: Sequence[str] | None = None,
    mechanism: Mechanism | None = None,
    mistakes: Mistakes[Torsor] = (),
    aliases: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    ranges: Ranges | None = None,
    skill: str = "",
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """As `vector`. Students may reduce it at its own point or at any named one, or else at one of `points`.

    `name` goes between braces, and is by default the torsor's own.
    """
    text, name = Text(id, title, statement, skill, hints, solution), name or getattr(answer, "name", "")
    braced = name and rf"\left\{{{name}\right\}}"
    asked = Asked("torsor", braced, answer, _pairs(id, mistakes), points=points, aliases=aliases)
    return _checked(text, asked, mechanism, units, ranges)


def matrix(
    id: str,
    title: str,
    statement: str,
    *,
    answer: sp.Matrix,
    at: str,
    basis: str,
    name: str = "[I]",
    mechanism: Mechanism | None = None,
    mistakes: Mistakes[sp.Matrix] = (),
    units: Mapping[str, str] | None = None,
    ranges: Ranges | None = None,
    skill: str = "",
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """As `vector`, for a symmetric 3 × 3 matrix. Its point and its basis are named beside it."""
    text = Text(id, title, statement, skill, hints, solution)
    where = f"{name_tex(at)}, ({', '.join(_unit_vectors(basis))})"
    asked = Asked("matrix", name, answer, _pairs(id, mistakes), where=where)
    return _checked(text, asked, mechanism, units, ranges)


def spatial_body(asked: Asked, setting: Setting) -> Body:
    kind, value, mechanism = asked.kind, asked.value, setting.mechanism
    answers = [_parts(each, value) for each in (value, *(wrong for wrong, _ in asked.mistakes))]
    parts = [part for answer in answers for part in answer]
    places = setting.places([value.point], asked.points) if kind == "torsor" else {}
    bases = {} if kind == "matrix" else setting.bases([*parts, *places.values()])
    angles = names_in(vector for vectors in bases.values() for vector in vectors)
    used = names_in([*parts, *places.values()]) | angles
    names = setting.symbols(used, moves=kind != "matrix")
    spec = setting.spec(names, angles) | {"others": setting.others(names)}
    for name, alias in (asked.aliases or {}).items():
        if name not in names:
            raise ValueError(french.unknown(f"Symbole à renommer dans {setting.id}", name, names))
        if alias in names:
            raise ValueError(
                f"Dans {setting.id}, {alias} est déjà un symbole : donnez un autre nom à {name}."
            )
        spec["symbols"][names.index(name)]["alias"] = typed_name(alias)
    answer, *mistakes = ([text_of(part) for part in each] for each in answers)
    named = mechanism.carriers.items() if mechanism and kind == "vector" else ()
    spec |= {
        "kind": kind,
        "name": asked.name,
        "answer": answer,
        "mistakes": mistakes,
        "bases": bases_spec(bases),
        "places": [{"name": name, "position": text_of(position)} for name, position in places.items()]
        or [{"name": name, "solid": solid} for name, solid in named],
        "longest": longest(answer, chain(*mistakes)),
    }
    spec |= {"at": value.point.name} if kind == "torsor" else {}
    spec |= {"units": asked.units} if asked.units else {}
    spec |= {} if asked.products else {"products": False}
    spec |= {"tied": True} if mechanism and mechanism.tied else {}
    letters = [letter["tex"] for letter in spec["symbols"]]
    unit_vectors = [tex for name in bases for tex in _unit_vectors(name)]
    result = f"{asked.name} = {_tex(value)}"
    shown = templates([*letters, *unit_vectors], [hint for _, hint in asked.mistakes])
    where = f"Point et base : ${asked.where}$. " if asked.where else ""
    return Body(
        spec=spec,
        asked=_field(asked) + shown,
        answer="",
        asked_markdown=f"{where}Répondez en fonction de {', '.join(f'${tex}$' for tex in letters)}."
        * bool(letters),
        answer_markdown="",
        result=result,
    )


def _unit_vectors(basis: str) -> list[str]:
    return [rf"\vec{{{axis}}}_{{{basis}}}" for axis in "xyz"]


def _field(asked: Asked) -> str:
    entry = SLOT
    if asked.kind == "torsor":
        entry = braces([SLOT, SLOT], glyph(name_tex(asked.value.point.name)))
    if asked.kind == "matrix":
        mirror = '<span class="pl-mirror" aria-hidden="true"></span>'
        cells = "".join(SLOT if i <= j else mirror for i in range(3) for j in range(3))
        entry = f'<span class="pl-matrix">{cells}</span><span class="pl-where">{glyph(asked.where)}</span>'
    return f'<div class="pl-field"><span>{glyph(asked.name + " =")}</span>{entry}</div>'


def _tex(value: Any) -> str:
    if not isinstance(value, Torsor):
        return written(value)
    rows = rf"{written(value.resultant)} \\ {written(value.moment)}"
    return rf"\begin{{Bmatrix}} {rows} \end{{Bmatrix}}_{{{name_tex(value.point.name)}}}"


def _parts(value: Any, answer: Any) -> list[Any]:
    """What the student types. A torsor is brought to the point of the `answer`."""
    if isinstance(value, Torsor):
        return [value.resultant, (value if value.point is answer.point else value.at(answer.point)).moment]
    return [value] if isinstance(value, Vector) else [value[i, j] for i, j in UPPER]


def _pairs(id: str, mistakes: Any) -> list[tuple[Any, str]]:
    pairs = list(mistakes.items() if isinstance(mistakes, Mapping) else mistakes)
    if not all(isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], str) for pair in pairs):
        raise TypeError(f'Donnez les erreurs de {id} avec leur indice : mistakes=[(valeur, "indice"), …].')
    return pairs


def _checked(
    text: Text,
    asked: Asked,
    mechanism: Mechanism | None,
    units: Mapping[str, str] | None,
    ranges: Ranges | None,
) -> Question:
    """The question, once what its author gave is found sound."""
    values = [asked.value, *(wrong for wrong, _ in asked.mistakes)]
    for value in values:
        if not isinstance(value, TYPES[asked.kind]):
            raise TypeError(
                f"{text.id} reçoit {value!r:.60} : donnez un {TYPES[asked.kind].__name__} de SymPy."
            )
        if asked.kind == "matrix" and (value.shape != (3, 3) or not value.is_symmetric()):
            raise ValueError(f"Dans {text.id}, {value} n'est pas une matrice 3 × 3 symétrique : corrigez-la.")
    if not asked.name:
        raise ValueError(f"La réponse de {text.id} n'a pas de nom : donnez son LaTeX, avec name=.")
    answers = [_parts(value, asked.value) for value in values]
    mechanism = mechanism or Mechanism.of(*(part for parts in answers for part in parts))
    unit_of = {name: unit for names, unit in (units or {}).items() for name in names.split()}
    body = spatial_body(asked, Setting(text.id, mechanism, unit_of, ranges or {}))
    _check_values(text.id, body.spec, answers)
    return Question(text, body)


def _check_values(id: str, spec: Mapping[str, Any], answers: Sequence[Sequence[Any]]) -> None:
    """The answer is defined in every state, and no two of it and its mistakes are equal."""
    bases = [
        basis for parts in answers for part in parts if isinstance(part, Vector) for _, basis in part.args
    ]
    rows = [
        [s for part in parts for s in (part.to_matrix(bases[0]) if bases else scalars_of(part))]
        for parts in answers
    ]
    table, names = sp.Matrix(rows), [letter["name"] for letter in spec["symbols"]]
    table = table.xreplace({s: sp.Symbol(typed_name(s.name)) for s in table.free_symbols})
    evaluate = sp.lambdify([sp.symbols(names)], table, dummify=True)
    with np.errstate(all="ignore"):
        values = np.hstack([evaluate(np.array(point)) for point in spec["points"]]).astype(float)
    if not np.isfinite(values).all():
        raise ValueError(
            f"La réponse de {id}, ou une de ses erreurs, n'est pas toujours définie : donnez ranges."
        )
    for (i, a), (j, b) in combinations(enumerate(values), 2):
        if np.linalg.norm(a - b) <= 1e-9 * np.linalg.norm(a):
            other = f"l'erreur n° {i}" if i else "la réponse"
            raise ValueError(f"Dans {id}, l'erreur n° {j} vaut la même chose que {other} : retirez-la.")
