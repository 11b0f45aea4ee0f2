"""Closed planar chains."""

from ...mechanisms import damper, load, pivot, slider, spring
from ._parts import L2, L3, Y_UP, Cm, F, Fr, H, L, R, Variant, d, f, k, lam, mass, mu, phi, psi, rotor, theta

CRANK = pivot("0", "1", "O", by=theta, effort=Cm)

LOOPS = (
    Variant(
        "scie",
        2,
        "Scie sauteuse",
        "Le maneton de la manivelle 1 porte le coulisseau 2, qui glisse dans la rainure du porte-lame 3.",
        [
            CRANK,
            slider("0", "3", "B", by=lam),
            slider("3", "2", "A", axis="y", by=mu),
            pivot("1", "2", "A", (R, 0, 0)),
            rotor("1"),
            mass("3"),
            load("3", "B", (-Fr, 0, 0)),
        ],
    ),
    Variant(
        "table-vibrante",
        2,
        "Table vibrante",
        "La manivelle 1 soulève la table 3 par le coulisseau 2, qui glisse dans une rainure horizontale.",
        [
            CRANK,
            slider("0", "3", "B", axis="y", by=lam),
            slider("3", "2", "A", by=mu),
            pivot("1", "2", "A", (R, 0, 0)),
            rotor("1"),
            mass("2"),
            mass("3"),
        ],
        Y_UP,
    ),
    Variant(
        "compresseur",
        3,
        "Compresseur",
        "Le vilebrequin 1 pousse le piston 3 par la bielle 2, de masse négligeable.",
        [
            CRANK,
            slider("0", "3", "B", by=lam),
            pivot("3", "2", "B", by=phi),
            pivot("1", "2", "A", (R, 0, 0), to=(-L, 0, 0)),
            rotor("1"),
            mass("3"),
            load("3", "B", (-F, 0, 0)),
        ],
    ),
    Variant(
        "presse",
        3,
        "Presse à excentrique",
        "L'excentrique 1 mène le coulisseau vertical 3, désaxé de $d$, par la bielle 2, de masse "
        "négligeable.",
        [
            CRANK,
            slider("0", "3", "B", (d, 0, 0), "y", lam),
            pivot("3", "2", "B", by=phi),
            pivot("1", "2", "A", (R, 0, 0), to=(0, -L, 0)),
            rotor("1"),
            mass("3"),
        ],
        Y_UP,
        sizes={R: 1.1, L: 3, d: 1.3, theta: 0.6, lam: 3.6},
    ),
    Variant(
        "coulisse",
        3,
        "Barrière à coulisse",
        "Le coulisseau 2 de la manivelle 1 glisse le long de la lisse 3, qu'il fait pivoter.",
        [
            CRANK,
            pivot("0", "3", "B", (0, -H, 0), by=phi),
            slider("3", "2", "A", by=lam),
            pivot("1", "2", "A", (R, 0, 0)),
            rotor("1"),
            rotor("3"),
            spring(phi, k),
        ],
    ),
    Variant(
        "essuie-glace",
        3,
        "Essuie-glace",
        "La manivelle 1 fait osciller le balai 3 par la bielle 2, de masse négligeable.",
        [
            CRANK,
            pivot("0", "3", "C", (L, 0, 0), by=psi),
            pivot("3", "2", "B", (L3, 0, 0), by=phi),
            pivot("1", "2", "A", (R, 0, 0), to=(-L2, 0, 0)),
            rotor("1"),
            rotor("3"),
            damper(psi, f),
        ],
        sizes={R: 1, L: 3, L2: 3, L3: 2, theta: 1.9, psi: 1.8},
    ),
    Variant(
        "porte",
        2,
        "Porte de garage",
        "Le panneau 2 est guidé par le chariot horizontal 1 et le galet vertical 3, tous deux sans masse.",
        [
            slider("0", "1", "A", by=lam),
            pivot("1", "2", "A", by=theta, effort=Cm),
            slider("0", "3", "B", axis="y", by=mu),
            pivot("2", "3", "B", (2 * L, 0, 0)),
            rotor("2", center=(L, 0, 0)),
        ],
        Y_UP,
    ),
    Variant(
        "poussoir",
        2,
        "Poussoir à levier",
        "Le levier 1 pousse la tige 3, guidée à la distance $d$ de son axe, par le coulisseau 2.",
        [
            CRANK,
            slider("1", "2", "A", by=mu),
            slider("0", "3", "B", (d, 0, 0), "y", lam),
            pivot("2", "3", "A"),
            rotor("1"),
            mass("3"),
        ],
        Y_UP,
    ),
)
