"""A number and its unit, as a French student types them. What could be read in two ways is refused."""

import math
import re
import unicodedata
from collections.abc import Iterator

from .. import french

PREFIXES = {"G": 1e9, "M": 1e6, "k": 1e3, "K": 1e3, "h": 1e2, "da": 10, "": 1, "d": 0.1, "c": 0.01}
PREFIXES |= {"m": 1e-3, "μ": 1e-6, "u": 1e-6, "n": 1e-9, "p": 1e-12}
SI = "m s A N J W Pa V Ω ohm ohms Ohm Ohms C F H S T Wb Hz rad Nm Ns Nms"
PREFIXED = dict.fromkeys(SI.split(), 1.0)
PREFIXED |= {"g": 1e-3, "L": 1e-3, "l": 1e-3, "bar": 1e5, "bars": 1e5, "Wh": 3600, "Ah": 3600}
# What each unit is worth in SI units.
UNITS = {prefix + name: scale * size for prefix, scale in PREFIXES.items() for name, size in PREFIXED.items()}
UNITS |= {"min": 60, "mn": 60, "h": 3600, "t": 1e3, "K": 1, "mol": 1, "kgm": 1, "SI": 1, "USI": 1, "%": 0.01}
UNITS |= dict.fromkeys(("°", "deg"), math.pi / 180) | dict.fromkeys(("tr", "tour", "tours"), math.tau)
UNITS |= {"rpm": math.pi / 30}
DOUBTFUL = {
    r"\bnm\b": "écrivez N·m pour un couple, ou 1e-9 m pour un nanomètre",
    r"\bms\^?\(?-": "écrivez m/s pour une vitesse, ou m/s² pour une accélération",
    r"^t ?[/. ] ?mi?n": "écrivez tr/min",
    r"° ?[CFK]": "donnez une température, ou un écart de température, en K",
}

LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
DIGITS = r"(?:[0-9]{1,3}(?: [0-9]{3})+(?![0-9])|[0-9]+)"
DECIMAL = rf"(?:{DIGITS}(?:[.,](?:[0-9]{{3}} (?=[0-9]))*[0-9]*)?|[.,][0-9]+)"
POWER = r"\^ ?(?:[({] ?(?P<held>[-+]?[0-9]+) ?[)}]|(?P<bare>[-+]?[0-9]+))"
# The power of ten is tried first: « 2.10^3 » is 2000.
NUMBERS = [
    re.compile(rf"(?P<sign>[-+]?) ?(?:(?P<digits>{DECIMAL}) ?[×x*·.] ?)?10 ?{POWER}"),
    re.compile(rf"(?P<sign>[-+]?) ?(?P<digits>{DECIMAL})(?: ?[eE](?P<bare>[-+]?[0-9]+))?"),
]
STARTS_A_UNIT = re.compile(r" ?(?:[^\W\d_]|[°%])| 1 ?/")
FACTOR = re.compile(r"([^\W\d_]+|[°%]|1(?=/)|\([^()]+\))(?:\^?\(([-+]?[0-9])\)|\^?([-+]?[0-9]))?")
CALL = re.compile(r"[^\W\d_]{2}\((?![-+]?[0-9]\))")
LONGEST_UNIT = 30


def quantity(typed: str) -> tuple[float, str] | None:
    """The value in SI units, and the unit as it is shown. None if `typed` is a formula.

    >>> quantity("2,5 mH"), quantity("2*m")
    ((0.0025, 'mH'), None)
    """
    text = _plain(typed)
    if not (found := next(filter(None, (pattern.match(text) for pattern in NUMBERS)), None)):
        return None
    parts, rest = found.groupdict(), text[found.end() :]
    if CALL.search(rest):
        return None
    if rest and not STARTS_A_UNIT.match(rest):
        if re.match(r" ?[-+*/^]", rest):
            return None
        raise ValueError(f"« {typed:.40} » est illisible : écrivez un nombre, puis son unité, comme 2,5 kg.")
    digits = (parts["digits"] or "1").replace(" ", "").replace(",", ".")
    number = float(f"{parts['sign']}{digits}e{parts.get('held') or parts['bare'] or 0}")
    value = float(f"{number * worth(rest.strip()):.15g}")
    if digits.strip("0.") and not 1e-30 <= abs(value) <= 1e30:
        raise ValueError(f"« {typed:.40} » est hors d'échelle : restez entre 1e-30 et 1e30, en unités SI.")
    return value, _shown(rest.strip())


def worth(unit: str) -> float:
    """What one of this unit makes in SI units."""
    text = _tight(unit)
    for pattern, remedy in DOUBTFUL.items():
        if re.search(pattern, text):
            raise ValueError(f"L'unité « {unit:.40} » se lit de deux façons : {remedy}.")
    if len(text) > LONGEST_UNIT:
        raise ValueError(f"L'unité « {unit:.40} » dépasse {LONGEST_UNIT} caractères : simplifiez-la.")
    total = 1.0
    for name, power, after in factors(unit):
        size = _named(name) ** power
        if after not in ("", "/") and size != 1:
            raise ValueError(f"L'unité « {unit} » se lit de deux façons : mettez des parenthèses.")
        total *= size
    return total


def factors(unit: str) -> Iterator[tuple[str, int, str]]:
    """Each symbol or bracket, its power, and the sign before it if a division came earlier.

    >>> list(factors("N/m²·s"))
    [('N', 1, ''), ('m', -2, ''), ('s', 1, '·')]
    """
    text, at, joint, divided = _tight(unit), 0, "", False
    while at < len(text):
        if not (factor := FACTOR.match(text, at)):
            raise _unreadable(unit)
        power = int(factor[2] or factor[3] or 1)
        yield factor[1], -power if joint == "/" else power, joint if divided else ""
        at, divided = factor.end() + 1, divided or joint == "/"
        joint = text[at - 1 : at]
        if joint not in " /·.*" or at == len(text):
            raise _unreadable(unit)


def _named(name: str) -> float:
    if name.startswith("("):
        return worth(name[1:-1])
    if name != "1" and name not in UNITS:
        raise ValueError(
            f"L'unité « {name} » est inconnue : prenez un symbole comme kg, N/m, mH, µF, bar ou tr/min. "
            "Dans une formule, chaque produit s'écrit avec *."
        )
    return UNITS.get(name, 1)


def _unreadable(unit: str) -> ValueError:
    return ValueError(f"L'unité « {unit} » est illisible : écrivez-la comme N·s/m, kg·m² ou m^3/s.")


def _plain(typed: str) -> str:
    """With one kind of space, dash, dot, power, µ and Ω."""
    text = re.sub("[⁻⁺⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(LOWERED), typed)
    text = unicodedata.normalize("NFKC", text.replace("º", "°")).replace("**", "^")
    return " ".join(re.sub("[−–‐‑]", "-", re.sub("[⋅∙•]", "·", text)).split())


def _shown(unit: str) -> str:
    def raised(power: re.Match[str]) -> str:
        return (power[1] or power[2]).lstrip("+").translate(french.RAISED)

    text = re.sub(r"(?<=[^\W\d]|\))(?:\^?\(([-+]?[0-9])\)|\^?([-+]?[0-9]))", raised, _tight(unit))
    return re.sub("[.* ]", "·", text).replace("μ", "µ")


def _tight(unit: str) -> str:
    return re.sub(r" ?([/·.*^]) ?", r"\1", _plain(unit))
