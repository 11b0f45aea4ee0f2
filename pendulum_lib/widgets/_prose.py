"""An author's sentence, with its $formulas$, as HTML."""

import html
import re

from .. import french


def prose_html(text: str) -> str:
    """Formulas are left to MathJax, and each keeps the punctuation that follows it on its line."""

    def written(piece: re.Match[str]) -> str:
        formula, clinging, words = piece.groups()
        if words:
            return html.escape(french.typeset(words), quote=False)
        typeset = rf"\({html.escape(formula, quote=False)}\){french.typeset(clinging)}"
        return f'<span class="pl-nowrap">{typeset}</span>'

    return re.sub(r"\$([^$]+)\$((?:[.,)]| [:;?!»])*)|([^$]+)", written, " ".join(text.split()))
