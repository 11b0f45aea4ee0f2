"""What `pendule start` tells its user."""

from collections.abc import Sequence
from pathlib import Path

from .starting import FORMER_SUBJECTS, Outcome


def summary(folder: Path, outcome: Outcome) -> str:
    done = [
        _counted(outcome.added, "ajouté", "ajoutés"),
        _counted(outcome.refreshed, "mis à jour", "mis à jour"),
    ]
    if any(done):
        heading = f"Le cours est dans « {folder.resolve()} » : {', '.join(filter(None, done))}."
    elif outcome.taught:
        heading = f"Le cours est déjà dans « {folder.resolve()} »."
    else:
        heading = f"Le cours est déjà dans « {folder.resolve()} » : il n'y manque rien."
    newer = " (le cours en a une nouvelle version)"
    sections = [
        _section(
            "Ces sujets ont changé :",
            [name for name in outcome.refreshed if name.parts[0] == "exercises"],
            f"Si une classe travaille déjà sur l'ancienne version, celle-ci est dans {FORMER_SUBJECTS}.",
        ),
        _section(
            "Ces fichiers diffèrent de ceux du cours, et ne sont pas remplacés :",
            [f"{name}{newer if name in outcome.outdated else ''}" for name in outcome.kept],
            "Pour retrouver la version du cours, renommez la vôtre, puis relancez la commande.",
        ),
        _section(
            "Un sujet n'est pas mis à jour quand son dossier contient du travail. C'est le cas à cause de :",
            outcome.begun,
            "Pour recevoir le nouveau sujet, déplacez ces fichiers hors de son dossier.",
        ),
        _section(
            "Ces sujets, dont vous avez le corrigé ou des copies, restent tels quels :",
            outcome.taught,
            "Pour en changer, mettez à jour leur corrigé dans solutions/, puis lancez « pendule assign ».",
        ),
        _section(
            "Ces nouvelles pages ne figurent pas dans votre _toc.yml :",
            outcome.unlisted,
            "Ajoutez-y celles que vous voulez voir sur le site.",
        ),
    ]
    return "\n\n".join(filter(None, [heading, *sections]))


def _counted(names: Sequence[Path], singular: str, plural: str) -> str:
    if len(names) > 1:
        return f"{len(names)} fichiers {plural}"
    return f"{names[0]} {singular}" if names else ""


def _section(title: str, entries: Sequence[object], advice: str) -> str:
    return "\n".join([title, *(f"  {entry}" for entry in entries), advice]) if entries else ""
