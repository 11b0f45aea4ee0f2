"""The pictures of a subject."""

import re
from typing import Any
from urllib.parse import unquote


def embed_figures(notebook: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Write attached pictures into the text, since Colab shows no attachment."""
    for cell in notebook.cells:
        attachments = cell.get("attachments", {})
        for link in set(re.findall(r"""(?<=[("'])attachment:[^()"'\s]+""", cell.source)):
            name = unquote(link.partition(":")[2])
            for kind, content in list(attachments.pop(name, {}).items())[:1]:
                address = f"data:{kind};base64,{''.join(content.split())}"
                cell.source = address.join(re.split(re.escape(link) + r"""(?=[)"'\s])""", cell.source))
        if not attachments:
            cell.pop("attachments", None)
    return notebook, resources
