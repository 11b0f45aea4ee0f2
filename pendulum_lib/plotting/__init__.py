"""Curves in the book's style, from NumPy alone: they work in a page as in a notebook."""

from ._chart import Chart, plot, stacked

__all__ = ["Chart", "plot", "stacked"]
