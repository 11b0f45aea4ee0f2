"""The player: one widget for every system, live in JupyterLab and on the static site."""

from ._player import Player, play

__all__ = ["Player", "play"]
