"""List the files that belong to a course, and write one whole or not at all."""

import shutil
from contextlib import suppress
from pathlib import Path


def files_in(folder: Path) -> list[Path]:
    """In order and at any depth, without what Python, Jupyter and editors leave behind."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") or part == "__pycache__" for part in file.relative_to(folder).parts)
    ]


def replace_file(path: Path, content: bytes) -> None:
    """It keeps its permissions. If this fails, it is as it was, and the error names it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.unlink(missing_ok=True)
        draft.write_bytes(content)
        with suppress(OSError):  # a new file, or a disk that has no permissions
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
