"""Lay a copy over the assignment: which of its cells answers what."""

from collections import Counter
from dataclasses import dataclass

from .._text import squeezed
from ..intake.copies import Copy, Written
from ..running.faults import Code
from ..subjects.assignment import Assignment, Cell
from ._schedule import schedule


@dataclass(frozen=True)
class Plan:
    """`before` is the number of `cells` to run before each test.

    `shown` has the student's cells for each answer. `extras` has those that follow a cell of the assignment.
    `tests` has the copy's own test cells, with what they showed when it was saved.
    """

    cells: list[Code]
    before: dict[str, int]
    shown: dict[str, list[Written]]
    extras: dict[str, list[Written]]
    remarks: list[str]
    helpers: dict[str, bytes]
    tests: dict[str, Written]


def plan(copy: Copy, assignment: Assignment) -> Plan:
    homes = _homes(copy, assignment)
    chosen = {
        name: _definer(copy, homes, name, is_function)
        for name, (_, is_function) in assignment.answers.items()
    }
    shown: dict[str, list[Written]] = {cell.name: [] for cell in assignment.having("answer", "manual")}
    for name, written in chosen.items():
        if written and written not in (cells := shown[assignment.answers[name][0].name]):
            cells.append(written)
    taken = {written for cells in shown.values() for written in cells}
    extras: dict[str, list[Written]] = {cell.name: [] for cell in assignment.cells}
    last = assignment.cells[0]
    for written in copy.cells:
        last = homes.get(written, last)
        # A student may also have answered inside a cell of the statement.
        is_own = (
            written not in homes
            or last.name in shown
            or (last.role == "text" and squeezed(written.text) != squeezed(last.handed_out))
        )
        if is_own and written not in taken and written.text.strip():
            extras[last.name].append(written)
    for cell in assignment.having("answer", "manual"):
        if not shown[cell.name]:
            shown[cell.name] = _free_answer(cell, assignment, extras, homes)

    remarks = []
    if (
        any(count > 1 for cell, count in Counter(c.name for c in homes.values()).items())
        and not copy.is_script
    ):
        remarks.append("cellule en double, la dernière réponse compte")
    if moved := [n for n, w in chosen.items() if w and w not in homes and w.defines[n] != "stub"]:
        remarks += [f"{len(moved)} réponse(s) retrouvée(s) par leur nom"] * (not copy.is_script)
    tests = {home.name: written for written, home in homes.items() if home.role == "test"}
    return Plan(*schedule(copy, assignment, homes, chosen), shown, extras, remarks, copy.helpers, tests)


def _homes(copy: Copy, assignment: Assignment) -> dict[Written, Cell]:
    """The cell of the assignment that each one of the copy is, by either of its ids or by its text."""
    by_name = {cell.released.get("id"): cell for cell in assignment.cells} | {
        c.name: c for c in assignment.cells
    }
    texts = Counter(squeezed(cell.handed_out) for cell in assignment.cells)
    by_text = {text: cell for cell in assignment.cells if texts[text := squeezed(cell.handed_out)] == 1}
    homes = {}
    for written in copy.cells:
        home = by_text.get(squeezed(written.text)) or next(
            (by_name[n] for n in written.names if n in by_name), None
        )
        # An answer typed into a cell of the statement, or into a copy of one, is still an answer.
        is_rewritten = (
            home and home.role not in ("answer", "manual") and home is not by_text.get(squeezed(written.text))
        )
        if home and not (is_rewritten and written.defines.keys() & assignment.answers.keys()):
            homes[written] = home
    return homes


def _definer(copy: Copy, homes: dict[Written, Cell], name: str, is_function: bool) -> Written | None:
    """The last cell that fills the answer in. `f = f(2)` in a scratch cell does not replace a function."""
    own = [
        w for w in reversed(copy.cells) if name in w.defines and (w not in homes or homes[w].role != "test")
    ]
    kinds = ("function", "value", "stub", "unread") if is_function else ("value", "unread")
    return next((written for kind in kinds for written in own if written.defines[name] == kind), None)


def _free_answer(
    cell: Cell, assignment: Assignment, extras: dict[str, list[Written]], homes: dict[Written, Cell]
) -> list[Written]:
    """An answer with no name to be found by: what was written between its question and the next cell."""
    previous = assignment.cells[max(0, assignment.cells.index(cell) - 1)]
    nearby = extras[previous.name] * (previous.role == "text") + extras[cell.name]
    found = [w for w in nearby if w.is_code == cell.is_code or homes.get(w) is cell]
    for name in (cell.name, previous.name):
        extras[name] = [written for written in extras[name] if written not in found]
    return [written for written in found if squeezed(written.text) != squeezed(cell.handed_out)] or found[:1]
