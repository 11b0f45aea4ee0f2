"""The text that frame/search.js looks through, section by section.

Sphinx's own search minds accents, and fetches whole pages for its excerpts, which a page on disk may not do.
"""

import html
import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from latex2mathml.converter import convert_to_element
from sphinx.application import Sphinx
from sphinx.search import IndexBuilder

from pendulum_lib import french

INDEX = "_static/search-index.js"
ELIDED = "[…]"
# What a reader sees at once of a cell's output: a caption, or the title and statement of a question.
SHOWN = re.compile(
    r'<figcaption>(.*?)(?:<template|</figcaption>)|class="pl-heading"><b>(.*?</b>).*?(<p>.*?</p>)', re.DOTALL
)
ACCENTS = {"˙": "\u0307", "¨": "\u0308"}
SCRIPTS = {
    "msub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
    "msup": str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"),
}


def setup_search(app: Sphinx) -> None:
    app.connect("builder-inited", _replace_search)
    app.connect("doctree-read", _note_sections)
    app.connect("html-collect-pages", _search_page)
    app.connect("html-page-context", _load_index)


def _replace_search(app: Sphinx) -> None:
    if app.builder.format == "html":
        app.builder.search = False  # type: ignore[attr-defined]


def _note_sections(app: Sphinx, doctree: nodes.document) -> None:
    if app.builder.format != "html":
        return
    sections: list[dict[str, str]] = []
    for section in doctree.findall(nodes.section):
        title, *content = (child for child in section.children if not isinstance(child, nodes.section))
        if len(title.astext()) == 1 and content and _term(content[0]):
            sections += _definitions(content)
        else:
            sections.append(_passage(section["ids"][0] if sections else "", title, content))
    app.env.metadata[app.env.docname]["searched"] = sections


def _passage(id: str, title: nodes.Node, content: list[nodes.Node]) -> dict[str, str]:
    code = (block.astext() for child in content for block in child.findall(nodes.literal_block))
    return {
        "id": id,
        "title": _sentences([title]),
        "text": _sentences(content).removeprefix("· "),
        "code": " ".join(sorted(set(re.findall(r"[^\W\d]\w{2,}", " ".join(code))))),
    }


def _term(block: nodes.Node) -> nodes.strong | None:
    """What a paragraph of a glossary defines: the bold words that open it."""
    first = next((child for child in block.children if child.astext()), None)
    return first if isinstance(block, nodes.paragraph) and isinstance(first, nodes.strong) else None


def _definitions(content: list[nodes.Node]) -> Iterator[dict[str, str]]:
    """The entries under one letter of a glossary, with the remarks that follow them. Each gets an anchor."""
    terms = {rank: term for rank, block in enumerate(content) if (term := _term(block))}
    for start, end in pairwise([*terms, len(content)]):
        term = terms[start]
        term.parent["ids"].append(anchor := nodes.make_id(f"terme {term.astext()}"))
        definition = nodes.paragraph("", "", *(each.deepcopy() for each in term.parent if each is not term))
        yield _passage(anchor, term, [definition, *content[start + 1 : end]])


def _sentences(content: list[nodes.Node]) -> str:
    text = " ".join("".join(piece for node in content for piece in _pieces(node)).split())
    return french.typeset(re.sub(r"\[…\](?: \[…\])+", ELIDED, text))


def _pieces(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Text):
        yield node.astext()
    elif isinstance(node, nodes.math):
        yield _plain_tex(node.astext())
    elif isinstance(node, nodes.math_block):
        yield f" {ELIDED} "
    elif isinstance(node, nodes.raw) and node.astext().startswith("<br"):
        yield " "
    elif isinstance(node, nodes.raw):
        yield from (f" {_plain_html(part)} " for parts in SHOWN.findall(node.astext()) for part in parts)
    elif node.get("nb_element") == "mime_bundle":
        # Its other forms say the same again.
        for form in node.children:
            if form.get("mime_type") == "text/html":
                yield from _pieces(form)
    elif not isinstance(node, nodes.literal_block | nodes.comment | nodes.system_message):
        for child in node.children:
            yield from _pieces(child)
        if not isinstance(node, nodes.Inline) or node.tagname == "download_reference":
            yield (
                " : " if isinstance(node, nodes.title) and not isinstance(node.parent, nodes.section) else " "
            )


def _plain_html(markup: str) -> str:
    def formula(found: re.Match[str]) -> str:
        return html.escape(_plain_formula(ElementTree.fromstring(found[0])))

    markup = re.sub(r"<math\b.*?</math>", formula, markup.replace("</b>", ". "), flags=re.DOTALL)
    return re.sub(r"(?<=[?!.])\. ", " ", html.unescape(re.sub(r"<[^>]*>", "", markup)))


@cache
def _plain_tex(tex: str) -> str:
    r"""A short formula in ordinary characters.

    >>> _plain_tex(r"m_1 \dot\theta^2 = 0{,}5"), _plain_tex(r"\frac{a}{b}")
    ('m₁θ̇² = 0,5', '[…]')
    """
    try:
        return _plain_formula(convert_to_element(tex))
    except Exception:  # it knows less LaTeX than MathJax, and its errors share no class
        return ELIDED


def _plain_formula(root: ElementTree.Element) -> str:
    text = _linear(root)
    return ELIDED if "\\" in text or ELIDED in text else text.strip()


def _linear(element: ElementTree.Element) -> str:
    parts, text = [_linear(child) for child in element], html.unescape(element.text or "")
    match element.tag:
        case "mi" | "mo" if len(text) > 1 or text in tuple("=<>≤≥≈"):
            return f" {text} "
        case "math" | "mrow" | "mstyle" | "mi" | "mn" | "mo" | "mtext":
            return text + "".join(parts)
        case "mspace":
            return " "
        case "mover":
            return parts[0] + ACCENTS.get(parts[1], "")
        case "msub" | "msup" if parts[1].lstrip("−").isdecimal():
            return parts[0].rstrip() + parts[1].translate(SCRIPTS[element.tag])
        case "msub" | "msup" if element.tag == "msub" or parts[1] in ("′", "″", "∘"):
            return parts[0] + parts[1].strip().replace("∘", "°")
        case "msubsup" if parts[2].isdecimal():
            return parts[0] + parts[1].translate(SCRIPTS["msub"]) + parts[2].translate(SCRIPTS["msup"])
    return ELIDED


def _search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    pages = [
        {"address": app.builder.get_target_uri(page), "sections": sections}
        for page in app.env.collect_relations()  # in reading order
        if (sections := app.env.metadata[page].get("searched"))
    ]
    language = IndexBuilder(app.env, "fr", {}, "").context_for_searchtool()
    (Path(app.outdir) / INDEX).write_text(
        f"{language['search_language_stemming_code']}\n"
        f"var searchIndex = {{ stemmer: new Stemmer(), stopwords: {language['search_language_stop_words']}, "
        f"pages: {json.dumps(pages, ensure_ascii=False, separators=(',', ':'))} }};\n",
        encoding="utf-8",
    )
    yield "search", {}, "search.html"


def _load_index(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if page == "search":
        app.add_js_file(INDEX.removeprefix("_static/"), loading_method="defer")
