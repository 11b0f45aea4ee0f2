"""The equations of a mechanism, before they are given SymPy's vectors and French words."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import sympy as sp

from .. import french
from ..mechanics import dot
from ..mechanics.arranging import arranged
from ..mechanics.polynomials import Polynomial
from . import _kinetics as kinetics
from ._actions import Action, known_actions
from ._contacts import transmissions, welds
from ._loops import assembled, planar_loops, substituted
from ._probing import sample, value_of
from ._ties import Ties
from ._tree import GROUND, Link, MechanismError, Tree
from ._vectors import Mixed, Screw, reduced_at
from .parts import Body, Joint, Load, Part, Reducer, Spring, Triple

MOST_SAMPLES = 200


class Model:
    def __init__(self, parts: Sequence[Part], gravity: Triple, coordinates: Sequence[sp.Symbol]) -> None:
        self.parts, self.gravity = _by_name(parts, gravity)
        self.tree = tree = Tree(self.parts, (s.name for value in self.values for s in value.free_symbols))
        _check_rigid(self.parts, tree.coordinates)
        contacts = [*transmissions(tree, self.parts), *(c for twin in tree.twins for c in welds(tree, twin))]
        self.actions = list(known_actions(tree, self.parts, self.gravity))
        self.ties = Ties(tree, contacts, [tree.link_of(q).joint.by for q in coordinates])
        self.loops = planar_loops(tree, self.ties)

    def bodies(self, solids: Sequence[str] = ()) -> list[Body]:
        """Of these solids, or of all that move. A solid with no body has no mass."""
        names = {self.tree.solid(name).name for name in solids} or set(self.tree.solids) - {GROUND}
        return [self.tree.bodies[name] for name in self.tree.solids if name in names & set(self.tree.bodies)]

    @cached_property
    def inertial(self) -> dict[sp.Symbol, Polynomial]:
        """With `applied`, the two sides of each joint's equation, were its coordinate free."""
        return kinetics.inertial_efforts(self.tree)

    @cached_property
    def applied(self) -> dict[sp.Symbol, Polynomial]:
        return {
            q: Polynomial.sum(action.effort(self.tree, link) for action in self.actions)
            for q, link in self.tree.moved_by.items()
        }

    def equation(self, free: sp.Symbol) -> sp.Eq:
        """The sum of the joints' equations, each times its ratio: the contacts do no work, and drop out."""
        sides = (self.gathered(efforts, free) for efforts in (self.inertial, self.applied))
        return sp.Eq(*sides, evaluate=False)

    def gathered(self, efforts: dict[sp.Symbol, Polynomial], free: sp.Symbol) -> sp.Expr:
        if not self.ties.tied:
            return arranged(efforts[free])
        ratios = self.ties.named_ratios[:, self.ties.free.index(free)]
        return self.reduced(
            sp.Add(*(k * efforts[q].expr for q, k in zip(self.tree.coordinates, ratios, strict=True)))
        )

    def reduced(self, expression: sp.Expr) -> sp.Expr:
        return self.ties.reduced(expression)

    def inertia_on(self, q: sp.Symbol, energy: Polynomial) -> sp.Expr:
        """Twice the `energy` for a unit rate of `q`, in a mechanism with one freedom."""
        return self.ties.led_by(q).reduced((energy * 2).expr, {dot(q): 1})

    @cached_property
    def contact_values(self) -> dict[sp.Symbol, sp.Expr]:
        """The unknown actions that the motion determines."""
        values = self.ties.unknowns([arranged(self.inertial[q] - self.applied[q]) for q in self.ties.tied])
        return values | {c.unknown: c.value.xreplace(values) for c in self.ties.idle if c.value is not None}

    @cached_property
    def sample(self) -> dict[str, float]:
        """Values by name, with nothing special about them but that the loops are closed and the ties hold."""
        symbols = sorted({s.name for value in self.values for s in value.free_symbols})
        assembly = assembled(self.tree, self.ties, lambda _, ways: ways[0])
        positions = substituted(assembly.positions)
        for attempt in range(MOST_SAMPLES):
            values = {name: sample(name + "'" * attempt) for name in symbols}
            values |= {q.name: values[q.name] * (1 + attempt % 7) for q in self.ties.free}
            if all(value_of(m.xreplace(positions), values).real > 0 for m in assembly.margins.values()):
                values |= {q.name: value_of(value, values).real for q, value in positions.items()}
                rules = {
                    s.name: rule.xreplace(self.ties.meanings) for s, rule in self.ties.named_rules.items()
                }
                return values | {name: value_of(rule, values).real for name, rule in rules.items()}
        raise MechanismError(
            f"La boucle ne se ferme pas en {french.listed(assembly.margins)} : revoyez ses longueurs."
        )

    @property
    def values(self) -> list[sp.Expr]:
        """Every number and formula of the declaration."""
        return [*(value for part in self.parts for value in _values(part)), *self.gravity]

    def outer(self, solids: Sequence[str]) -> list[tuple[Action, Screw]]:
        """What acts on these solids from outside, but for the joints of the tree."""
        scaled = [(action, 1) for action in self.actions]
        scaled += [(contact.action, contact.unknown) for contact in (*self.ties.working, *self.ties.idle)]
        return [(action, push.screw * size) for action, size in scaled for push in action.entering(solids)]

    def transmitted(self, link: Link) -> Screw:
        """The action of this link's joint, by the PFD on all that it carries. Unknown contacts stay in it."""
        solids = self.tree.beyond(link)
        inertial = [kinetics.dynamic(self.tree, body) for body in self.bodies() if body.solid in solids]
        position = self.tree.points[link.joint.contact] if link.joint.contact else link.origin
        whole = reduced_at(position, [*inertial, *(screw * -1 for _, screw in self.outer(solids))])
        return _perfect(link, whole) if link.joint.moves else whole


