"""The vocabulary of scenes and plots: plain data, whose coordinates are SymPy expressions."""

from ._annotations import angle, basis, dimension, vector
from ._parts import ball, body, damper, fixed_pivot, gear, ground, pivot, rod, spring, wheel
from ._shapes import Disc, Drawing, Label, Path, Point, Shape, Surface, Trace, group, point, polar, u
from ._solids import box, cone, cylinder, revolved, sphere
from ._surveys import Section, Survey, TimeMap
from ._view import Axis, Camera, Handle, Layer, Once, Plot, Scene, View, pointer, time_plot

__all__ = [
    "Axis",
    "Camera",
    "Disc",
    "Drawing",
    "Handle",
    "Label",
    "Layer",
    "Once",
    "Path",
    "Plot",
    "Point",
    "Scene",
    "Section",
    "Shape",
    "Surface",
    "Survey",
    "TimeMap",
    "Trace",
    "View",
    "angle",
    "ball",
    "basis",
    "body",
    "box",
    "cone",
    "cylinder",
    "damper",
    "dimension",
    "fixed_pivot",
    "gear",
    "ground",
    "group",
    "pivot",
    "point",
    "pointer",
    "polar",
    "revolved",
    "rod",
    "sphere",
    "spring",
    "time_plot",
    "u",
    "vector",
    "wheel",
]
