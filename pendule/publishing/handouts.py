"""The `{sujet}` directive: the student version of an assignment, as a ZIP and as a bare notebook."""

import zipfile
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.util.docutils import SphinxDirective

from ..files import files_in


class Handout(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name, course = self.arguments[0], Path(self.env.srcdir)
        folder = course / "exercises" / name
        if not (files := files_in(folder)):
            raise self.error(f"« {folder} » est vide : lancez pendule assign.")
        archive = Path(self.env.doctreedir) / "sujets" / f"{name}.zip"
        archive.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            for file in files:
                self.env.note_dependency(str(file))
                packed.write(file, file.relative_to(folder.parent))
        links = [(archive, "Télécharger le sujet (ZIP)")]
        links += [(file, "Le notebook seul (.ipynb)") for file in files if file.suffix == ".ipynb"]
        paragraph = nodes.paragraph(classes=["pl-handout"])
        for file, text in links:
            target = "/" + file.relative_to(course).as_posix()
            paragraph += addnodes.download_reference(
                "", "", nodes.inline(text=text), reftarget=target, refdoc=self.env.docname
            )
        return [paragraph]
