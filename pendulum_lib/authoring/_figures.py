"""Figures that follow the page's theme, and whose panels stack on a phone."""

import base64
import html
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ..paper import pdf_of, takes_vectors
from ..plotting import Chart
from ..scene.diagram import Diagram, openings
from ..widgets.style import STYLE, WIDTH, use_decimal_commas
from .prose import markdown, prose

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@contextmanager
def chart(x: str, y: str, title: str = "", height: float = 3.0) -> Iterator["Axes"]:
    """Axes in the book's style, to give to `figure`. Only the colours of `COLORS` follow the theme."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    with mpl.rc_context(STYLE):
        ax = Figure(figsize=(WIDTH, height), layout="constrained").add_subplot(
            xlabel=x, ylabel=y, title=title
        )
        yield ax
        use_decimal_commas(ax)


def figure(*panels: "Axes | Diagram | Chart", caption: str, alt: str) -> "Illustration":
    """Panels side by side, over a `caption` that may hold $formulas$. `alt` says what they show."""
    return Illustration(panels, caption, alt)


@dataclass(frozen=True, repr=False)
class Illustration:
    panels: Sequence["Axes | Diagram | Chart"]
    caption: str
    alt: str

    def __repr__(self) -> str:
        return f"<Figure : {self.alt}>"

    def _repr_html_(self) -> str:
        caption = prose(self.caption)
        return (
            '<figure class="pl-figure">'
            f'<div class="pl-panels" role="img" aria-label="{html.escape(self.alt)}" '
            f'style="background:var(--pl-paper,#fff)">{"".join(map(_svg, self.panels))}</div>'
            f"<figcaption>{caption}{openings(*self.panels)}</figcaption></figure>"
        )

    def attach(self, notebook: Path, name: str) -> None:
        """Store it in the cell that shows `attachment:NAME`. JupyterLab shows no SVG there, hence a PNG."""
        import nbformat

        from ._pictures import images, sheet

        content, png = nbformat.read(notebook, as_version=4), io.BytesIO()
        if not (cells := [cell for cell in content.cells if f"(attachment:{name})" in cell.source]):
            raise ValueError(
                f"Aucune cellule de {notebook} ne montre {name} : écrivez ![…](attachment:{name})."
            )
        sheet([images(self.panels, 110)]).quantize(128).save(png, format="png", optimize=True)
        cells[0].setdefault("attachments", {})[name] = {
            "image/png": base64.b64encode(png.getvalue()).decode()
        }
        nbformat.write(content, notebook)

    def _repr_markdown_(self) -> str:
        """The caption, which the PDF sets under the picture."""
        return markdown(self.caption)

    def _repr_png_(self) -> bytes | None:
        if takes_vectors() or not find_spec("matplotlib"):
            return None
        from ._pictures import printed

        return printed(self.panels)

    def _repr_pdf_(self) -> bytes | None:
        if not takes_vectors():
            return None
        import matplotlib as mpl

        with mpl.rc_context(STYLE):
            return pdf_of(cast("Figure", panel.figure) for panel in self.panels)


def _svg(panel: "Axes | Diagram | Chart") -> str:
    """Inline SVG, in which the palette's colours are CSS variables."""
    if isinstance(panel, Diagram):
        return panel.svg()
    if isinstance(panel, Chart):
        return panel.html
    from ._pictures import themed_svg

    return themed_svg(panel)
