"""The student version of a subject, through nbgrader.

nbgrader deletes its output before it reads the source, and takes brackets in a path for a pattern. So it only
ever works in a scratch folder.
"""

import logging
import shutil
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import OperationalError
from traitlets.config import Config

from ...errors import CommandError
from .._figures import embed_figures


def generate(config: Config, name: str, source: Path, destination: Path, gradebook: str = "") -> None:
    """From one folder to another. With the URL of a `gradebook`, record the subject there too."""
    config, course = deepcopy(config), Path(config.CourseDirectory.root)
    for end in ("header", "footer"):
        if file := config.IncludeHeaderFooter.get(end):
            config.IncludeHeaderFooter[end] = str(course / file)
    config.CourseDirectory.assignment_id, config.CourseDirectory.db_url = name, gradebook
    config.GenerateAssignment.no_database = not gradebook
    config.GenerateAssignment.preprocessors.insert(0, embed_figures)
    config.SaveCells.enabled = bool(gradebook)
    causes = _Causes()
    log = logging.Logger("nbgrader")
    log.addHandler(causes)
    with TemporaryDirectory() as scratch:
        config.CourseDirectory.root = scratch
        _copy(source, Path(scratch, "solutions", name))
        try:
            GenerateAssignment(CourseDirectory(config=config), config=config, log=log, force=True).start()
        except NbGraderException as error:
            raise _refusal(name, causes.errors[-1] if causes.errors else error) from error
        _copy(Path(scratch, "exercises", name), destination)


def _copy(folder: Path, destination: Path) -> None:
    shutil.copytree(folder, destination, dirs_exist_ok=True, copy_function=shutil.copyfile)


def _refusal(name: str, cause: BaseException) -> BaseException:
    if isinstance(cause, OSError | OperationalError):
        return cause
    if "submissions associated" in (words := str(cause).partition("\n")[0]):
        return CommandError(
            f"Des copies de « {name} » sont déjà rendues, et le sujet qu'elles ont reçu est introuvable. "
            f"Annulez la modification de solutions/{name}, lancez « pendule assign {name} », et refaites-la."
        )
    return CommandError(
        f"nbgrader refuse « solutions/{name} » ({words}). Corrigez ce point, puis relancez la commande."
    )


class _Causes(logging.Handler):
    """Keeps the exceptions that nbgrader logs and then replaces with "see the traceback above"."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        if error := sys.exception():
            self.errors.append(error)
