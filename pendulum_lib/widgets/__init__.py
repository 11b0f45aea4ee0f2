"""The player: one widget for every system, live in JupyterLab and on the static site."""

from ._player import Player, play
from ._still import draw

__all__ = ["Player", "draw", "play"]
