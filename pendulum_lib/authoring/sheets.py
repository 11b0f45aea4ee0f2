"""Ties the formulas in the prose of a revision sheet to the cells that check them."""

import ast
import re
from collections.abc import Iterator

from ._latex import RELATIONS, tokens

CHECKS = ("check_formulas", "check_condition")
SHEET = re.compile(r"^## Fiche$(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)
CELL = re.compile(r"^```\{code-cell\}.*?\n(?::\w+:[^\n]*\n)*(.*?)^```$", re.MULTILINE | re.DOTALL)
MATHS = re.compile(r"\$\$?([^$]+)\$\$?")
# A letter with its accents, its index and its arguments; or a list of them.
ACCENTS = r"(?:\\(?:vec|d?dot|bar|mathrm|mathcal) ?)*"
LETTER = ACCENTS + r"(?:[A-Za-z]|\\[A-Za-z]+|\{[A-Z]+\})(?:_\w|_\{[^-+{}]+\})?'?(?:\([^-+=()]+\))?"
NAMES = re.compile(rf"\(?{LETTER}(?:\s*[,:]\s*{LETTER})*\)?")


def unchecked(page: str) -> str | None:
    """The first formula of the section « Fiche » that no cell of it checks, if any.

    Checks must come in the order of the formulas, or two cells of a table could trade places. A formula
    that is no relation is checked as the second member of one.
    """
    sheet = "".join(SHEET.findall(page))
    claims = (tokens(claim) for code in CELL.findall(sheet) for claim in _claims(code))
    for formula in _formulas(CELL.sub("", sheet)):
        if not any(tokens(formula) in (claim, _second_member(claim)) for claim in claims):
            return formula
    return None


def refuse_unchecked(_: object, name: str, source: list[str]) -> None:
    """For Sphinx's `source-read`. A sheet that checks none of its formulas claims nothing, and is let be."""
    if any(f"{check}(" in source[0] for check in CHECKS) and (formula := unchecked(source[0])):
        raise ValueError(
            f"La formule ${formula}$ de la fiche {name} n'est pas vérifiée : donnez-la à check_formulas, "
            "telle qu'elle est écrite et dans l'ordre de la fiche."
        )


def _formulas(prose: str) -> Iterator[str]:
    for maths in MATHS.findall(prose):
        stacked = re.fullmatch(r"\s*\\begin\{gathered\}(.*)\\end\{gathered\}\s*", maths, re.DOTALL)
        for line in stacked[1].split(r"\\") if stacked else [maths]:
            if not NAMES.fullmatch(line.strip()):
                yield " ".join(line.split())


def _claims(code: str) -> list[str]:
    calls = [
        n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Call) and ast.unparse(n.func) in CHECKS
    ]
    texts = [argument for call in calls for argument in call.args if isinstance(argument, ast.Constant)]
    return [str(text.value) for text in sorted(texts, key=lambda text: (text.lineno, text.col_offset))]


def _second_member(claim: tuple[str, ...]) -> tuple[str, ...]:
    return next((claim[i + 1 :] for i, token in enumerate(claim) if token in RELATIONS), ())
