"""Formulas and worked steps, in HTML that wraps on a phone and in Markdown that wraps in a PDF."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, groupby, repeat
from string import ascii_lowercase

from ..authoring.prose import markdown, mathml, prose
from ..mechanisms.solutions import Line, Step
from ._wrapping import WIDEST, cells_of, pieces_of, width

PAGE = 68  # the width of a line of the PDF, as `width` counts it
PHONE = 20  # what a line of a phone leaves to a matrix, beside its sign and its basis
TORSOR = re.compile(r"(\\begin\{Bmatrix\}.*?\\end\{Bmatrix\})_(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})")
MATRIX = re.compile(r"\\begin\{pmatrix\}.*?\\end\{pmatrix\}")
BRACE = (
    '<svg viewBox="0 0 10 100" preserveAspectRatio="none" aria-hidden="true">'
    '<path d="M9 1Q5 1 5 10V41Q5 50 1 50Q5 50 5 59V90Q5 99 9 99"/></svg>'
)

glyph = lru_cache(maxsize=4096)(mathml)


def braces(rows: Sequence[str], point: str) -> str:
    """A torsor. Its rows and its point are HTML."""
    inside = "".join(f"<span>{row}</span>" for row in rows)
    return (
        f'<span class="pl-torsor">{BRACE}<span class="pl-rows">{inside}</span>{BRACE}'
        f'<span class="pl-where">{point}</span></span>'
    )


@lru_cache(maxsize=1024)
def displayed(tex: str) -> str:
    """A formula on its own lines. It may hold torsors and matrices, which a phone may show otherwise."""
    page, phone = _spread(tex, PAGE), _spread(tex, PHONE)
    layouts = {"pl-line": page} if page == phone else {"pl-line pl-page": page, "pl-line pl-phone": phone}
    return "".join(
        f'<span class="{classes}">{_wrapped(line)}</span>'
        for classes, lines in layouts.items()
        for line in lines
    )


def _wrapped(tex: str, widest: float = WIDEST) -> str:
    if torsor := TORSOR.search(tex):
        rows = [_wrapped(row[0], WIDEST - 4) for row in cells_of(torsor[1])]
        parts = tex[: torsor.start()], tex[torsor.end() :]
        before, after = (_wrapped(part) if part.strip() else "" for part in parts)
        return f"{before} {braces(rows, glyph(torsor[2]))} {after}".strip()
    return "<wbr>".join(
        f'<span class="pl-wide" tabindex="0">{glyph(piece, True)}</span>'
        if width(piece) > widest + 1
        else glyph(piece, True)
        for piece in pieces_of(tex, widest)
    )


@lru_cache(maxsize=1024)
def sentence(text: str) -> str:
    """As `prose`, with long formulas in pieces."""
    return prose(_in_pieces(text, WIDEST, "\u200b"))


def steps_html(steps: Sequence[Step]) -> str:
    blocks = []
    for step in steps:
        title = [f"<b>{sentence(step.title)}.</b>"]
        for kind, parts in _blocks(step):
            if words := [*title, *map(sentence, parts if kind == "sentence" else ())]:
                blocks.append(f"<p>{' '.join(words)}</p>")
            if kind == "item":
                blocks += ["<ul>", *(f"<li>{sentence(part)}</li>" for part in parts), "</ul>"]
            elif kind == "line":
                blocks += map(displayed, parts)
            title = []
    return f'<div class="pl-steps">{"".join(blocks)}</div>' if blocks else ""


def steps_markdown(steps: Sequence[Step]) -> str:
    blocks = []
    for step in steps:
        title = f"**{markdown(step.title)}.**"
        for kind, parts in _blocks(step):
            if kind == "sentence":
                blocks.append(f"{title} {markdown(_in_pieces(' '.join(parts), PAGE / 2, ' '))}".strip())
            elif kind == "item":
                blocks += [
                    title,
                    "\n".join(f"- {markdown(_in_pieces(part, PAGE / 2, ' '))}" for part in parts),
                ]
            else:
                blocks += [title, *map(printed, parts)]
            title = ""
    return "\n\n".join(filter(None, blocks))


def printed(tex: str) -> str:
    """Paragraphs of nothing but formulas, which the PDF displays."""
    lines = _spread(TORSOR.sub(lambda torsor: f"{_folded(torsor[1])}_{torsor[2]}", tex), PAGE)
    return "\n\n".join(" ".join(f"${piece}$" for piece in pieces_of(line, PAGE / 2)) for line in lines)


def _spread(tex: str, widest: float) -> list[str]:
    """A matrix that is too wide holds letters, whose values come on the next lines."""
    letters: dict[str, str] = {}
    taken = re.sub(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+", "", tex)
    free = (rf"\mathsf{{{c}}}" + "'" * n for n in count() for c in ascii_lowercase if n or c not in taken)

    def lettered(cell: str) -> str:
        if width(cell) <= widest / 5:
            return cell
        if cell not in letters:
            letters[cell] = next(free)
        return letters[cell]

    def fitted(matrix: re.Match[str]) -> str:
        if width(matrix[0]) <= widest:
            return matrix[0]
        rows = r" \\ ".join(" & ".join(map(lettered, row)) for row in cells_of(matrix[0]))
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

    first = MATRIX.sub(fitted, tex)
    words = chain(["avec"], repeat("et"))
    return [first, *(rf"\text{{{next(words)}}}\ \ {letter} = {cell}" for cell, letter in letters.items())]


def _folded(torsor: str) -> str:
    """With each of its vectors on as many lines as it takes."""
    rows = []
    for (vector,) in cells_of(torsor):
        lines = [""]
        for piece in pieces_of(vector, PAGE / 2):
            if lines[-1] and width(lines[-1] + piece) > PAGE:
                lines.append(r"\qquad")
            lines[-1] += f" {piece}"
        rows.append(r" \\ ".join(lines))
    return r"\left\{\begin{array}{l}" + r" \\[6pt] ".join(rows) + r" \end{array}\right\}"


def _in_pieces(text: str, widest: float, gap: str) -> str:
    return re.sub(r"\$([^$]+)\$", lambda tex: gap.join(f"${p}$" for p in pieces_of(tex[1], widest)), text)


def _blocks(step: Step) -> Iterator[tuple[str, list[str]]]:
    """Runs of sentences, of list items, or of lines."""

    def kind(part: str | Line) -> str:
        return "line" if not isinstance(part, str) else "item" if part.startswith("- ") else "sentence"

    for name, parts in groupby(filter(None, step.body), kind):
        yield name, [part.removeprefix("- ") if isinstance(part, str) else " = ".join(part) for part in parts]
