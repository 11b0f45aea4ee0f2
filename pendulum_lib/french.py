"""Numbers and lists as French messages write them."""

import math
import re
from collections.abc import Iterable
from difflib import get_close_matches

UNITS = r"(?:[cmkM]?(?:J|N|W|V|A|Hz|m|s|g)|rad|tr|t|%)(?![\w’'])"
UNBREAKABLE = re.compile(rf" (?=[:;?!»])|(?<=«) |(?<=\d) (?={UNITS}|\d{{3}}\b)")
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def typeset(prose: str) -> str:
    """Curl apostrophes, and keep punctuation marks and units from starting a line."""
    return UNBREAKABLE.sub("\u00a0", prose).replace("'", "’")


def number(value: float, unit: str = "", digits: int = 6) -> str:
    """Write a value with a decimal comma and a true minus sign; if tiny or huge, with a power of ten.

    >>> print(number(-1.5, "m"))
    −1,5 m
    >>> number(2e-5).split()
    ['2', '×', '10⁻⁵']
    """
    text = _digits(float(value) or 0.0, digits).replace(".", ",").replace("-", "−").replace("nan", "NaN")
    return text + unit if unit in ("", "°") else f"{text} {unit}"


def _digits(value: float, digits: int) -> str:
    if not math.isfinite(value):
        return str(value)
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    if -3 <= int(power) <= 5:
        return _trimmed(f"{value:.{max(0, digits - 1 - int(power))}f}")
    return f"{_trimmed(mantissa)}\u00a0×\u00a010{str(int(power)).translate(RAISED)}"


def _trimmed(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".") if "." in decimal else decimal


def count(value: float) -> str:
    """Write a large whole number in groups of three digits."""
    return f"{value:,.0f}".replace(",", " ") if value < 1e15 else number(value, digits=2)


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not one of `known`, and suggest the nearest."""
    names = list(known)
    same_letters = [each for each in names if each.lower() == str(name).lower()]
    nearest = same_letters or get_close_matches(str(name), names, n=1)
    guess = f" Vouliez-vous dire « {nearest[0]} » ?" if nearest else ""
    return f"{what} : « {name} » n'existe pas.{guess} Noms possibles : {', '.join(names) or 'aucun'}."


def listed(items: Iterable[object], most: float = math.inf) -> str:
    """Join with commas, and « et » before the last. Past `most`, the others are counted.

    >>> listed([1, 2, 3]), listed("abcdef", most=3)
    ('1, 2 et 3', 'a, b et 4 autres')
    """
    *first, last = words = [str(item) for item in items] or [""]
    if len(words) > most:
        first, last = words[: int(most) - 1], f"{len(words) - int(most) + 1} autres"
    return f"{', '.join(first)} et {last}" if first else last
