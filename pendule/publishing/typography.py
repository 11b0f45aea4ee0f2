"""Line breaks that French typography and a phone's width ask for, so that authors type plain spaces."""

import re
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

from pendulum_lib import french

CLINGING = re.compile(rf"(?:[.,)]|\u00a0[:;?!»]| {french.UNITS})+")
VERBATIM = (nodes.literal, nodes.FixedTextElement, nodes.math, nodes.raw)


class FrenchTitles(SphinxTransform):
    """Titles are copied to the menus before `FrenchSpacing` runs."""

    default_priority = 800

    def apply(self, **kwargs: Any) -> None:
        if self.app.builder.format == "html":
            for title in self.document.findall(nodes.title):
                _typeset(title)


class FrenchSpacing(SphinxPostTransform):
    """No line starts with a punctuation mark or a unit, even after a formula."""

    default_priority = 800
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        _typeset(self.document)
        for formula in list(self.document.findall(nodes.math)):
            siblings = formula.parent
            index = siblings.index(formula)
            after = siblings[index + 1] if index + 1 < len(siblings) else None
            if isinstance(after, nodes.Text) and (clinging := CLINGING.match(after)):
                whole = nodes.inline("", "", formula, nodes.Text(clinging[0]), classes=["pl-nowrap"])
                siblings[index : index + 2] = [whole, nodes.Text(after[clinging.end() :])]


class BreakDisplayedMaths(SphinxPostTransform):
    r"""Let a displayed formula wrap at each \qquad. MathJax 3 breaks no line itself."""

    default_priority = 810
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for block in list(self.document.findall(nodes.math_block)):
            pieces, continued = formula_pieces(block.astext())
            if len(pieces) > 1 and not block.get("label"):
                starts = ["", *["{}" * continued] * (len(pieces) - 1)]
                formulas = [
                    nodes.math("", rf"\displaystyle {a}{b.strip()}")
                    for a, b in zip(starts, pieces, strict=True)
                ]
                classes = ["pl-equation"] if continued else ["pl-equation", "pl-apart"]
                block.replace_self(nodes.paragraph("", "", *formulas, classes=classes))


def formula_pieces(tex: str) -> tuple[list[str], bool]:
    r"""Cut at each \qquad, unless one is inside a group. True if the pieces go on with one formula.

    >>> formula_pieces(r"a = b\qquad+ c"), formula_pieces(r"a = b\qquad c = d")
    ((['a = b', '+ c'], True), (['a = b', ' c = d'], False))
    """
    pieces = tex.split(r"\qquad")
    if not all(map(_balanced, pieces)):
        pieces = [tex]
    return pieces, all(piece.lstrip().startswith(("=", "+", "-", "{}")) for piece in pieces[1:])


def within(node: nodes.Node, kinds: tuple[type, ...]) -> bool:
    return node.parent is not None and (isinstance(node.parent, kinds) or within(node.parent, kinds))


def _typeset(root: nodes.Node) -> None:
    for text in list(root.findall(nodes.Text)):
        if not within(text, VERBATIM):
            text.parent.replace(text, nodes.Text(french.typeset(text)))


def _balanced(tex: str) -> bool:
    pairs = [("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")]
    return all(tex.count(opening) == tex.count(closing) for opening, closing in pairs)
