"""Where a motion has got to, and how well that is known."""

from typing import TYPE_CHECKING

import numpy as np

from .. import french
from ._regime import Regime
from ._run import SimulationError
from ._stepping import Sizes
from .codegen import Array
from .program import ModeProgram
from .tuning import FINEST, FIXED_RUNAWAY, INSTANT, ROOT_AHEAD, RUNAWAY, SMALLEST, TOLERANCE

if TYPE_CHECKING:
    from ._system import System


def fault_at(code: ModeProgram, t: float, y: Array, p: Array) -> str:
    """What is wrong with the first implicit solve that fails there, if one does."""
    verdicts = zip(code.implicit, code.verdicts(t, y, p), strict=True)
    return next((solve.faults[int(verdict) - 1] for solve, verdict in verdicts if verdict), "")


class Position:
    """The state `y` at the time `t`, in a mode and a regime. `fixed` tells whether the step is."""

    def __init__(self, system: "System", fixed: bool) -> None:
        self.system, self.fixed = system, fixed
        self.t, self.y = 0.0, system.program.initial(system._vector)
        self.scale = np.array([state.scale for state in system.states], dtype=float)
        self.size = SMALLEST * self.scale
        starts = np.flatnonzero(system.program.starts(system._vector))
        if not starts.size:
            raise SimulationError(f"Aucun mode de {system.name} ne convient à t = 0 : revoyez les starts_if.")
        self.enter(int(starts[0]))
        # A state that starts at zero says nothing of its size: the other states and the rates do.
        self.usual = self.scale * np.nanmax(abs(np.array([self.y, self.rates()])) / self.scale, initial=1.0)
        self.reach(0.0, self.y)

    def enter(self, mode: int) -> None:
        """Take a mode as written: no branch is chosen yet, and no norm has a width."""
        self.mode, self.code = mode, self.system.program.modes[mode]
        p = np.append(self.system._vector, np.zeros(len(self.code.norms)))
        self.regime = self.as_written = Regime(self.code, p)
        self.chosen_at = self.t  # when the regime was chosen
        self.passes: dict[int, tuple[float, float]] = {}  # when each surface was last crossed, and how fast

    def reach(self, t: float, y: Array) -> None:
        """Move there. Errors are measured against the size that each state has had, whatever its unit."""
        self.check(t, y, FIXED_RUNAWAY if self.fixed else RUNAWAY)
        self.t, self.y, self.size = t, y, np.maximum(self.size, np.minimum(abs(y), self.scale))

    @property
    def field(self) -> Regime:
        """The equations that the steps follow."""
        return self.as_written if self.fixed else self.regime

    @property
    def sizes(self) -> Sizes:
        # What is left of a speed that sticks tells the friction, however small it is.
        return Sizes(self.size, self.scale, FINEST if self.regime.sticks else TOLERANCE)

    def rates(self) -> Array:
        return self.field.rates(self.t, self.y)

    def slopes(self, rates: Array) -> Array:
        """How fast the guards and the surfaces change, if the state does at these rates."""
        return self.regime.slopes(self.t, self.y, 1, rates)

    def noise(self) -> Array:
        """What rounding leaves uncertain in the rates."""
        return self.regime.noise(self.t, self.y, self.regime.rates(self.t, self.y))

    def doubt(self) -> Array:
        """What is uncertain in the state. One that friction has held at zero has no size to go by."""
        return TOLERANCE * self.size + (INSTANT * self.t * self.noise() if self.regime.clings else 0)

    def blur(self) -> Array:
        """What is uncertain in the guards and the surfaces."""
        return self.regime.blur(self.t, self.y, self.doubt())

    def check_roots(self, ahead: float = 0.0) -> None:
        """Refuse an implicit solve that has no root, or several, now or so many seconds later."""
        if not self.code.implicit:
            return
        # A tank that has emptied may be an error under zero.
        y = np.where(abs(self.y) < TOLERANCE * self.size, 0, self.y)
        rates = np.nan_to_num(self.rates())
        later, sooner, now = (
            fault_at(self.code, self.t + h, y + h * rates, self.system._vector)
            for h in (ahead + ROOT_AHEAD * self.t, ahead, 0)
        )
        if now or (ahead and (later or sooner)):
            raise SimulationError(f"À t = {french.number(self.t, 's')}, {later or sooner or now}")

    def check(self, t: float, y: Array, growth: float) -> None:
        """Refuse a state that has grown more than so many times."""
        sound = abs(y) <= np.minimum(growth * self.usual, np.finfo(float).max)
        if not sound.all():
            index = int(np.argmin(sound))
            state = self.system.states[index]
            remedy = "réduisez step ou changez de méthode" if self.fixed else "vérifiez les paramètres"
            raise SimulationError(
                f"Le calcul diverge : à t = {french.number(t, 's')}, {state.name} vaut "
                f"{french.number(y[index], state.unit, digits=3)}. Pour y remédier, {remedy}."
            )
