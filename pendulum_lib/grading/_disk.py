"""Write files whole or not at all, and say why the disk refuses."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import OperationalError

from ..errors import CommandError
from ..files import files_in

RESUME = "puis relancez. Les copies déjà corrigées le restent."
FULL = f"Le disque est plein : faites de la place, {RESUME}"


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise _refusal(error, path) from error


def same_files(first: Path, second: Path) -> bool:
    def contents(folder: Path) -> dict[Path, bytes]:
        return {file.relative_to(folder): file.read_bytes() for file in files_in(folder)}

    return contents(first) == contents(second)


def copy_whole(folder: Path, destination: Path) -> None:
    """Replace `destination` by a copy of `folder`, unless it already is one."""
    if same_files(folder, destination):
        return
    draft, former = (destination.with_name(f".{destination.name}.{end}") for end in ("part", "old"))
    for leftover in (draft, former):
        shutil.rmtree(leftover, ignore_errors=True)
    for file in files_in(folder):
        write_whole(draft / file.relative_to(folder), file.read_bytes())
    if destination.exists():
        destination.rename(former)
    draft.rename(destination)
    shutil.rmtree(former, ignore_errors=True)


@contextmanager
def explained() -> Iterator[None]:
    """Turn what the disk and the gradebook refuse into its cause and its remedy."""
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
