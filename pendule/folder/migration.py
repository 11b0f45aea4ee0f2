"""Adapt a folder that version 0.1.0 laid out, changing only the words that today's package cannot read."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import CommandError
from ..files import files_in, replace_file
from ._originals import SOURCE
from ._writing import cause_of, is_linked, is_read_only
from .ledger import Ledger

CONFIG = Path("_config.yml")
OLD_EXTENSION, EXTENSION = "pendulum_lib.publishing.extension", "pendule.publishing.extension"
OLD_VIEW, VIEW = "pendulum_lib.systems._radar_antenna_view", "pendulum_lib.views.radar_antenna"
SKILLS = ("sphinx", "config", "skills")
SKILLS_NOTE = "Les compétences que les questions peuvent citer (code: libellé)."
CONFIG_BY_HAND = (
    f"remplacez-y {OLD_EXTENSION} par {EXTENSION}, et copiez-y le bloc « skills: » de « {SOURCE / CONFIG} »"
)
VIEW_BY_HAND = f"remplacez-y {OLD_VIEW} par {VIEW}"


@dataclass(frozen=True)
class _Change:
    name: Path
    before: bytes
    after: bytes
    summary: str
    by_hand: str


def migrate(folder: Path) -> Iterator[str]:
    """Make each change, and describe it. A folder that needs none is only read."""
    if not (changes := [*_config_changes(folder), *_page_changes(folder)]):
        return
    for change in changes:
        if is_linked(folder, change.name):
            raise _refusal(change.name, "son chemin passe par un lien symbolique", change.by_hand)
        if is_read_only(folder / change.name):
            raise _refusal(change.name, "il est en lecture seule", f"changez ses droits, ou {change.by_hand}")
    ledger = Ledger(folder)
    for change in changes:
        try:
            # Noted first, so that `pendule start` never takes this change for the user's.
            if ledger.gave(change.name, change.before):
                ledger.note(change.name, change.before, change.after)
                ledger.save()
            replace_file(folder / change.name, change.after)
        except OSError as error:
            raise CommandError(
                f"« {change.name} » date d'une version antérieure du cours. Impossible de l'adapter dans "
                f"« {folder.resolve()} » : {cause_of(error)}, puis relancez."
            ) from error
        yield f"{change.name} : {change.summary}"


def _refusal(name: Path, obstacle: str, remedy: str) -> CommandError:
    return CommandError(
        f"« {name} » date d'une version antérieure du cours, et ne peut pas être adapté, car {obstacle} : "
        f"{remedy}, puis relancez."
    )


def _content(path: Path) -> bytes:
    """Whatever needs a file that cannot be read will say so."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _page_changes(folder: Path) -> Iterator[_Change]:
    """Every page is searched, for the user may have renamed or copied the one that had this import."""
    for file in files_in(folder / "book"):
        if file.suffix in (".md", ".ipynb", ".py") and OLD_VIEW.encode() in (before := _content(file)):
            after = before.replace(OLD_VIEW.encode(), VIEW.encode())
            yield _Change(file.relative_to(folder), before, after, f"{OLD_VIEW} devient {VIEW}", VIEW_BY_HAND)


def _config_changes(folder: Path) -> Iterator[_Change]:
    """The skills come with the new extension only, so that a course may drop them afterwards."""
    before = _content(folder / CONFIG)
    if OLD_EXTENSION.encode() not in before.replace(b"\0", b""):  # UTF-16 is then refused by name
        return
    import yaml

    from ._yaml import value_at, with_entry, with_text_replaced

    summary = f"{OLD_EXTENSION} devient {EXTENSION}"
    try:
        text = with_text_replaced(before.decode(), OLD_EXTENSION, EXTENSION)
        if text == before.decode():
            return
        if value_at(text, SKILLS) is None:
            skills = value_at((SOURCE / CONFIG).read_text(encoding="utf-8"), SKILLS)
            text = with_entry(text, SKILLS, skills, comment=SKILLS_NOTE)
            summary += ", et la liste des compétences (skills) est ajoutée"
    except UnicodeDecodeError:
        raise _refusal(CONFIG, "il n'est pas en UTF-8", "enregistrez-le dans cet encodage") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _refusal(CONFIG, f"son YAML est illisible vers la ligne {line}", "corrigez-le") from None
    except (yaml.YAMLError, ValueError):
        raise _refusal(CONFIG, "sa forme est inhabituelle", CONFIG_BY_HAND) from None
    yield _Change(CONFIG, before, text.encode(), summary, CONFIG_BY_HAND)
