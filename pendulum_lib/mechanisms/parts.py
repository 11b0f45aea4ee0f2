"""What a mechanism is declared with. Solid "0" is Galilean.

A position is three values, from a solid's origin and in its basis. An axis is "x", "-z" and so on, or three
values. Values are numbers or SymPy expressions, in SI units.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from ..mechanics.symbols import formula

Triple = tuple[sp.Expr, sp.Expr, sp.Expr]
Values = Sequence[sp.Expr | float]
ORIGIN = (0, 0, 0)
ZERO = sp.S.Zero


@dataclass(frozen=True)
class Joint:
    """`kind` is its French name. The second solid turns by `by` about `axis`, moves along it, or both."""

    kind: str
    first: str
    second: str
    point: str
    at: Triple
    axis: Triple
    by: sp.Expr
    to: Triple
    effort: sp.Expr = ZERO
    pitch: sp.Expr = ZERO
    radius: sp.Expr = ZERO
    normal: Triple = (ZERO, ZERO, ZERO)
    contact: str = ""

    @property
    def turns(self) -> bool:
        return self.kind != "glissière"

    @property
    def moves(self) -> bool:
        return self.kind != "encastrement"

    @property
    def actuator(self) -> str:
        """What its effort is called: only a bare symbol is taken for a motor or a jack."""
        names = ("moteur", "vérin") if self.effort.is_Symbol else ("couple", "force")
        return names[0] if self.turns else names[1]

    @property
    def label(self) -> str:
        return f"liaison {self.kind}" if self.kind != "roulement" else "roulement sans glissement"


@dataclass(frozen=True)
class Body:
    solid: str
    mass: sp.Expr
    center: Triple
    inertia: sp.ImmutableMatrix
    point: str


@dataclass(frozen=True)
class Mark:
    solid: str
    point: str
    at: Triple


@dataclass(frozen=True)
class Drive:
    """Two wheels that turn together: `kind` is "engrenage" or "courroie"."""

    kind: str
    first: str
    second: str
    point: str
    radii: tuple[sp.Expr, sp.Expr]
    shift: sp.Expr
    pressure_angle: sp.Expr = ZERO


@dataclass(frozen=True)
class Rolling:
    first: str
    second: str
    point: str
    radius: sp.Expr
    normal: Triple
    shift: sp.Expr


@dataclass(frozen=True)
class Reducer:
    driver: sp.Symbol
    driven: sp.Symbol
    ratio: sp.Expr


@dataclass(frozen=True)
class Spring:
    """A spring, a damper, or both. It acts `on` a coordinate, or between two points."""

    on: sp.Symbol | tuple[str, str]
    stiffness: sp.Expr = ZERO
    rest: sp.Expr = ZERO
    damping: sp.Expr = ZERO


@dataclass(frozen=True)
class Load:
    solid: str
    point: str
    force: Triple
    torque: Triple
    basis: str


Part = Joint | Body | Mark | Drive | Rolling | Reducer | Spring | Load


def pivot(
    first: str,
    second: str,
    point: str,
    at: Values = ORIGIN,
    axis: str | Values = "z",
    by: sp.Symbol | None = None,
    effort: sp.Expr | float = 0,
    to: Values = ORIGIN,
) -> Joint:
    """`second` turns by the angle `by`, and its origin is `point`. `effort` is a torque of `first` on it.

    A joint between two solids that other joints have placed closes a loop. `to` is then where `point` lies on
    `second`, and `by` may be left out.
    """
    return _joint("pivot", first, second, point, at, axis, by, to, effort=effort)


def slider(
    first: str,
    second: str,
    point: str,
    at: Values = ORIGIN,
    axis: str | Values = "x",
    by: sp.Symbol | None = None,
    effort: sp.Expr | float = 0,
    to: Values = ORIGIN,
) -> Joint:
    """`second` and its origin `point` move by the length `by`. `effort` is a force of `first` on it."""
    return _joint("glissière", first, second, point, at, axis, by, to, effort=effort)


def screw(
    first: str,
    second: str,
    point: str,
    at: Values = ORIGIN,
    axis: str | Values = "x",
    by: sp.Symbol | None = None,
    effort: sp.Expr | float = 0,
    to: Values = ORIGIN,
    *,
    pitch: sp.Expr | float,
) -> Joint:
    """A pivot that advances by `pitch` a turn: a positive one is right-handed."""
    return _joint("hélicoïdale", first, second, point, at, axis, by, to, effort=effort, pitch=_size(pitch))


def wheel(
    first: str,
    second: str,
    point: str,
    at: Values = ORIGIN,
    axis: str | Values = "z",
    by: sp.Symbol | None = None,
    effort: sp.Expr | float = 0,
    *,
    radius: sp.Expr | float,
    normal: str | Values = "y",
    contact: str = "I",
) -> Joint:
    """`second`, of centre `point`, rolls on a line of `first`. `normal` goes from `contact` to the centre."""
    more = {"radius": _size(radius), "normal": direction(normal), "contact": _name(contact)}
    if sp.simplify(sp.Matrix(more["normal"]).dot(direction(axis))) != 0:
        raise ValueError(f"La normale {normal} de la roue {second} n'est pas perpendiculaire à l'axe {axis}.")
    return _joint("roulement", first, second, point, at, axis, by, ORIGIN, effort=effort, **more)


def fixed(
    first: str,
    second: str,
    point: str,
    at: Values = ORIGIN,
    axis: str | Values = "z",
    angle: sp.Expr | float = 0,
) -> Joint:
    """`second` is fastened to `first`, turned by a constant `angle`: a slope, or a part with its own mass."""
    place = triple(at, f"La position de {point}")
    names = _name(first), _name(second), _name(point)
    return Joint("encastrement", *names, place, direction(axis), _value(angle), triple(ORIGIN, ""))


def body(
    solid: str,
    mass: sp.Expr | float = 0,
    center: Values = ORIGIN,
    inertia: sp.Matrix | None = None,
    point: str | None = None,
) -> Body:
    """The mass of a solid, and its matrix of inertia at its centre, which is G1 for solid "1"."""
    matrix = sp.zeros(3) if inertia is None else inertia
    if not (isinstance(matrix, sp.MatrixBase) and matrix.shape == (3, 3) and matrix.is_symmetric()):
        raise ValueError(f"L'inertie du solide {solid} vaut {inertia} : donnez inertia(A, B, C).")
    for amount in (_value(mass), *matrix.diagonal()):
        if amount.is_negative:
            raise ValueError(
                f"Le solide {solid} a une masse ou une inertie de {amount} : elles sont positives."
            )
    place = triple(center, f"Le centre du solide {solid}")
    return Body(_name(solid), _value(mass), place, sp.ImmutableMatrix(matrix), _name(point or f"G{solid}"))


def point(solid: str, name: str, at: Values) -> Mark:
    """Names a point of a solid."""
    return Mark(_name(solid), _name(name), triple(at, f"La position de {name}"))


def gear(
    first: str,
    second: str,
    point: str,
    radii: Values,
    shift: sp.Expr | float = 0,
    pressure_angle: sp.Expr | float = 0,
) -> Drive:
    """Two wheels on parallel pivots mesh at `point`, which is `shift` along the axis from the first's origin.

    Their axes are the sum of the `radii` apart, or the difference for a ring. An epicyclic train is two gears
    whose satellite has its pivot on the carrier. Only a `pressure_angle` gives the teeth a radial force.
    """
    names = _name(first), _name(second), _name(point)
    return Drive("engrenage", *names, _radii(radii), _value(shift), _value(pressure_angle))


def belt(first: str, second: str, radii: Values, shift: sp.Expr | float = 0) -> Drive:
    """A massless belt or chain that does not slip, around two wheels on parallel pivots."""
    return Drive("courroie", _name(first), _name(second), "", _radii(radii), _value(shift))


def rolling(
    first: str,
    second: str,
    point: str,
    radius: sp.Expr | float,
    normal: str | Values = "y",
    shift: sp.Expr | float = 0,
) -> Rolling:
    """A wheel that has its pivot already rolls on `first`, a road or a rack, at `point`.

    `normal`, in the basis of `first`, goes from `point` to the wheel's axis.
    """
    return Rolling(_name(first), _name(second), _name(point), _size(radius), direction(normal), _value(shift))


def reducer(driver: sp.Symbol, driven: sp.Symbol, ratio: sp.Expr | float) -> Reducer:
    """A transmission known only by its ratio, between two joints: driven = ratio × driver."""
    return Reducer(driver, driven, _size(ratio))


def spring(on: sp.Symbol | tuple[str, str], stiffness: sp.Expr | float, rest: sp.Expr | float = 0) -> Spring:
    """On a joint's coordinate, or between two named points. It pulls by stiffness × (length − rest)."""
    return Spring(on, stiffness=_value(stiffness), rest=_value(rest))


