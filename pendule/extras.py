"""What this installation lacks of an extra, and the command that adds it."""

import re
import sys
from importlib import metadata
from importlib.util import find_spec

DISTRIBUTION = "pendulum-lib"


def absent(extra: str) -> list[str]:
    """The packages of `extra` that are not installed."""
    return [_name(each) for each in _requirements(extra) if not _is_installed(each)]


def install_command(extra: str) -> str:
    """It names the extra's packages, not this one.

    No registry has this one, so its name could fetch a stranger's, and the wheel or the clone that it came
    from may be gone.
    """
    wanted = [each for each in _requirements(None) if not _is_installed(each)] + _requirements(extra)
    python = quoted(sys.executable)
    # An environment made by uv has no pip.
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([installer, "--only-binary :all:", *map(quoted, wanted)])


def quoted(word: object) -> str:
    """For a command to be copied. Double quotes are the only ones that every system's shell reads."""
    return str(word) if re.fullmatch(r"[\w./\\:-]+", str(word)) else f'"{word}"'


def _requirements(extra: str | None) -> list[str]:
    """With None, those of the base install."""
    found = []
    for line in metadata.requires(DISTRIBUTION) or []:
        requirement, _, marker = line.partition(";")
        named = re.search(r"extra == .([\w-]+)", marker)
        if (named[1] if named else None) == extra:
            found.append(requirement.strip())
    return found


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _is_installed(requirement: str) -> bool:
    return any(metadata.distributions(name=_name(requirement)))
