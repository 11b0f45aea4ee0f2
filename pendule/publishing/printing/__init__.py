"""The book as an A4 PDF: Sphinx writes LaTeX from the pages that the site ran, and XeLaTeX sets it."""

import shutil
from pathlib import Path

from ...errors import CommandError
from ..build import run_sphinx
from ._tex import SOURCE, require_tex, typeset

__all__ = ["build_pdf", "require_tex"]


def build_pdf(course: Path) -> Path:
    """Write the book, and return its path. A failure leaves the previous one as it was."""
    require_tex()
    # Doctrees of its own: with another list of extensions, the site's would be read again at each turn.
    folder = run_sphinx(course, "latex", doctrees=".doctrees-latex", extensions=[f"{__name__}._extension"])
    typeset(folder)
    book = course / "_build" / "pdf" / "cours.pdf"
    book.parent.mkdir(exist_ok=True)
    try:
        shutil.copyfile((folder / SOURCE).with_suffix(".pdf"), book)
    except PermissionError:
        raise CommandError(f"{book} est ouvert ou protégé : fermez-le, puis relancez.") from None
    return book
