"""One outline for each letter that the figures of a page share."""

import re
from collections import Counter

OUTLINE = re.compile(r'<path id="[^"]*" d="[^"]*"[^>]*/>')
STORE = '<svg aria-hidden="true" width="0" height="0" style="position:absolute"><defs>{}</defs></svg>'


def share_glyphs(body: str) -> str:
    """They leave the figures, since a script may remove any of those from the page."""
    shared = {outline: "" for outline, count in Counter(OUTLINE.findall(body)).items() if count > 1}
    if not shared:
        return body
    return OUTLINE.sub(lambda found: shared.get(found[0], found[0]), body) + STORE.format("".join(shared))
