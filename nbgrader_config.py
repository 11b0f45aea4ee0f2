"""nbgrader's settings for this course. docs/grading.md explains their use."""

import os
import shutil
import sysconfig
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_grade, is_solution

from pendule.grading import allow_brackets, embed_figures


def finish_test_cells(notebook: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
    """Let nbval, and JupyterLab's "Run All", go past the tests of unanswered questions."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and is_grade(cell) and not is_solution(cell):
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), "raises-exception"})
            # The hidden tests leave blank lines behind.
            cell.source = cell.source.rstrip()
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return notebook, resources


# nbgrader runs `alembic` to create a gradebook, even from an environment that is not activated.
if not shutil.which("alembic"):
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])

allow_brackets(Path(__file__).parent)

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
# Any other file beside a source notebook goes to the students.
c.CourseDirectory.ignore = [".*", "*.pyc", "__pycache__", "feedback", "figure.py"]

c.ClearSolutions.code_stub = {
    "python": '# Remplacez la ligne suivante par votre code.\nraise NotImplementedError("Question à traiter")'
}
c.ClearSolutions.text_stub = "*Double-cliquez ici et remplacez cette phrase par votre réponse.*"

c.GenerateAssignment.preprocessors.insert(0, embed_figures)
c.GenerateAssignment.preprocessors.append(finish_test_cells)
