"""What surrounds an answer that SymPy gives: its bases, its points, its symbols and values for them."""

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame, Vector

from .. import french
from ..mechanics.writing import name_tex
from ..mechanisms import Mechanism
from ..mechanisms.parts import Joint
from ..mechanisms.sampling import states
from ._letters import RANGE
from ._notation import basis_name, text_of, typed_name

STATES = 8
Node = TypeVar("Node", ReferenceFrame, Point)


@dataclass(frozen=True)
class Setting:
    """The `bases`, `places`, `symbols` and `points` of js/types.js, for one question."""

    id: str
    mechanism: Mechanism | None
    units: Mapping[str, str]
    ranges: Mapping[str, tuple[float, float]]

    def places(self, known: Sequence[Point], names: Sequence[str] | None) -> dict[str, Vector]:
        """From the first of `known`, the position of the points that are named, or else of all."""
        if self.mechanism:
            found = dict(_positions(self.mechanism))
        else:
            around = _reached(known, lambda point: point._pos_dict)
            # A cell that is run again leaves older points of the same names.
            points = {point.name: point for point in [*around, *known]}
            found = {name: point.pos_from(known[0]) for name, point in points.items()}
        found |= {p.name: self._position(p) for p in known if p.name not in found}
        for name in set(names or ()) - set(found):
            raise ValueError(french.unknown(f"Point de {self.id}", name, found))
        kept = set(found) if names is None else {*names, *(point.name for point in known)}
        return {name: found[name] for name in sorted(kept)}

    def bases(self, vectors: Iterable[Vector]) -> dict[str, list[Vector]]:
        """Each basis, with its unit vectors in one that comes before it. The first has none."""
        used = list(dict.fromkeys(basis for vector in vectors for _, basis in vector.args))
        if self.mechanism:
            used = [*map(self.mechanism.basis, self.mechanism.solids), *used]
        if not used:
            raise ValueError(
                f"La réponse de {self.id} est nulle : donnez ses bases, avec mechanism= ou une erreur."
            )
        linked = _reached(used[:1], lambda basis: basis._dcm_dict)
        for basis in set(used) - set(linked):
            raise ValueError(f"Dans {self.id}, rien ne relie la base {basis_name(basis)} aux autres.")
        ground = next((basis for basis in linked if basis.name == "B0"), used[0])
        parents = _reached([ground], lambda basis: basis._dcm_dict)
        offered = {basis.name: basis for basis in [*(() if self.mechanism else parents), *used]}
        kept = set(offered.values())
        for basis in reversed(parents):
            kept |= {parents[basis] or ground} if basis in kept else set()
        names = [basis_name(basis) for basis in kept]
        if len(set(names)) < len(names) or not kept >= set(used):
            raise ValueError(f"Dans {self.id}, deux bases ont le même nom : relancez toutes les cellules.")
        return {basis_name(b): _unit_vectors(b, parent) for b, parent in parents.items() if b in kept}

    def symbols(self, used: Collection[str], moves: bool, unwanted: Collection[str] = ()) -> list[str]:
        """Those `used`, and the others of their kinds, so that the keys do not spell the answer."""
        if not self.mechanism:
            angles = {name.rpartition("_")[0] for name in used if _order(name)}
            return sorted({*used, *self.units, *angles}, key=lambda name: (_order(name), name.lower(), name))
        # A coordinate that the author did not name, as that which closes a loop, is on no figure.
        joints = [part for part in self.mechanism.parts if isinstance(part, Joint) and part.moves]
        unnamed = [joint.by.name for joint in joints if joint.by.name.endswith(joint.second + joint.first)]
        hidden = {*unwanted, *(name + dots for name in unnamed for dots in ("", "_dot", "_ddot"))}
        quantities = self.mechanism.quantities
        kinds = {name: _order(name) or quantity.unit for name, quantity in quantities.items()}
        wanted = {"m", "rad", *([1] if moves else []), *(kinds[name] for name in used if name in kinds)}
        names = [name for name in kinds if name in used or (kinds[name] in wanted and name not in hidden)]
        return sorted([*names, *sorted({*used, *self.units} - set(kinds))], key=_order)

    def others(self, names: Collection[str]) -> list[dict[str, str]]:
        """The mechanism's symbols but `names`, read so that a student is told to do without them."""
        quantities = self.mechanism.quantities if self.mechanism else {}
        return [
            {"name": name, "label": french.typeset(quantity.label), "unit": "", "tex": name_tex(name)}
            for name, quantity in quantities.items()
            if name not in names
        ]

    def spec(self, names: Sequence[str], angles: Collection[str] = ()) -> dict[str, Any]:
        """`angles` are the symbols that turn a basis."""
        quantities = self.mechanism.quantities if self.mechanism else {}
        units = {name: quantity.unit for name, quantity in quantities.items()} | {"t": "s"}
        units |= dict.fromkeys(set(angles) - set(units), "rad") | dict(self.units)
        for name in sorted(names, key=_order):
            if _order(name) and name not in units and (stem := name.rpartition("_")[0]) in units:
                units[name] = f"{units[stem] or 1}/s{'²' * (_order(name) - 1)}"
        lacking = [name for name in names if name not in units]
        if self.units and lacking:
            raise ValueError(
                f"Dans {self.id}, il manque l'unité de {french.listed(lacking)} : complétez units, "
                'avec "" pour un nombre sans dimension.'
            )
        tex = [name_tex(name) for name in names]
        for name in (name for name, printed in zip(names, tex, strict=True) if tex.count(printed) > 1):
            raise ValueError(f"Dans {self.id}, {name} s'écrit comme un autre symbole : renommez-le.")
        labels = {name: french.typeset(quantity.label) for name, quantity in quantities.items()}
        letters = [
            {
                "name": typed_name(name),
                "label": labels.get(name, ""),
                "unit": units.get(name, ""),
                "tex": printed,
            }
            for name, printed in zip(names, tex, strict=True)
        ]
        return {"symbols": letters, "points": self._values(names), "unitless": bool(lacking)}

    def _values(self, names: Sequence[str]) -> list[list[float]]:
        drawn = _states(self.mechanism) if self.mechanism else [{}] * STATES
        for name, bounds in self.ranges.items():
            if name not in names or name in drawn[0]:
                raise ValueError(
                    french.unknown(f"Plage de {self.id}", name, sorted(set(names) - set(drawn[0])))
                )
            if len(bounds) != 2 or not bounds[0] < bounds[1]:
                raise ValueError(
                    f"La plage de {name} vaut {bounds} dans {self.id} : donnez (minimum, maximum)."
                )
        generator = random.Random(0)

        def draw(name: str, rank: int) -> float:
            moves = name not in self.ranges and (_order(name) or f"{name}_dot" in names)
            sign = generator.choice((1, -1)) if rank > 1 else (1, -1)[rank]
            return float(f"{generator.uniform(*self.ranges.get(name, RANGE)):.4g}") * (sign if moves else 1)

        return [[state[n] if n in state else draw(n, i) for n in names] for i, state in enumerate(drawn)]

    def _position(self, point: Point) -> Vector:
        """Of a point that the author added to a mechanism."""
        assert self.mechanism
        first = self.mechanism.points[0]
        return point.pos_from(self.mechanism.point(first))


