"""Mark copies on every core. Each worker is an examiner, with sandboxes of its own."""

import json
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict, dataclass, replace
from multiprocessing.queues import SimpleQueue

from ... import extras
from ...errors import CommandError
from ..intake.copies import ATTACHED, File, Unmarkable, choose
from ..records.deposits import Record
from ..running.processes import ONE_THREAD
from ..subjects.assignment import Assignment
from ._autograded import answer_text, autograded
from ._doubts import NeedsInstalledModule
from ._examiner import Examiner
from ._plan import plan
from .rehearsal import check_solution, examiner_of

MOST_WORKERS = 32
OVERRAN = "temps de calcul dépassé"
_examiner: Examiner | None = None


@dataclass(frozen=True)
class Marked:
    """With no `notebook`, the record says why the copy could not be marked."""

    record: Record
    notebook: bytes = b""
    handed_in: bytes = b""
    guarded: Sequence[str] = ()


def mark_all(
    assignment: Assignment,
    jobs: Iterable[tuple[Record, list[File]]],
    count: int,
    seconds: float,
    sandbox: str,
) -> Iterator[Marked]:
    """Only a few jobs are read ahead, so that memory does not grow with the class."""
    examiner_of(assignment, seconds)  # a test that does not compile is reported from here
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = max(1, min(cores, MOST_WORKERS, count // 2))
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    context = multiprocessing.get_context("spawn")
    # A test and its copy take turns thousands of times, which is quickest on one core.
    places = context.SimpleQueue() if sandbox == "kernel" and workers == cores else None
    if places:
        for core in os.sched_getaffinity(0):
            places.put(core)
    pool = ProcessPoolExecutor(workers, context, _start, (assignment, seconds, sandbox, places))
    try:
        trial, waiting = pool.submit(_try_solution), deque[Future[Marked]]()
        for job in jobs:
            waiting.append(pool.submit(_mark, *job))
            while len(waiting) > 4 * workers or (waiting and waiting[0].done()):
                trial.result()  # a test that the solution fails would cost every student its points
                yield waiting.popleft().result()
        trial.result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise CommandError(
            "Un processus de correction a été tué, sans doute faute de mémoire : relancez la commande. "
            "Les copies déjà corrigées le restent."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start(assignment: Assignment, seconds: float, sandbox: str, places: "SimpleQueue[int] | None") -> None:
    global _examiner
    if places:
        os.sched_setaffinity(0, {places.get()})
    _examiner = examiner = Examiner(assignment, seconds, sandbox)

    def leave(*_: object) -> None:
        examiner.close()
        os._exit(1)

    def leave_with_the_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            leave()

    signal.signal(signal.SIGINT, leave)
    threading.Thread(target=leave_with_the_parent, daemon=True).start()


def _try_solution() -> None:
    assert _examiner
    if _examiner.assignment.is_solved:
        check_solution(_examiner)


def _mark(record: Record, files: list[File]) -> Marked:
    assert _examiner
    assignment, record = _examiner.assignment, replace(record, doubts=[])
    try:
        copy, remarks = choose(files, assignment)
        copy = replace(copy, has_attachments=any(r.startswith(ATTACHED) for r in remarks + record.remarks))
        laid_out = plan(copy, assignment)
        outcome = _examiner.examine(laid_out)
    except NeedsInstalledModule as reason:
        command = f"pendule grade {assignment.name} --regrade {extras.quoted(record.id)} --sandbox none"
        return Marked(replace(record, failure=f"{reason} : lisez la copie, puis lancez « {command} »"))
    except Unmarkable as reason:
        return Marked(replace(record, failure=str(reason)))
    except (RecursionError, MemoryError):
        return Marked(replace(record, failure="la copie est trop grosse ou trop imbriquée pour être lue"))
    verdicts = outcome.verdicts
    kept = [remark for remark in record.remarks if remark != OVERRAN]
    # On a slow or busy computer, that may not be the student's fault.
    if outcome.overran and not all(verdict.passed for verdict in verdicts.values()):
        remarks.append(OVERRAN)
    marked = replace(
        record,
        file=copy.file.name,
        copy=copy.digest,
        failure="",
        doubts=outcome.doubts,
        remarks=list(dict.fromkeys([*kept, *remarks, *laid_out.remarks])),
        verdicts={name: asdict(verdict) for name, verdict in verdicts.items()},
        answers={
            cell.name: answer_text(cell, laid_out, copy) for cell in assignment.having("answer", "manual")
        },
    )
    notebook = json.dumps(autograded(assignment, copy, laid_out, verdicts), indent=1).encode()
    return Marked(marked, notebook, copy.file.content, outcome.guarded)
