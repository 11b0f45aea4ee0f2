"""Deno, which comes from PyPI, and the way to run it with no permission."""

import os
import subprocess
from pathlib import Path
from typing import Any

from ..errors import CommandError
from ..extras import install_command

QUIET = {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
# Reading is relative to the working folder: in a whole path, Deno would take a comma for a separator.
CLOSED = ("--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock", "--allow-read=.")
# Where Deno would keep localStorage. A file of that name leaves it no place.
NO_STORAGE = Path("deno", "location_data")


def executable() -> str:
    try:
        from deno import find_deno_bin

        return find_deno_bin()
    except (ImportError, FileNotFoundError):
        raise CommandError(
            f"Deno, qui isole le code Python, n'est pas installé. Lancez : {install_command('teacher')}"
        ) from None


def run_closed(folder: Path, *arguments: str, stderr: Any = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    """`deno run` in `folder`, which is all that it may read. It keeps compiled JavaScript there."""
    blocked = folder / NO_STORAGE
    blocked.parent.mkdir(exist_ok=True)
    blocked.touch()
    environment = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    environment |= QUIET | {"DENO_DIR": str(blocked.parent), "DENO_NO_PACKAGE_JSON": "1"}
    # The Cache API, which needs no permission either, writes in the temporary folder.
    environment |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(blocked))
    environment |= dict.fromkeys(("HOME", "USERPROFILE"), str(blocked.parent))
    return subprocess.Popen(
        [executable(), "run", *CLOSED, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        start_new_session=True,
    )


def last_words(output: bytes) -> str:
    """The line of a program's output that best says why it failed."""
    lines = [line.strip() for line in output.decode(errors="replace").splitlines() if line.strip()]
    errors = [line for line in lines if line.lower().startswith("error")]
    return (errors or lines or ["aucun message"])[-1][:300]
