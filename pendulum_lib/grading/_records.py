"""What the grader remembers of each student between runs, beside the gradebook.

A record is written last, and whole: a run that was killed leaves a copy either done or to do.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import CommandError

FORMAT = 1


@dataclass
class Record:
    """`files` and `tests` are digests of what was graded, and with what; `copy` is that of the cells.

    `replaced` has the earlier hand-ins: for the digest of each, the date that it bore.
    `doubts` are the reasons why its mark is not final until the teacher has looked at the copy.
    """

    id: str
    name: str
    mark: str = ""
    moodle: str = ""
    file: str = ""
    time: float = 0
    files: str = ""
    tests: str = ""
    copy: str = ""
    replaced: dict[str, float] = field(default_factory=dict)
    failure: str = ""
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    verdicts: dict[str, dict[str, Any]] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise CommandError(
            f"Écriture impossible dans « {path} » ({error.strerror}) : "
            "fermez ce fichier s'il est ouvert, vérifiez les droits et la place, puis relancez. "
            "Les copies déjà corrigées le restent."
        ) from error


class Records:
    def __init__(self, autograded: Path, assignment: str, notebook: str) -> None:
        self._autograded, self._notebook = autograded, Path(assignment, f"{notebook}.ipynb")
        # Hidden, since nbgrader takes any other folder here for a student's.
        self.folder = autograded / ".pendule" / assignment

    def __iter__(self) -> Iterator[Record]:
        return filter(None, (self.get(path.stem) for path in sorted(self.folder.glob("[!.]*.json"))))

    def get(self, id: str) -> Record | None:
        """None for a damaged one too: its copy is then graded again."""
        try:
            content = json.loads((self.folder / f"{id}.json").read_bytes())
            if content.pop("format") > FORMAT:
                raise CommandError(
                    f"« {self.folder} » vient d'une version plus récente de pendule : mettez-le à jour."
                )
            return Record(**content)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def put(self, record: Record) -> None:
        write_whole(
            self.folder / f"{record.id}.json", json.dumps({"format": FORMAT, **asdict(record)}).encode()
        )

    def notebook(self, id: str) -> Path:
        """What formgrader shows."""
        return self._autograded / id / self._notebook

    def copy_path(self, id: str) -> Path:
        """The file as it was handed in, for the day a test is corrected."""
        return self.folder / f"{id}.copy"
