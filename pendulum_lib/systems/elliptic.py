"""The complete elliptic integral K in elementary functions, so that a browser can evaluate it too."""

import sympy as sp

# Each step halves the exponent of a small modulus, then doubles the correct digits: enough down to 1e-150.
STEPS = 12


def elliptic_k(name: sp.Symbol, complement: sp.Expr) -> dict[sp.Symbol, sp.Expr]:
    """Definitions that make `name` equal K(k), by Gauss's arithmetic-geometric mean of 1 and k′.

    `complement` is k′ = √(1 − k²): near k = 1, where K diverges, k itself has lost the digits that matter.
    K is NaN for k′ = 0.
    """
    a, b = (sp.symbols(f"{name}_{mean}0:{STEPS + 1}") for mean in "ab")
    definitions = {a[0]: sp.Integer(1), b[0]: complement}
    for i in range(STEPS):
        definitions |= {a[i + 1]: (a[i] + b[i]) / 2, b[i + 1]: sp.sqrt(a[i] * b[i])}
    return definitions | {name: sp.Piecewise((sp.pi / (a[-1] + b[-1]), b[0] > 0), (sp.nan, True))}
