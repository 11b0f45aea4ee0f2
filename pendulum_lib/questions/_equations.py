"""Every equation that a student may choose for a mechanism, and why it does not give what is wanted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .. import french
from ..mechanics.writing import name_tex
from ..mechanisms import Isolation, Mechanism
from ..mechanisms.isolating import Balance, Term

MOST_SOLIDS = 6
ADVICE = {
    "liaison pivot": "Un pivot s'élimine par le moment autour de son axe.",
    "liaison glissière": "Une glissière s'élimine par la résultante selon sa direction.",
    "roulement sans glissement": "Une force de contact n'a pas de moment au point de contact.",
} | dict.fromkeys(("engrenage", "courroie", "réducteur"), "Une transmission parfaite disparaît du TEC.")
INSIDE = "Une liaison sort de l'équation quand ses deux solides sont isolés ensemble."


class Equation(NamedTuple):
    """`axis` is a rank in `Equations.axes`."""

    theorem: str
    point: str | None = None
    axis: int | None = None


class Equations:
    """Each of `sets` may be isolated, and given each of `equations`. js/isolation.js relies on their order.

    An axis is the list of its names, each a solid and a letter: z0 may be z1 too.
    """

    def __init__(
        self, mechanism: Mechanism, wanted: str, points: Sequence[str], names: Mapping[str, str]
    ) -> None:
        self.mechanism, self.points, self._names = mechanism, list(points), names
        self.solids = sorted(mechanism.solids[1:], key=lambda name: (len(name), name))
        if len(self.solids) > MOST_SOLIDS:
            raise ValueError(
                f"« {mechanism.title} » a {len(self.solids)} solides : gardez-en {MOST_SOLIDS} au plus."
            )
        self._balance = balance = Balance(mechanism)
        self.wanted = self._term(wanted)
        self.is_law = self.wanted in balance.freedoms
        self.unknowns = [*balance.unknowns, *(() if self.is_law else balance.efforts)]
        for name in set(names) - {term.symbol.name for term in self.unknowns}:
            raise ValueError(
                french.unknown("Inconnue à renommer", name, [str(t.symbol) for t in self.unknowns])
            )
        self.sets = [
            tuple(solid for i, solid in enumerate(self.solids) if mask >> i & 1)
            for mask in range(1, 2 ** len(self.solids))
        ]
        self.axes, self._directions = self._distinct_axes()
        ranks = range(len(self.axes))
        self.equations = [
            Equation("TEC"),
            *(Equation("TRD", None, axis) for axis in ranks),
            *(Equation("TMD", point, axis) for point in points for axis in ranks),
        ]
        self._motions = {
            each: None if each.axis is None else balance.motion(self._directions[each.axis], each.point)
            for each in self.equations
        }

    def left(self, solids: Sequence[str], equation: Equation) -> list[Term]:
        """The unknowns that it holds."""
        return [term for term in self._held(solids, equation) if term in self.unknowns]

    def fault(self, solids: Sequence[str], equation: Equation) -> str:
        """Why this equation will not do, or nothing if it does."""
        held, wanted = self._held(solids, equation), f"${self.tex(self.wanted)}$"
        others = [term for term in held if term in self.unknowns and term.symbol != self.wanted.symbol]
        if not held:
            return f"Cette équation s'écrit $0 = 0$ : elle ne dit rien de {wanted}."
        if self.is_law:
            return self._kept(others) if others else self._other_laws(held)
        if any(term.symbol == self.wanted.symbol for term in held):
            return self._kept(others) if others else ""
        if self.wanted.crosses(solids):
            return (
                f"La frontière coupe la bonne action, mais {wanted} disparaît de cette équation : "
                "changez de théorème, de point ou d'axe."
            )
        where = "est intérieure à" if self.wanted.ends[1] in solids else "ne s'exerce pas sur"
        return f"L'action cherchée {where} ce que vous isolez : {wanted} ne figure pas dans l'équation."

    def isolation(self, solids: tuple[str, ...], equation: Equation) -> Isolation:
        if equation.axis is None:
            return Isolation(solids, equation.theorem)
        solid, letter = self.axes[equation.axis][0]
        axis = getattr(self.mechanism.basis(solid), letter)
        return Isolation(solids, equation.theorem, equation.point, axis)

    def same_as(self, isolation: Isolation) -> list[tuple[tuple[str, ...], Equation]]:
        """The choices that write this very equation, at whichever point of its axis."""
        sets = [solids for solids in self.sets if set(solids) == set(isolation.solids)]
        point = isolation.point if isolation.theorem == "TMD" else None
        named = [
            self._motions[each]
            for each in self.equations
            if each[:2] == (isolation.theorem, point)
            and (each.axis is None or isolation.axis in self._vectors(each.axis))
        ]
        if not sets or not named:
            raise ValueError(f"Ce choix n'est pas proposé : « {isolation} » Prenez un vecteur d'une base.")
        return [(sets[0], each) for each, motion in self._motions.items() if _is_same(motion, named[0])]

    def tex(self, term: Term) -> str:
        return name_tex(self._names.get(term.symbol.name, term.symbol.name))

    def _held(self, solids: Sequence[str], equation: Equation) -> list[Term]:
        return self._balance.held(solids, self._motions[equation])

    def _vectors(self, axis: int) -> list[object]:
        return [getattr(self.mechanism.basis(solid), letter) for solid, letter in self.axes[axis]]

    def _term(self, name: str) -> Term:
        balance = self._balance
        terms = {term.symbol.name: term for term in (*balance.freedoms, *balance.efforts, *balance.unknowns)}
        if name not in terms:
            raise ValueError(french.unknown("Grandeur cherchée", name, terms))
        return terms[name]

    def _distinct_axes(self) -> tuple[list[list[tuple[str, str]]], list[np.ndarray]]:
        axes: list[list[tuple[str, str]]] = []
        directions: list[np.ndarray] = []
        for solid in ["0", *self.solids]:
            for rank, letter in enumerate("xyz"):
                direction = self._balance.axis(solid, rank)
                same = [names for names, d in zip(axes, directions, strict=True) if _is_same(d, direction)]
                if same:
                    same[0].append((solid, letter))
                else:
                    axes.append([(solid, letter)])
                    directions.append(direction)
        return axes, directions

    def _kept(self, others: Sequence[Term]) -> str:
        elsewhere = [term for term in others if source(term) != source(self.wanted)]
        if not elsewhere:
            names = " et ".join(f"${self.tex(term)}$" for term in others)
            return f"${self.tex(self.wanted)}$ y figure, mais avec {names} : changez de point ou d'axe."
        sources = " ; ".join(dict.fromkeys(map(source, elsewhere)))
        if all(term in self._balance.efforts for term in elsewhere):
            return f"Il reste l'effort d'un autre actionneur, inconnu lui aussi : {sources}."
        kinds = {term.kind for term in elsewhere if term not in self._balance.efforts}
        alone = len({term.ends for term in elsewhere}) == len(kinds) == 1
        return f"Il reste des inconnues : {sources}. {ADVICE.get(kinds.pop(), INSIDE) if alone else INSIDE}"

    def _other_laws(self, held: Sequence[Term]) -> str:
        laws = [f"${self.tex(term)}$" for term in held if term in self._balance.freedoms]
        if laws == [f"${self.tex(self.wanted)}$"]:
            return ""
        what = f"mêle les lois de {' et de '.join(laws)}" if laws[1:] else f"est la loi de {laws[0]}"
        return f"Il ne reste aucune inconnue de liaison, mais cette équation {what}."


def source(term: Term) -> str:
    return f"{term.kind} entre {term.ends[0]} et {term.ends[1]}"


def _is_same(a: np.ndarray | None, b: np.ndarray | None) -> bool:
    return a is b if a is None or b is None else bool(abs(a - b).max() < 1e-9)