def names_in(values: Iterable[Vector | sp.Expr]) -> set[str]:
    return {symbol.name for value in values for part in scalars_of(value) for symbol in part.free_symbols}


def scalars_of(value: Vector | sp.Expr) -> list[sp.Expr]:
    return (
        [part for column, _ in value.args for part in column.flat()] if isinstance(value, Vector) else [value]
    )


def bases_spec(bases: Mapping[str, Sequence[Vector]]) -> list[dict[str, Any]]:
    return [{"name": name, "vectors": [*map(text_of, vectors)]} for name, vectors in bases.items()]


def _order(name: str) -> int:
    return 2 if name.endswith("_ddot") else int(name.endswith("_dot"))


def _reached(starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> dict[Node, Node | None]:
    """Each node with the one that leads to it. SymPy offers no public way to list frames or points."""
    parents: dict[Node, Node | None] = dict.fromkeys(starts)
    queue = list(parents)
    for node in queue:
        new = [each for each in neighbours(node) if each not in parents]
        parents |= dict.fromkeys(new, node)
        queue += new
    return parents


@lru_cache(maxsize=256)
def _unit_vectors(basis: ReferenceFrame, parent: ReferenceFrame | None) -> list[Vector]:
    return [Vector([(parent.dcm(basis)[:, i], parent)]) for i in range(3)] if parent else []


@lru_cache(maxsize=16)
def _states(mechanism: Mechanism) -> list[dict[str, float]]:
    return states(mechanism, STATES)


@lru_cache(maxsize=16)
def _positions(mechanism: Mechanism) -> dict[str, Vector]:
    return {name: mechanism.position(name, mechanism.points[0]) for name in mechanism.points}
