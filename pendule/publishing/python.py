"""Python for the reader's browser: the runtime, the library and the editor, served by the site itself."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

import pendulum_lib
from pendulum_lib.widgets.bundle import classic_script

from .. import runtime
from ..errors import CommandError
from ..files import files_in

FOLDER = "_static/python"
LIBRARY = Path(pendulum_lib.__file__).parent
# The page has its own copy of these.
NOT_FOR_PYTHON = ("practice/", "questions/js/", "live/js/", "workshop/js/")
# With it, the tests of an assignment compute in the page as they do in the grader.
WIDE_INTEGERS = Path(__file__).parents[1] / "grading/guest/wide_integers.py"
LACKS = "Le site est construit sans {} : {} Cause : {}"


def setup_python(app: Sphinx) -> None:
    app.connect("build-finished", _publish)


def _publish(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        write_python(Path(app.outdir) / FOLDER)


def write_python(folder: Path) -> None:
    """What cannot be fetched is left out, and both the teacher and the reader are told."""
    files = {"python.json": b"{}", "editor.js": b""}
    try:
        files |= _runtime()
    except CommandError as error:
        print(
            LACKS.format("Python", "on pourra y écrire du code, mais pas l'exécuter.", error), file=sys.stderr
        )
    try:
        files |= {file.name: file.read_bytes() for file in runtime.editor().iterdir()}
    except CommandError as error:
        print(LACKS.format("CodeMirror", "le code s'y tapera sans couleurs.", error), file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in {file.name for file in folder.iterdir()} - files.keys():
        (folder / outdated).unlink()
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _runtime() -> dict[str, bytes]:
    """Files named after their content, which a browser may keep for good, and the list of them."""
    contents = {file.name: file.read_bytes() for file in sorted(runtime.packs().glob("*.pack"))}
    contents["library.pack"] = runtime.packed(_library())
    contents["worker.js"] = classic_script(LIBRARY / "live/js/worker.js").encode()
    names = {
        name: name.replace(".", f"-{hashlib.sha256(c).hexdigest()[:12]}.") for name, c in contents.items()
    }
    manifest: dict[str, Any] = {"worker": names["worker.js"], "abi": runtime.ABI, "lazy": runtime.LAZY}
    manifest["packs"] = {
        name.removesuffix(".pack"): {"file": names[name], "size": len(content)}
        for name, content in contents.items()
        if name.endswith(".pack")
    }
    files = {names[name]: content for name, content in contents.items()}
    return files | {"python.json": json.dumps(manifest).encode()}


def _library() -> dict[str, bytes]:
    named = {file.relative_to(LIBRARY).as_posix(): file for file in files_in(LIBRARY)}
    return {f"{runtime.PACKAGES}/{WIDE_INTEGERS.name}": WIDE_INTEGERS.read_bytes()} | {
        f"{runtime.PACKAGES}/{LIBRARY.name}/{name}": file.read_bytes()
        for name, file in named.items()
        if not name.startswith(NOT_FOR_PYTHON)
    }
