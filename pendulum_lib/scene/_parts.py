"""The parts of a plane mechanism, as a textbook draws them."""

from collections.abc import Sequence

import sympy as sp

from ._shapes import Disc, Drawing, Label, Path, Point, left_of, point, polar, u, unit


def ground(start: Point, end: Point, hatches: int = 16) -> Drawing:
    """A fixed surface, hatched on the right-hand side when going from `start` to `end`. It spills."""
    a, b = point(start), point(end)
    pitch = (b - a) / hatches
    foot = a + pitch + u * (b - a - pitch)
    return (
        Path([foot, foot - pitch - left_of(pitch), foot], hatches, width=1, color="muted", spills=True),
        Path([a, b], width=2, spills=True),
    )


def pivot(at: Point, color: str = "ink") -> Drawing:
    """A pin joint seen along its axis."""
    return Disc(at, pixels=4.5, fill=0, width=2, color=color)


def fixed_pivot(at: Point, size: sp.Expr, towards: sp.Expr = sp.pi / 2) -> Drawing:
    """The bracket that holds a pin at `at` to the ground, which lies in the direction `towards`."""
    depth = polar(size, towards)
    foot, across = point(at) + depth, left_of(depth)
    return (
        Path([at, foot + across * 0.6, foot - across * 0.6], fill=0.2, color="muted"),
        ground(foot - across * 1.5, foot + across * 1.5, hatches=8),
    )


def rod(start: Point, end: Point, color: str = "solid1", width: float = 5) -> Drawing:
    """A slender bar."""
    return Path([start, end], width=width, color=color)


def ball(center: Point, radius: sp.Expr, color: str = "solid1") -> Drawing:
    """A lumped mass."""
    return Disc(center, radius, fill=0.45, width=2, color=color)


def body(outline: Sequence[Point], at: Point = (0, 0), angle: sp.Expr = 0, color: str = "solid1") -> Drawing:
    """A rigid outline given in its own axes, turned by `angle` and moved to `at`."""
    turn = sp.rot_ccw_axis3(angle)
    return Path([point(at) + turn * point(corner) for corner in outline], fill=0.3, width=2, color=color)


def block(center: Point, width: sp.Expr, height: sp.Expr, name: str = "", color: str = "solid1") -> Drawing:
    """A rectangular body, with its `name`, in LaTeX, in the middle."""
    outline = [(x * width / 2, y * height / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return body(outline, center, color=color), Label(center, f"${name}$", color=color) if name else ()


def pulley(center: Point, radius: sp.Expr, angle: sp.Expr = 0, color: str = "solid1") -> Drawing:
    """A pulley or a drum on its pin, with three spokes that show its `angle`."""
    spoke_end = point(center) + polar(radius, angle + 4 * sp.pi / 3 * u)
    return (
        Disc(center, radius, fill=0.35, width=2, color=color),
        Path([center, spoke_end, center], samples=3, width=2, color=color),
        pivot(center),
    )


def wheel(center: Point, radius: sp.Expr, angle: sp.Expr = 0, color: str = "ink") -> Drawing:
    """A tyre on a five-spoked rim, turned by `angle`."""
    rim = 0.68 * radius
    spoke_end = point(center) + polar(rim, angle + u * 8 * sp.pi / 5)
    return (
        Disc(center, radius, fill=0.75, color=color),
        Disc(center, rim, fill=0.08, color=color),
        Path([center, spoke_end, center], samples=5, width=2, color=color),
        Disc(center, 0.14 * radius, color=color),
    )


def gear(
    center: Point, radius: sp.Expr, teeth: sp.Expr, angle: sp.Expr = 0, color: str = "solid1"
) -> Drawing:
    """A toothed wheel of this pitch `radius`, with a tooth in the direction `angle`. Up to 120 teeth."""
    around = 2 * sp.pi * u
    outline = polar(radius * (1 + 1.6 * sp.tanh(2 * sp.cos(teeth * around)) / teeth), angle + around)
    # A canvas draws a line of one pixel several times faster than a wider one.
    return Path([point(center) + outline], samples=961, width=1, fill=0.3, color=color)


def rack(start: Point, end: Point, teeth: int, color: str = "solid2") -> Drawing:
    """A bar with teeth on the left of its pitch line, from `start` to `end`. Each end is in a hollow."""
    a, b = point(start), point(end)
    across = left_of(b - a) / teeth
    profile = a + u * (b - a) - across * 0.8 / sp.pi * sp.tanh(2 * sp.cos(2 * sp.pi * teeth * u))
    back = [a - across / 4, a - across, b - across, b - across / 4]
    return (
        Path([profile], samples=12 * teeth + 1, width=1, fill=0.3, color=color),
        Path(back, width=1, fill=0.3, color=color),
    )


def spring(start: Point, end: Point, width: sp.Expr, coils: int = 7, color: str = "ink") -> Drawing:
    """A zigzag between two short straight ends."""
    a, b = point(start), point(end)
    across = left_of(unit(b - a)) * width / 2
    along = a + (b - a) * (0.12 + 0.76 * u)
    zigzag = Path([along + across * sp.sin(2 * sp.pi * coils * u)], 4 * coils + 1, color=color)
    return zigzag, Path([a, along.subs(u, 0)], color=color), Path([along.subs(u, 1), b], color=color)


def damper(start: Point, end: Point, width: sp.Expr, length: sp.Expr, color: str = "ink") -> Drawing:
    """A dashpot whose rigid cylinder and piston rod suit a distance of about `length` between its ends."""
    a, b = point(start), point(end)
    along = unit(b - a) * length
    across = left_of(unit(b - a)) * width / 2
    bottom, mouth, piston = a + 0.2 * along, a + 0.7 * along, b - 0.55 * along
    return (
        Path([a, bottom], color=color),
        Path([mouth + across, bottom + across, bottom - across, mouth - across], color=color),
        Path([piston + 0.7 * across, piston - 0.7 * across], width=3, color=color),
        Path([piston, b], color=color),
    )
