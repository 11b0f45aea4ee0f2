"""The printed form of boxes, formulas, tables, links, and of what only a screen can do."""

import re
from collections.abc import Callable
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from pendulum_lib import french

from ..typography import VERBATIM, formula_pieces, within
from ._nodes import command, environment, escaped, replace
from ._outputs import equations

BOX_COLORS = {"objectifs": "solid1", "essayer": "motion", "piege": "force", "retenir": "energy"}
LONG_TABLE = 12  # rows, beyond which a table may go on overleaf
LINE = 95  # characters across a table


class PrintBlocks(SphinxPostTransform):
    default_priority = 840
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        rules: list[tuple[type, Callable[[Any], None]]] = [
            (nodes.Text, _text),
            (nodes.math, _kern),
            (nodes.table, _table),
            (nodes.container, _component),
            (nodes.admonition, _admonition),
            (nodes.math_block, _formula),
            (nodes.literal_block, _output),
            (nodes.inline, _badge),
            (nodes.paragraph, _handout),
            (nodes.reference, self._link),
        ]
        for kind, rule in rules:
            # From the innermost, so that a rule moves only what is finished.
            for node in reversed(list(self.document.findall(kind))):
                rule(node)

    def _link(self, link: nodes.reference) -> None:
        """Paper cannot set a widget, nor be clicked: a link to another chapter gives its page."""
        address = link.get("refuri", "")
        page, _, anchor = address.removeprefix("%").partition("#")
        if "pl-link" in link["classes"] or self.env.metadata.get(page, {}).get("site_only"):
            replace(link, *link.children)
        elif address.startswith("%"):
            label = (
                f"{page}:{anchor or ':doc'}".encode("ascii", "backslashreplace").decode().replace("\\", "_")
            )
            link.parent.insert(link.parent.index(link) + 1, command("pdseepage", rf"\detokenize{{{label}}}"))


def _text(text: nodes.Text) -> None:
    if not within(text, VERBATIM):
        tied = re.sub("^ = ", "\u00a0=\u00a0", text)  # a value stays with its symbol
        text.parent.replace(text, nodes.Text(french.typeset(tied)))


def _kern(formula: nodes.math) -> None:
    """The tail of this font's f would touch the word before it."""
    if formula.astext().startswith("f"):
        formula[:] = [nodes.Text(rf"\mkern3mu {formula.astext()}")]


def _admonition(box: nodes.admonition) -> None:
    color = next((BOX_COLORS[name] for name in box["classes"] if name in BOX_COLORS), "muted")
    replace(box, environment("pdbox", [color, box[0].children], box[1:]))


def _component(node: nodes.container) -> None:
    """A dropdown is open, and a card is a line of a list."""
    if node.get("design_component") == "dropdown":
        title, body = (node[0].children, node[1:]) if node["has_title"] else ([], node[:])
        # A box within a box could not go on overleaf.
        kind = "pdunfolded" if within(node, (nodes.Admonition,)) else "pdaside"
        replace(node, environment(kind, [title], body))
    elif node.get("design_component") == "card":
        parts = {part.get("design_component"): part for part in node.findall(nodes.container)}
        title = [nodes.Text(parts["card-title"].astext())] if "card-title" in parts else []
        for link in node.findall(nodes.reference):
            if "sd-stretched-link" in link["classes"]:
                link[:] = title
                title = [link]
                break
        replace(node, environment("pdcard", [title], list(node.findall(nodes.paragraph))))
    else:
        node["classes"] = [name for name in node["classes"] if not name.startswith(("sd-", "cell", "tag_"))]


def _formula(block: nodes.math_block) -> None:
    tex = " ".join(block.astext().split())
    if (
        block.get("label")
        or block.get("nowrap")
        or re.search(r"\\tag|(?<!\\)%|\\begin\{(align|gather)\*?\}", tex)
    ):
        return
    pieces, continued = formula_pieces(tex)
    if r"\\" in re.sub(r"\\begin\{.*\\end\{", "", tex):
        pieces = [rf"\begin{{aligned}}{tex}\end{{aligned}}"]
    start = "{}" if continued else r"\pdapart "
    replace(block, equations([[pieces[0], *(start + piece for piece in pieces[1:])]]))


def _badge(inline: nodes.inline) -> None:
    if "sd-badge" in inline["classes"]:
        replace(inline, command("pdbadge", inline.children))


def _handout(paragraph: nodes.paragraph) -> None:
    if "pl-handout" in paragraph["classes"]:
        targets = [link["reftarget"] for link in paragraph.findall(addnodes.download_reference)]
        files = [rf"\texttt{{{escaped(target[1:])}}}" for target in targets if target.endswith(".ipynb")]
        replace(paragraph, command("pdhandout", french.listed(files)))


def _output(block: nodes.literal_block) -> None:
    if "output" in block["classes"]:
        replace(block, environment("pdoutput", [], [block.deepcopy()]))


def _table(table: nodes.table) -> None:
    """Columns keep their alignment. Sphinx would not wrap those of a long table, so these get widths."""
    for formula in list(table.findall(nodes.math)):
        if re.search(r"frac|\\begin", formula.astext()):
            replace(formula, command("pdtall", [formula.deepcopy()]))
    rows = [row.children for row in table.findall(nodes.row)]
    if "colwidths-given" in table["classes"] or len({len(row) for row in rows}) > 1:
        return
    sides = [{"text-right": "R", "text-center": "C"}.get("".join(cell["classes"]), "L") for cell in rows[0]]
    if len(rows) > LONG_TABLE:
        table["classes"].append("longtable")
        lengths = [max(map(_length, column)) + 3 for column in zip(*rows, strict=True)]
        # Where they cannot all fit, the widest columns give up the most.
        shares = lengths if sum(lengths) <= LINE else [length**0.65 for length in lengths]
        total = min(1.0, 1.1 * sum(lengths) / LINE) / sum(shares)
        sides = [
            rf">{{\pdalign {side}}}\Y{{{share * total:.3f}}}"
            for side, share in zip(sides, shares, strict=True)
        ]
    table.parent.insert(table.parent.index(table), addnodes.tabular_col_spec(spec="".join(sides)))


def _length(cell: nodes.entry) -> int:
    """About how many characters wide, with a LaTeX command counted as one."""
    return len(re.sub(r"\\[A-Za-z]+ ?|[{}^_]+", "x", cell.astext()))
