"""The files of a folder that belong to the course."""

from pathlib import Path


def files_in(folder: Path) -> list[Path]:
    """In order and at any depth, without what Python, Jupyter and editors leave behind."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") or part == "__pycache__" for part in file.relative_to(folder).parts)
    ]
