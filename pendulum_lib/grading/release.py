"""From solutions/ to exercises/, through nbgrader.

nbgrader deletes the student folder before it reads the source, so it only ever writes to a scratch folder.
"""

import json
import logging
import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import SQLAlchemyError
from traitlets.config import Config, PyFileConfigLoader

from .. import french
from ..errors import CommandError
from ._assignment import load
from ._checks import check

CONFIG = "nbgrader_config.py"
NOT_SHIPPED = "Les corrigés ne sont pas installés avec le livre"


def release(course: Path, chosen: Sequence[str] = ()) -> list[Path]:
    """Rehearse and check the assignments without the gradebook, record them, then write the student files."""
    sources = sources_of(course, chosen)
    config = load_config(course)
    names = sorted({source.parent.name for source in sources})
    exercises = course / "exercises"
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in names:
            generate(config, name, scratch, record=False)
        for name in _handed_in(course, config, names):
            before = _student_view(exercises / name)
            if before and before != _student_view(scratch / name):
                raise _frozen(name)
        for source in sources:
            check(load(source, scratch / source.parent.name / source.name))
        for name in names:
            generate(config, name, scratch, record=True)
        try:
            shutil.copytree(scratch, exercises, dirs_exist_ok=True, copy_function=shutil.copyfile)
        except OSError as error:
            raise CommandError(f"Écriture impossible dans « {exercises} » : vérifiez ses droits.") from error
    return [exercises / source.parent.name / source.name for source in sources]


def sources_of(course: Path, chosen: Sequence[str]) -> list[Path]:
    """The notebooks of these assignments, or of all."""
    sources = sorted(course.glob("solutions/[!.]*/[!.]*.ipynb"))
    known = dict.fromkeys(source.parent.name for source in sources)
    wanted = [Path(name).name for name in chosen]
    unknown = [name for name in wanted if name not in known]
    if unknown and unknown[0] in (folder.name for folder in course.glob("exercises/*")):
        raise CommandError(
            f"Le corrigé de {unknown[0]} manque dans « {course / 'solutions'} ». {NOT_SHIPPED} : "
            f"copiez ici le dossier solutions/{unknown[0]} du dépôt privé du cours."
        )
    if not sources:
        remedy = (
            f"{NOT_SHIPPED} : copiez ici le dossier solutions/ du dépôt privé du cours, "
            "ou créez votre devoir par « pendule assign --new NOM »."
            if (course / CONFIG).is_file()
            else "Placez-vous dans le dossier du cours, ou créez-le par « pendule start DOSSIER »."
        )
        raise CommandError(f"Aucun devoir (NOM/NOM.ipynb) dans « {course / 'solutions'} ». {remedy}")
    if unknown:
        raise CommandError(french.unknown("Devoir", unknown[0], known))
    sources = [source for source in sources if source.parent.name in (wanted or known)]
    for source in sources:
        _check_markers(source)
    return sources


def load_config(course: Path) -> Config:
    path = course / CONFIG
    if not path.is_file():
        raise CommandError(
            f"Le fichier « {path} » manque : placez-vous dans le dossier du cours, "
            "ou complétez celui-ci par « pendule start . »."
        )
    try:
        config = PyFileConfigLoader(CONFIG, path=str(course)).load_config()
    except Exception as error:  # the file is the teacher's own Python
        raise CommandError(f"Le fichier « {path} » ne s'exécute pas ({error}) : corrigez-le.") from error
    for key, folder in {"source_directory": "solutions", "release_directory": "exercises"}.items():
        if config.CourseDirectory.get(key) != folder:
            raise CommandError(f'Réglage attendu dans « {path} » : c.CourseDirectory.{key} = "{folder}".')
    config.CourseDirectory.root = str(course)
    return config


def _cells(path: Path) -> list[tuple[str, Any]]:
    """Each cell's text and nbgrader metadata."""
    try:
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        return [("".join(cell["source"]), cell["metadata"].get("nbgrader")) for cell in cells]
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise CommandError(
            f"« {path} » n'est pas un notebook lisible ({error}) : restaurez-le, "
            "ou enregistrez-le en UTF-8 sans BOM."
        ) from error


def _check_markers(source: Path) -> None:
    # Given an END without its BEGIN, nbgrader hands the region to the students and says nothing.
    for number, (text, _) in enumerate(_cells(source), start=1):
        for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
            if text.count(f"BEGIN {region}") != text.count(f"END {region}"):
                raise CommandError(
                    f"« {source} », cellule {number} : « BEGIN {region} » et « END {region} » "
                    "vont par paires. Ajoutez la ligne qui manque."
                )


def _student_view(folder: Path) -> dict[str, list[tuple[str, Any]]]:
    return {path.name: _cells(path) for path in folder.glob("[!.]*.ipynb")}


def open_gradebook(layout: CourseDirectory) -> Gradebook:
    # nbgrader runs `alembic` to create a gradebook, even from an environment that is not activated.
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    if not shutil.which("alembic"):
        raise CommandError(
            "nbgrader ne trouve pas le programme « alembic » : activez l'environnement virtuel."
        )
    try:
        return Gradebook(layout.db_url, layout.course_id)
    except SQLAlchemyError as error:
        raise CommandError(
            f"Le carnet de notes « {layout.db_url} » est illisible : restaurez-en une sauvegarde."
        ) from error


def _handed_in(course: Path, config: Config, names: list[str]) -> list[str]:
    """The assignments that have copies, graded or only collected."""
    layout = CourseDirectory(config=config)
    with open_gradebook(layout) as gradebook:
        graded = {assignment.name for assignment in gradebook.assignments if assignment.submissions}
    collected = {folder.name for folder in (course / layout.submitted_directory).glob("*/*")}
    return [name for name in names if name in graded | collected]


def _frozen(name: str) -> CommandError:
    return CommandError(
        f"Des copies de « {name} » sont déjà rendues, et son énoncé a changé. Annulez la modification "
        f"de solutions/{name}, ou faites-en un nouveau devoir sous un autre nom."
    )


class _Causes(logging.Handler):
    """Keeps the exceptions that nbgrader logs and then replaces with "see the traceback above"."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        if error := sys.exception():
            self.errors.append(error)


def generate(config: Config, name: str, destination: Path, *, record: bool) -> None:
    config = deepcopy(config)
    config.CourseDirectory.assignment_id = name
    config.CourseDirectory.release_directory = str(destination)
    config.GenerateAssignment.no_database = not record
    config.SaveCells.enabled = record
    causes = _Causes()
    log = logging.Logger("nbgrader")
    log.addHandler(causes)
    try:
        GenerateAssignment(CourseDirectory(config=config), config=config, log=log, force=True).start()
    except NbGraderException as error:
        cause = str(causes.errors[-1] if causes.errors else error).partition("\n")[0]
        if "submissions associated" in cause:
            raise _frozen(name) from error
        raise CommandError(
            f"nbgrader refuse « solutions/{name} » ({cause}). Corrigez ce point, puis relancez la commande."
        ) from error
