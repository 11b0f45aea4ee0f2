"""The symbols of the joints, after NF EN ISO 3952: a sleeve of one solid around a shaft of the other."""

from dataclasses import dataclass

import numpy as np

from ...mechanisms.parts import Joint
from ._lens import Lens
from ._page import Page, circle, heading

HALF, RADIUS, STOP = 15, 7.5, 20  # pixels: half a sleeve's length, its radius, and where a pivot's stops are


@dataclass(frozen=True, eq=False)
class Seat:
    """Where a symbol lies, in pixels but in space. The shaft runs between its `ends`.

    `across` has two unit vectors at right angles to the axis.
    """

    joint: Joint
    center: np.ndarray
    axis: np.ndarray
    across: np.ndarray
    outer: str
    inner: str
    ends: tuple[np.ndarray, np.ndarray]
    radius: float = RADIUS


def across(axis: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """As near to the vectors of `basis` as the axis allows."""
    near = basis[:, (abs(axis @ basis).argmax() + 1) % 3]
    first = near - axis * (near @ axis)
    first /= np.linalg.norm(first)
    return np.array([first, np.cross(axis, first)])


def ring(
    center: np.ndarray, plane: np.ndarray, radius: float, angles: np.ndarray | None = None
) -> np.ndarray:
    if angles is None:
        angles = np.linspace(0, 2 * np.pi, 13 + 4 * int(radius**0.5))
    return center + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ plane


def draw(page: Page, lens: Lens, seat: Seat, outer: str, inner: str) -> None:
    """`outer` and `inner` are colours."""
    joint, center = seat.joint, complex(lens(seat.center))
    if lens.is_end_on(seat.axis):
        page.shape(circle(center, seat.radius), inner)
        return
    axis = seat.axis * (1 if seat.axis @ lens.screen[2] >= 0 else -1)
    far, near = sorted(seat.ends, key=lambda end: end @ axis)
    half = HALF if joint.turns else HALF + 4
    along, side = complex(lens(axis)), 1j * heading(complex(lens(axis)))
    if joint.kind == "pivot":
        page.line([center - STOP * along + k * 6.5 * side for k in (1, -1)], inner)
    page.line(lens(np.array([far, seat.center])), inner)
    if lens.is_flat:
        page.shape(
            [center + x * half * along + y * 8 * side for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))], outer
        )
    else:
        (_cylinder if joint.turns else _prism)(page, lens, seat, axis * half, outer)
    is_through = joint.kind == "pivot" and lens.is_flat
    page.line([center + along * (-half if is_through else half), complex(lens(near))], inner)
    if joint.kind == "pivot":
        page.line([center + STOP * along + k * 6.5 * side for k in (1, -1)], inner)
    elif joint.turns:
        thread = np.linspace(-1, 1, 25)
        hand = -1 if joint.pitch.could_extract_minus_sign() else 1
        page.line(
            center + (half - 2) * thread * along + 5 * hand * np.sin(2 * np.pi * thread) * side, inner, 1.4
        )


def _cylinder(page: Page, lens: Lens, seat: Seat, half: np.ndarray, color: str) -> None:
    edge = np.cross(half, lens.screen[2])
    edge /= np.linalg.norm(edge)
    plane = np.array([edge, np.cross(edge, half) / np.linalg.norm(half)])
    turn = np.linspace(0, np.pi, 9)
    far, near = ring(seat.center - half, plane, 8.5, turn), ring(seat.center + half, plane, 8.5, turn + np.pi)
    page.shape(lens(np.concatenate([far, near])), color, 1.7, 0.1)
    page.line(lens(ring(seat.center + half, plane, 8.5, turn)), color, 1.7)


def _prism(page: Page, lens: Lens, seat: Seat, half: np.ndarray, color: str) -> None:
    square = ring(seat.center, seat.across, 11.5, np.pi / 4 + np.pi / 2 * np.arange(4))
    for a, b in zip(square, np.roll(square, 1, axis=0), strict=True):
        if (a + b - 2 * seat.center) @ lens.screen[2] > 0:
            page.shape(lens(np.array([a - half, b - half, b + half, a + half])), color, 1.7, 0.1)
    face = lens(square + half)
    page.shape(face, color, 1.7)
    page.line(face[[0, 2, 3, 1]], color, 1)