def damper(on: sp.Symbol | tuple[str, str], damping: sp.Expr | float) -> Spring:
    """Viscous friction, on a joint's coordinate or between two named points."""
    return Spring(on, damping=_value(damping))


def load(solid: str, point: str, force: Values = ORIGIN, torque: Values = ORIGIN, basis: str = "0") -> Load:
    """An outer force at a named point, and a torque, both given in the basis of the solid `basis`."""
    vectors = triple(force, f"La force en {point}"), triple(torque, f"Le couple sur {solid}")
    return Load(_name(solid), _name(point), *vectors, _name(basis))


def triple(values: Any, what: str) -> Triple:
    if isinstance(values, str) or not hasattr(values, "__len__") or len(values) != 3:
        raise TypeError(f"{what} vaut {values!r} : donnez trois composantes, comme (L, 0, 0).")
    x, y, z = map(_value, values)
    return x, y, z


def direction(axis: str | Values) -> Triple:
    """Of length 1."""
    if isinstance(axis, str):
        if axis.removeprefix("-") not in ("x", "y", "z"):
            raise ValueError(
                f"L'axe vaut « {axis} » : donnez x, y ou z, un opposé comme -z, ou trois valeurs."
            )
        axis = [(-1 if axis[0] == "-" else 1) * int(axis[-1] == letter) for letter in "xyz"]
    components = triple(axis, "L'axe")
    square = sp.Add(*(component**2 for component in components))
    length = sp.sqrt(square if square.is_number else sp.trigsimp(square))
    if length.is_zero:
        raise ValueError(f"L'axe vaut {axis} : donnez un vecteur non nul.")
    return triple([component / length for component in components], "")


