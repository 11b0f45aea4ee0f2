"""The engine's vectors as those of `sympy.physics.vector`, which `mechanics` and its users work with."""

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame, Vector

from ..mechanics import Galilean, Torsor
from ..mechanics.arranging import arranged
from ._tree import Tree
from ._vectors import Basis, Mixed, Screw


class Frames:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.galilean = tree, Galilean(*tree.coordinates)
        self._frames = {tree.ground.basis.name: self.galilean.basis}
        self._points: dict[str, Point] = {}

    def frame(self, basis: Basis) -> ReferenceFrame:
        if basis.parent and basis.name not in self._frames:
            axis = getattr(self.frame(basis.parent), "xyz"[basis.axis])
            self._frames[basis.name] = self.galilean.turned(basis.name, basis.angle, axis)
        return self._frames[basis.name]

    def of_solid(self, name: str) -> ReferenceFrame:
        """A solid that slides has the vectors of the one before it, under its own names."""
        frame = self.frame(self.tree.solid(name).basis)
        if name not in self._frames:
            self._frames[name] = self.galilean.turned(name, sp.S.Zero, frame.x)
        return self._frames[name]

    def point(self, name: str) -> Point:
        if name not in self._points:
            self._points[name] = self.galilean.O.locatenew(name, self.vector(self.tree.position(name)))
        return self._points[name]

    def vector(self, mixed: Mixed, *preferred: Basis) -> Vector:
        """In one basis if one holds all its unit vectors, so that x2, y2, z1 reads x2, y2, z2."""
        bases = [*preferred, *(link.basis for link in self.tree.solids.values())]
        common = next((basis for basis in bases if all(unit in basis.units for unit in mixed.terms)), None)
        columns: dict[Basis, list[sp.Expr]] = {}
        for unit, component in mixed:
            columns.setdefault(common or unit.basis, [sp.S.Zero] * 3)[unit.axis] = arranged(component)
        return Vector([(sp.ImmutableMatrix(column), self.frame(basis)) for basis, column in columns.items()])

    def torsor(self, screw: Screw, point: str, name: str = "") -> Torsor:
        moment = screw.moment_at(self.tree.position(point))
        return Torsor(self.vector(screw.resultant), self.vector(moment), self.point(point), name)

    def mixed(self, vector: Vector) -> Mixed:
        """The other way."""
        if not isinstance(vector, Vector) or any(f not in self._frames.values() for _, f in vector.args):
            raise TypeError(
                f'{vector} n\'est pas un vecteur de ce mécanisme : donnez par exemple .basis("1").z.'
            )
        bases = {basis.name: basis for link in self.tree.links for basis in link.basis.line}
        bases |= {name: link.basis for name, link in self.tree.solids.items()}
        names = {frame: name for name, frame in self._frames.items()}
        return Mixed.sum(bases[names[frame]].vector(components) for components, frame in vector.args)
