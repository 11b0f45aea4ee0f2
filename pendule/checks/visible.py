"""What the visible tests are written with.

Students do not have this package, so the lines from « Outils des tests » to `TESTS_REUSSIS` are copied to
the top of each assignment's `outils` cell. After a change, run `python tests/support/assignments.py`.
"""

# ruff: noqa: ANN001, ANN002, ANN201
# mypy: allow-untyped-defs

# Outils des tests : exécutez cette cellule, il n'est pas nécessaire de la lire.
from contextlib import redirect_stderr
from io import StringIO

import numpy as np


def evaluer(fonction, *arguments, forme=()):
    """Appelle une de vos fonctions et contrôle la nature de son résultat."""
    copies = [x.copy() if isinstance(x, (list, np.ndarray)) else x for x in arguments]
    with redirect_stderr(StringIO()):  # un simple avertissement ne doit pas coûter de points
        resultat = fonction(*copies)
    assert resultat is not None, "Votre fonction ne renvoie rien : manque-t-il un return ?"
    attendu = f"un tableau de forme {forme}" if forme else "un nombre seul"
    try:
        valeur = np.array(resultat)
    except ValueError:
        raise AssertionError(f"On attend {attendu}, pas des lignes de tailles inégales.") from None
    assert valeur.dtype.kind in "iuf", "Le résultat doit être fait de nombres réels."
    assert valeur.shape == forme, f"On attend {attendu} ; votre résultat a la forme {valeur.shape}."
    assert np.isfinite(valeur).all(), "Le résultat contient NaN ou l'infini : revoyez racines et quotients."
    return valeur.astype(float)


def proches(a, b, tolerance=1e-6):
    """Indique si a et b sont égaux, aux arrondis près."""
    return bool(np.all(np.abs(a - b) <= tolerance * (1 + np.abs(b))))


TESTS_REUSSIS = "Tests visibles réussis."
