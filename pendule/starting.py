"""`pendule start`: lay out the book and the student notebooks in a folder, and never replace a file."""

import errno
import os
from dataclasses import dataclass
from pathlib import Path

from .errors import CommandError
from .files import files_in

PACKAGE = Path(__file__).parent
# pyproject.toml packs these same names into the wheel.
CONTENTS = ("book", "exercises", "_config.yml", "_toc.yml", "nbgrader_config.py", ".gitignore")
FORBIDDEN = "vous n'en avez pas le droit. Choisissez un autre dossier, ou changez ses droits"
FULL = "le disque est plein. Faites de la place"
CAUSES = {
    errno.EACCES: FORBIDDEN,
    errno.EPERM: FORBIDDEN,
    errno.EROFS: "ce disque est en lecture seule. Choisissez un autre dossier",
    errno.ENOSPC: FULL,
    errno.EDQUOT: FULL,
    errno.ENAMETOOLONG: "ce nom est trop long. Choisissez-en un autre",
}


@dataclass(frozen=True)
class Outcome:
    """Paths within the folder. `kept` were there already, and differ from the course's."""

    added: list[Path]
    kept: list[Path]


def start(folder: Path) -> Outcome:
    """Add what `folder` lacks. Whatever stands in the way is reported before anything is written."""
    originals = _originals()
    try:
        _check_folder(folder)
        missing = [name for name in originals if not (folder / name).is_file()]
        for name in missing:
            _check_way(folder, name)
        kept = [name for name in originals if name not in missing and _differ(folder / name, originals[name])]
        for name in missing:
            _create(folder / name, originals[name])
    except OSError as error:
        cause = CAUSES.get(error.errno or 0, f"{error.strerror}. Choisissez un autre dossier")
        raise CommandError(
            f"Impossible d'écrire « {error.filename or folder} » : {cause}, puis relancez."
        ) from error
    return Outcome(missing, kept)


def _originals() -> dict[Path, bytes]:
    # A wheel holds the course inside the package; a checkout, beside it.
    root = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
    files = []
    for entry in (root / name for name in CONTENTS):
        if not entry.exists():
            raise CommandError(f"« {entry} » manque à cette installation : réinstallez le cours.")
        files += files_in(entry) if entry.is_dir() else [entry]
    return {file.relative_to(root): file.read_bytes() for file in files}


def _check_folder(folder: Path) -> None:
    """The user named it, so a link to a folder is followed."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise CommandError(
            f"« {nearest} » est {_kind(nearest)} : donnez le nom d'un dossier, nouveau ou non."
        )


def _check_way(folder: Path, name: Path) -> None:
    """A link inside the folder may lead into someone else's, so nothing is written through one."""
    for path in (folder / step for step in (*reversed(name.parents[:-1]), name)):
        if path.is_symlink() or (path.exists() and (path == folder / name or not path.is_dir())):
            raise CommandError(
                f"« {path} » est {_kind(path)}, et empêche d'écrire {name} : "
                "renommez-le ou choisissez un autre dossier, puis relancez. Rien n'a été modifié."
            )


def _kind(path: Path) -> str:
    if path.is_symlink():
        return "un lien symbolique" if path.exists() else "un lien symbolique qui ne mène nulle part"
    return "un dossier" if path.is_dir() else "un fichier"


def _differ(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size != len(content) or path.read_bytes() != content
    except PermissionError:
        return True


def _create(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # or the next run would take half a file for someone's work
        raise
