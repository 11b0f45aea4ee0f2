"""Which files of a course folder may be replaced, and why the disk refuses."""

import errno
import os
from pathlib import Path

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


def cause_of(error: OSError) -> str:
    return CAUSES.get(error.errno or 0, f"{error.strerror}. Choisissez un autre dossier")


def way_to(folder: Path, name: Path) -> list[Path]:
    """The subfolders that lead to a file, then the file."""
    return [folder / step for step in (*reversed(name.parents[:-1]), name)]


def is_linked(folder: Path, name: Path) -> bool:
    """A link inside the folder may lead into someone else's, so nothing is written through one."""
    return any(path.is_symlink() for path in way_to(folder, name))


def is_read_only(path: Path) -> bool:
    return not os.access(path, os.W_OK)
