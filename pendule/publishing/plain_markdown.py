"""Rewrite MyST as the Markdown that JupyterLab shows with no extension."""

import html
import re
import textwrap
from collections.abc import Callable, Iterable
from typing import ClassVar

from docutils.parsers.rst import Directive
from markdown_it.renderer import RendererHTML
from markdown_it.tree import SyntaxTreeNode as Node
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.directives import parse_directive_text
from myst_parser.parsers.mdit import create_md_parser
from sphinx.locale import admonitionlabels
from sphinx.util.nodes import split_explicit_title

from pendulum_lib import french

MARKUP = re.compile(r"[\\`*_\[\]<>|~#&]")
ALIGNMENTS = {"text-align:right": "--:", "text-align:center": ":-:"}
CODE = ("code", "code-block", "sourcecode")
SITE_ONLY = {
    "atelier": "L’atelier ne s’affiche que sur le site. Voici le texte de ses exemples.",
    "sujet": "Le sujet est un autre notebook, `{}.ipynb` : téléchargez-le depuis cette page du site.",
    "entrainement": "Les exercices d’entraînement ne s’affichent que sur le site.",
    "progression": "Le tableau de votre progression ne s’affiche que sur le site.",
}


class _AnyDirective(Directive):
    optional_arguments, final_argument_whitespace, has_content = 1, True, True
    option_spec: ClassVar = {"class": str}


class PlainMarkdown:
    """`relink` gives the new address of a link, or None where only its text can stay."""

    def __init__(self, config: MdParserConfig, relink: Callable[[str], str | None]) -> None:
        self._parser, self._relink = create_md_parser(config, RendererHTML), relink

    def parse(self, myst: str) -> list[Node]:
        return Node(self._parser.parse(myst)).children

    def blocks(self, nodes: Iterable[Node], gap: str = "\n\n") -> str:
        return gap.join(filter(None, map(self._block, nodes)))

    def _block(self, node: Node) -> str:
        match node.type:
            case "heading":
                return f"{'#' * int(node.tag[1])} {self._inlines(node)}"
            case "paragraph" | "dt":
                return _bold(self._inlines(node)) if node.type == "dt" else self._inlines(node)
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "blockquote":
                return _quoted(self.blocks(node.children))
            case "table":
                return self._table([row.children for part in node.children for row in part.children])
            case "math_block" | "math_block_label":
                return _displayed(node.content)
            case "fence" | "colon_fence" if node.info.startswith("{"):
                return self._directive(node)
            case "fence" | "code_block":
                return _fenced(node.info, node.content)
            case "html_block":
                return node.content.strip()
            case "hr":
                return "***"
            case "footnote_reference":
                return f"({node.meta['label']}) {self.blocks(node.children)}"
        return self.blocks(node.children)  # targets and comments have none

    def _list(self, node: Node) -> str:
        blocks = [block for item in node.children for block in item.children]
        tight = all(block.hidden for block in blocks if block.type == "paragraph")
        gap, items = "\n" if tight else "\n\n", []
        for rank, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = f"{rank}. " if node.type == "ordered_list" else "- "
            items.append(
                marker + textwrap.indent(self.blocks(item.children, gap), " " * len(marker)).lstrip()
            )
        return gap.join(items)

    def _table(self, rows: list[list[Node]]) -> str:
        head, *body = ([self._inlines(cell) for cell in row] for row in rows)
        rule = [ALIGNMENTS.get(str(cell.attrs.get("style")), ":--") for cell in rows[0]]
        return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])

    def _directive(self, node: Node) -> str:
        name, _, argument = (part.strip() for part in node.info[1:].partition("}"))
        # Or a nested directive would be taken for options.
        content = "\n" * node.content.startswith(":::") + node.content
        parsed = parse_directive_text(_AnyDirective, argument, content, validate_options=False)
        text = "\n".join(parsed.body)
        if name in SITE_ONLY:
            examples = f"\n\n{_fenced('text', text)}" if name == "atelier" else ""
            return _quoted(SITE_ONLY[name].format(argument)) + examples
        if name in CODE:
            return _fenced(argument, text)
        if name == "math":
            return _displayed(f"{argument} {text}")
        title = argument or str(admonitionlabels.get(name, ""))
        body = self.blocks(self.parse(text))
        if name == "dropdown" or "dropdown" in parsed.options.get("class", ""):
            # In words, since jupyterlab-myst hides the triangle.
            summary = html.escape(french.typeset(title or "Afficher"))
            return f"<details>\n<summary>{summary} (cliquez)</summary>\n\n{body}\n\n</details>"
        if name in ("grid", "grid-item", "tab-set", "div", "container", "only"):
            return body
        title = "".join(map(self._inline, Node(self._parser.parseInline(title)).children))
        if target := parsed.options.get("link"):
            title = self._link(title, f"{target}.md" if parsed.options.get("link-type") == "doc" else target)
        return _quoted(f"{_bold(title)}\n\n{body}".strip())

    def _inlines(self, parent: Node) -> str:
        return "".join(map(self._inline, parent.children))

    def _inline(self, node: Node) -> str:
        match node.type:
            case "text":
                # JupyterLab takes a dollar with a single backslash for the start of a formula.
                return french.typeset(MARKUP.sub(r"\\\g<0>", node.content)).replace("$", r"\\$")
            case "softbreak":
                return " "
            case "hardbreak":
                return "<br>"
            case "em" | "strong":
                return f"{node.markup}{self._inlines(node)}{node.markup}"
            case "code_inline":
                padding = " " * (len(node.markup) > 1)
                return f"{node.markup}{padding}{node.content}{padding}{node.markup}"
            case "math_inline":
                return f"${_without_bars(' '.join(node.content.split()))}$"
            case "link":
                return self._link(self._inlines(node), str(node.attrs["href"]))
            case "myst_role":
                return _role(node.meta["name"], node.content)
            case "html_inline":
                return node.content
            case "footnote_ref":
                return f" ({node.meta['label']})"
        return self._inlines(node)  # an image leaves its description

    def _link(self, text: str, target: str) -> str:
        address = self._relink(target)
        return f"[{text}]({address})" if address else text


def _role(name: str, content: str) -> str:
    if name == "math":
        return f"${content}$"
    return f"`{content}`" if name.startswith("bdg") else split_explicit_title(content)[1]


def _without_bars(tex: str) -> str:
    """A bar would end the cell of a table."""
    return tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip()


def _bold(text: str) -> str:
    return text and f"**{text}**"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _displayed(tex: str) -> str:
    # On one line: JupyterLab would take the marks of a quotation for part of the formula.
    return f"$${' '.join(tex.split())}$$"


def _fenced(language: str, code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
