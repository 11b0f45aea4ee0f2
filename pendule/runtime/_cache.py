"""The user's cache: folders that are either whole or absent."""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ..errors import CommandError

VARIABLE = "PENDULE_CACHE"


def cache_folder() -> Path:
    chosen = os.environ.get(VARIABLE)
    return (Path(chosen) if chosen else user_cache_path("pendule", appauthor=False)).absolute() / "runtime"


def digest(file: Path) -> str:
    """Empty if it cannot be read."""
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:
        return ""


def altered(folder: Path, digests: Mapping[str, str]) -> list[str]:
    return [name for name, expected in digests.items() if digest(folder / name) != expected]


def cached(name: str, is_whole: Callable[[Path], bool], fill: Callable[[Path], None]) -> Path:
    """The folder `name`, filled anew unless it is whole. A second run waits for the first."""
    folder, draft = cache_folder() / name, cache_folder() / f"{name}.part"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        if is_whole(folder):
            return folder
        with FileLock(folder.with_name(f"{name}.lock")):
            if not is_whole(folder):
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    fill(draft)
                    shutil.rmtree(folder, ignore_errors=True)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise CommandError(
            f"Impossible d'écrire dans « {folder.parent} » ({error.strerror or error}) : il y faut 200 Mo. "
            f"Libérez de la place, ou donnez un autre dossier à la variable d'environnement {VARIABLE}."
        ) from None
    return folder
