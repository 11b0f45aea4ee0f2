"""The players of a page: check the links that drive them, and move what can wait out of the HTML."""

import base64
import hashlib
import html
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.osutil import relative_uri

from pendulum_lib import french
from pendulum_lib.widgets.links import check_query, queries

PLAYER = re.compile(r'data-player="([\w-]+)"><script type="application/json">(.*?)</script>', re.DOTALL)
STILL = re.compile(
    r'(data-player="([\w-]+)">.*?<img class="pl-still"[^>]*? src=")data:[^,]*,([^"]*)', re.DOTALL
)
DRIVEN = re.compile(
    r'<div class="pl-driven" hidden><script type="application/json">(.*?)</script>', re.DOTALL
)
LINK = re.compile(r'href="#([^"?]*\?[^"]*)"')

logger = logging.getLogger(__name__)


class PlayerLinks(SphinxTransform):
    """Keep `[text](#name?query)` as it is, where MyST would look for an anchor of that name."""

    default_priority = 200

    def apply(self, **kwargs: Any) -> None:
        for link in self.document.findall(nodes.reference):
            if link.get("id_link") and "?" in link["refuri"]:
                del link["id_link"]
                link["refuri"] = html.unescape(link["refuri"])
                link["internal"] = True
                link["classes"].append("pl-link")


def publish_players(app: Sphinx, page: str, body: str) -> str:
    specs: dict[str, Any] = {}
    for name, spec in PLAYER.findall(body):
        if name in specs or body.count(f' id="{name}"') > 1:
            logger.warning(
                f"Le nom « {name} » sert deux fois : changez-en un avec play(…, name=…).", location=page
            )
        specs[name] = json.loads(spec)
    for name, query in (each for link in LINK.findall(body) for each in queries(html.unescape(link)).items()):
        try:
            if name not in specs:
                raise ValueError(french.unknown("Animation", unquote(name), specs))
            check_query(specs[name], query)
        except ValueError as error:
            logger.warning(f"Lien #{name}?{query}. {error}", location=page)

    def to_file(still: re.Match[str]) -> str:
        address = f"_images/{page.replace('/', '-')}-{still[2]}.png"
        file = Path(app.outdir) / address
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(base64.b64decode(still[3]))
        return still[1] + relative_uri(page, address)

    def set_apart(driven: re.Match[str]) -> str:
        """The widget of a code or graph question is fetched when the reader first checks an answer."""
        content = driven[1].encode()
        address = f"_static/driven/{hashlib.sha256(content).hexdigest()[:16]}.json"
        file = Path(app.outdir) / address
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return f'<div class="pl-driven" hidden data-address="{relative_uri(page, address)}">'

    return STILL.sub(to_file, DRIVEN.sub(set_apart, body))
