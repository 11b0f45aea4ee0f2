"""Tell the files of a course folder that are as the course gave them from those that its user changed.

The folder's `.pendule/fichiers.json` has the digests of what was written into it. Version 0.1.0 left no such
record: `released.json` has the digests of its files, in the same format.
"""

import codecs
import hashlib
import json
from pathlib import Path

from ..errors import CommandError
from ..files import replace_file

RECORD = Path(".pendule", "fichiers.json")
RELEASED = Path(__file__).with_name("released.json")
FORMAT = 1


def digest(content: bytes) -> str:
    """The same once git or an editor has changed the line endings, or added a byte order mark."""
    return hashlib.sha256(content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()


class Ledger:
    """`digests` has, for each file that the course gave, the contents that hold no work of the user's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._saved = _read(folder / RECORD)
        released = _read(RELEASED)
        is_released = not self._saved and any(
            (folder / name).exists() for name in released if name.parts[0] in ("book", "exercises")
        )
        self.digests = released if is_released else dict(self._saved)

    def gave(self, name: Path, content: bytes) -> bool:
        return digest(content) in self.digests.get(name, ())

    def is_untouched(self, name: Path) -> bool:
        try:
            return self.gave(name, (self.folder / name).read_bytes())
        except OSError:
            return False

    def note(self, name: Path, *contents: bytes) -> None:
        self.digests[name] = [digest(content) for content in contents]

    def save(self) -> None:
        if self.digests != self._saved:
            files = {name.as_posix(): digests for name, digests in sorted(self.digests.items())}
            text = json.dumps({"format": FORMAT, "files": files}, indent=1) + "\n"
            replace_file(self.folder / RECORD, text.encode())
            self._saved = dict(self.digests)


def _read(path: Path) -> dict[Path, list[str]]:
    """A damaged record counts as none, which only leaves more files alone."""
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise CommandError(f"« {path} » vient d'une version plus récente du cours : installez celle-ci.")
        return {Path(name): list(digests) for name, digests in record["files"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
