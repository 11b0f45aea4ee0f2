"""One line a student: what every export is made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ._assignment import Assignment, Cell
from ._gradebook import Book, Marks
from ._names import Directory, slug
from ._records import Record, Records

SCALE = 20


@dataclass(frozen=True)
class Result:
    """With no `marks`, the status says why. `record` has its verdicts and answers left out."""

    name: str
    status: str
    record: Record | None = None
    marks: Marks | None = None
    fraction: float | None = None
    by_question: dict[str, float | None] = field(default_factory=dict)

    @property
    def grade(self) -> float | None:
        return None if self.fraction is None else round(SCALE * self.fraction, 2)

    @property
    def automatic(self) -> float | None:
        return round(sum(self.marks.automatic.values()), 6) if self.marks else None


def questions(assignment: Assignment) -> dict[str, list[Cell]]:
    """The cells of each question that is worth points."""
    grouped: dict[str, list[Cell]] = {}
    for cell in assignment.having("answer", "test", "manual", "task"):
        grouped.setdefault(cell.question, []).append(cell)
    return {title: cells for title, cells in grouped.items() if any(cell.points for cell in cells)}


def results(assignment: Assignment, book: Book, records: Records, roster: Sequence[str]) -> list[Result]:
    """All who ever handed this assignment in, and those of the class list who did not, by name."""
    submissions = book.submissions()
    known = {record.id: replace(record, verdicts={}, answers={}) for record in records}
    known |= {id: Record(id, id, remarks=["corrigé par nbgrader"]) for id in submissions if id not in known}
    listed, handed_in = Directory(roster), Directory(record.name for record in known.values())
    matches = {id: listed.matches(record.name) for id, record in known.items()}
    claims = Counter(rank for ranks in matches.values() for rank in ranks)
    lines = []
    for id, record in known.items():
        name, doubts = record.name, []
        if len(matches[id]) > 1 or len(handed_in.matches(name)) > 1:
            name = f"{name} {record.mark}".strip()
            doubts.append("homonyme : vérifiez à qui est cette copie")
        elif matches[id]:
            name = roster[matches[id][0]]
        elif roster:
            doubts.append("absent de la liste de classe")
        marks = book.marks(submissions[id]) if id in submissions else None
        lines.append(_result(assignment, name, record, marks, doubts))
    lines += _missing(roster, listed, claims)
    return sorted(lines, key=lambda line: slug(line.name))


def _missing(roster: Sequence[str], listed: Directory, claims: Counter[int]) -> Iterator[Result]:
    for rank, name in enumerate(roster):
        if not claims[rank]:
            yield Result(name, "Non rendu")
        elif len(listed.matches(name)) > 1:
            yield Result(name, "Homonyme dans la liste : attribuez vous-même sa copie")


def _result(
    assignment: Assignment, name: str, record: Record, marks: Marks | None, doubts: list[str]
) -> Result:
    if record.failure or not marks:
        kept = ["les notes de la copie précédente restent dans le carnet"] * bool(marks)
        reason = record.failure or "le carnet de notes n'a plus cette copie, donnez-la de nouveau"
        return Result(name, " ; ".join([f"Non corrigé : {reason}", *kept, *doubts]), record)
    by_question = {
        title: None if None in scores else round(sum(filter(None, scores)), 6)
        for title, cells in questions(assignment).items()
        if (scores := [marks.scores[cell.name] for cell in cells if cell.name in marks.scores])
    }
    is_complete = None not in by_question.values()
    total = sum(filter(None, marks.scores.values())) / sum(cell.points for cell in assignment.cells)
    if record.doubts and marks.flagged:
        status = [f"À vérifier : {' ; '.join(record.doubts)}", *record.remarks, *doubts]
        return Result(name, " ; ".join(status), record, marks, None, by_question)
    status = ["Corrigé" if is_complete else "Corrigé, reste la correction à la main"]
    status += ["nouvelle copie ou copie signalée : notes manuelles à revoir"] * marks.flagged
    status += [f"la note manuelle de {cell} sort du barème : corrigez-la" for cell in marks.excessive]
    status += [*record.remarks, *doubts]
    return Result(name, " ; ".join(status), record, marks, total if is_complete else None, by_question)
