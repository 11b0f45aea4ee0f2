"""Temporary copies of the course, and stock nbgrader to run in them."""

import shutil
from contextlib import chdir, suppress
from pathlib import Path

import nbformat
from jupyter_core.application import NoStart
from nbgrader.apps.nbgraderapp import NbGraderApp

ROOT = Path(__file__).parents[2]
NAME = "dm1-lagrange"
SOURCE = Path("solutions", NAME, f"{NAME}.ipynb")
RELEASE = Path("exercises", NAME, f"{NAME}.ipynb")


def copy_course(folder):
    shutil.copytree(ROOT / "solutions", folder / "solutions")
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    return folder


def read(path):
    return nbformat.read(path, as_version=4)


def write(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def nbgrader(course, *arguments):
    """Run a stock command in this process: a new one would spend seconds on imports."""
    with chdir(course):
        app = NbGraderApp.instance()
        try:
            app.initialize([*arguments, "--log-level=ERROR"])
            with suppress(NoStart):  # how a Jupyter application ends once its subcommand has run
                app.start()
        finally:
            app.reset()
