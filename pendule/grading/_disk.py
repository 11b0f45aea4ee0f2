"""Write files whole or not at all, and say why the disk refuses."""

import errno
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from ..errors import CommandError
from ..files import files_in, replace_file

RESUME = "puis relancez. Les copies déjà corrigées le restent."
FULL = f"Le disque est plein : faites de la place, {RESUME}"


def write_whole(path: Path, content: bytes) -> None:
    try:
        replace_file(path, content)
    except OSError as error:
        raise _refusal(error, path) from error


def contents(folder: Path, ignored: Sequence[str]) -> dict[Path, bytes]:
    names = (file.relative_to(folder) for file in files_in(folder))
    kept = (name for name in names if not any(fnmatch(part, each) for part in name.parts for each in ignored))
    return {name: (folder / name).read_bytes() for name in kept}


def write_folder(destination: Path, files: dict[Path, bytes]) -> None:
    """Replace `destination`, unless it already holds just these files."""
    if contents(destination, ()) == files:
        return
    draft, former = (destination.with_name(f".{destination.name}.{end}") for end in ("part", "old"))
    for leftover in (draft, former):
        shutil.rmtree(leftover, ignore_errors=True)
    for name, content in files.items():
        write_whole(draft / name, content)
    if destination.exists():
        destination.rename(former)
    draft.rename(destination)
    shutil.rmtree(former, ignore_errors=True)


@contextmanager
def explained() -> Iterator[None]:
    """Turn what the disk and the gradebook refuse into its cause and its remedy."""
    from sqlalchemy.exc import OperationalError  # workers import this module, and have no use for it

    try:
        yield
    except OperationalError as error:
        if "full" in str(error.orig):
            raise CommandError(FULL) from None
        if "I/O" in str(error.orig) or "unable to open" in str(error.orig):
            raise CommandError(
                f"Le disque est plein ou protégé ({error.orig}) : vérifiez la place et les droits, {RESUME}"
            ) from None
        raise CommandError(
            f"Le carnet de notes est occupé ou protégé ({error.orig}) : fermez ce qui l'utilise, "
            f"ou vérifiez les droits de gradebook.db, {RESUME}"
        ) from None
    except OSError as error:
        raise _refusal(error, error.filename or Path.cwd()) from error


def _refusal(error: OSError, path: Path) -> CommandError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return CommandError(f"Écriture impossible dans « {path} ». {FULL}")
    return CommandError(
        f"Écriture impossible dans « {path} » ({error.strerror or error}) : "
        f"fermez ce fichier s'il est ouvert, vérifiez les droits et la place, {RESUME}"
    )
