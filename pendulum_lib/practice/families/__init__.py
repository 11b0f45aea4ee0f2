"""The mechanisms of the bank. Add a variant at the end of its family: no id then changes."""

from typing import NamedTuple

from ._composites import COMPOSITES
from ._drives import BELTS_AND_RACKS, SCREWS
from ._gears import EPICYCLIC, GEARS
from ._loops import LOOPS
from ._one_joint import ROTATIONS, TRANSLATIONS
from ._parts import Variant
from ._pivot_and_slider import PIVOT_THEN_SLIDER, SLIDER_THEN_PIVOT
from ._spatial_arms import THREE_JOINTS, TURRETS
from ._two_pivots import TWO_PIVOTS
from ._wheels import VEHICLES, WHEELS

__all__ = ["FAMILIES", "Family", "Variant"]


class Family(NamedTuple):
    title: str
    variants: tuple[Variant, ...]


# A key enters the ids of the family's exercises, and never changes.
FAMILIES = {
    "t": Family("Translations (T, TT)", TRANSLATIONS),
    "r": Family("Rotation autour d'un axe fixe (R)", ROTATIONS),
    "rr": Family("Deux pivots parallèles (RR)", TWO_PIVOTS),
    "rt": Family("Pivot, puis glissière (RT)", PIVOT_THEN_SLIDER),
    "tr": Family("Glissière, puis pivot (TR)", SLIDER_THEN_PIVOT),
    "rr3d": Family("Deux pivots croisés (RR en 3D)", TURRETS),
    "bras": Family("Bras à trois axes", THREE_JOINTS),
    "roue": Family("Roulement sans glissement", WHEELS),
    "vehicule": Family("Véhicules", VEHICLES),
    "train": Family("Engrenages à axes fixes", GEARS),
    "epi": Family("Trains épicycloïdaux", EPICYCLIC),
    "vis": Family("Vis et écrou", SCREWS),
    "cremaillere": Family("Courroies, crémaillères et treuils", BELTS_AND_RACKS),
    "boucle": Family("Chaînes fermées", LOOPS),
    "solide": Family("Solides composés", COMPOSITES),
}
