"""The one object that a user holds."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame, Vector

from .. import french
from ..drawn import by_view
from ..mechanics import Torsor, dot
from ..mechanics.arranging import arranged
from ..mechanics.polynomials import Polynomial
from ..mechanics.symbols import listed, unified
from ..simulation import Parameter, System
from ..simulation.quantities import Quantity
from . import _kinetics as kinetics
from ._contacts import shaft
from ._frames import Frames
from ._model import Model
from ._quantities import quantities
from ._strategy import Isolation, in_order, remaining, strategy
from ._system import declaration
from ._tree import GROUND, Link, MechanismError
from ._vectors import Mixed, Screw, reduced_at
from .parts import ORIGIN, Joint, Part, Values, triple
from .placing import Placement, Placer

_LIVING: "WeakValueDictionary[int, Mechanism]" = WeakValueDictionary()


class Mechanism:
    """Solids, the joints between them and the actions on them. Solid "0" is Galilean.

    Gears and loops leave only some coordinates free: the driven ones first, or those of `coordinates`.

    >>> from pendulum_lib.mechanisms import body, pivot
    >>> m, g, L, theta = sp.symbols("m g L theta")
    >>> bob = body("1", m, center=(0, -L, 0))
    >>> pendulum = Mechanism("Pendule", pivot("0", "1", "A", by=theta), bob, gravity=(0, -g, 0))
    >>> pendulum.equations()[theta]
    Eq(L**2*m*theta_ddot, -L*g*m*sin(theta))
    """

    def __init__(
        self, title: str, *parts: Part, gravity: Values | None = None, coordinates: Sequence[sp.Symbol] = ()
    ) -> None:
        if not isinstance(title, str):
            raise TypeError('Commencez par le titre : Mechanism("Bras", pivot(…), …).')
        for part in parts:
            if not isinstance(part, Part):
                raise TypeError(
                    f"{part!r:.60} n'est pas une pièce : donnez pivot(…), body(…), etc., un par un."
                )
        weight = triple(ORIGIN if gravity is None else gravity, "La pesanteur")
        self.title, self._model = title, Model(parts, weight, listed(coordinates, "coordonnées"))
        self._tree, self._frames = self._model.tree, Frames(self._model.tree)
        self.parts, self.gravity = tuple(self._model.parts), self._model.gravity
        self.solids, self.points = tuple(self._tree.solids), tuple(self._tree.points)
        self.coordinates = tuple(self._model.ties.free)
        # First the joint that places each solid, in the order of `solids`; then those that close loops.
        self.joints = tuple(link.joint for link in self._tree.links)
        self.tied, self.carriers = tuple(self._model.ties.tied), dict(self._tree.carriers)
        _LIVING[id(self)] = self

    @staticmethod
    def of(*values: object) -> "Mechanism | None":
        """The mechanism in whose bases the vectors among `values` are written, if there is one."""
        bases = {basis for value in values if isinstance(value, Vector) for _, basis in value.args}
        return next((each for each in _LIVING.values() if bases & set(each._frames._frames.values())), None)

    def __repr__(self) -> str:
        return f"Mechanism({self.title!r}, coordinates={list(self.coordinates)})"

    @cached_property
    def quantities(self) -> Mapping[str, Quantity]:
        """Each symbol by name, with the label and the unit that its place in the declaration gives it."""
        return quantities(self._model)

    def basis(self, solid: str) -> ReferenceFrame:
        """Its `x`, `y` and `z` are SymPy vectors, to project on."""
        return self._frames.of_solid(solid)

    def point(self, name: str) -> Point:
        return self._frames.point(name)

    def position(self, point: str, start: str | None = None) -> Vector:
        """The vector to `point`, from `start` or from the origin."""
        return self._frames.vector(
            self._tree.position(point) - self._tree.position(start or self._tree.origin)
        )

    def pose(self, solid: str) -> tuple[sp.Matrix, sp.Matrix]:
        """In basis 0: the solid's origin, and the matrix whose columns are its unit vectors."""
        link, axes = self._tree.solid(solid), self._tree.ground.basis.axes
        columns = sp.Matrix([[arranged(v.dot(u)) for v in (link.origin, *link.basis.axes)] for u in axes])
        return columns[:, 0], columns[:, 1:]

    def placed(self, values: Mapping[str, float] | None = None) -> Placement:
        """Every solid and point: in numbers, given each length and coordinate by name, or else in symbols."""
        return self._placer.placed(values)

    def closed(self, values: Mapping[str, float]) -> list[dict[str, float]]:
        """These lengths and free coordinates, with the tied ones: once for each way that the loops close."""
        return self._placer.closed(values)

    def shaft(self, wheel: str, mate: str) -> Joint:
        """The pivot whose axis is that of this wheel, where it meets its `mate`."""
        return shaft(self._tree, wheel, mate).joint

    def rotation(self, solid: str, frame: str = GROUND) -> Vector:
        """Ω(solid/frame)."""
        return self._frames.vector(self._motion(solid, frame, Mixed()).resultant)

    def velocity(self, point: str, frame: str = GROUND) -> Vector:
        """That of the geometric point. For V(A∈S/R) where S does not carry A, see `kinematic`."""
        return self._frames.vector(self._derived(point, frame, times=1))

    def acceleration(self, point: str, frame: str = GROUND) -> Vector:
        return self._frames.vector(self._derived(point, frame, times=2))

    def kinematic(self, solid: str, at: str | None = None, frame: str = GROUND) -> Torsor:
        """By default at the solid's origin."""
        at = at or self._tree.solid(solid).joint.point
        motion = self._motion(solid, frame, self._tree.position(at))
        return self._frames.torsor(motion, at, rf"\mathcal{{V}}({solid}/{frame})")

    def inertia(self, *solids: str, at: str, basis: str | None = None) -> sp.Matrix:
        """The matrix of these solids together, in the basis of the first unless another is named."""
        place, axes = self._tree.position(at), self._tree.solid(basis or (*solids, GROUND)[0]).basis
        matrices = (
            kinetics.inertia_matrix(self._tree, body, place, axes) for body in self._model.bodies(solids)
        )
        return sp.ImmutableMatrix(sum(matrices, sp.zeros(3)).applyfunc(arranged))

    def kinetic(self, *solids: str, at: str | None = None) -> Torsor:
        """Of these solids together, or of all; by default at the centre of the first."""
        return self._summed("C", kinetics.kinetic, solids, at)

    def dynamic(self, *solids: str, at: str | None = None) -> Torsor:
        """As `kinetic`."""
        return self._summed("D", kinetics.dynamic, solids, at)

    def kinetic_energy(self, *solids: str) -> sp.Expr:
        return arranged(kinetics.energy(self._tree, self._model.bodies(solids)))

    def potential_energy(self) -> sp.Expr:
        """Of the weights, from the origin, and of the springs."""
        return sp.Add(*(action.potential for action in self._model.actions))

    def powers(self) -> dict[str, sp.Expr]:
        """Of each known action, such as "pesanteur en G1". They add up to the rate of the kinetic energy."""
        powers: dict[str, Polynomial] = {}
        for action in self._model.actions:
            name = f"{action.label} en {action.point}"
            powers[name] = powers.get(name, Polynomial()) + action.power(self._tree)
        return {name: arranged(power) for name, power in powers.items()}

    def equivalent_inertia(self, coordinate: sp.Symbol | None = None) -> sp.Expr:
        """The J, or for a slider the mass, such that the kinetic energy is ½ J q̇². It needs one freedom."""
        if len(self.coordinates) > 1:
            raise MechanismError(
                f"Ce mécanisme a {len(self.coordinates)} mobilités ({french.listed(self.coordinates)}), et "
                f"une "
                "inertie équivalente en demande une seule : utilisez kinetic_energy() ou equations()."
            )
        q = self._tree.link_of(self.coordinates[0] if coordinate is None else coordinate).joint.by
        return self._model.inertia_on(q, kinetics.energy(self._tree, self._model.bodies()))

    def ties(self) -> dict[sp.Symbol, sp.Expr]:
        """The rate of each coordinate that is not free, from those that are."""
        return {dot(q): self.reduced(dot(q)) for q in self._tree.coordinates if q not in self.coordinates}

    def reduced(self, value: Any) -> Any:
        """A formula or a vector in the free coordinates. The positions within a loop keep their names."""
        if isinstance(value, Vector):
            return value.applyfunc(self.reduced)
        return self._model.reduced(unified(value, self._tree.coordinates))

    def equations(self) -> dict[sp.Symbol, sp.Eq]:
        """One for each free coordinate, with the dynamics on its left and the actions on its right."""
        return {q: self._model.equation(q) for q in self.coordinates}

    def action(self, first: str, second: str) -> Torsor:
        """That of the joint of `first` on `second`, without its actuator or its springs.

        A loop or a belt is hyperstatic: what the motion leaves undetermined stays as a symbol, such as Z23.
        """
        link = self._joint_between(first, second)
        screw = self._model.transmitted(link) * (1 if link.joint.first == first else -1)
        point, values = link.joint.contact or link.joint.point, self._model.contact_values
        force, moment = (self._frames.vector(v).xreplace(values) for v in (screw.resultant, screw.moment))
        return Torsor(force, moment, self.point(point), rf"\mathcal{{T}}({first} \to {second})")

    def contact_actions(self) -> dict[sp.Symbol, sp.Expr]:
        """The forces that gears, belts, rolling and loops need, such as F12, from solid 1 on solid 2."""
        return dict(self._model.contact_values)

    def strategy(self, coordinate: sp.Symbol) -> list[Isolation]:
        """The equations that give this coordinate's law of motion: a single one, wherever one is enough."""
        return strategy(self._model, self._frames, coordinate)

    def unknowns(self, isolation: Isolation) -> list[sp.Symbol]:
        """The unknown actions of joints and contacts that remain in this equation."""
        solids = [self._tree.solid(name).name for name in isolation.solids]
        position = self._tree.position(isolation.point or "") if isolation.theorem == "TMD" else Mixed()
        axis = Mixed() if isolation.theorem == "TEC" else self._frames.mixed(isolation.axis)
        return remaining(self._model, solids, isolation.theorem, position, axis)

    def system(
        self,
        *parameters: Parameter,
        name: str | None = None,
        start: Mapping[sp.Symbol, Any] | None = None,
        imposed: Mapping[sp.Symbol, Any] | None = None,
        **values: float,
    ) -> System:
        """To simulate or to play. Give each symbol's value by name, or its `Parameter`.

        A free coordinate theta starts from the parameters theta_0 and theta_dot_0, or from what `start` says.
        For a coordinate within a loop, `start` is a guess that chooses how the loop closes. `imposed` gives
        accelerations; the efforts of those joints are then outputs. Links use `name`.
        """
        fields = declaration(self._model, parameters, values, start or {}, imposed or {})
        view = partial(by_view, "mechanisms:view", self, fields)
        plain = unicodedata.normalize("NFKD", self.title.lower()).encode("ascii", "ignore").decode()
        name = name or "_".join(re.findall(r"[a-z0-9]+", plain)) or "mechanism"
        return System(name=name, title=self.title, view=view, **fields)

    def diagram(
        self, values: Mapping[Any, float] | None = None, masses: bool = True, actions: bool = True
    ) -> Any:
        """The « schéma cinématique ». What `values` leaves out is chosen so that it reads well."""
        return by_view("mechanisms:diagram", self, values or {}, masses, actions)

    def graph(self, actions: bool = True) -> Any:
        """The « graphe de structure ». Its `layout` gives the same as plain data."""
        return by_view("mechanisms:graph", self, actions)

    def basis_changes(self) -> list[Any]:
        """A « figure de changement de base » for each angle."""
        return by_view("mechanisms:basis_changes", self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return by_view("mechanisms:in_notebook", self)

    @cached_property
    def _placer(self) -> Placer:
        return Placer(self._model)

    def _motion(self, solid: str, frame: str, position: Mixed) -> Screw:
        motions = [self._tree.motion(self._tree.solid(name), position) for name in (solid, frame)]
        return reduced_at(position, [motions[0], motions[1] * -1])

    def _derived(self, point: str, frame: str, times: int) -> Mixed:
        link = self._tree.solid(frame)
        vector = self._tree.position(point) - link.origin
        for _ in range(times):
            vector = self._tree.derivative(vector, link.basis)
        return vector

    def _summed(self, letter: str, of: Any, solids: Sequence[str], at: str | None) -> Torsor:
        bodies, names = self._model.bodies(solids), solids or in_order(self.solids[1:])
        at = at or next((body.point for body in bodies), self._tree.origin)
        total = reduced_at(self._tree.position(at), (of(self._tree, body) for body in bodies))
        return self._frames.torsor(total, at, rf"\mathcal{{{letter}}}({'+'.join(names)}/0)")

    def _joint_between(self, first: str, second: str) -> Link:
        pair = {self._tree.solid(first).name, self._tree.solid(second).name}
        links = [link for link in self._tree.links if {link.joint.first, link.joint.second} == pair]
        if len(links) != 1:
            raise MechanismError(
                f"Il y a {len(links)} liaison(s) entre {first} et {second}, et il en faut une. "
                "Pour un engrenage, une courroie ou un roulement, voyez contact_actions()."
            )
        return links[0]
