"""An author's sentences as HTML, whose MathML needs no script in a notebook, and as Markdown for print."""

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from .. import french

PIECE = re.compile(r"\$([^$]+)\$((?:[.,)]| [:;?!»])*)|`([^`]+)`|([^$`]+)|(.)")
FUNCTION = re.compile(r"(\\(?:(?:arc)?(?:sin|cos|tan)|ln|exp|det)\b(?:\^\{?\d\}?)?)(?!\s*(?:\(|\\left))")


def prose(text: str) -> str:
    """Text with $formulas$ and `code`. Nothing else in it is markup."""

    def written(piece: re.Match[str]) -> str:
        tex, clinging, code, words, stray = piece.groups()
        if stray:
            raise ValueError(f"Un signe {stray} n'est pas refermé dans « {text} » : ajoutez le second.")
        if tex:
            return f'<span class="pl-nowrap">{mathml(tex)}{french.typeset(clinging)}</span>'
        return (
            f"<code>{html.escape(code)}</code>" if code else html.escape(french.typeset(words), quote=False)
        )

    return PIECE.sub(written, _on_one_line(text))


def markdown(text: str) -> str:
    """The same text on one line, with what Markdown would take for markup escaped."""

    def written(piece: re.Match[str]) -> str:
        return re.sub(r"[\\*_<>\[\]{}#&|]", r"\\\g<0>", piece[4]) if piece[4] else piece[0]

    return PIECE.sub(written, _on_one_line(text))


def _on_one_line(text: str) -> str:
    """Unlike `str.split`, this spares unbreakable spaces."""
    return re.sub(r"\s+", " ", text, flags=re.ASCII).strip()


def mathml(tex: str, large: bool = False) -> str:
    # The converter would slant a lone upright letter, and a metre would read as a mass.
    upright = re.sub(r"\\mathrm\{([a-zA-Z])\}", r"\\text{\1}", tex)
    # A browser's own MathML leaves no space around the name of a function.
    root = convert_to_element(FUNCTION.sub(r"\\mspace{0.1em}\1\\mspace{0.1em}", upright))
    root.attrib = {"displaystyle": "true"} if large else {}
    for element in root.iter():
        element.text = html.unescape(element.text or "")
        if element.text.startswith("\\"):
            raise ValueError(f"La commande {element.text} de ${tex}$ est inconnue : vérifiez son LaTeX.")
        if element.tag == "mover" and element[-1].tag == "mo":
            element[-1].set("stretchy", "false")
        if element.text == ":":
            element.tag = "mo"
        if element.tag == "mo" and element.text == "/":
            element.attrib |= {"lspace": "0", "rspace": "0"}
    markup = ElementTree.tostring(root, encoding="unicode")
    # After an empty identifier, a leading sign keeps the spacing of an operator.
    markup = markup.replace("<mrow />", "<mi></mi>")
    return re.sub(r"</mn><mrow><mo>,</mo></mrow><mn>", ",", markup)
