"""Everything that `pendule grade` writes into its output folder."""

import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from .. import french
from ._assignment import Assignment
from ._pages import feedback, mistakes_of, report
from ._records import Records, write_whole
from ._results import Result
from ._spreadsheets import as_csv, as_xlsx, filled_worksheet, table
from ._tables import Worksheet

WORKSHEET = "moodle.csv"


def export(
    out: Path,
    assignment: Assignment,
    results: Sequence[Result],
    records: Records,
    worksheet: Worksheet | None,
    has_roster: bool,
    warnings: Sequence[str],
) -> list[str]:
    """Returns what to tell the teacher."""
    rows = table(assignment, results)
    write_whole(out / "notes.csv", as_csv(rows))
    write_whole(out / "notes.xlsx", as_xlsx(rows))
    mistakes: Counter[tuple[str, str]] = Counter()
    with TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for line in results:
                if line.record and (record := records.get(line.record.id)):
                    mistakes.update(mistakes_of(assignment, record) if line.marks else ())
                    write_whole(
                        out / "retours" / f"{record.id}.html",
                        page := feedback(assignment, line, record, records.notebook(record.id)),
                    )
                    # Moodle finds the student from the start of the name that it gave the hand-in.
                    name = f"{record.moodle}retour-{assignment.name}" if record.moodle else record.id
                    archive.writestr(f"{name}.html", page)
        packed.seek(0)
        write_whole(out / "retours.zip", packed.read())
    write_whole(out / "rapport.html", report(assignment, results, mistakes, has_roster, warnings))

    marked = [line for line in results if line.marks]
    told = [f"{line.name} : {line.status}." for line in results if line.record and not line.marks]
    told.append(f"Copies corrigées : {len(marked)}. Sans note : {len(told)}.")
    if missing := [line.name for line in results if line.status == "Non rendu"]:
        told.append(f"N'ont rien rendu : {french.listed(missing)}.")
    if waiting := sum(line.grade is None for line in marked):
        told.append(
            f"À finir à la main : {waiting}. "
            "Lancez « jupyter lab », menu Nbgrader, puis cette commande de nouveau."
        )
    if flagged := [line.name for line in marked if line.marks and line.marks.flagged]:
        told.append(
            f"Copies signalées, à relire dans formgrader avant tout envoi : {french.listed(flagged)}."
        )
    if worksheet:
        content, filled, absent = filled_worksheet(worksheet, results)
        write_whole(out / WORKSHEET, content)
        told.append(f"Notes reportées dans {WORKSHEET} : {filled}.")
        told += [f"Sans ligne sûre dans le formulaire Moodle : {french.listed(absent)}."] * bool(absent)
    return [
        *told,
        f"Les notes et les retours sont dans « {out} ».",
        f"Commencez par {(out / 'rapport.html').resolve().as_uri()}",
    ]
