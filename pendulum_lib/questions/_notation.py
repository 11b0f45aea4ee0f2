"""SymPy's formulas and vectors as text that the browser's parser reads. SymPy's own printer is too slow."""

import re
from functools import lru_cache

import numpy as np
import sympy as sp
from sympy.physics.vector import ReferenceFrame, Vector

ARROW = "\u20d7"
FUNCTIONS = {sp.sin: "sin", sp.cos: "cos", sp.tan: "tan", sp.exp: "exp", sp.log: "ln", sp.Abs: "abs"}
FUNCTIONS |= {sp.asin: "arcsin", sp.acos: "arccos", sp.atan: "arctan"}


def typed_name(name: str) -> str:
    """A formula stays Python's syntax, where lambda is no name."""
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        raise ValueError(f"Le symbole « {name} » ne peut pas se taper : nommez-le comme theta1 ou J_m.")
    return "λ" if name == "lambda" else name


def basis_name(basis: ReferenceFrame) -> str:
    if not (name := re.fullmatch(r"\\vec\{x\}_\{(.+)\}", basis.latex_vecs[0])):
        raise ValueError(f"La base {basis} n'a pas de numéro : créez-la avec Galilean et sa méthode turned.")
    return name[1]


def text_of(value: Vector | sp.Expr) -> str:
    """As "R*theta_dot*y⃗_1"."""
    if not isinstance(value, Vector):
        return _formula(value)
    terms = [
        f"{_factor(component)}*{axis}{ARROW}_{basis_name(basis)}".removeprefix("1*")
        for components, basis in value.args
        for axis, component in zip("xyz", components.flat(), strict=True)
        if component != 0
    ]
    return _sum(terms) or "0"


@lru_cache(maxsize=4096, typed=True)
def _formula(value: sp.Expr) -> str:
    if value.is_Symbol:
        return typed_name(value.name)
    if value.is_Float:
        return np.format_float_positional(float(value), trim="-")
    if value.is_Rational or value is sp.pi:
        return str(value)
    if value.is_Add:
        return _sum([_formula(term) for term in value.args])
    if value.is_Mul:
        product = "*".join(_factor(f) if i == 0 else _whole(f) for i, f in enumerate(value.args))
        return re.sub(r"^-1\*", "-", product)
    if value.is_Pow:
        return (
            f"sqrt({_formula(value.base)})" if value.exp == sp.S.Half else "**".join(map(_atom, value.args))
        )
    if value.func in FUNCTIONS:
        return f"{FUNCTIONS[value.func]}({_formula(value.args[0])})"
    if value.func is sp.sign:
        return f"({_whole(value.args[0])}/abs({_formula(value.args[0])}))"
    if value.func is sp.atan2:
        y, x = value.args
        return f"({_formula(2 * sp.atan(y / (sp.sqrt(x**2 + y**2) + x)))})"
    raise ValueError(f"Un étudiant ne peut pas taper « {value} » : récrivez la réponse sans {value.func}.")


def _sum(terms: list[str]) -> str:
    return "+".join(terms).replace("+-", "-")


def _factor(value: sp.Expr) -> str:
    return f"({_formula(value)})" if value.is_Add else _formula(value)


def _whole(value: sp.Expr) -> str:
    return _formula(value) if value.is_Pow else _atom(value)


def _atom(value: sp.Expr) -> str:
    is_bare = value.is_Symbol or value.is_Function or (value.is_Integer and value >= 0)
    return _formula(value) if is_bare else f"({_formula(value)})"