def _perfect(link: Link, screw: Screw) -> Screw:
    """Without its component along the joint's freedom, which the equation of motion says is zero."""
    joint, basis = link.joint, link.ancestors[-1].basis
    axis = basis.vector(joint.axis)

    def across(vector: Mixed) -> Mixed:
        forms = (
            (vector - axis * vector.dot(axis)).expressed(each)
            for each in (basis, link.basis)[: 1 + (link.name == joint.second)]
        )
        return min(forms, key=lambda form: form.size)

    if not joint.turns:
        return replace(screw, resultant=across(screw.resultant))
    thread = axis * screw.resultant.dot(axis) * (-joint.pitch / (2 * sp.pi))
    return replace(screw, moment=across(screw.moment) + thread)


def _values(part: Part) -> list[sp.Expr]:
    values = (getattr(part, field.name) for field in fields(part))
    flat = sp.flatten([list(value) if isinstance(value, sp.MatrixBase) else value for value in values])
    return [value for value in flat if isinstance(value, sp.Expr)]


def _check_rigid(parts: Sequence[Part], coordinates: Sequence[sp.Symbol]) -> None:
    varying = [sp.Symbol("t"), *(s for q in coordinates for s in (q, dot(q), dot(dot(q))))]
    for part in parts:
        if isinstance(part, Joint):
            part = replace(part, effort=sp.S.Zero, by=sp.S.Zero if part.moves else part.by)
        values = (
            []
            if isinstance(part, Load | Spring)
            else [part.ratio]
            if isinstance(part, Reducer)
            else _values(part)
        )
        for value in values:
            if found := [symbol for symbol in varying if value.has(symbol)]:
                raise MechanismError(
                    f"Une masse, une longueur ou un rapport vaut {value}, qui dépend de {found[0]}. Les "
                    f"solides "
                    "sont indéformables : pour qu'un point se déplace, ajoutez une liaison."
                )


def _by_name(parts: Sequence[Part], gravity: Triple) -> tuple[list[Part], Triple]:
    """To SymPy, `x` and `x` declared real are strangers: keep one symbol for each name."""
    moving = [part.by for part in parts if isinstance(part, Joint) and part.moves]
    kept = {s.name: s for q in moving for s in (dot(dot(q)), dot(q), q)} | {"t": sp.Symbol("t")}

    def merged(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(merged, value))
        if isinstance(value, str | list):
            return value
        return value.xreplace({s: kept.setdefault(s.name, s) for s in value.free_symbols})

    renamed = [
        replace(part, **{f.name: merged(getattr(part, f.name)) for f in fields(part)}) for part in parts
    ]
    return renamed, merged(gravity)
