"""The pictures in a student's answers, made light enough for a feedback page."""

import base64
import io
import json
from pathlib import Path

from PIL import Image, ImageOps

SIDE, MOST_PIXELS = 1400, 30_000_000
FORMATS = ("JPEG", "PNG", "GIF", "WEBP")


def attachments(notebook: Path) -> dict[str, dict[str, str]]:
    """By cell, then by name, in base 64. A notebook that is missing or damaged has none."""
    try:
        return {
            cell["metadata"].get("nbgrader", {}).get("grade_id"): {
                name: "".join(content)
                for name, kinds in cell["attachments"].items()
                for content in kinds.values()
            }
            for cell in json.loads(notebook.read_bytes())["cells"]
            if cell.get("attachments")
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}


def lightened(encoded: str) -> str | None:
    """A `data:` address. The picture is always drawn again, which also drops the place where it was taken."""
    try:
        picture: Image.Image = Image.open(io.BytesIO(base64.b64decode(encoded + "==")), formats=FORMATS)
        scale = min(1, SIDE / max(picture.size))
        # A JPEG decodes much faster at a fraction of its size.
        picture.draft(None, (int(picture.width * scale) or 1, int(picture.height * scale) or 1))
        if picture.width * picture.height > MOST_PIXELS:
            return None
        picture = picture if picture.mode == "RGB" else picture.convert("RGBA")
        picture.thumbnail((SIDE, SIDE))
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
        # Ink on a transparent ground would vanish from a dark page.
        paper = Image.new("RGB", picture.size, "white")
        paper.paste(picture, mask=picture)
        paper.save(saved := io.BytesIO(), "JPEG", quality=75)
    except Exception:  # Pillow's decoders raise many types on a damaged file
        return None
    return f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
