"""One node that puts LaTeX around others, so that the transforms need no writer of their own."""

from collections.abc import Iterable

from docutils import nodes
from sphinx.util import texescape
from sphinx.writers.latex import LaTeXTranslator

from pendulum_lib import french


class Wrapped(nodes.TextElement):
    """Written as `before`, its children, `after`, then a label for each of its ids."""


def wrapped(before: str, children: Iterable[nodes.Node] = (), after: str = "") -> Wrapped:
    return Wrapped("", "", *children, before=before, after=after)


def command(name: str, *arguments: str | Iterable[nodes.Node]) -> Wrapped:
    """A LaTeX command. An argument is LaTeX, or nodes."""
    groups = [wrapped(f"{{{a}}}") if isinstance(a, str) else wrapped("{", a, "}") for a in arguments]
    return wrapped(f"\\{name}", groups)


def environment(
    name: str, arguments: Iterable[str | list[nodes.Node]], body: Iterable[nodes.Node]
) -> Wrapped:
    opening = command(f"begin{{{name}}}", *arguments)
    return wrapped("\n", [opening, wrapped("%\n"), *body], f"\\end{{{name}}}\n")


def escaped(text: str) -> str:
    return texescape.escape(french.typeset(text), "xelatex")


def replace(old: nodes.Element, *new: nodes.Node) -> None:
    """Unlike `replace_self`, hands on nothing but the anchors."""
    anchor = wrapped("\\phantomsection" * bool(old["ids"]))
    anchor["ids"] = old["ids"]
    old.parent.replace(old, [anchor, *new])


def visit(writer: LaTeXTranslator, node: Wrapped) -> None:
    writer.body.append(node["before"])


def depart(writer: LaTeXTranslator, node: Wrapped) -> None:
    writer.body.append(node["after"] + writer.hypertarget_to(node))
