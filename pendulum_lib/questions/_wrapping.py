"""Cuts a long LaTeX formula into pieces, between which a line may break."""

import re
from collections.abc import Iterator

WIDEST = 24  # in characters of a formula: about a line of a phone
SHORTEST = 6
TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\(?:left|right)(?![a-z])(?:\\?.)|\\[a-zA-Z]+|\\.|.", re.DOTALL)
SIGNS = ("=", "+", "-")
PRODUCTS = (r"\wedge", r"\cdot", r"\,")


def pieces_of(tex: str, widest: float = WIDEST) -> list[str]:
    r"""Cut before = and the outer + and −; a term that is still too long is cut within its parentheses.

    >>> pieces_of(r"a = m\left(b + c + d\right)", widest=6)
    ['a', '{} = m(b + c', '{} + d)']
    """
    if width(tex) <= widest:
        return [tex]
    pieces: list[str] = []
    for piece in _cut(tex, widest):
        short = pieces and min(width(pieces[-1]), width(piece)) < SHORTEST and not piece.startswith("=")
        if short and width(pieces[-1] + piece) <= max(widest, SHORTEST + 3):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    # After {}, a sign keeps the spacing of an operator.
    signed = (*SIGNS, *PRODUCTS[:2])
    return [f"{{}} {p.strip()}" if i and p.startswith(signed) else p.strip() for i, p in enumerate(pieces)]


def width(tex: str) -> float:
    """Roughly, in characters."""
    if r"\frac" in tex or r"\begin" in tex:
        total, items = 0.0, _items(tex)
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
        if width(term) <= widest:
            yield term
            continue
        for factor in _split(term, PRODUCTS):
            yield from [factor] if width(factor) <= widest else _opened(factor, widest)


def _opened(factor: str, widest: float) -> Iterator[str]:
    """Plain parentheses need not close in the piece where they open. A fraction goes on one line."""
    items, pending = _items(factor), ""
    for item in items:
        if item == r"\frac":
            top, bottom = _inside(next(items)), _inside(next(items))
            if width(bottom) <= widest - SHORTEST:
                parts = [rf"\frac{{1}}{{{bottom}}}", rf"\left({top}\right)"]
            else:
                parts = [rf"\left({top}\right)", "/", rf"\left({bottom}\right)"]
            if max(width(top), width(bottom)) <= widest:
                parts = [rf"\frac{{{top}}}{{{bottom}}}"]
        else:
            parts = [item]
        for part in parts:
            if not part.startswith(r"\left(") or width(part) <= widest / 2:
                pending += part
                continue
            first, *rest = _cut(_inside(part), widest - 2)
            if width(pending + first) > widest and width(pending) >= SHORTEST / 2:
                yield pending
                pending = ""
            *whole, last = [f"{pending}({first}", *rest]
            yield from whole
            pending = f"{last})"
    yield pending


def _split(tex: str, before: tuple[str, ...]) -> list[str]:
    """A sign within plain parentheses, as in E(1+2/0), or one that follows another, cuts nothing."""
    parts, depth = [""], 0
    for item in _items(tex):
        depth += (item in ("(", "[")) - (item in (")", "]"))
        if item in before and not depth and parts[-1].strip() not in ("", *SIGNS, *PRODUCTS):
            parts.append("")
        parts[-1] += item
    return parts


def _items(tex: str) -> Iterator[str]:
    """Tokens, with each group, pair of delimiters or environment as one."""
    depth, start = 0, 0
    for token in TOKEN.finditer(tex):
        text = token[0]
        depth += text == "{" or text.startswith(
            (r"\begin{", r"\left(", r"\left[", "\\left\\", r"\left|", r"\left.")
        )
        depth -= text == "}" or text.startswith(
            (r"\end{", r"\right)", r"\right]", "\\right\\", r"\right|", r"\right.")
        )
        if depth <= 0:
            yield tex[start : token.end()]
            start = token.end()


def _inside(item: str) -> str:
    """Without what encloses it, if anything does."""
    tokens = TOKEN.findall(item)
    return "".join(tokens[1:-1]) if len(tokens) > 1 else item
