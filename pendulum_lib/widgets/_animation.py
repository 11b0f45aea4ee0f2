"""The player as the HTML that the site brings to life."""

from collections.abc import Collection
from dataclasses import dataclass

from ..scene import View
from ..simulation import System
from ._drawings import Data
from .bundle import json_script

DEFAULT_STEP = 0.01


@dataclass(frozen=True, repr=False, eq=False)
class Animation:
    system: System
    view: View
    _spec: Data

    def mount(self, still: str = "") -> str:
        name = self._spec["name"]
        return f'<div class="pl-player" id="{name}" data-player="{name}">{self.script}{still}</div>'

    @property
    def data(self) -> Data:
        """All that the player needs, for a script that mounts it."""
        return self._spec

    @property
    def spec(self) -> Data:
        """All that the player needs, as JSON data."""
        return self._spec

    @property
    def script(self) -> str:
        """The element that holds all that the player needs."""
        return json_script(self._spec)

    def __repr__(self) -> str:
        return f"<Animation : {self.system.title}>"

    def _repr_html_(self) -> str:
        return self.mount()


def refuse_reserved(system: System, names: Collection[str]) -> None:
    for parameter in system.values:
        if parameter in names:
            raise ValueError(f"Le widget se réserve le nom « {parameter} » : renommez ce paramètre.")
