"""Course folders, the released one included, and the `pendule` command run on them in this process."""

import io
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

from book_files import ROOT

from pendule.cli import main

ANTENNA = Path("book/pfd/probleme-1-antenne.md")


def released_folder(folder):
    """The settings that version 0.1.0 laid out, its logo, and its one page that needs a migration."""
    with zipfile.ZipFile(ROOT / "tests/stored/course-folder-0.1.0.zip") as archive:
        archive.extractall(folder)
    return folder


def said_by(*arguments, cwd, status=0):
    """What it prints: its error, if it is to fail."""
    with chdir(cwd), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as error:
        assert main(arguments) == status, error.getvalue()
    return (error if status else out).getvalue()


def state(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in folder.rglob("*")}
