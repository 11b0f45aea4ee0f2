"""Cuts a long LaTeX formula into pieces, between which a line may break."""

import re
from collections.abc import Iterator
from functools import lru_cache

WIDEST = 24  # in characters of a formula: about a line of a phone
SHORTEST = 6
TOKEN = re.compile(
    r"(?P<opens>\\begin\{\w+\}|\\left(?![a-z])\\?.|\{)|(?P<closes>\\end\{\w+\}|\\right(?![a-z])\\?.|\})"
    r"|\\[a-zA-Z]+|\\?.",
    re.DOTALL,
)
SIGNS, PRODUCTS, SPACE = ("=", "+", "-"), (r"\wedge", r"\cdot"), r"\,"


def pieces_of(tex: str, widest: float = WIDEST) -> list[str]:
    r"""Cut before = and the outer + and −; a term that is still too long is cut within its parentheses.

    >>> pieces_of(r"a = m\left(b + c + d\right)", widest=7)
    ['a', '{} = m(b', '{} + c', '{} + d)']
    """
    if width(tex) <= widest:
        return [tex]
    pieces: list[str] = []
    for piece in _cut(tex, widest):
        short = pieces and min(width(pieces[-1]), width(piece)) < SHORTEST and not piece.startswith("=")
        if (short or piece.startswith(SPACE)) and pieces and width(pieces[-1] + piece) <= widest:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    # After {}, a sign keeps the spacing of an operator.
    signed = (*SIGNS, *PRODUCTS)
    return [f"{{}} {p.strip()}" if i and p.startswith(signed) else p.strip() for i, p in enumerate(pieces)]


@lru_cache(maxsize=4096)
def width(tex: str) -> float:
    """Roughly, in characters."""
    if r"\frac" in tex or r"\begin" in tex:
        total, items = 0.0, iter(_items(tex))
        for item in items:
            if item == r"\frac":
                total += 0.5 + max(width(next(items, "")), width(next(items, "")))
            elif item.startswith(r"\begin"):
                total += 2 + sum(
                    1.5 + max(map(width, column)) for column in zip(*cells_of(item), strict=False)
                )
            else:
                total += 2 * item.startswith("\\left") + width(_inside(item))
        return total
    indices = "".join(re.findall(r"[_^](\{[^{}]*\}|\w)", tex))
    plain = re.sub(
        r"[_^](?:\{[^{}]*\}|\w)|\\(?:vec|d?dot|left|right|math\w+|overrightarrow)|\\,|[{} ]", "", tex
    )
    letters = re.sub(r"\\(sin|cos|tan)|\\[a-zA-Z]+", lambda command: command[1] or "x", plain)
    signs = len(re.findall(r"[-+=]|\\wedge", plain))
    return (
        len(letters)
        + 1.2 * signs
        + 0.6 * len(indices.replace("{", "").replace("}", ""))
        + 0.25 * tex.count("\\,")
    )


def cells_of(environment: str) -> list[list[str]]:
    """The rows of a matrix or of a torsor."""
    rows: list[list[str]] = [[""]]
    for item in _items(re.sub(r"\\\\\[\w+\]", r"\\\\", _inside(environment))):
        if item == "\\\\":
            rows.append([""])
        elif item == "&":
            rows[-1].append("")
        else:
            rows[-1][-1] += item
    return [[cell.strip() for cell in row] for row in rows]


def _cut(tex: str, widest: float) -> Iterator[str]:
    for term in _split(tex, SIGNS):
        for factor in [term] if width(term) <= widest else _split(term, PRODUCTS):
            for piece in [factor] if width(factor) <= widest else _opened(factor, widest):
                yield from [piece] if width(piece) <= widest else _split(piece, (SPACE,), anywhere=True)


def _opened(factor: str, widest: float) -> Iterator[str]:
    """Cut within its parentheses, made plain: those need not close in the piece where they open."""
    pending = ""
    for item in _without_long_bars(factor, widest):
        if not item.startswith(r"\left(") or width(item) <= widest / 2:
            pending += item
            continue
        inside = _inside(item)
        opening, closing = "[]" if "(" in inside else "()"
        first, *rest = _cut(inside, widest - 2)
        if width(pending) >= SHORTEST and width(pending + first) > widest:
            yield pending
            pending = ""
        *whole, last = [pending + opening + first, *rest]
        yield from whole
        pending = last + closing
    yield pending


def _without_long_bars(factor: str, widest: float) -> Iterator[str]:
    """Its items, where a fraction that is too long becomes a product or a quotient on one line."""
    items = iter(_items(factor))
    for item in items:
        if item != r"\frac":
            yield item
            continue
        top, bottom = _inside(next(items)), _inside(next(items))
        if max(width(top), width(bottom)) <= widest:
            yield rf"\frac{{{top}}}{{{bottom}}}"
        elif width(bottom) <= widest - SHORTEST:
            yield from [rf"\frac{{1}}{{{bottom}}}", rf"\left({top}\right)"]
        else:
            yield from [rf"\left({top}\right)", "/", rf"\left({bottom}\right)"]


def _split(tex: str, before: tuple[str, ...], anywhere: bool = False) -> list[str]:
    """A sign within plain parentheses, as in E(1+2/0), or one that follows another, cuts nothing."""
    parts, depth = [""], 0
    for item in _items(tex):
        depth += (item in ("(", "[")) - (item in (")", "]"))
        if item in before and (anywhere or not depth) and parts[-1].strip() not in ("", *SIGNS, *PRODUCTS):
            parts.append("")
        parts[-1] += item
    return parts


@lru_cache(maxsize=1024)
def _items(tex: str) -> list[str]:
    """Tokens, with each group, pair of delimiters or environment as one."""
    items, depth, start = [], 0, 0
    for token in TOKEN.finditer(tex):
        depth += bool(token["opens"]) - bool(token["closes"])
        if depth <= 0:
            items.append(tex[start : token.end()])
            start = token.end()
    return items


def _inside(item: str) -> str:
    """Without what encloses it, if anything does."""
    tokens = [token[0] for token in TOKEN.finditer(item)]
    return "".join(tokens[1:-1]) if len(tokens) > 1 else item
