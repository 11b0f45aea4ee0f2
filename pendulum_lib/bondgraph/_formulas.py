"""Labels and definitions as SymPy values. Python's parser reads them; nothing runs them."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

import sympy as sp

from .. import french
from ._algebra import vanishes

NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
LONGEST = 1000
# Counted with definitions and powers written out: a few lines could otherwise stand for billions of terms.
HEAVIEST = 20_000
LARGEST_MATRIX = 12
LARGEST_INVERSE = 6

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def cross(vector: sp.Matrix) -> sp.Matrix:
    """The matrix of the cross product by `vector`."""
    if getattr(vector, "shape", None) != (3, 1):
        raise ValueError("cross attend un vecteur à trois composantes, comme [a, 0, 0].")
    x, y, z = vector
    return sp.ImmutableMatrix([[0, -z, y], [z, 0, -x], [-y, x, 0]])


def inverse(matrix: sp.Matrix) -> sp.Matrix:
    if not (matrix.is_Matrix and matrix.is_square):
        raise ValueError("Seule une matrice carrée s'inverse : pour un nombre, écrivez 1/x.")
    if matrix.is_diagonal() and all(matrix.diagonal()):
        return sp.ImmutableMatrix.diag(*(1 / entry for entry in matrix.diagonal()))
    if matrix.rows > LARGEST_INVERSE:
        raise ValueError(f"Une matrice pleine s'inverse jusqu'à {LARGEST_INVERSE} lignes : scindez-la.")
    # Letters stand for the entries, so that the cost does not depend on what they hold.
    letters = {entry: sp.Dummy() for entry in matrix if not entry.is_Rational}
    pattern = matrix.applyfunc(lambda entry: letters.get(entry, entry))
    entries = {letter: entry for entry, letter in letters.items()}
    determinant = pattern.det(method="laplace").xreplace(entries)
    if vanishes(determinant):
        raise ValueError("La matrice a un déterminant nul : vérifiez ses termes.")
    return sp.ImmutableMatrix(pattern.adjugate(method="laplace").xreplace(entries) / determinant)


def _modulo(x: sp.Expr, period: sp.Expr | None = None) -> sp.Expr:
    """Written with floor, which then holds all of its jumps."""
    if period is None or period == 0:
        raise ValueError("mod attend un nombre et une période non nulle : écrivez mod(t, T).")
    return x - period * sp.floor(x / period)


OF_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sp, name) for name in ("sqrt", "exp", "ln", "sin", "cos", "tan", "tanh", "sign")},
    **{"arcsin": sp.asin, "arccos": sp.acos, "arctan": sp.atan, "abs": sp.Abs, "min": sp.Min, "max": sp.Max},
    **{"step": lambda x: sp.Heaviside(x, 1), "floor": sp.floor, "mod": _modulo},
    **{"Rx": sp.rot_ccw_axis1, "Ry": sp.rot_ccw_axis2, "Rz": sp.rot_ccw_axis3, "diag": sp.diag},
}
OF_MATRICES = {"cross": cross, "inverse": inverse, "transpose": lambda m: m.T if m.is_Matrix else m}


def _hides_a_decimal(function: str, call: ast.expr, source: str) -> bool:
    """As max(e - 0,6, 0) does, which would pass for three arguments."""
    written = ast.get_source_segment(source, call) or ""
    return (
        function in ("min", "max")
        and ", " in written
        and bool(re.search(r"(?<![\w.])\d+,\d+(?![\d.])", written))
    )


def evaluate(text: str, meaning: Callable[[str], tuple[Any, int]]) -> tuple[Any, int]:
    """The value of `text`, and its weight. `meaning` gives the same for a name."""
    if len(text) > LONGEST:
        raise ValueError(f"Une formule tient en {LONGEST} caractères : nommez ses morceaux (r = …).")
    if power := re.search("[²³]", text):
        raise ValueError(f"« {power[0]} » ne se lit pas dans « {text} » : écrivez **2 ou **3.")
    names: list[str] = []

    def hidden(name: re.Match[str]) -> str:
        # Python would choke on `lambda`, and take other names for its own.
        names.append(name[0])
        return f"_{len(names) - 1}"

    def walk(node: ast.expr) -> tuple[Any, int]:
        match node:
            case ast.Constant(int() | float() as number) if abs(number) < 1e100:
                return sp.Rational(repr(number)), 1
            case ast.Name(name):
                return (sp.pi, 1) if names[int(name[1:])] == "pi" else meaning(names[int(name[1:])])
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                value, weight = walk(operand)
                return -value if isinstance(sign, ast.USub) else value, weight
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return _operation(op, *walk(left), *walk(right))
            case ast.Call(ast.Name(name), [_, _, _, *_]) if _hides_a_decimal(
                names[int(name[1:])], node, source
            ):
                raise ValueError(
                    f"Dans « {text} », écrivez 0.5 pour un décimal, ou « 0, 5 » pour deux nombres."
                )
            case ast.Call(ast.Name(name), arguments, []) if arguments:
                values, weights = zip(*map(walk, arguments), strict=True)
                return _checked(_call(names[int(name[1:])], values)), sum(weights) + 1
            case ast.List(entries) if entries:
                values, weights = zip(*map(walk, entries), strict=True)
                return _matrix(values), max(weights)
            case ast.Tuple():
                raise ValueError("Une virgule est de trop : un nombre décimal s'écrit avec un point, 0.5.")
        raise SyntaxError

    source = NAME.sub(hidden, text.replace("−", "-").replace("^", "**")).strip()
    try:
        if re.search(r"[^\w\s.,+\-*/()\[\]]|[\d.][^\W\deE]", source):
            raise SyntaxError
        return walk(ast.parse(source, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(
            f"« {text} » est illisible : écrivez des nombres, des noms et + - * / **, "
            "avec un * pour chaque produit (2*m*g)" + (", et abs(x) pour |x|." if "|" in text else ".")
        ) from None


def _operation(
    op: ast.operator, left: Any, left_weight: int, right: Any, right_weight: int
) -> tuple[Any, int]:
    weight = left_weight + right_weight
    if isinstance(op, ast.Pow) and not right.is_Matrix and right.is_number:
        weight = left_weight * math.ceil(abs(complex(right)) + 1)
    elif left.is_Matrix and right.is_Matrix and isinstance(op, ast.Mult):
        weight *= left.cols
    if weight > HEAVIEST:
        raise ValueError(f"Une fois développée, la formule dépasse {HEAVIEST} termes : simplifiez-la.")
    fits = {
        ast.Mult: not (left.is_Matrix and right.is_Matrix) or left.cols == right.rows,
        ast.Div: not right.is_Matrix,
        ast.Pow: not (left.is_Matrix or right.is_Matrix),
    }.get(type(op), shape_of(left) == shape_of(right))
    if not fits:
        raise ValueError(
            f"Une opération mêle {shape_of(left)} et {shape_of(right)} : vérifiez les dimensions."
        )
    return _checked(OPERATORS[type(op)](left, right)), weight


def _call(name: str, arguments: tuple[Any, ...]) -> Any:
    if name not in OF_NUMBERS | OF_MATRICES:
        unknown = french.unknown("Fonction", name, OF_NUMBERS | OF_MATRICES)
        raise ValueError(f"{unknown} Pour un produit, écrivez {name}*(…).")
    if len(arguments) > (LARGEST_MATRIX if name in ("min", "max", "diag") else 2 if name == "mod" else 1):
        raise ValueError(f"{name} reçoit {len(arguments)} arguments : c'est trop (un décimal s'écrit 0.5).")
    if name in OF_NUMBERS and any(argument.is_Matrix for argument in arguments):
        raise ValueError(f"{name} reçoit une matrice ou un vecteur : donnez-lui un nombre.")
    return (OF_NUMBERS | OF_MATRICES)[name](*arguments)


def _matrix(entries: tuple[Any, ...]) -> sp.Matrix:
    """A list of numbers is a column, and a list of lists gives the rows of a matrix."""
    rows = [list(entry) if entry.is_Matrix else [entry] for entry in entries]
    if len({len(row) for row in rows}) > 1:
        raise ValueError(
            f"Les lignes de la matrice ont {french.listed(map(len, rows))} termes : égalisez-les."
        )
    if max(len(rows), len(rows[0])) > LARGEST_MATRIX:
        raise ValueError(f"Une matrice a au plus {LARGEST_MATRIX} lignes et colonnes : scindez-la.")
    return sp.ImmutableMatrix(rows)


def _checked(value: Any) -> Any:
    if value.is_Matrix:
        return sp.ImmutableMatrix(value).applyfunc(_checked)
    undefined = value is sp.nan or sp.zoo in (value, *value.args)
    if undefined or (value.is_number and not (value.is_real and abs(float(value)) < 1e100)):
        raise ValueError("Le calcul ne donne pas un nombre réel fini : cherchez une division par zéro.")
    return value


def shape_of(value: Any) -> str:
    if not value.is_Matrix:
        return "un nombre"
    return (
        f"un vecteur de dimension {value.rows}"
        if value.cols == 1
        else f"une matrice {value.rows}×{value.cols}"
    )
