"""In which order to run a copy's cells, the given cells and the tests."""

from .._python import definitions, fingerprint, plain, readable_parts, statements, words
from ..intake.copies import Copy, Written
from ..running.faults import Code
from ..subjects.assignment import Assignment, Cell


def schedule(
    copy: Copy, assignment: Assignment, homes: dict[Written, Cell], chosen: dict[str, Written | None]
) -> tuple[list[Code], dict[str, int]]:
    """The code to run, and how much of it comes before each test."""
    steps = _steps(copy, assignment, homes, chosen)
    # A given cell whose names nothing uses, such as one that plots, is left out.
    used, needed = words(*(step.source for step in steps if isinstance(step, Code))), set()
    for cell in filter(_is_tool, reversed(assignment.cells)):
        if used & definitions(plain(cell.handed_out)).keys():
            needed.add(cell.name)
            used |= words(cell.handed_out)
    cells: list[Code] = []
    before = {}
    for step in steps:
        if isinstance(step, Code):
            cells.append(step)
        else:
            cells += [Code(plain(step.handed_out), is_given=True)] * (step.name in needed)
            before[step.name] = len(cells)
    return cells, before


def _is_tool(cell: Cell) -> bool:
    return cell.role == "given" or (cell.role == "test" and not cell.points)


def _steps(
    copy: Copy, assignment: Assignment, homes: dict[Written, Cell], chosen: dict[str, Written | None]
) -> list[Code | Cell]:
    """As in a notebook if the copy's order is the assignment's. Otherwise every cell runs before any test."""
    rank = {cell.name: i for i, cell in enumerate(assignment.cells)}
    places = {w: rank[home.name] for w, home in homes.items() if home.role in ("test", "given")}
    places |= {written: rank[assignment.answers[name][0].name] for name, written in chosen.items() if written}
    found = [places[written] for written in copy.cells if written in places]
    ours = assignment.having("test", "given")
    known = {fingerprint(each) for cell in ours for each in statements(plain(cell.handed_out))}

    def own_code(written: Written) -> list[Code]:
        """Of the assignment's own cells, and of a script that repeats them, only what the student added."""
        answers = tuple(name for name, definer in chosen.items() if definer is written)
        parts = readable_parts(written.code) if answers else [written.code]
        if copy.is_script or (written in homes and homes[written] in ours):
            parts = [each for each in statements(written.code) if fingerprint(each) not in known]
        codes = []
        for part in filter(str.strip, parts):
            text = copy.script or written.code
            above = text.count("\n", 0, max(0, text.find(part)))
            own = answers if len(parts) == 1 else tuple(name for name in answers if name in definitions(part))
            codes.append(Code(part, own, above))
        return codes

    if found != sorted(found):
        own = [code for written in copy.cells for code in own_code(written)]
        return [*filter(_is_tool, ours), *own, *(cell for cell in ours if not _is_tool(cell))]
    # A cell that the copy lacks comes just before the next one that it has; those of the two ends, at once.
    steps: list[Code | Cell] = []
    waiting, remaining = list(ours), len(found)

    def catch_up(limit: float) -> None:
        while waiting and rank[waiting[0].name] < limit:
            steps.append(waiting.pop(0))

    catch_up(min(found, default=len(rank)))
    for written in copy.cells:
        if written not in places:
            steps += own_code(written)
            continue
        catch_up(places[written])
        steps += own_code(written)
        remaining -= 1
        catch_up(places[written] + 1 if remaining else len(rank))
    return steps
