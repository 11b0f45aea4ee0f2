"""Random trees of solids, and their inverse dynamics by the recursion of Newton and Euler, in NumPy."""

from dataclasses import dataclass

import numpy as np
import sympy as sp
from scipy.spatial.transform import Rotation

from pendulum_lib.mechanics import dot
from pendulum_lib.mechanisms import Mechanism, body, pivot, screw, slider, wheel

AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "-x": (-1, 0, 0), "-y": (0, -1, 0), "-z": (0, 0, -1)}


@dataclass
class Piece:
    parent: int
    kind: str
    at: np.ndarray
    axis: str | tuple
    size: float  # a pitch or a radius
    normal: np.ndarray
    mass: float
    center: np.ndarray
    inertia: np.ndarray

    @property
    def direction(self):
        vector = np.array(AXES.get(self.axis, self.axis), dtype=float)
        return vector / np.linalg.norm(vector)

    @property
    def twist(self):
        """Its rotation, and the velocity of its origin, for a unit rate."""
        u = self.direction
        slide = {
            "slider": u,
            "screw": u * self.size / (2 * np.pi),
            "wheel": self.size * np.cross(u, self.normal),
        }
        return u * (self.kind != "slider"), slide.get(self.kind, np.zeros(3))


class RandomTree:
    def __init__(self, seed, count, kinds=("pivot", "pivot", "slider", "screw", "wheel"), slanting=False):
        self.random = random = np.random.default_rng(seed)
        self.gravity = random.uniform(-10, 10, 3).round(2)
        self.pieces = [self._piece(i, kinds, slanting and i == count // 2) for i in range(count)]
        self.coordinates = sp.symbols(f"q1:{count + 1}")
        self.q, self.v, self.a = random.uniform(-2, 2, (3, count))
        symbols = [*self.coordinates, *map(dot, self.coordinates), *(dot(dot(q)) for q in self.coordinates)]
        self.state = dict(zip(symbols, [*self.q, *self.v, *self.a], strict=True))

    def _piece(self, index, kinds, slanting):
        random = self.random
        axis = (1, -2, 2) if slanting else str(random.choice(list(AXES)))
        kind = str(random.choice(["pivot", "slider"] if slanting else kinds))
        at, center = (random.uniform(-1, 1, (2, 3)) * (random.random((2, 3)) < 0.7)).round(2)
        cloud = random.uniform(-1, 1, (4, 3)).round(1)
        inertia = (np.sum(cloud**2) * np.eye(3) - cloud.T @ cloud).round(2)
        normal = np.roll(AXES.get(axis, (0, 0, 0)), random.integers(1, 3))
        size, mass = random.uniform(0.2, 3, 2).round(2)
        return Piece(
            int(random.integers(max(0, index - 1), index + 1)),
            kind,
            at,
            axis,
            size,
            normal,
            mass,
            center,
            inertia,
        )

    def parts(self):
        for i, (piece, q) in enumerate(zip(self.pieces, self.coordinates, strict=True), 1):
            make, more = {
                "pivot": (pivot, {}),
                "slider": (slider, {}),
                "screw": (screw, {"pitch": piece.size}),
                "wheel": (wheel, {"radius": piece.size, "normal": piece.normal, "contact": f"I{i}"}),
            }[piece.kind]
            yield make(str(piece.parent), str(i), f"P{i}", at=piece.at, axis=piece.axis, by=q, **more)
            yield body(str(i), piece.mass, center=piece.center, inertia=sp.Matrix(piece.inertia))

    def mechanism(self):
        return Mechanism("Arbre", *self.parts(), gravity=self.gravity)

    def number(self, value):
        return np.array(sp.sympify(value).xreplace(self.state).evalf(), dtype=float).squeeze()

    def newton_euler(self):
        """For each solid: its motion, what its joint and actuator exert at its origin, and the effort."""
        zero = np.zeros(3)
        frames, solids = [(zero, np.eye(3), zero, zero, zero, zero)], []
        for piece, q, v, a in zip(self.pieces, self.q, self.v, self.a, strict=True):
            origin, R, w, alpha, velocity, gamma = frames[piece.parent]
            spin, slide = (R @ vector for vector in piece.twist)
            arm = R @ piece.at + q * slide
            velocity = velocity + np.cross(w, arm) + v * slide
            gamma = gamma + np.cross(alpha, arm) + np.cross(w, np.cross(w, arm) + 2 * v * slide) + a * slide
            w, alpha = w + v * spin, alpha + a * spin + np.cross(w, v * spin)
            R = Rotation.from_rotvec(q * spin).as_matrix() @ R
            frames.append((origin + arm, R, w, alpha, velocity, gamma))
            c, inertia = R @ piece.center, R @ piece.inertia @ R.T
            speed, acceleration = (
                velocity + np.cross(w, c),
                gamma + np.cross(alpha, c) + np.cross(w, np.cross(w, c)),
            )
            force = piece.mass * (acceleration - self.gravity)
            solids.append(
                {
                    "origin": origin + arm,
                    "twist": (spin, slide),
                    "rotation": w,
                    "velocity": speed,
                    "acceleration": acceleration,
                    "energy": (piece.mass * speed @ speed + w @ inertia @ w) / 2,
                    "force": force,
                    "moment": inertia @ alpha + np.cross(w, inertia @ w) + np.cross(c, force),
                }
            )
        for piece, solid in zip(self.pieces[::-1], solids[::-1], strict=True):
            solid["effort"] = solid["twist"][0] @ solid["moment"] + solid["twist"][1] @ solid["force"]
            if piece.parent:
                parent = solids[piece.parent - 1]
                parent["force"] = parent["force"] + solid["force"]
                parent["moment"] += solid["moment"] + np.cross(
                    solid["origin"] - parent["origin"], solid["force"]
                )
        return solids