def _joint(
    kind: str, first: str, second: str, point: str, at: Any, axis: Any, by: Any, to: Any, **more: Any
) -> Joint:
    if by is None:
        by = sp.Symbol(f"{'lambda' if kind == 'glissière' else 'theta'}{second}{first}")
    if not isinstance(by, sp.Symbol) or by.name == "t" or by.name.endswith(("_dot", "_ddot")):
        raise TypeError(
            f'La coordonnée en {point} vaut {by!r} : donnez un symbole, comme sp.Symbol("theta").'
        )
    more["effort"] = _value(0 if more["effort"] is None else more["effort"])
    at, to = (triple(place, f"La position de {point}") for place in (at, to))
    return Joint(kind, _name(first), _name(second), _name(point), at, direction(axis), by, to, **more)


def _name(name: Any) -> str:
    if not (isinstance(name, str) and name.isalnum()):
        raise TypeError(
            f'Le nom {name!r} ne convient pas : donnez des lettres ou des chiffres, comme "1" ou "A".'
        )
    return name


def _value(value: Any) -> sp.Expr:
    value = formula(value)
    if not isinstance(value, sp.Expr) or value.is_Matrix or (value.is_number and not value.is_real):
        raise ValueError(f"La valeur {value} ne convient pas : donnez un nombre réel fini, ou une formule.")
    return ZERO if value.is_zero else value


def _size(value: Any) -> sp.Expr:
    if _value(value).is_zero:
        raise ValueError("Un rayon, un pas ou un rapport vaut 0 : donnez une valeur non nulle.")
    return _value(value)


def _radii(radii: Any) -> tuple[sp.Expr, sp.Expr]:
    if not isinstance(radii, tuple | list) or len(radii) != 2 or any(_value(r).is_negative for r in radii):
        raise ValueError(f"Les rayons valent {radii!r} : donnez-en deux, positifs, comme (R1, R2).")
    return _size(radii[0]), _size(radii[1])
